//! The month of each step of a record.
//!
//! The danger is a stamp at midnight on the first. Most providers begin a month with it, and many
//! models end the month before with it.

use std::ops::RangeInclusive;

use climate::Month;

use crate::date::Date;
use crate::doubt::{Doubt, doubt, refuse};

pub(crate) const WITHIN_OR_END: &str = "say which with PATH#@stamp=within, if each date lies in its own \
    month, or PATH#@stamp=end, if the first of a month ends the month before";
/// CDO bounds a mean by its first and last sample, which for daily data is a day short of the month.
const DAILY_SLACK_DAYS: f64 = 1.01;
const WEEKLY_SLACK_DAYS: f64 = 7.01;
/// Five weeks is the longest that a mean of weekly data can call a month.
const LONGEST_MONTH_DAYS: f64 = 35.5;

/// What the user says that the dates of a file mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stamp {
    /// Each date lies within the month of its value.
    Within,
    /// The first of a month stands for the month that has just ended.
    End,
    /// The last hours of a month stand for the next, as local midnight does when written as UTC.
    Start,
}

impl Stamp {
    pub(crate) fn month_of(stated: Option<Self>, date: &Date) -> Month {
        match stated {
            Some(Self::End) if date.days < 1.0 => date.month - 1,
            Some(Self::Start) if date.may_be_local_midnight() => date.month + 1,
            _ => date.month,
        }
    }
}

/// All the evidence on the steps of one file.
#[derive(Debug, Default)]
pub struct TimeSteps {
    pub stamps: Vec<Date>,
    /// The span of each step. Empty if the file gives none.
    pub bounds: Vec<(Date, Date)>,
    /// Where the file says that its values are means of more than a month.
    pub declared_longer: Option<String>,
    /// Where it says that they are of less. Averaging leaves such words behind, so they count only
    /// against a single step.
    pub declared_shorter: Option<String>,
    /// Whether it shows that they are of one month, which one step a year would leave in doubt. A
    /// name such as "Monthly mean" does not, since averaging leaves it behind.
    pub declared_monthly: bool,
    /// A reason to think that the stamps may end their months.
    pub end_stamp_sign: Option<&'static str>,
    /// A weaker reason, which counts only if the record begins in February.
    pub often_end_stamped: bool,
    /// Whether the file shows that its stamps lie within their months.
    pub known_within: bool,
    /// What the file's name claims.
    pub named: Option<RangeInclusive<Month>>,
    pub stated: Option<Stamp>,
    /// In a table, the line of each step.
    pub lines: Vec<u64>,
}

/// The month of each step, in the file's order.
#[derive(Debug)]
pub struct StepMonths {
    pub months: Vec<Month>,
    /// The months that their step does not fill, which must be left out.
    pub incomplete: Vec<Month>,
}

impl TimeSteps {
    pub(crate) fn check_not_declared_longer(&self) -> Result<(), Doubt> {
        let Some(source) = &self.declared_longer else { return Ok(()) };
        refuse!("is not monthly means: {source} says that they are of seasons or years")
    }

    pub fn months(&self) -> Result<StepMonths, Doubt> {
        self.check_not_declared_longer()?;
        if !self.stamps.is_empty() && self.stamps.iter().all(|stamp| stamp.month.year() < 1000) {
            refuse!(
                "begins in the year {}, so it is a climatology or counts model years; a record \
                 needs real dates",
                self.stamps[0].month.year()
            );
        }
        let found = match self.by_bounds()? {
            Some(found) => found,
            None => StepMonths { months: self.by_stamps()?, incomplete: Vec::new() },
        };
        if self.stated.is_none() {
            self.check_name(&found.months)?;
        }
        Ok(found)
    }

    /// `None` if there are no bounds, or if the user has settled what they leave in doubt.
    fn by_bounds(&self) -> Result<Option<StepMonths>, Doubt> {
        if self.bounds.is_empty() {
            return Ok(None);
        }
        let middle = |(from, to): &(Date, Date)| {
            from.month + (from.months().midpoint(to.months()) as i32 - from.month.ordinal())
        };
        let months: Vec<Month> = self.bounds.iter().map(middle).collect();
        let lengths: Vec<f64> = self.bounds.iter().map(|(from, to)| from.days_until(*to)).collect();
        let not_a_month = |at: usize| {
            let (days, kind) = (lengths[at], period_of(lengths[at]));
            doubt!("is not monthly means: its step in {} covers {days:.1} days{kind}", months[at])
        };
        if let Some(at) = lengths.iter().position(|days| *days > LONGEST_MONTH_DAYS) {
            return Err(not_a_month(at));
        }

        // How far each step begins after its month does, and ends before it.
        let margins: Vec<[f64; 2]> = (self.bounds.iter().zip(&months))
            .map(|((from, to), month)| {
                [from.days_after_start_of(*month), -to.days_after_start_of(*month + 1)]
            })
            .collect();
        let straddles = |at: usize| margins[at].iter().any(|days| *days < -WEEKLY_SLACK_DAYS);
        let disowned = |at: usize| {
            let (stamp, (from, to)) = (self.stamps[at], self.bounds[at]);
            stamp.month != months[at] && !(from..=to).contains(&stamp) && {
                !(stamp.begins_month() && stamp.month == months[at] + 1)
            }
        };
        // Some tools guess bounds from the stamps, and so repeat the mistake that the user corrects.
        let overruled = |at: usize| {
            let stated = Stamp::month_of(self.stated, &self.stamps[at]);
            stated != self.stamps[at].month && stated != months[at]
        };
        match (0..months.len()).find(|at| straddles(*at) || disowned(*at) || overruled(*at)) {
            Some(_) if self.stated.is_some() => return Ok(None),
            Some(at) => refuse!(
                "the bounds of its step dated {} do not fit that month; {WITHIN_OR_END}",
                self.stamps[at].month
            ),
            None => {}
        }

        self.check_one_step_a_month(&months)?;
        let slack = slack_days(&margins, &lengths);
        let short: Vec<usize> =
            (0..months.len()).filter(|at| margins[*at].iter().any(|days| *days > slack)).collect();
        let mostly_short = short.len() > 2 && 2 * short.len() > months.len();
        if mostly_short || lengths.iter().all(|days| *days <= DAILY_SLACK_DAYS) {
            return Err(not_a_month(short.first().copied().unwrap_or(0)));
        }
        Ok(Some(StepMonths { incomplete: short.iter().map(|at| months[*at]).collect(), months }))
    }

    fn by_stamps(&self) -> Result<Vec<Month>, Doubt> {
        let month_of = |stamp: &Date| Stamp::month_of(self.stated, stamp);
        let months: Vec<Month> = self.stamps.iter().map(month_of).collect();
        if self.stated.is_none() {
            check_not_local_midnights(&self.stamps)?;
        }
        self.check_one_step_a_month(&months)?;
        let mut sorted = self.stamps.clone();
        sorted.sort_by_key(|stamp| stamp.month);
        let skips_a_month = |pair: &&[Date]| {
            month_of(&pair[1]) - month_of(&pair[0]) > 1 && pair[0].days_until(pair[1]) < 45.0
        };
        if let Some(pair) = sorted.windows(2).find(skips_a_month) {
            refuse!(
                "its dates drift: one step of {:.0} days leads from {} to {}; give each step a \
                 date in its own month",
                pair[0].days_until(pair[1]),
                pair[0].month,
                pair[1].month
            );
        }
        if self.stated.is_some() {
            return Ok(months);
        }
        if let ([_], Some(source)) = (&months[..], &self.declared_shorter) {
            refuse!(
                "is not monthly means: {source} says hourly, daily or weekly; if it is a month's \
                 mean, say so with PATH#@stamp=within"
            );
        }
        let gaps = sorted.windows(2).map(|pair| pair[1].month - pair[0].month);
        if let Some(gap @ 2..) = gaps.min().filter(|_| sorted.len() > 3)
            && (gap < 12 || !self.declared_monthly)
        {
            refuse!(
                "is not monthly means: its steps are at least {gap} months apart, as seasons, \
                 quarters and years are; if each is one month's mean, say so with PATH#@stamp=within"
            );
        }
        if let Some(sign) = self.end_stamp_doubt(&sorted) {
            refuse!(
                "its dates are the first of each month, and may begin or end it, since {sign}; \
                 {WITHIN_OR_END}"
            );
        }
        Ok(months)
    }

    fn end_stamp_doubt(&self, sorted: &[Date]) -> Option<&'static str> {
        let span = sorted.first()?.month..=sorted.last()?.month;
        if self.known_within || self.named.is_some() && self.name_offset(&span).is_some() {
            return None;
        }
        let calendar_months = [span.start(), span.end()].map(|month| month.calendar().number());
        let shifted_years = match calendar_months {
            [2, 1] => Some("it runs from February to January"),
            [2, _] if self.often_end_stamped && sorted.len() > 12 => Some("it begins in February"),
            _ => None,
        };
        self.end_stamp_sign.or(shifted_years).filter(|_| sorted.iter().all(|s| s.begins_month()))
    }

    fn check_one_step_a_month(&self, months: &[Month]) -> Result<(), Doubt> {
        let mut order: Vec<usize> = (0..months.len()).collect();
        order.sort_by_key(|at| months[*at]);
        let Some(run) = order.chunk_by(|a, b| months[*a] == months[*b]).find(|run| run.len() > 1)
        else {
            return Ok(());
        };
        let (month, [first, second]) = (months[run[0]], [run[0], run[1]]);
        let kind = period_of(self.stamps[first].days_until(self.stamps[second]).abs());
        match self.lines.get(first).zip(self.lines.get(second)) {
            Some((a, b)) => {
                refuse!("is not monthly means: lines {a} and {b} are both in {month}{kind}")
            }
            None => {
                refuse!("is not monthly means: it has {} time steps in {month}{kind}", run.len())
            }
        }
    }

    /// How many months later than its name the record is. A record of another length than its name
    /// was cut or extended, and the name says nothing of it.
    fn name_offset(&self, span: &RangeInclusive<Month>) -> Option<i32> {
        let named = self.named.as_ref()?;
        let offset = *span.start() - *named.start();
        (offset == *span.end() - *named.end()).then_some(offset)
    }

    fn check_name(&self, months: &[Month]) -> Result<(), Doubt> {
        let (Some(first), Some(last), Some(named)) =
            (months.iter().min(), months.iter().max(), &self.named)
        else {
            return Ok(());
        };
        let span = *first..=*last;
        let advice = match self.name_offset(&span) {
            None | Some(0) => return Ok(()),
            Some(1) if self.bounds.is_empty() => WITHIN_OR_END,
            Some(_) => "rename it, or trust its dates with PATH#@stamp=within",
        };
        let [holds, says] = [&span, named].map(|span| match span.start() == span.end() {
            true => span.start().to_string(),
            false => format!("{} to {}", span.start(), span.end()),
        });
        refuse!("holds {holds}, although its name says {says}; {advice}")
    }
}

/// Noon on the last day is no such doubt: it is the last sample of many daily records.
pub(crate) fn check_not_local_midnights(stamps: &[Date]) -> Result<(), Doubt> {
    if stamps.iter().all(|stamp| stamp.may_be_local_midnight() || stamp.begins_month())
        && stamps.iter().any(|stamp| stamp.may_be_local_midnight() && stamp.days_left() != 0.5)
    {
        refuse!(
            "its dates are in the last hours of each month, as local midnight is when written as \
             UTC; say PATH#@stamp=start if each begins the next month, or PATH#@stamp=within if \
             it lies in its own"
        );
    }
    Ok(())
}

/// How short of its month a whole step may fall. The steps between the first and the last, which
/// are the ones that may be incomplete, show how far apart the samples were.
fn slack_days(margins: &[[f64; 2]], lengths: &[f64]) -> f64 {
    let inner = margins.get(1..margins.len() - 1).unwrap_or_default();
    let uneven = inner.iter().filter(|step| step.iter().any(|days| days.abs() > DAILY_SLACK_DAYS));
    let whole_weeks = lengths.iter().all(|days| (days / 7.0 - (days / 7.0).round()).abs() < 0.01);
    if whole_weeks || 2 * uneven.count() > inner.len() {
        WEEKLY_SLACK_DAYS
    } else {
        DAILY_SLACK_DAYS
    }
}

/// The end of a message about steps of this length.
fn period_of(days: f64) -> &'static str {
    match days {
        0.01..=1.5 => ", as in daily or hourly data; average them by month first",
        5.5..=8.0 => ", as in weekly data; average them by month first",
        45.0..=200.0 => ", which is a season",
        _ => "",
    }
}
