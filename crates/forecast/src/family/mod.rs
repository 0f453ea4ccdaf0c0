//! The model families. A new one is a file here and a line in [`FAMILIES`].

mod averaging;
mod baselines;
pub(crate) mod blend;
mod bridge;
mod coupled;
mod definition;
mod ensembles;
mod networks;
mod oscillator;
pub(crate) mod paper;
mod regression;
pub(crate) mod ridge;
mod screened;

use std::str::FromStr;

use climate::{CalendarMonth, FieldKind, Inputs, Lead, Month};

use self::definition::Family;
pub(crate) use self::definition::FitRequest;
pub use self::definition::FitSettings;
use crate::{Error, Method, Protocol};

const FAMILIES: &[Family] = &[
    blend::FAMILY,
    oscillator::FAMILY,
    ridge::FAMILY,
    networks::FAMILY,
    baselines::DAMPED_PERSISTENCE,
    regression::FAMILY,
    coupled::FAMILY,
    screened::FAMILY,
    paper::FAMILY,
    baselines::PERSISTENCE,
    baselines::CLIMATOLOGY,
];

/// An optional input.
#[derive(Debug, Clone, Copy)]
pub enum Input<'a> {
    SstCheck,
    Field(&'a str),
    Series,
    System(&'a str),
}

impl Method {
    pub fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().map(|family| Self::of(family.name))
    }

    pub(crate) fn family(&self) -> &'static Family {
        let family = FAMILIES.iter().find(|family| family.name == self.family);
        family.expect("methods are made only from the families' names")
    }

    /// The methods whose forecasts this one combines.
    pub fn members(&self) -> Vec<Self> {
        (self.family().members)()
    }

    /// Whether it needs the regions of the screening step.
    pub fn screens(&self) -> bool {
        self.family().uses_regions || self.members().iter().any(Self::screens)
    }

    /// The leads that it forecasts from this month.
    pub fn leads(&self, init: CalendarMonth) -> Vec<Lead> {
        Lead::all().filter(|lead| (self.family().covers)(init, *lead)).collect()
    }

    /// The leads to fit in order to forecast `wanted`. A method that pools its leads fits them all,
    /// so that a forecast never depends on which others were asked for.
    pub fn leads_to_fit(&self, init: CalendarMonth, wanted: &[Lead]) -> Vec<Lead> {
        let needed = |lead: &Lead| self.family().pools_leads || wanted.contains(lead);
        self.leads(init).into_iter().filter(needed).collect()
    }

    /// Whether anything was chosen with the months that this forecast is scored on in view.
    pub fn in_sample(&self, protocol: Protocol, init: Month) -> bool {
        protocol.in_sample() || (*self == Self::PAPER && init.year() <= paper::LAST_YEAR)
    }

    /// Whether it would use an input of this kind and name.
    pub fn uses(&self, input: Input) -> bool {
        let family = self.family();
        let itself = match input {
            Input::SstCheck => family.uses_regions,
            Input::Field(name) => {
                family.uses_regions || family.uses_fields.iter().any(|kind| kind.name() == name)
            }
            Input::Series => family.uses_series,
            Input::System(name) => family.uses_coupled && self.system().is_none_or(|s| s == name),
        };
        itself || self.members().iter().any(|member| member.uses(input))
    }

    /// The paper's fields that this method would use and that `inputs` lack.
    pub fn absent_fields(&self, inputs: &Inputs) -> Vec<&'static str> {
        let follows_paper = [Self::PAPER, Self::SCREENED].contains(self);
        let absent = |kind: &FieldKind| follows_paper && inputs.field(*kind).is_none();
        paper::FIELDS.into_iter().filter(absent).map(FieldKind::name).collect()
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let known = |name: &str| Self::all().find(|m| m.family.eq_ignore_ascii_case(name.trim()));
        let method = match text.split_once(':') {
            Some((name, system)) if known(name) == Some(Self::COUPLED) && !system.is_empty() => {
                Some(Self::coupled(system.trim()))
            }
            _ => known(text),
        };
        let names: Vec<_> = Self::all().map(|method| method.family).collect();
        let allowed = format!("{} or coupled:SYSTEM", names.join(", "));
        method.ok_or(Error::Unknown { kind: "method", given: text.to_owned(), allowed })
    }
}
