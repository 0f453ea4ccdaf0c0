//! When a file is next asked for.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use climate::Month;
use store::{Download, StoredFile};

use crate::decode::newest_in;
use crate::download::http_date;
use crate::feed::{Age, Item};

const MONTH: TimeDelta = TimeDelta::days(28);

/// The waits that follow from the interval between passes. They are short of the full spans, so
/// that a pass that starts a little early does not miss its turn.
#[derive(Debug, Clone, Copy)]
pub(super) struct Waits {
    one_pass: TimeDelta,
    /// 24 passes, or a day if that is sooner.
    pub day: TimeDelta,
}

impl Waits {
    pub fn new(poll_every: Duration) -> Self {
        let interval = TimeDelta::from_std(poll_every).expect("the option has a limit");
        Self { one_pass: interval * 5 / 6, day: interval.min(TimeDelta::hours(1)) * 23 }
    }

    /// `retry_now` tries again whatever has failed: after a restart, or once the provider has news.
    pub fn is_due(
        &self,
        item: &Item,
        record: Option<&Download>,
        now: DateTime<Utc>,
        retry_now: bool,
    ) -> bool {
        let Some(record) = record else { return item.age != Age::Dormant };
        let stored = record.stored.as_ref();
        let conditional =
            stored.is_some_and(|file| file.etag.is_some() || file.last_modified.is_some());
        let is_short = stored.and_then(|file| newest_in(item, file)) < Some(*item.months.end());
        let backoff = self.one_pass * (1 << record.failures.saturating_sub(1).min(20));
        let wait = match (item.age, record.failures) {
            (Age::Dormant, _) => return false,
            (_, 1..) if retry_now => return true,
            (Age::Recent, 1..) if record.error.is_none() => return true,
            (Age::Recent, 1..) => backoff.min(self.day),
            (Age::Old, 1..) => backoff.min(MONTH),
            _ if stored.is_some_and(|file| was_cut_short(item, file)) => return true,
            (Age::Recent, 0) if conditional => return true,
            (Age::Recent, 0) => self.day,
            (Age::Old, 0) if conditional || is_short => MONTH,
            // Checking it would mean downloading it again.
            (Age::Old, 0) => return false,
        };
        // An attempt in the future was made by a clock that has since been corrected.
        !(TimeDelta::zero()..wait).contains(&(now - record.attempted_at))
    }
}

/// Whether a clock that was behind made us leave out months that the file may hold.
pub(super) fn was_cut_short(item: &Item, file: &StoredFile) -> bool {
    let written = file.last_modified.as_deref().and_then(http_date);
    let may_hold = written.map(|date| (Month::containing(date) - 1).min(*item.months.end()));
    file.read_through.is_some_and(|read| may_hold > Some(read))
}
