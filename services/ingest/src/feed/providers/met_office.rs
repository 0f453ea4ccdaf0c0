//! The Met Office Hadley Centre.

use crate::feed::{Entry, Layout, Supplies, Upkeep};

pub(super) const HADISST: Entry = Entry {
    name: "hadisst",
    product: "HadISST",
    base: "https://www.metoffice.gov.uk/hadobs/hadisst/data/",
    supplies: Supplies::Sst,
    layout: Layout::whole("HadISST_sst.nc.gz"),
    first: (1870, 1),
    upkeep: Upkeep::Due { months: 3, day: 15 },
};
