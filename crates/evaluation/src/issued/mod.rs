//! The outlooks that were really issued.

mod archive;
mod outlook;
mod track_record;

pub use self::archive::Archive;
pub use self::outlook::{Clock, DEFAULT_GRACE_DAYS, IssuedOutlook, Status, Withdrawal};
pub use self::track_record::{LeadSkill, TrackRecord, TrackRecords};
