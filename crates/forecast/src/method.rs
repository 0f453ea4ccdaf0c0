use std::fmt;
use std::str::FromStr;

use climate::{CalendarMonth, Inputs, LEADS, Month, SST};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::family::{self, FAMILIES, Family, Needs, paper};
use crate::{Error, Protocol};

/// A way to forecast, by its name.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
pub struct Method {
    family: &'static str,
    /// One system of the `coupled` family, written `coupled:CFSv2`.
    system: Option<String>,
}

impl Method {
    pub const BLEND: Self = Self::of("blend");
    pub const OSCILLATOR: Self = Self::of("oscillator");
    pub const RIDGE: Self = Self::of("ridge");
    pub const NETWORKS: Self = Self::of("networks");
    pub const DAMPED_PERSISTENCE: Self = Self::of("damped-persistence");
    pub const PAPER: Self = Self::of("paper");
    pub const SCREENED: Self = Self::of("screened");
    pub const PERSISTENCE: Self = Self::of("persistence");
    pub const CLIMATOLOGY: Self = Self::of("climatology");
    /// The calibrated mean of the coupled systems.
    pub const COUPLED: Self = Self::of("coupled");

    pub(crate) const fn of(family: &'static str) -> Self {
        Self { family, system: None }
    }

    /// One coupled system alone, calibrated.
    pub fn coupled(system: &str) -> Self {
        Self { system: Some(system.to_owned()), ..Self::COUPLED }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().map(|family| family.method())
    }

    pub(crate) fn family_name(&self) -> &'static str {
        self.family
    }

    pub fn system(&self) -> Option<&str> {
        self.system.as_deref()
    }

    pub(crate) fn family(&self) -> &'static dyn Family {
        family::find(self.family).expect("methods are made only from registered names")
    }

    /// The methods whose forecasts this one combines.
    pub fn members(&self) -> Vec<Self> {
        self.family().members()
    }

    /// Whether it needs the regions of the screening step.
    pub fn screens(&self) -> bool {
        self.family().needs().regions || self.members().iter().any(Self::screens)
    }

    /// The leads to fit in order to forecast `wanted`. A method that pools its leads fits them all,
    /// so that a forecast never depends on which others were asked for.
    pub fn leads_to_fit(&self, init: CalendarMonth, wanted: &[usize]) -> Vec<usize> {
        let all = (1..=LEADS).filter(|lead| self.family().covers(init, *lead));
        all.filter(|lead| self.family().needs().all_leads || wanted.contains(lead)).collect()
    }

    /// Whether anything was chosen with the months that this forecast is scored on in view.
    pub fn in_sample(&self, protocol: Protocol, init: Month) -> bool {
        protocol.in_sample() || (*self == Self::PAPER && init.year() <= paper::LAST_YEAR)
    }

    /// Whether it would use an input of this kind and name.
    pub fn uses(&self, input: Input) -> bool {
        let Needs { regions, fields, series, coupled, .. } = self.family().needs();
        let own = match input {
            Input::SstCheck => regions,
            Input::Field(name) => regions || fields.contains(&name),
            Input::Series => series,
            Input::System(name) => coupled && self.system().is_none_or(|own| own == name),
        };
        own || self.members().iter().any(|member| member.uses(input))
    }

    /// The paper's fields that this method would use and that `inputs` lack.
    pub fn absent_fields(&self, inputs: &Inputs) -> Vec<&'static str> {
        let follows_paper = [Self::PAPER, Self::SCREENED].contains(self);
        let absent = |name: &&str| *name != SST && !inputs.fields.contains_key(*name);
        paper::FIELDS.into_iter().filter(absent).filter(|_| follows_paper).collect()
    }
}

/// An optional input.
#[derive(Debug, Clone, Copy)]
pub enum Input<'a> {
    SstCheck,
    Field(&'a str),
    Series,
    System(&'a str),
}

impl Default for Method {
    fn default() -> Self {
        Self::BLEND
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.system {
            Some(system) => f.pad(&format!("{}:{system}", self.family)),
            None => f.pad(self.family),
        }
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let known = |name: &str| Some(family::find(name.trim())?.method());
        match text.split_once(':') {
            Some((name, system)) if known(name) == Some(Self::COUPLED) && !system.is_empty() => {
                Some(Self::coupled(system.trim()))
            }
            _ => known(text),
        }
        .ok_or_else(|| {
            let names: Vec<_> = Self::all().map(|method| method.family).collect();
            let allowed = format!("{} or coupled:SYSTEM", names.join(", "));
            Error::Unknown { kind: "method", given: text.to_owned(), allowed }
        })
    }
}
