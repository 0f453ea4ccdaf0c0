use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Month;

/// Monthly values, all finite.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Series(BTreeMap<Month, f64>);

impl Series {
    pub fn get(&self, month: Month) -> Option<f64> {
        self.0.get(&month).copied()
    }

    pub fn months(&self) -> impl DoubleEndedIterator<Item = Month> + Clone + '_ {
        self.0.keys().copied()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Month, f64)> + Clone + '_ {
        self.0.iter().map(|(month, value)| (*month, *value))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn retain(&mut self, keep: impl Fn(Month) -> bool) {
        self.0.retain(|month, _| keep(*month));
    }
}

/// A value that is not finite leaves its month absent.
impl FromIterator<(Month, f64)> for Series {
    fn from_iter<I: IntoIterator<Item = (Month, f64)>>(values: I) -> Self {
        Self(values.into_iter().filter(|(_, value)| value.is_finite()).collect())
    }
}
