//! What runs leave behind, and the gateway serves.

mod hindcasts;
mod outlooks;
mod surveys;

pub use hindcasts::HindcastSet;
pub(crate) use hindcasts::{insert_forecasts, make_current};
pub(crate) use outlooks::archive;
pub use outlooks::{Issue, Published};
pub(crate) use surveys::insert_surveys;
