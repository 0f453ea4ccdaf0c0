//! NOAA's Climate Prediction Center.

use crate::feed::{Entry, Layout, Supplies, UpdateSchedule};

pub(super) const CORE: Entry = Entry {
    name: "core",
    product: "CORe",
    base: "https://storage.googleapis.com/noaa-nws-ncep-core/grib/month/pgb/",
    supplies: Supplies::HEIGHTS,
    layout: Layout::IndexedGrib("{YYYY}/pgb.{YYYYMM}.grb"),
    first: (1950, 1),
    updates: UpdateSchedule::LATE_NEXT_MONTH,
};

pub(super) const NMME: Entry = Entry {
    name: "nmme",
    product: "NMME",
    base: "https://ftp.cpc.ncep.noaa.gov/International/nmme/netcdf/",
    supplies: Supplies::Forecasts,
    layout: Layout::Nmme,
    first: (1991, 1),
    updates: UpdateSchedule::NEXT_MONTH,
};

pub(super) const CPC_DMI: Entry = Entry {
    name: "cpc-dmi",
    product: "CPC's DMI",
    base: "https://www.cpc.ncep.noaa.gov/products/international/ocean_monitoring/indian/IODMI/",
    supplies: Supplies::CrossCheck,
    layout: Layout::whole("mnth.ersstv6.clim19912020.dmi_current.txt"),
    first: (1950, 1),
    updates: UpdateSchedule::NEXT_MONTH,
};
