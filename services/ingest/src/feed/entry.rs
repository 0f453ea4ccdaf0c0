//! What there is to say about a feed.

use climate::Month;

/// In a path, `{YYYY}` and `{YYYYMM}` stand for the file's year and month.
#[derive(Debug, PartialEq)]
pub(crate) struct Entry {
    pub name: &'static str,
    pub product: &'static str,
    pub base: &'static str,
    pub supplies: Supplies,
    pub layout: Layout,
    pub first: (i32, u32),
    pub updates: UpdateSchedule,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Supplies {
    Sst,
    Fields(&'static [&'static str]),
    /// Coupled systems' forecasts.
    Forecasts,
    /// A grid of rainfall, in one file.
    Rain,
    /// A DMI to compare ours with. It is no input.
    CrossCheck,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    Monthly(&'static str),
    Yearly(&'static str),
    /// One file of the whole record, which the provider replaces.
    Whole {
        path: &'static str,
        mask: Option<&'static str>,
    },
    /// A GRIB2 file per month, with an index that gives each record's bytes.
    IndexedGrib(&'static str),
    /// A request per year to a dataset of the Climate Data Store.
    Cds(&'static str),
    /// A file per model and start, in a folder per start.
    Nmme,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum UpdateSchedule {
    /// A month is overdue from this day, so many months after it.
    Due { months: i32, day: u32 },
    /// This was its last whole month.
    Ended(i32, u32),
}

impl Supplies {
    pub const HEIGHTS: Self = Self::Fields(&["z850", "z200"]);
}

impl Layout {
    pub const fn whole(path: &'static str) -> Self {
        Self::Whole { path, mask: None }
    }
}

impl UpdateSchedule {
    pub const NEXT_MONTH: Self = Self::Due { months: 1, day: 15 };
    pub const LATE_NEXT_MONTH: Self = Self::Due { months: 1, day: 28 };
}

impl Entry {
    pub fn first(&self) -> Month {
        month(self.first.0, self.first.1)
    }

    /// Its last month, if it has ended.
    pub fn last(&self) -> Option<Month> {
        match self.updates {
            UpdateSchedule::Ended(year, number) => Some(month(year, number)),
            UpdateSchedule::Due { .. } => None,
        }
    }
}

pub(crate) fn month(year: i32, number: u32) -> Month {
    Month::new(year, number).expect("the month exists")
}
