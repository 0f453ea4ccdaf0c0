//! What a user gives a command or the service: the options that name files, the loading of those
//! files, and the bundled sample.

mod data_files;
mod hindcasts;
mod options;
mod rain;
mod sample;
mod source;

pub use data_files::DataFiles;
pub use hindcasts::{HindcastSet, read_hindcasts};
pub use options::DialectArgs;
pub use rain::{CheckedRain, RainFiles, Regions};
pub use sample::{SAMPLE_PRODUCT, sample};
pub use source::{InputData, Loaded, Need, Source, check_years};
