//! Every feed, as data. `docs/sources.md` says how sure each entry is.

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
    pub upkeep: Upkeep,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Supplies {
    Sst,
    Fields(&'static [&'static str]),
    /// Coupled systems' forecasts.
    Forecasts,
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
pub(crate) enum Upkeep {
    /// A month is overdue from this day, so many months after it.
    Due { months: i32, day: u32 },
    /// This was its last whole month.
    Ended(i32, u32),
}

pub(crate) const LIVE: [&str; 5] = ["ersst-v6", "core", "godas", "nmme", "cpc-dmi"];
pub(crate) const PAPER: [&str; 3] = ["hadisst", "oisst-v2", "ncep-r1"];
pub(crate) const NMME_MODELS: [&str; 7] =
    ["CFSv2", "CanESM5", "GEM5.2_NEMO", "GFDL-SPEAR", "NASA_GEOS5v2", "NCAR_CCSM4", "NCAR_CESM1"];

const HEIGHTS: Supplies = Supplies::Fields(&["z850", "z200"]);
const NEXT_MONTH: Upkeep = Upkeep::Due { months: 1, day: 15 };
const LATE_NEXT_MONTH: Upkeep = Upkeep::Due { months: 1, day: 28 };

const fn whole(path: &'static str) -> Layout {
    Layout::Whole { path, mask: None }
}

pub(crate) static CATALOGUE: [Entry; 12] = [
    Entry {
        name: "ersst-v6",
        product: "ERSST v6",
        base: "https://www.ncei.noaa.gov/data/sea-surface-temperature-extended-reconstructed/v6/access/",
        supplies: Supplies::Sst,
        layout: Layout::Monthly("ersst.v6.{YYYYMM}.nc"),
        first: (1850, 1),
        upkeep: NEXT_MONTH,
    },
    Entry {
        name: "core",
        product: "CORe",
        base: "https://storage.googleapis.com/noaa-nws-ncep-core/grib/month/pgb/",
        supplies: HEIGHTS,
        layout: Layout::IndexedGrib("{YYYY}/pgb.{YYYYMM}.grb"),
        first: (1950, 1),
        upkeep: LATE_NEXT_MONTH,
    },
    Entry {
        name: "godas",
        product: "GODAS",
        base: "https://downloads.psl.noaa.gov/Datasets/godas/",
        supplies: Supplies::Fields(&["ssh"]),
        layout: Layout::Yearly("sshg.{YYYY}.nc"),
        first: (1980, 1),
        upkeep: LATE_NEXT_MONTH,
    },
    Entry {
        name: "nmme",
        product: "NMME",
        base: "https://ftp.cpc.ncep.noaa.gov/International/nmme/netcdf/",
        supplies: Supplies::Forecasts,
        layout: Layout::Nmme,
        first: (1991, 1),
        upkeep: NEXT_MONTH,
    },
    Entry {
        name: "cpc-dmi",
        product: "CPC's DMI",
        base: "https://www.cpc.ncep.noaa.gov/products/international/ocean_monitoring/indian/IODMI/",
        supplies: Supplies::CrossCheck,
        layout: whole("mnth.ersstv6.clim19912020.dmi_current.txt"),
        first: (1950, 1),
        upkeep: NEXT_MONTH,
    },
    Entry {
        name: "hadisst",
        product: "HadISST",
        base: "https://www.metoffice.gov.uk/hadobs/hadisst/data/",
        supplies: Supplies::Sst,
        layout: whole("HadISST_sst.nc.gz"),
        first: (1870, 1),
        upkeep: Upkeep::Due { months: 3, day: 15 },
    },
    Entry {
        name: "oisst-v2",
        product: "OISST v2",
        base: "https://downloads.psl.noaa.gov/Datasets/noaa.oisst.v2/",
        supplies: Supplies::Sst,
        layout: Layout::Whole { path: "sst.mnmean.nc", mask: Some("lsmask.nc") },
        first: (1981, 12),
        upkeep: Upkeep::Ended(2023, 1),
    },
    Entry {
        name: "ncep-r1",
        product: "NCEP Reanalysis 1",
        base: "https://downloads.psl.noaa.gov/Datasets/ncep.reanalysis/Monthlies/pressure/",
        supplies: HEIGHTS,
        layout: whole("hgt.mon.mean.nc"),
        first: (1948, 1),
        upkeep: Upkeep::Ended(2026, 2),
    },
    Entry {
        name: "ersst-v5",
        product: "ERSST v5",
        base: "https://www.ncei.noaa.gov/data/sea-surface-temperature-extended-reconstructed/v5/access/",
        supplies: Supplies::Sst,
        layout: Layout::Monthly("ersst.v5.{YYYYMM}.nc"),
        first: (1854, 1),
        upkeep: Upkeep::Ended(2026, 2),
    },
    Entry {
        name: "oisst-v2.1",
        product: "OISST v2.1",
        base: "https://downloads.psl.noaa.gov/Datasets/noaa.oisst.v2.highres/",
        supplies: Supplies::Sst,
        layout: whole("sst.mon.mean.nc"),
        first: (1981, 9),
        upkeep: NEXT_MONTH,
    },
    Entry {
        name: "cobe-sst2",
        product: "COBE-SST2",
        base: "https://downloads.psl.noaa.gov/Datasets/COBE2/",
        supplies: Supplies::Sst,
        layout: whole("sst.mon.mean.nc"),
        first: (1850, 1),
        upkeep: NEXT_MONTH,
    },
    Entry {
        name: "era5",
        product: "ERA5",
        base: "https://cds.climate.copernicus.eu/api/",
        supplies: HEIGHTS,
        layout: Layout::Cds("reanalysis-era5-pressure-levels-monthly-means"),
        first: (1940, 1),
        upkeep: NEXT_MONTH,
    },
];

impl Entry {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        CATALOGUE.iter().find(|entry| entry.name == name).ok_or_else(|| {
            let names: Vec<_> = CATALOGUE.iter().map(|entry| entry.name).collect();
            format!("\"{name}\" is not a feed; the feeds are {}", names.join(", "))
        })
    }

    pub fn first(&self) -> Month {
        month(self.first.0, self.first.1)
    }

    /// Its last month, if it has ended.
    pub fn last(&self) -> Option<Month> {
        match self.upkeep {
            Upkeep::Ended(year, number) => Some(month(year, number)),
            Upkeep::Due { .. } => None,
        }
    }
}

pub(crate) fn month(year: i32, number: u32) -> Month {
    Month::new(year, number).expect("the month exists")
}
