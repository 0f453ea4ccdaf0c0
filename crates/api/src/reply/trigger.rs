//! A trigger's back-test, and what it says now.

use climate::{Month, Target};
use evaluation::{Archive, BackTest, Clock, Rule, Status, SweepStep, TriggerYear};
use pipeline::{Forecast, Verdict};
use serde::Serialize;
use utoipa::ToSchema;
use verify::Contingency;

use crate::table::Table;
use crate::{Provenance, Reply, address, schema, words};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TriggerTest {
    #[serde(flatten)]
    pub provenance: Provenance,
    /// False while a backfill is still adding hindcasts.
    pub complete: bool,
    /// Whether predictors were chosen on the years scored, which flatters the rule.
    pub in_sample: bool,
    #[schema(value_type = schema::Rule)]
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
    #[schema(value_type = schema::Estimate)]
    pub base_rate: verify::Estimate,
    #[schema(value_type = schema::Contingency)]
    pub record: Contingency,
    #[schema(value_type = Vec<schema::TriggerYear>)]
    pub years: Vec<TriggerYear>,
    /// The record at other probabilities. The best of these will do worse in future years.
    #[schema(value_type = Vec<schema::SweepStep>)]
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
    #[schema(value_type = schema::Status)]
    pub status: Status,
    #[schema(value_type = schema::Verdict)]
    pub verdict: Verdict,
    /// Whether the target has already ended.
    pub elapsed: bool,
    pub probability: f64,
    pub fired: bool,
}

impl Latest {
    fn new(rule: &Rule, archive: &Archive, clock: Clock) -> Option<Self> {
        let issue = archive.newest_from(&rule.method, rule.init)?;
        let forecast =
            issue.outlook.targets.iter().find(|own| own.target.calendar() == rule.target)?;
        let (probability, fired) = rule.apply(&forecast.distribution);
        Some(Self {
            init: issue.outlook.init,
            target: forecast.target,
            revision: issue.revision,
            address: address::of_outlook(issue),
            status: clock.status(issue, archive.is_superseded(issue)),
            verdict: forecast.verdict,
            elapsed: clock.has_elapsed(forecast.target),
            probability,
            fired,
        })
    }
}

impl TriggerTest {
    /// Tries the rule on the hindcasts, and on the newest outlook from its init month.
    pub fn new(
        rule: Rule,
        hindcasts: &[Forecast],
        (archive, clock): (&Archive, Clock),
        provenance: Provenance,
        complete: bool,
    ) -> Result<Self, evaluation::Error> {
        let BackTest { in_sample, too_short, record, years, sweep } =
            BackTest::new(&rule, hindcasts)?;
        let latest = Latest::new(&rule, archive, clock);
        let is_real = |now: &Latest| matches!(now.status, Status::Current | Status::Stale);
        let mut test = Self {
            summary: String::new(),
            fires_now: latest.as_ref().is_some_and(|now| is_real(now) && now.fired && !now.elapsed),
            fired: years.iter().filter(|year| year.fired).map(|year| year.init.year()).collect(),
            base_rate: record.event_rate,
            in_sample,
            too_short,
            latest,
            sweep,
            record,
            years,
            rule,
            provenance,
            complete,
        };
        let sample = test.provenance.sample.then(|| words::SAMPLE.to_owned());
        let sentences = sample.into_iter().chain([test.describe_rule(), test.past()]);
        test.summary = sentences.chain(test.cautions()).collect::<Vec<_>>().join(" ");
        Ok(test)
    }

    pub fn describe_rule(&self) -> String {
        let (init, target) = (self.rule.init, words::calendar_target(self.rule.target));
        let event = words::event(self.rule.threshold, self.provenance.predictand());
        let percent = (1e4 * self.rule.probability).round() / 100.0;
        format!(
            "Act when the outlook from {init} gives {target} more than a {percent}% chance of {event}."
        )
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
        let table = Table::of(&self.years)
            .column("init", |year| year.init)
            .column("target", |year| year.target)
            .columns(["probability", "observed"], |year| [year.probability, year.observed])
            .columns(["fired", "event"], |year| [year.fired, year.event])
            .column("outcome", TriggerYear::outcome);
        let table = name_rule(table.build(), &self.rule).with("in_sample", self.in_sample);
        self.provenance.label(table).mark_incomplete(self.complete)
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
    #[schema(value_type = schema::Rule)]
    pub rule: Rule,
    #[schema(value_type = Vec<schema::SweepStep>)]
    pub sweep: Vec<SweepStep>,
}

impl From<TriggerTest> for Sweep {
    fn from(TriggerTest { provenance, complete, in_sample, rule, sweep, .. }: TriggerTest) -> Self {
        Self { provenance, complete, in_sample, rule, sweep }
    }
}

impl Reply for Sweep {
    fn table(&self) -> Table {
        let table = Table::of(self.sweep.iter().map(|step| (step.probability, &step.record)))
            .column("probability", |(probability, _)| probability)
            .columns(["hits", "misses", "false_alarms"], |(_, r)| {
                [r.hits, r.misses, r.false_alarms]
            })
            .column("correct_negatives", |(_, record)| record.correct_negatives)
            .estimate("hit_rate", |(_, record)| record.hit_rate)
            .estimate("false_alarm_ratio", |(_, record)| record.false_alarm_ratio);
        let table = name_rule(table.build(), &self.rule).with("in_sample", self.in_sample);
        self.provenance.label(table).mark_incomplete(self.complete)
    }
}

fn name_rule(table: Table, rule: &Rule) -> Table {
    table
        .with("threshold", rule.threshold.value)
        .with("side", rule.threshold.side.name())
        .with("method", &rule.method)
}
