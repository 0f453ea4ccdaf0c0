//! A run as pure steps: screen, fit, publish.
//!
//! A [`Run`] joins a [`Plan`] to its inputs and names its folds. For each fold, [`Run::screen`]
//! finds the regions and [`Run::fit`] makes the forecasts; [`Run::publish`] then scores them and
//! writes an outlook for each predictand. The command line loops over the steps, and the services run them as jobs.

mod alert;
mod caveats;
mod context;
mod error;
pub mod gate;
mod hindcast;
mod index;
mod index_run;
mod outlook;
mod plan;
mod publish;
mod rain;
mod run;
mod settings;
mod survey;
mod target_outlook;
mod usage;
mod vetting;

pub use alert::{Alert, AlertLevel, AlertRecord, Strength};
pub use climate::InputKind;
pub use context::{Analogue, Context, Enso, EnsoState};
pub use error::{Error, Span};
pub use forecast::{
    Contribution, DRY_SEASON_MM, MIN_TRAINING_YEARS, Method, NetworkCount, PaperNetwork, Protocol,
    RainDriver, Share, paper_networks,
};
pub use hindcast::{Explanation, Fitted, Forecast, Screened};
pub use index::{IndexDefinition, IndexValue, ObservedIndex};
pub use outlook::Outlook;
pub use plan::Plan;
pub use publish::Publication;
pub use rain::{AfterEvents, Place, RainBasis, RainDetails};
pub use run::{LeftOut, Run};
pub use screening::Region;
pub use settings::{IndexOptions, MAX_MEMBERS, Settings};
pub use survey::{FieldSurvey, RegionSurvey, Survey};
pub use target_outlook::{TargetOutlook, Verdict};
pub use usage::{InputStatus, InputUse};
pub use verify::Terciles;
pub use vetting::check_index;

/// Rises whenever the same inputs and settings would give other numbers.
pub const METHOD_VERSION: u32 = 3;
