//! Every feed, as data. `docs/sources.md` says how sure each entry is.

mod copernicus;
mod cpc;
mod met_office;
mod ncei;
mod psl;

use super::Entry;

static CATALOGUE: &[Entry] = &[
    ncei::ERSST_V6,
    cpc::CORE,
    psl::GODAS,
    cpc::NMME,
    cpc::CPC_DMI,
    psl::PRECL,
    met_office::HADISST,
    psl::OISST_V2,
    psl::NCEP_R1,
    ncei::ERSST_V5,
    psl::OISST_V2_1,
    psl::COBE_SST2,
    copernicus::ERA5,
];

pub(crate) const LIVE: [&str; 6] = ["ersst-v6", "core", "godas", "nmme", "cpc-dmi", "precl"];
pub(crate) const PAPER: [&str; 3] = ["hadisst", "oisst-v2", "ncep-r1"];
/// GFDL-SPEAR is not among them: its users report it gone from CPC since April 2026.
pub(crate) const NMME_MODELS: [&str; 6] =
    ["CFSv2", "CanESM5", "GEM5.2_NEMO", "NASA_GEOS5v2", "NCAR_CCSM4", "NCAR_CESM1"];

pub(crate) fn named(name: &str) -> Result<&'static Entry, String> {
    CATALOGUE.iter().find(|entry| entry.name == name).ok_or_else(|| {
        let names: Vec<_> = CATALOGUE.iter().map(|entry| entry.name).collect();
        format!("\"{name}\" is not a feed; the feeds are {}", names.join(", "))
    })
}
