//! Months, grids, boxes, fields, anomalies and the Dipole Mode Index (DMI).
//!
//! Everything here is a plain value. A missing cell is NaN; a missing month is absent.

mod anomalies;
mod coarsen;
mod departures;
mod dipole;
mod error;
mod field;
mod grid;
mod index;
mod inputs;
mod line;
mod month;
mod selection;
mod series;
mod target;

pub use anomalies::{AnomalyMaps, STRIP_CELLS, Strip, StripValues};
pub use coarsen::Coarsener;
pub use departures::Departures;
pub use dipole::{DipoleBoxes, EAST_BOX, NINO_34, Poles, Sst, WEST_BOX};
pub use error::Error;
pub use field::Field;
pub use grid::{AreaWeights, Grid, LatLonBox};
pub use index::{Baseline, IndexSettings};
pub use inputs::{CoupledForecasts, Inputs, NamedSeries, SST, SST_CHECK};
pub use line::Line;
pub use month::{CalendarMonth, Month, Years};
pub use selection::{InitSelection, TargetSelection};
pub use series::Series;
pub use target::{CalendarTarget, LEADS, Target};
