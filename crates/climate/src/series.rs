use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Month;

/// Monthly values, all finite, oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Month, f64>", into = "BTreeMap<Month, f64>")]
pub struct Series(Vec<(Month, f64)>);

impl Series {
    /// Takes each series with its weight. The sum has the months that all of them have.
    pub fn weighted_sum(terms: impl IntoIterator<Item = (f64, Self)>) -> Self {
        let terms: Vec<(f64, Self)> = terms.into_iter().collect();
        let sum = |month| {
            let weighted = terms.iter().map(|(weight, series)| Some(weight * series.get(month)?));
            Some((month, weighted.sum::<Option<f64>>()?))
        };
        terms.iter().take(1).flat_map(|(_, first)| first.months()).filter_map(sum).collect()
    }

    pub fn get(&self, month: Month) -> Option<f64> {
        Some(self.0[self.0.binary_search_by_key(&month, |(month, _)| *month).ok()?].1)
    }

    pub fn months(&self) -> impl DoubleEndedIterator<Item = Month> + Clone + '_ {
        self.iter().map(|(month, _)| month)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Month, f64)> + Clone + '_ {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn retain(&mut self, keep: impl Fn(Month) -> bool) {
        self.0.retain(|(month, _)| keep(*month));
    }
}

/// A value that is not finite leaves its month absent. Of two for one month, the later stands.
impl FromIterator<(Month, f64)> for Series {
    fn from_iter<I: IntoIterator<Item = (Month, f64)>>(values: I) -> Self {
        let values: Vec<_> = values.into_iter().filter(|(_, value)| value.is_finite()).collect();
        match values.is_sorted_by(|a, b| a.0 < b.0) {
            true => Self(values),
            false => BTreeMap::from_iter(values).into(),
        }
    }
}

impl From<BTreeMap<Month, f64>> for Series {
    fn from(values: BTreeMap<Month, f64>) -> Self {
        values.into_iter().collect()
    }
}

impl From<Series> for BTreeMap<Month, f64> {
    fn from(series: Series) -> Self {
        series.0.into_iter().collect()
    }
}
