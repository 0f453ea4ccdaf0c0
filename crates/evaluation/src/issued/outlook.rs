//! An outlook as it was issued, and what the clock says about it.

use std::fmt;

use chrono::{DateTime, Days, NaiveDate, Utc};
use climate::{Month, Target};
use pipeline::{Forecast, Outlook};
use schemars::JsonSchema;
use serde::Serialize;

/// ERSST arrives about the 3rd, so a month that is missing after the 15th is late.
pub const DEFAULT_GRACE_DAYS: u16 = 15;

#[derive(Debug, Clone)]
pub struct IssuedOutlook {
    pub outlook: Outlook,
    pub issued_at: DateTime<Utc>,
    /// From 1, for each method and init. The command line's outlooks have none.
    pub revision: Option<u32>,
    pub retrospective: bool,
    pub sample: bool,
    pub withdrawal: Option<Withdrawal>,
}

/// An operator's statement that a revision is wrong, and must not be used.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Withdrawal {
    pub reason: String,
    pub withdrawn_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The newest outlook, and the next is not yet overdue.
    Current,
    /// A newer outlook exists or is overdue.
    Stale,
    /// Made from the bundled sample: a demonstration, and no forecast.
    Sample,
    /// Found to be wrong after it was issued; `withdrawal` says why.
    Withdrawn,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Current => "current",
            Self::Stale => "stale",
            Self::Sample => "sample",
            Self::Withdrawn => "withdrawn",
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Clock {
    /// In UTC.
    pub today: NaiveDate,
    /// How many days after its end a month's data may arrive without being late.
    pub grace_days: u16,
}

impl Clock {
    /// The last day on which the outlook after that of `init` is on time.
    pub fn next_due(&self, init: Month) -> NaiveDate {
        (init + 2).first_day() + Days::new(self.grace_days.into()) - Days::new(1)
    }

    pub fn has_elapsed(&self, target: Target) -> bool {
        target.last() < Month::containing(self.today)
    }

    pub fn status(&self, issue: &IssuedOutlook, superseded: bool) -> Status {
        if issue.withdrawal.is_some() {
            Status::Withdrawn
        } else if issue.sample {
            Status::Sample
        } else if superseded || self.today > self.next_due(issue.outlook.init) {
            Status::Stale
        } else {
            Status::Current
        }
    }
}

impl IssuedOutlook {
    /// Its targets in the shape of hindcasts, with no observations.
    pub fn forecasts(&self) -> impl Iterator<Item = Forecast> {
        let outlook = &self.outlook;
        outlook.targets.iter().map(|target| Forecast {
            predictand: outlook.index.predictand,
            method: outlook.method.clone(),
            protocol: outlook.protocol,
            in_sample: outlook.in_sample,
            init: outlook.init,
            target: target.target,
            distribution: target.distribution,
            observed: None,
            reference: target.reference,
            departure: target.mean - target.reference,
            climate_spread: target.climate_spread,
            threshold: outlook.threshold,
            networks: target.networks,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_outlook_is_due_in_the_second_month_and_a_season_elapses_after_its_last_day() {
        let on = |day: &str| Clock { today: day.parse().unwrap(), grace_days: DEFAULT_GRACE_DAYS };
        assert_eq!(on("2026-12-03").next_due("2026-11".parse().unwrap()).to_string(), "2027-01-15");
        let season = "2026-OND".parse().unwrap();
        assert!(!on("2026-12-31").has_elapsed(season) && on("2027-01-01").has_elapsed(season));
    }
}
