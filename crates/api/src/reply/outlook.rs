use charts::Chart;
use chrono::{DateTime, NaiveDate, Utc};
use climate::{Location, Month};
use evaluation::{Archive, Clock, IssuedOutlook, Status, Threshold, Withdrawal, networks_behind};
use pipeline::{
    Alert, Context, IndexDefinition, IndexValue, InputStatus, InputUse, Method, Outlook, Place,
    Protocol, TargetOutlook,
};
use serde::Serialize;
use utoipa::ToSchema;
use verify::Phase;

use super::{Exceedance, rain, summary};
use crate::table::{Table, Value};
use crate::write::{ForecastFile, INDEX_UNITS, Variable};
use crate::{Format, Provenance, Reply, address, figure, schema, words};

const PHASES: [Phase; 3] = [Phase::Negative, Phase::Neutral, Phase::Positive];

/// An outlook, with what the clock says about it. Values of the index are in `index.units`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct OutlookReply<'a> {
    #[schema(value_type = schema::Status)]
    pub status: Status,
    /// Null unless it has been withdrawn.
    #[schema(value_type = Option<schema::Withdrawal>)]
    pub withdrawal: Option<&'a Withdrawal>,
    /// The forecast in a sentence or two.
    #[schema(example = "Neutral conditions are likely in October–December 2026 (74% chance).")]
    pub headline: String,
    /// The headline with any caution, the observed state and the limits of skill.
    pub summary: String,
    pub issued_at: DateTime<Utc>,
    /// The last day on which the next outlook is on time. Null for the sample.
    pub next_due: Option<NaiveDate>,
    /// From 1. Revised or late data give a new revision.
    pub revision: Option<u32>,
    /// Where this revision stays for good.
    #[schema(example = "/v1/outlooks/2026-07/1?method=blend")]
    pub address: Option<String>,
    /// Whether a newer revision or a newer init exists.
    pub superseded: bool,
    /// Computed when a newer month was already observed, and so never scored as issued.
    pub retrospective: bool,
    /// The last observed month.
    #[schema(value_type = String, example = "2026-07")]
    init: Month,
    #[schema(value_type = String, example = "blend")]
    method: &'a Method,
    method_version: u32,
    /// The protocol of the hindcasts that give the skill.
    #[schema(value_type = String, example = "nested")]
    protocol: Protocol,
    /// Whether that skill is overstated, because predictors were chosen on the years scored.
    in_sample: bool,
    members: usize,
    seed: u64,
    #[schema(value_type = schema::IndexDefinition)]
    index: &'a IndexDefinition,
    /// The phase is positive from this value on, and negative from as far below zero. Null for
    /// a predictand without phases.
    threshold: Option<f64>,
    #[schema(value_type = Vec<schema::InputUse>)]
    inputs: &'a [InputUse],
    /// The observed index over the two years up to the init.
    #[schema(value_type = Vec<schema::IndexValue>)]
    recent: &'a [IndexValue],
    #[schema(value_type = schema::Context)]
    context: &'a Context,
    /// Null for a predictand without phases.
    #[schema(value_type = Option<schema::Alert>)]
    alert: Option<&'a Alert>,
    /// Only for rainfall.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<schema::Place>)]
    place: Option<&'a Place>,
    /// The months at leads 1 to 9, then the seasons that end in them. Rainfall has only seasons.
    pub targets: Vec<TargetReply<'a>>,
    #[serde(skip)]
    pub outlook: &'a Outlook,
    #[serde(skip)]
    pub issue: &'a IssuedOutlook,
    /// Which later outlook was withdrawn, if this one is served in its place.
    #[serde(skip)]
    pub stand_in_note: Option<String>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TargetReply<'a> {
    #[serde(flatten)]
    #[schema(value_type = schema::TargetOutlook)]
    pub forecast: &'a TargetOutlook,
    /// Whether the target has already ended.
    pub elapsed: bool,
    /// Null unless a threshold was asked for.
    pub exceedance: Option<Exceedance>,
}

impl<'a> OutlookReply<'a> {
    pub fn new(issue: &'a IssuedOutlook, clock: Clock, superseded: bool) -> Self {
        let (outlook, status) = (&issue.outlook, clock.status(issue, superseded));
        let headline = summary::headline(issue);
        let caution = summary::caution(issue, status, superseded);
        let sentences =
            caution.into_iter().chain([headline.clone()]).chain(summary::details(outlook));
        let target = |forecast: &'a TargetOutlook| TargetReply {
            forecast,
            elapsed: clock.has_elapsed(forecast.target),
            exceedance: None,
        };
        Self {
            status,
            withdrawal: issue.withdrawal.as_ref(),
            stand_in_note: None,
            summary: sentences.collect::<Vec<_>>().join(" "),
            headline,
            issued_at: issue.issued_at,
            next_due: (!issue.sample).then(|| clock.next_due(outlook.init)),
            revision: issue.revision,
            address: address::of_outlook(issue),
            superseded,
            retrospective: issue.retrospective,
            init: outlook.init,
            method: &outlook.method,
            method_version: outlook.method_version,
            protocol: outlook.protocol,
            in_sample: outlook.in_sample,
            members: outlook.members,
            seed: outlook.seed,
            index: &outlook.index,
            threshold: outlook.threshold,
            inputs: &outlook.inputs,
            recent: &outlook.recent,
            context: &outlook.context,
            alert: outlook.alert.as_ref(),
            place: outlook.place.as_ref(),
            outlook,
            targets: outlook.targets.iter().map(target).collect(),
            issue,
        }
    }

    pub fn archived(issue: &'a IssuedOutlook, archive: &Archive, clock: Clock) -> Self {
        let mut reply = Self::new(issue, clock, archive.is_superseded(issue));
        reply.stand_in_note = archive.stands_in_for(issue).and_then(summary::stand_in_note);
        reply.summary.extend(reply.stand_in_note.iter().map(|note| format!(" {note}")));
        reply
    }

    pub fn with_threshold(mut self, threshold: Option<Threshold>) -> Self {
        for target in &mut self.targets {
            target.exceedance =
                threshold.map(|event| Exceedance::new(event, &target.forecast.distribution));
        }
        self
    }

    pub fn provenance(&self) -> Provenance {
        Provenance::of(self.issue)
    }

    fn title(&self) -> String {
        format!("{} outlook", self.provenance().predictand().phenomenon())
    }

    fn asked_threshold(&self) -> Option<Threshold> {
        Some(self.targets.first()?.exceedance?.event())
    }

    pub fn inputs(&self) -> String {
        let inputs: Vec<String> = self.outlook.inputs.iter().map(describe_input).collect();
        format!("Inputs: {}.", inputs.join("; "))
    }

    pub fn networks(&self) -> Option<String> {
        let forecasts: Vec<_> = self.issue.forecasts().collect();
        words::networks(networks_behind(&forecasts.iter().collect::<Vec<_>>()))
    }

    /// The table for readers.
    fn index_text(&self) -> String {
        let predictand = self.index.predictand;
        let chance = |probability| format!("{:>4}", words::chance(probability));
        let mut table = Table::of(&self.outlook.targets)
            .column("target", |t| t.target)
            .column("lead", |t| t.lead)
            .columns(["mean", "q05", "q95"], |t| {
                [t.mean, t.quantiles.q05, t.quantiles.q95].map(|value| Value::of(value, predictand))
            });
        table = table
            .columns(predictand.classes(), |t| PHASES.map(|phase| chance(t.classes().of(phase))));
        if let Some(threshold) = self.asked_threshold() {
            let event = words::event(threshold, self.provenance().predictand());
            table = table.column(&event, |t| chance(threshold.probability(&t.distribution)));
        }
        let table = table
            .columns(["acc", "msss"], |t| [t.skill.acc, t.skill.msss])
            .column("n", |t| t.skill.n)
            .column("trust", words::trust);
        table.build().text()
    }

    /// What the text says below its table.
    fn notes(&self) -> Vec<String> {
        let Outlook { method, method_version, protocol, context, .. } = self.outlook;
        let enso = context.enso.map(words::enso).filter(|enso| !self.summary.contains(enso));
        let years = words::list(context.analogues.iter().map(|year| year.init.year().to_string()));
        let notes = [
            words::alert(self.outlook).map(|alert| format!("Alert: {alert}.")),
            self.alert.map(words::alert_record),
            Some(format!(
                "Method {method}, version {method_version}; skill from {protocol} hindcasts."
            )),
            Some(self.inputs()),
            self.networks(),
            enso,
            (!years.is_empty()).then(|| format!("Analogue years: {years}.")),
        ];
        notes.into_iter().flatten().collect()
    }
}

fn input_status(status: InputStatus) -> &'static str {
    match status {
        InputStatus::Used => "used",
        InputStatus::Late => "late, so left out",
        InputStatus::TooShort => "too short, so left out",
        InputStatus::Implausible => "implausible, so left out",
        InputStatus::NotNeeded => "not needed",
        InputStatus::Absent => "absent",
    }
}

fn describe_input(input: &InputUse) -> String {
    let span = input.first.zip(input.newest).map(|(first, last)| format!(" {first} to {last}"));
    format!("{}{} ({})", input.name, span.unwrap_or_default(), input_status(input.status))
}

impl Reply for OutlookReply<'_> {
    const FORMATS: &'static [Format] = Format::ALL;

    fn table(&self) -> Table {
        let mut table = Table::of(&self.targets)
            .column("init", |_| self.init)
            .column("target", |t| t.forecast.target)
            .column("lead", |t| t.forecast.lead)
            .column("observed_months", |t| t.forecast.observed_months)
            .column("elapsed", |t| t.elapsed)
            .column("mean", |t| t.forecast.mean)
            .quantiles(|t| t.forecast.quantiles)
            .phases(|t| t.forecast.probabilities)
            .column("p_below", |t| t.forecast.terciles.below)
            .column("p_normal", |t| t.forecast.terciles.normal)
            .column("p_above", |t| t.forecast.terciles.above)
            .column("verdict", |t| t.forecast.verdict)
            .skill(|t| &t.forecast.skill)
            .networks(|t| t.forecast.networks);
        if self.place.is_some() {
            table = rain::columns::add(table, |t| t.forecast);
        }
        if let Some(threshold) = self.asked_threshold() {
            table = table
                .column("exceedance_threshold", |_| threshold.value)
                .column("exceedance_side", |_| threshold.side.name())
                .column("exceedance_probability", |t| Some(t.exceedance?.probability));
        }
        let table = table
            .build()
            .with("threshold", self.outlook.threshold)
            .with("method", self.method)
            .with("in_sample", self.outlook.in_sample)
            .with("alert", words::alert(self.outlook))
            .with("issued_at", self.issued_at)
            .with("revision", self.revision)
            .with("retrospective", self.retrospective);
        let table = self.provenance().name_index(table).with("status", self.status);
        match self.withdrawal {
            Some(withdrawal) => table.with("withdrawal_reason", &*withdrawal.reason),
            None => table,
        }
    }

    fn text(&self) -> String {
        let table = match self.place {
            Some(_) => rain::columns::text(self.outlook, self.asked_threshold()),
            None => self.index_text(),
        };
        let subject = format!("{} from {}", self.title(), words::month(self.outlook.init));
        let caution = summary::caution(self.issue, self.status, self.superseded);
        let caution = caution.filter(|_| self.status != Status::Sample);
        let opening =
            caution.into_iter().chain([self.headline.clone()]).chain(self.stand_in_note.clone());
        let details = summary::details(self.outlook).into_iter().filter(|s| s != words::IN_SAMPLE);
        [
            words::heading(&subject, &self.provenance(), self.outlook.in_sample)
                + &words::lines(opening.chain(details)),
            table,
            words::lines(self.notes()),
        ]
        .join("\n")
    }

    fn chart(&self) -> Option<Chart> {
        Some(figure::outlook::overview(self).chart)
    }

    fn forecast_file(&self) -> Option<ForecastFile> {
        let variable = |name, long_name, units, read: fn(&TargetReply) -> Option<f64>| Variable {
            name,
            long_name,
            units,
            values: self.targets.iter().map(read).collect(),
        };
        let mut variables = vec![
            variable("acc", "anomaly correlation of the hindcasts", "1", |t| t.forecast.skill.acc),
            variable("rmse", "root mean squared error of the hindcasts", INDEX_UNITS, |t| {
                t.forecast.skill.rmse
            }),
            variable("msss", "mean squared skill score of the hindcasts", "1", |t| {
                t.forecast.skill.msss
            }),
            variable("n", "number of hindcasts scored", "1", |t| Some(t.forecast.skill.n as f64)),
            variable("rank_correlation", "rank correlation of the hindcasts", "1", |t| {
                t.forecast.skill.rank_correlation
            }),
            variable(
                "tercile_rpss",
                "ranked probability skill score of the hindcasts' terciles",
                "1",
                |t| t.forecast.skill.tercile_rpss,
            ),
        ];
        variables.extend(rain::columns::variables(self.outlook).filter(|_| self.place.is_some()));
        let mut attributes = vec![
            ("title", self.title()),
            ("summary", self.summary.clone()),
            ("status", self.status.to_string()),
            ("issued_at", words::instant(self.issued_at)),
            ("retrospective", self.retrospective.to_string()),
            ("method_version", self.outlook.method_version.to_string()),
        ];
        attributes.extend(words::alert(self.outlook).map(|alert| ("alert", alert)));
        attributes.extend(self.address.clone().map(|address| ("address", address)));
        attributes.extend(self.withdrawal.map(|own| ("withdrawal_reason", own.reason.clone())));
        if let Some(threshold) = self.asked_threshold() {
            attributes.push((
                "exceedance_event",
                words::event(threshold, self.provenance().predictand()),
            ));
            let read = |target: &TargetReply| Some(target.exceedance?.probability);
            variables.push(variable(
                "exceedance",
                "probability of the exceedance_event",
                "1",
                read,
            ));
        }
        let dry = self.outlook.targets.iter().filter(|target| target.is_dry());
        Some(ForecastFile {
            provenance: self.provenance(),
            forecasts: self.issue.forecasts().collect(),
            attributes,
            variables,
            position: self.place.and_then(|place| place.location.as_ref()).map(Location::centre),
            dry_seasons: dry.map(|target| target.target).collect(),
        })
    }
}
