//! The init and the target months of a forecast.
//!
//! The month of the start is lead 0 at CCSR, 0.5 at IRI, `forecastMonth` 1 at C3S, and in cfgrib's
//! output the `step` that reaches the first of the next month.

use climate::Month;

use crate::date::Date;
use crate::doubt::{Doubt, doubt, refuse};
use crate::steps::{Stamp, StepMonths, TimeSteps, WITHIN_OR_END, check_not_local_midnights};

const HOW_TO_SETTLE: &str = "say which lead is the month of the start with PATH#@first-lead=0 or \
                             PATH#@first-lead=1";

/// The whole lead axis of a file.
#[derive(Debug, Clone)]
pub enum Leads {
    /// C3S's `forecastMonth`: 1 is the first whole month of the forecast.
    ForecastMonths(Vec<f64>),
    Months(Vec<f64>),
    /// cfgrib's `step`, in days: each reaches the end of its month.
    Steps(Vec<f64>),
    /// Days from the start to some moment of each month.
    Days(Vec<f64>),
}

/// The month that the user says a start after the first of a month belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StartMonth {
    /// The date only names its month.
    Own,
    /// It is a lagged member of the next month's forecast.
    Next,
}

/// All the evidence on the steps of one start.
pub struct ForecastSteps<'a> {
    pub start: Date,
    /// Whether every start of the file is dated mid-month, and so may only name its month.
    pub starts_mid_month: bool,
    /// The places on the lead axis that hold data. cfgrib leaves most of them empty.
    pub places: &'a [usize],
    pub leads: Option<&'a Leads>,
    /// The valid time of each of the `places`.
    pub valid: Option<TimeSteps>,
    pub stated_first_lead: Option<i32>,
    pub stated_stamp: Option<Stamp>,
    pub stated_start: Option<StartMonth>,
}

impl ForecastSteps<'_> {
    /// The init, and the target of each of the `places`.
    pub fn months(mut self) -> Result<(Month, StepMonths), Doubt> {
        let start = self.nominal_start()?;
        self.valid.iter().try_for_each(TimeSteps::check_not_declared_longer)?;
        let targets = match (self.by_lead(start)?, self.valid_times()?) {
            (Some(months), None) => StepMonths { months, incomplete: Vec::new() },
            (Some(months), Some(valid)) => self.confirm(months, &valid)?,
            (None, Some(mut valid)) => {
                valid.known_within |= valid.stamps.iter().any(|stamp| stamp.month <= start);
                valid.end_stamp_sign = Some("none lies in the month of the start");
                valid.months()?
            }
            (None, None) => refuse!(
                "its leads do not begin at 0 or 0.5, and it has no valid_time; {HOW_TO_SETTLE}"
            ),
        };
        let mut sorted = targets.months.clone();
        sorted.sort();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            refuse!("is not monthly means: its start in {start} has several leads in {}", pair[0]);
        }
        if let Some(early) = sorted.first().filter(|first| **first < self.start.month) {
            refuse!("its target {early} is before its start, {}", self.start.month);
        }
        // A forecast that began within a month has seen part of it, and belongs to the next start.
        let incomplete = sorted.into_iter().filter(|target| *target < start);
        let incomplete = targets.incomplete.into_iter().chain(incomplete).collect();
        Ok((start - 1, StepMonths { months: targets.months, incomplete }))
    }

    /// A lagged system starts its members on several days, up to the first of the nominal month.
    fn nominal_start(&self) -> Result<Month, Doubt> {
        let own = self.start.month;
        let has_own_target =
            self.valid.iter().flat_map(|valid| &valid.stamps).any(|s| s.month == own);
        Ok(match (self.stated_start, self.leads) {
            _ if self.start.days < 1.0 => own,
            (Some(stated), _) => own + i32::from(stated == StartMonth::Next),
            (_, Some(Leads::Steps(_) | Leads::Days(_))) => own + 1,
            _ if !self.starts_mid_month => own + 1,
            _ if has_own_target => own,
            (_, Some(Leads::Months(leads)))
                if from_zero(leads) && self.stated_first_lead.is_none() =>
            {
                own
            }
            _ => refuse!(
                "its starts are dated mid-month; say PATH#@start=own-month if that of {own} only \
                 names its month, or PATH#@start=next-month if it is a lagged member of {}",
                own + 1
            ),
        })
    }

    /// `None` where the leads alone leave doubt.
    fn by_lead(&self, start: Month) -> Result<Option<Vec<Month>>, Doubt> {
        let counted = |leads: &[f64], first_lead: i32| {
            let month =
                |at: &usize| start + (leads[*at].floor().clamp(-2.0, 1e4) as i32 - first_lead);
            self.places.iter().map(month).collect()
        };
        Ok(match (self.leads, self.stated_first_lead) {
            (Some(Leads::Months(leads) | Leads::ForecastMonths(leads)), Some(first_lead)) => {
                Some(counted(leads, first_lead))
            }
            (Some(Leads::ForecastMonths(leads)), None) if !from_zero(leads) => {
                Some(counted(leads, 1))
            }
            (Some(Leads::Months(leads) | Leads::ForecastMonths(leads)), None) => {
                match (from_zero(leads), start == self.start.month, &self.valid) {
                    (true, true, _) => Some(counted(leads, 0)),
                    (true, false, None) => refuse!(
                        "a start lies within {}, so its leads may count from there or from {start}; \
                         PATH#@first-lead=0 makes lead 0 {start}, and PATH#@first-lead=1 lead 1",
                        self.start.month
                    ),
                    _ => None,
                }
            }
            (Some(Leads::Steps(days)), _) if !days.contains(&0.0) && !self.has_bounds() => {
                let stated = self.stated_stamp.or(Some(Stamp::End));
                Some(TimeSteps { stated, ..self.reached(days)? }.months()?.months)
            }
            _ => None,
        })
    }

    fn has_bounds(&self) -> bool {
        self.valid.as_ref().is_some_and(|valid| !valid.bounds.is_empty())
    }

    /// The file's own valid times, or else those that leads in days reach.
    fn valid_times(&mut self) -> Result<Option<TimeSteps>, Doubt> {
        Ok(match (self.valid.take(), self.leads) {
            (None, Some(Leads::Steps(days) | Leads::Days(days))) => Some(self.reached(days)?),
            (valid, _) => valid,
        })
    }

    fn reached(&self, days: &[f64]) -> Result<TimeSteps, Doubt> {
        let reach = |at: &usize| {
            let marks_a_month =
                |date: &Date| date.days < 1.0 || date.is_mid_month() || date.days_left() <= 1.0;
            self.start.plus_days(days[*at]).filter(marks_a_month).ok_or_else(|| {
                doubt!(
                    "is not monthly means: its lead of {} days from a start in {} reaches neither \
                     the middle nor the end of a month",
                    days[*at],
                    self.start.month
                )
            })
        };
        let stamps = self.places.iter().map(reach).collect::<Result<_, _>>()?;
        Ok(TimeSteps { stamps, stated: self.stated_stamp, ..TimeSteps::default() })
    }

    /// Refuses leads that the valid times contradict. cfgrib's valid times end their months.
    fn confirm(&self, months: Vec<Month>, valid: &TimeSteps) -> Result<StepMonths, Doubt> {
        let may_end = !matches!(self.leads, Some(Leads::Months(_)))
            || self.stated_first_lead.is_some()
            || self.stated_stamp == Some(Stamp::End);
        let fits = |(month, stamp): (&Month, &Date)| {
            let meant = Stamp::month_of(self.stated_stamp.filter(|s| *s == Stamp::Start), stamp);
            meant == *month || may_end && stamp.days < 1.0 && stamp.month == *month + 1
        };
        let by_bounds = (!valid.bounds.is_empty()).then(|| valid.months()).transpose()?;
        match by_bounds {
            Some(found) if found.months == months => Ok(found),
            None if months.iter().zip(&valid.stamps).all(fits) => {
                Ok(StepMonths { months, incomplete: Vec::new() })
            }
            _ => refuse!(
                "its leads and its valid times disagree on the months of the start in {}; drop \
                 the wrong one, or {HOW_TO_SETTLE}",
                self.start.month
            ),
        }
    }
}

fn from_zero(leads: &[f64]) -> bool {
    leads.iter().any(|lead| *lead < 1.0 || lead.fract() == 0.5)
}

/// The init and the target of each row of a table, whose init is the last observed month.
pub fn table_months(
    inits: &[Date],
    targets: &[Date],
    stated: Option<Stamp>,
) -> Result<[Vec<Month>; 2], Doubt> {
    if stated.is_none() {
        check_not_local_midnights(inits).and(check_not_local_midnights(targets))?;
        let leads = inits.iter().zip(targets).map(|(init, target)| target.month - init.month);
        if leads.min() == Some(2) && targets.iter().all(|target| target.begins_month()) {
            refuse!(
                "its targets are the first of each month, and may end the month before, as \
                 cfgrib's valid_time does, since none is of the month after its init; {WITHIN_OR_END}"
            );
        }
    }
    let of_inits = stated.filter(|stamp| *stamp != Stamp::End);
    Ok([(inits, of_inits), (targets, stated)]
        .map(|(dates, stated)| dates.iter().map(|date| Stamp::month_of(stated, date)).collect()))
}
