//! Correlation maps and the regions found in them, after Ratnam, Dijkstra and Behera (2020).

mod correlation;
mod region;
mod significance;

pub use correlation::{CorrelationMap, Rows, correlate};
pub use region::{MAX_LATITUDE, MAX_REGIONS, Region, drop_repeats, regions};
pub use significance::{Significance, Signs};
