use std::ops::{Add, Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::{CalendarMonth, Month};

/// Forecasts reach this many months past their init, the last observed month.
pub const LEADS: usize = 9;

/// The number of months from an init to a later month: 1 to [`LEADS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lead(usize);

impl Lead {
    pub const LAST: Self = Self(LEADS);

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (1..=LEADS).map(Self)
    }

    /// `None` if `month` is already observed at `init`, or out of reach.
    pub fn between(init: Month, month: Month) -> Option<Self> {
        usize::try_from(month - init).ok().filter(|lead| (1..=LEADS).contains(lead)).map(Self)
    }

    pub const fn months(self) -> i32 {
        self.0 as i32
    }
}

impl Add<Lead> for Month {
    type Output = Self;

    fn add(self, lead: Lead) -> Self {
        self + lead.months()
    }
}

impl Add<Lead> for CalendarMonth {
    type Output = Self;

    fn add(self, lead: Lead) -> Self {
        self + lead.months()
    }
}

/// One value for each lead.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ByLead<T>([T; LEADS]);

impl<T> ByLead<T> {
    /// Calls `value` for each lead in ascending order.
    pub fn from_fn(mut value: impl FnMut(Lead) -> T) -> Self {
        Self(std::array::from_fn(|index| value(Lead(index + 1))))
    }
}

impl<T> Index<Lead> for ByLead<T> {
    type Output = T;

    fn index(&self, lead: Lead) -> &T {
        &self.0[lead.0 - 1]
    }
}

impl<T> IndexMut<Lead> for ByLead<T> {
    fn index_mut(&mut self, lead: Lead) -> &mut T {
        &mut self.0[lead.0 - 1]
    }
}
