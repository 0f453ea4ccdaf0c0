//! The Met Office Hadley Centre.

use crate::feed::{Entry, Layout, Supplies, UpdateSchedule};

pub(super) const HADISST: Entry = Entry {
    name: "hadisst",
    product: "HadISST",
    base: "https://www.metoffice.gov.uk/hadobs/hadisst/data/",
    supplies: Supplies::Sst,
    layout: Layout::whole("HadISST_sst.nc.gz"),
    first: (1870, 1),
    updates: UpdateSchedule::Due { months: 3, day: 15 },
};
