//! Charts as SVG, each a complete file that can also stand inside a page.
//!
//! They use no script, style sheet or id, so any number fit on one page under any content security
//! policy. A chart takes the width of its container, and reads well from 340 to 720 pixels.

mod axis;
mod canvas;
mod categories;
mod colour;
mod legend;
mod map;
mod phases;
mod plot;
mod plume;
mod polygons;
mod rain_map;
pub mod regions;
mod reliability;
mod skill_map;
mod style;
#[cfg(test)]
mod tests;
mod text;
mod time_series;
mod totals;

pub use canvas::{Chart, Heading};
pub use categories::{CategoryChart, CategorySeries, grouped_bars, grouped_lines};
pub use colour::ColourScale;
pub use map::{Outline, WorldMap, world_map};
pub use phases::phase_bars;
pub use plume::{Plume, plume};
pub use polygons::polygons;
pub use rain_map::{MapPlace, RainSignal, rain_map};
pub use reliability::reliability;
pub use skill_map::{SkillCell, skill_map};
pub use style::LineStyle;
pub use text::{axis_title, capitalised, chance, legal_xml, number, with_units};
pub use time_series::{YearlySeries, time_series};
pub use totals::seasonal_totals;

/// The stamp of a chart made from the bundled sample.
pub const SAMPLE_STAMP: &str = "sample data";
