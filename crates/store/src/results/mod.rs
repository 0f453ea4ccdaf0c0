//! What runs leave behind, and the gateway serves.

mod hindcasts;
mod outlooks;
mod publication;
mod surveys;

pub use hindcasts::HindcastSet;
pub(crate) use hindcasts::{insert_forecasts, make_current, sets, stop_serving};
pub use outlooks::{OutlookRecord, Published, Withdrawal};
pub(crate) use publication::archive;
pub(crate) use surveys::insert_surveys;
