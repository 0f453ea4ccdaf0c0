//! NOAA's National Centers for Environmental Information.

use crate::feed::{Entry, Layout, Supplies, UpdateSchedule};

pub(super) const ERSST_V6: Entry = Entry {
    name: "ersst-v6",
    product: "ERSST v6",
    base: "https://www.ncei.noaa.gov/data/sea-surface-temperature-extended-reconstructed/v6/access/",
    supplies: Supplies::Sst,
    layout: Layout::Monthly("ersst.v6.{YYYYMM}.nc"),
    first: (1850, 1),
    updates: UpdateSchedule::NEXT_MONTH,
};

pub(super) const ERSST_V5: Entry = Entry {
    name: "ersst-v5",
    product: "ERSST v5",
    base: "https://www.ncei.noaa.gov/data/sea-surface-temperature-extended-reconstructed/v5/access/",
    supplies: Supplies::Sst,
    layout: Layout::Monthly("ersst.v5.{YYYYMM}.nc"),
    first: (1854, 1),
    updates: UpdateSchedule::Ended(2026, 2),
};
