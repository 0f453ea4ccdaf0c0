//! NOAA's Physical Sciences Laboratory.

use crate::feed::{Entry, Layout, Supplies, UpdateSchedule};

pub(super) const GODAS: Entry = Entry {
    name: "godas",
    product: "GODAS",
    base: "https://downloads.psl.noaa.gov/Datasets/godas/",
    supplies: Supplies::Fields(&["ssh"]),
    layout: Layout::Yearly("sshg.{YYYY}.nc"),
    first: (1980, 1),
    updates: UpdateSchedule::LATE_NEXT_MONTH,
};

pub(super) const PRECL: Entry = Entry {
    name: "precl",
    product: "PREC/L",
    base: "https://downloads.psl.noaa.gov/Datasets/precl/2.5deg/",
    supplies: Supplies::Rain,
    layout: Layout::whole("precip.mon.mean.2.5x2.5.nc"),
    first: (1948, 1),
    updates: UpdateSchedule::LATE_NEXT_MONTH,
};

pub(super) const OISST_V2: Entry = Entry {
    name: "oisst-v2",
    product: "OISST v2",
    base: "https://downloads.psl.noaa.gov/Datasets/noaa.oisst.v2/",
    supplies: Supplies::Sst,
    layout: Layout::Whole { path: "sst.mnmean.nc", mask: Some("lsmask.nc") },
    first: (1981, 12),
    updates: UpdateSchedule::Ended(2023, 1),
};

pub(super) const OISST_V2_1: Entry = Entry {
    name: "oisst-v2.1",
    product: "OISST v2.1",
    base: "https://downloads.psl.noaa.gov/Datasets/noaa.oisst.v2.highres/",
    supplies: Supplies::Sst,
    layout: Layout::whole("sst.mon.mean.nc"),
    first: (1981, 9),
    updates: UpdateSchedule::NEXT_MONTH,
};

pub(super) const COBE_SST2: Entry = Entry {
    name: "cobe-sst2",
    product: "COBE-SST2",
    base: "https://downloads.psl.noaa.gov/Datasets/COBE2/",
    supplies: Supplies::Sst,
    layout: Layout::whole("sst.mon.mean.nc"),
    first: (1850, 1),
    updates: UpdateSchedule::NEXT_MONTH,
};

pub(super) const NCEP_R1: Entry = Entry {
    name: "ncep-r1",
    product: "NCEP Reanalysis 1",
    base: "https://downloads.psl.noaa.gov/Datasets/ncep.reanalysis/Monthlies/pressure/",
    supplies: Supplies::HEIGHTS,
    layout: Layout::whole("hgt.mon.mean.nc"),
    first: (1948, 1),
    updates: UpdateSchedule::Ended(2026, 2),
};
