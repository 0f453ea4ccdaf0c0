//! Correlation maps and the regions found in them, after Ratnam, Dijkstra and Behera (2020).

mod connected;
mod correlation;
mod region;
mod significance;
mod signs;

pub use correlation::{CorrelationMap, Correlations, Row, correlate};
pub use region::{MAX_LATITUDE, MAX_REGIONS, Region, drop_repeats, regions};
pub use significance::Significance;
pub use signs::Signs;
