//! When a file is next asked for.

use chrono::{DateTime, TimeDelta, Utc};
use store::Download;

use crate::decode::newest_in;
use crate::feed::{Age, Item};

/// Short of the full spans, so that a pass that starts a little early does not miss its turn.
const HOUR: TimeDelta = TimeDelta::minutes(50);
pub(super) const DAY: TimeDelta = TimeDelta::hours(23);
const MONTH: TimeDelta = TimeDelta::days(28);

/// `hopeful` tries again whatever has failed: after a restart, or once the provider has news.
pub(super) fn is_due(
    item: &Item,
    record: Option<&Download>,
    now: DateTime<Utc>,
    hopeful: bool,
) -> bool {
    let Some(record) = record else { return item.age != Age::Dormant };
    let conditional = record
        .held
        .as_ref()
        .is_some_and(|held| held.etag.is_some() || held.last_modified.is_some());
    let is_short =
        record.held.as_ref().and_then(|held| newest_in(item, held)) < Some(*item.months.end());
    let backoff = HOUR * (1 << record.failures.saturating_sub(1).min(10));
    let wait = match (item.age, record.failures) {
        (Age::Dormant, _) => return false,
        (_, 1..) if hopeful => return true,
        (Age::Recent, 1..) if record.error.is_none() => return true,
        (Age::Recent, 1..) => backoff.min(DAY),
        (Age::Old, 1..) => backoff.min(MONTH),
        (Age::Recent, 0) if conditional => return true,
        (Age::Recent, 0) => DAY,
        (Age::Old, 0) if conditional => MONTH,
        (Age::Old, 0) if is_short => MONTH,
        // Checking it would mean downloading it again.
        (Age::Old, 0) => return false,
    };
    now - record.attempted_at >= wait
}
