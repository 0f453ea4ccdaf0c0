//! The Copernicus Climate Data Store.

use crate::feed::{Entry, Layout, Supplies, UpdateSchedule};

pub(super) const ERA5: Entry = Entry {
    name: "era5",
    product: "ERA5",
    base: "https://cds.climate.copernicus.eu/api/",
    supplies: Supplies::HEIGHTS,
    layout: Layout::Cds("reanalysis-era5-pressure-levels-monthly-means"),
    first: (1940, 1),
    updates: UpdateSchedule::NEXT_MONTH,
};
