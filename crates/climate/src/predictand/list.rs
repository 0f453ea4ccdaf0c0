use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::{Error, Name, Predictand};

const EVERY_PLACE: &str = "rain";

/// Predictands as users list them, such as `dmi,nino34,rain`. A bare `rain` stands for every place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PredictandList(Vec<Entry>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Entry {
    One(Predictand),
    EveryPlace,
}

impl PredictandList {
    /// Each predictand once, in the order given.
    pub fn resolve(&self, places: impl IntoIterator<Item = Name>) -> Vec<Predictand> {
        let rain = Vec::from_iter(places.into_iter().map(Predictand::Rain));
        let all = self.0.iter().flat_map(|entry| match entry {
            Entry::One(predictand) => std::slice::from_ref(predictand),
            Entry::EveryPlace => &rain,
        });
        let mut seen = BTreeSet::new();
        all.copied().filter(|predictand| seen.insert(*predictand)).collect()
    }
}

impl Default for PredictandList {
    fn default() -> Self {
        Self(vec![Entry::One(Predictand::default())])
    }
}

impl FromStr for PredictandList {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let entry = |name: &str| match name.trim().eq_ignore_ascii_case(EVERY_PLACE) {
            true => Ok(Entry::EveryPlace),
            false => name.parse().map(Entry::One),
        };
        text.split(',').map(entry).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for PredictandList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |entry: &Entry| match entry {
            Entry::One(predictand) => predictand.to_string(),
            Entry::EveryPlace => EVERY_PLACE.to_owned(),
        };
        f.pad(&Vec::from_iter(self.0.iter().map(name)).join(","))
    }
}
