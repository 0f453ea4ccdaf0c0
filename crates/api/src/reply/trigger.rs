//! The back-test of a rule such as "act when P(OND ≥ 0.4) from July exceeds 0.6".

use climate::{CalendarMonth, CalendarTarget, Month, Target};
use pipeline::{Forecast, Method, Protocol, Verdict};
use serde::Serialize;
use utoipa::ToSchema;
use verify::Contingency;

use super::{Archive, Bounded, Clock, Issue, Status, System, Threshold, mark_incomplete};
use crate::row;
use crate::write::{Cell, Provenance, Table};
use crate::{Catalogue, Error, Reply, words};

/// With fewer events or actions, the 90% interval of a rate near one half spans over 0.55.
const ENOUGH: usize = 10;
const SWEEP_STEPS: u8 = 20;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Rule {
    #[schema(value_type = String, example = "blend")]
    pub method: Method,
    /// The last observed month, from 1 to 12.
    #[schema(value_type = u32, example = 7)]
    pub init: CalendarMonth,
    #[schema(value_type = String, example = "OND")]
    pub target: CalendarTarget,
    /// The event is the index at or above this many °C, or at or below it if it is negative.
    pub threshold: f64,
    /// The rule fires when the event's probability exceeds this.
    pub probability: f64,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TriggerTest {
    #[serde(flatten)]
    pub provenance: Provenance,
    /// False while a backfill is still adding hindcasts.
    pub complete: bool,
    /// Whether predictors were chosen on the years scored, which flatters the rule.
    pub in_sample: bool,
    pub rule: Rule,
    /// The rule and its record in plain words.
    pub summary: String,
    /// True with under ten events or under ten firings, when the rates say little.
    pub too_short: bool,
    /// Whether the rule fires on a real outlook whose target has not yet ended.
    pub fires_now: bool,
    /// The newest outlook from this init month, if there is one.
    pub latest: Option<Latest>,
    /// The years of the inits from which the rule would have fired.
    pub fired: Vec<i32>,
    /// The share of years with the event.
    pub base_rate: verify::Estimate,
    pub record: Contingency,
    pub years: Vec<Occasion>,
    /// The record at other probabilities. The best of these will do worse in future years.
    pub sweep: Vec<SweepStep>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Latest {
    #[schema(value_type = String, example = "2026-07")]
    pub init: Month,
    #[schema(value_type = String, example = "2026-OND")]
    pub target: Target,
    pub revision: Option<u32>,
    pub address: Option<String>,
    pub status: Status,
    pub verdict: Verdict,
    /// Whether the target has already ended.
    pub elapsed: bool,
    pub probability: f64,
    pub fired: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Occasion {
    #[schema(value_type = String, example = "1997-07")]
    pub init: Month,
    #[schema(value_type = String, example = "1997-OND")]
    pub target: Target,
    pub probability: f64,
    pub observed: f64,
    pub fired: bool,
    pub event: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SweepStep {
    pub probability: f64,
    #[serde(flatten)]
    pub record: Contingency,
}

impl Occasion {
    pub fn outcome(&self) -> &'static str {
        match (self.fired, self.event) {
            (true, true) => "hit",
            (true, false) => "false alarm",
            (false, true) => "miss",
            (false, false) => "correct negative",
        }
    }
}

impl Rule {
    fn event(&self) -> Threshold {
        Bounded(self.threshold)
    }

    pub fn describe(&self) -> String {
        let (init, target, event) =
            (self.init, words::calendar_target(self.target), self.event().describe());
        let percent = (1e4 * self.probability).round() / 100.0;
        format!(
            "Act when the outlook from {init} gives {target} more than a {percent}% chance of {event}."
        )
    }

    fn label(&self, table: Table, in_sample: bool) -> Table {
        let table =
            table.with("threshold", self.threshold).with("method", Cell::text(&self.method));
        table.with("in_sample", in_sample)
    }

    fn latest(&self, archive: &Archive, clock: Clock) -> Option<Latest> {
        let from_init = |issue: &&Issue| issue.outlook.init.calendar() == self.init;
        let reply = archive.reply(archive.of(&self.method).find(from_init)?, clock);
        let target = reply.targets.iter().find(|t| t.forecast.target.calendar() == self.target)?;
        let probability = self.event().probability(&target.forecast.distribution);
        Some(Latest {
            init: reply.outlook.init,
            target: target.forecast.target,
            revision: reply.revision,
            address: reply.address.clone(),
            status: reply.status,
            verdict: target.forecast.verdict,
            elapsed: target.elapsed,
            probability,
            fired: probability > self.probability,
        })
    }
}

impl TriggerTest {
    /// Tries the rule on the nested hindcasts, and on the newest outlook from its init month.
    pub fn new(rule: Rule, catalogue: &Catalogue) -> Result<Self, Error> {
        let Catalogue { hindcasts, archive, clock, .. } = catalogue;
        let provenance = catalogue.provenance();
        let Rule { init, target, .. } = rule;
        target.lead(init).ok_or(Error::OutOfReach { init, target })?;
        let system = System { method: rule.method.clone(), protocol: Protocol::Nested };
        let complete = !catalogue.awaited.contains(&(system.clone(), init));
        let alike = |f: &&Forecast| {
            f.init.calendar() == init && f.target.calendar() == target && system.made(f)
        };
        let occasion = |forecast: &Forecast| {
            let (observed, event) = (forecast.observed?, rule.event());
            let probability = event.probability(&forecast.distribution);
            let (fired, event) = (probability > rule.probability, event.is_reached_by(observed));
            Some(Occasion {
                init: forecast.init,
                target: forecast.target,
                probability,
                observed,
                fired,
                event,
            })
        };
        let mut years: Vec<Occasion> =
            hindcasts.iter().filter(alike).filter_map(occasion).collect();
        years.sort_by_key(|year| year.init);
        let tally =
            |above: f64| Contingency::tally(years.iter().map(|y| (y.probability > above, y.event)));
        let record = tally(rule.probability);
        let sweep = (1..SWEEP_STEPS).map(|step| f64::from(step) / f64::from(SWEEP_STEPS));
        let latest = rule.latest(archive, *clock);
        let mut test = Self {
            in_sample: hindcasts.iter().filter(alike).any(|forecast| forecast.in_sample),
            summary: String::new(),
            too_short: record.hits + record.misses.min(record.false_alarms) < ENOUGH,
            fires_now: !provenance.sample
                && latest.as_ref().is_some_and(|now| now.fired && !now.elapsed),
            latest,
            fired: years.iter().filter(|year| year.fired).map(|year| year.init.year()).collect(),
            base_rate: record.event_rate,
            sweep: sweep
                .map(|probability| SweepStep { probability, record: tally(probability) })
                .collect(),
            record,
            years,
            rule,
            provenance,
            complete,
        };
        let sample = test.provenance.sample.then(|| words::SAMPLE.to_owned());
        let sentences = sample.into_iter().chain([test.rule.describe(), test.past()]);
        test.summary = sentences.chain(test.cautions()).collect::<Vec<_>>().join(" ");
        Ok(test)
    }

    pub fn past(&self) -> String {
        let Contingency { hits, misses, false_alarms, .. } = self.record;
        if self.years.is_empty() {
            return "There are no hindcasts to try this rule on.".to_owned();
        }
        format!(
            "In {} it would have fired {}, caught {hits} of {} and raised {}.",
            words::count(self.years.len(), "year"),
            words::count(hits + false_alarms, "time"),
            words::count(hits + misses, "event"),
            words::count(false_alarms, "false alarm"),
        )
    }

    pub fn cautions(&self) -> impl Iterator<Item = String> {
        let too_short = "The record is too short to judge this rule: that takes at least ten events \
                         and ten firings.";
        let cautions = [
            (self.too_short, too_short),
            (self.in_sample, words::IN_SAMPLE),
            (!self.complete, words::INCOMPLETE),
        ];
        cautions.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned())
    }
}

impl Reply for TriggerTest {
    fn table(&self) -> Table {
        let row = |year: &Occasion| {
            let (init, target) = (Cell::text(year.init), Cell::text(year.target));
            row![
                init,
                target,
                year.probability,
                year.observed,
                year.fired,
                year.event,
                year.outcome()
            ]
        };
        let columns = "init,target,probability,observed,fired,event,outcome";
        let table =
            self.rule.label(Table::new(columns, self.years.iter().map(row)), self.in_sample);
        mark_incomplete(self.provenance.label(table), self.complete)
    }

    fn text(&self) -> String {
        words::lines([self.summary.clone(), String::new()]) + &self.table().text()
    }
}

/// A rule's record at other probabilities. The best of these will do worse in future years.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Sweep {
    #[serde(flatten)]
    pub provenance: Provenance,
    /// False while a backfill is still adding hindcasts.
    pub complete: bool,
    pub in_sample: bool,
    pub rule: Rule,
    pub sweep: Vec<SweepStep>,
}

impl From<TriggerTest> for Sweep {
    fn from(TriggerTest { provenance, complete, in_sample, rule, sweep, .. }: TriggerTest) -> Self {
        Self { provenance, complete, in_sample, rule, sweep }
    }
}

impl Reply for Sweep {
    fn table(&self) -> Table {
        let row = |SweepStep { probability, record: r }: &SweepStep| {
            let mut row = row![*probability, r.hits, r.misses, r.false_alarms, r.correct_negatives];
            row.extend(
                [r.hit_rate, r.false_alarm_ratio].iter().flat_map(|e| row![e.value, e.low, e.high]),
            );
            row
        };
        let columns = "probability,hits,misses,false_alarms,correct_negatives,hit_rate,hit_rate_low,\
            hit_rate_high,false_alarm_ratio,false_alarm_ratio_low,false_alarm_ratio_high";
        let table =
            self.rule.label(Table::new(columns, self.sweep.iter().map(row)), self.in_sample);
        mark_incomplete(self.provenance.label(table), self.complete)
    }
}
