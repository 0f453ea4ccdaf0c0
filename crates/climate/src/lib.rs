//! Months, grids, boxes, fields, anomalies and the indices to forecast.
//!
//! Everything here is a plain value. A missing cell is NaN; a missing month is absent.

mod anomalies;
mod baseline;
mod box_means;
mod coarsen;
mod coupled;
mod departures;
mod error;
mod field;
mod grid;
mod input_key;
mod inputs;
mod lead;
mod line;
mod month;
mod predictand;
mod rain;
mod rescaling;
mod selection;
mod series;
mod sst;
mod target;

pub use anomalies::{AnomalyMaps, STRIP_CELLS, Strip, StripValues};
pub use baseline::{Baseline, IndexSettings};
pub use box_means::{BoxMean, BoxMeans, BoxWeights};
pub use coarsen::Coarsener;
pub use coupled::{CoupledForecasts, CoupledSystem};
pub use departures::Departures;
pub use error::Error;
pub use field::Field;
pub use grid::{AreaWeights, Grid, LatLonBox};
pub use input_key::{InputKey, InputKind};
pub use inputs::{FieldKind, Inputs, NamedSeries, SST, SST_CHECK};
pub use lead::{ByLead, LEADS, Lead};
pub use line::Line;
pub use month::{CalendarMonth, Month, Years};
pub use predictand::{
    EAST_BOX, Index, IndexBox, NINO_34, Name, PhaseDefinition, Predictability, Predictand,
    PredictandList, WEST_BOX, Wording,
};
pub use rain::{Location, Outline, Polygon, Position, RainRecord};
pub use rescaling::Rescaling;
pub use selection::{InitSelection, TargetSelection};
pub use series::Series;
pub use sst::Sst;
pub use target::{CalendarTarget, Target};
