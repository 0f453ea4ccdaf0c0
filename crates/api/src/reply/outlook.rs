use charts::Chart;
use chrono::{DateTime, NaiveDate, Utc};
use climate::Month;
use pipeline::{
    Alert, Context, IndexDefinition, IndexValue, InputStatus, InputUse, Method, Outlook, Protocol,
    TargetOutlook,
};
use serde::Serialize;
use utoipa::ToSchema;
use verify::{Phases, Quantiles};

use super::hindcasts::networks_behind;
use super::skill::{SKILL_COLUMNS, skill_cells};
use super::{Clock, Issue, Status, Threshold, Withdrawal, summary};
use crate::row;
use crate::write::{Cell, ForecastFile, Table, Variable};
use crate::{Format, Reply, figure, words};

/// An outlook, with what the clock says about it. Values of the index are in °C.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct OutlookReply<'a> {
    pub status: Status,
    /// Null unless it has been withdrawn.
    pub withdrawal: Option<&'a Withdrawal>,
    /// The forecast in a sentence or two.
    #[schema(example = "A positive dipole is likely in October–December 2026 (74% chance).")]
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
    index: &'a IndexDefinition,
    /// The phase is positive from this many °C on, and negative from as far below zero.
    threshold: f64,
    inputs: &'a [InputUse],
    /// The observed index over the two years up to the init.
    recent: &'a [IndexValue],
    context: &'a Context,
    alert: &'a Alert,
    /// The months at leads 1 to 9, then the seasons that end in them.
    pub targets: Vec<TargetReply<'a>>,
    #[serde(skip)]
    pub outlook: &'a Outlook,
    #[serde(skip)]
    pub issue: &'a Issue,
    /// Which later outlook was withdrawn, if this one is served in its place.
    #[serde(skip)]
    pub stand_in_note: Option<String>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TargetReply<'a> {
    #[serde(flatten)]
    pub forecast: &'a TargetOutlook,
    /// Whether the target has already ended.
    pub elapsed: bool,
    /// Null unless a threshold was asked for.
    pub exceedance: Option<Exceedance>,
}

/// The chance of the index at or above a threshold, or at or below a negative one.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct Exceedance {
    pub threshold: f64,
    pub probability: f64,
}

impl<'a> OutlookReply<'a> {
    pub fn new(issue: &'a Issue, clock: Clock, superseded: bool) -> Self {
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
            address: issue.address(),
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
            alert: &outlook.alert,
            outlook,
            targets: outlook.targets.iter().map(target).collect(),
            issue,
        }
    }

    pub fn in_place_of(mut self, withdrawn: &Issue) -> Self {
        self.stand_in_note = summary::stand_in_note(withdrawn);
        self.summary.extend(self.stand_in_note.iter().map(|note| format!(" {note}")));
        self
    }

    pub fn with_threshold(mut self, threshold: Option<Threshold>) -> Self {
        for target in &mut self.targets {
            target.exceedance = threshold.map(|threshold| Exceedance {
                threshold: threshold.0,
                probability: threshold.probability(&target.forecast.distribution),
            });
        }
        self
    }

    fn asked_threshold(&self) -> Option<f64> {
        Some(self.targets.first()?.exceedance?.threshold)
    }

    pub fn inputs(&self) -> String {
        let inputs: Vec<String> = self.outlook.inputs.iter().map(describe_input).collect();
        format!("Inputs: {}.", inputs.join("; "))
    }

    pub fn networks(&self) -> Option<String> {
        let forecasts: Vec<_> = self.issue.forecasts().collect();
        words::networks(networks_behind(&forecasts.iter().collect::<Vec<_>>()))
    }

    /// What the text says below its table.
    fn notes(&self) -> Vec<String> {
        let Outlook { method, method_version, protocol, context, .. } = self.outlook;
        let enso = context.enso.map(|enso| format!("Niño 3.4: {} °C.", words::signed(enso.nino34)));
        let years = words::list(context.analogues.iter().map(|year| year.init.year().to_string()));
        let notes = [
            Some(format!("Alert: {}.", words::alert(&self.outlook.alert))),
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
        let mut columns = format!(
            "init,target,lead,observed_months,elapsed,mean,q05,q25,q50,q75,q95,p_negative,p_neutral,\
             p_positive,p_below,p_normal,p_above,verdict,{SKILL_COLUMNS},networks_trained,networks_failed"
        );
        if self.asked_threshold().is_some() {
            columns += ",exceedance_threshold,exceedance_probability";
        }
        let row = |TargetReply { forecast, elapsed, exceedance }: &TargetReply| {
            let TargetOutlook { target, lead, terciles, skill, networks, .. } = forecast;
            let Quantiles { q05, q25, q50, q75, q95 } = forecast.quantiles;
            let Phases { negative, neutral, positive } = forecast.probabilities;
            let mut row = row![Cell::text(self.outlook.init), Cell::text(target), *lead];
            row.extend(row![forecast.observed_months, *elapsed, forecast.mean]);
            row.extend(row![q05, q25, q50, q75, q95, negative, neutral, positive]);
            row.extend(row![terciles.below, terciles.normal, terciles.above]);
            row.push(Cell::text(forecast.verdict));
            row.extend(skill_cells(skill));
            row.extend(row![networks.trained, networks.failed]);
            row.extend(
                exceedance.iter().flat_map(|asked| row![asked.threshold, asked.probability]),
            );
            row
        };
        let table = Table::new(&columns, self.targets.iter().map(row))
            .with("threshold", self.outlook.threshold)
            .with("method", Cell::text(&self.outlook.method))
            .with("in_sample", self.outlook.in_sample)
            .with("alert", words::alert(&self.outlook.alert))
            .with("issued_at", words::instant(self.issued_at))
            .with("revision", self.revision)
            .with("retrospective", self.retrospective);
        let table =
            self.issue.provenance().name_index(table).with("status", Cell::text(self.status));
        match self.withdrawal {
            Some(withdrawal) => table.with("withdrawal_reason", &*withdrawal.reason),
            None => table,
        }
    }

    fn text(&self) -> String {
        let mut columns = "target,lead,mean,q05,q95,negative,neutral,positive".to_owned();
        if let Some(threshold) = self.asked_threshold() {
            columns += &format!(",{}", super::Bounded(threshold).describe());
        }
        let row = |TargetReply { forecast, exceedance, .. }: &TargetReply| {
            let TargetOutlook { target, lead, mean, quantiles, skill, verdict, .. } = forecast;
            let Phases { negative, neutral, positive } = forecast.probabilities;
            let mut row = row![Cell::text(target), *lead, *mean, quantiles.q05, quantiles.q95];
            let chances = [negative, neutral, positive].into_iter();
            let chances = chances.chain(exceedance.map(|asked| asked.probability));
            row.extend(chances.map(|chance| Cell::text(format!("{:>4}", words::chance(chance)))));
            let observed = match forecast.observed_months {
                0 => String::new(),
                months => format!(" ({} observed)", words::count(months, "month")),
            };
            row.extend(row![skill.acc, skill.msss, skill.n, format!("{verdict}{observed}")]);
            row
        };
        let subject =
            format!("Indian Ocean Dipole outlook from {}", words::month(self.outlook.init));
        let caution = summary::caution(self.issue, self.status, self.superseded);
        let caution = caution.filter(|_| self.status != Status::Sample);
        let opening =
            caution.into_iter().chain([self.headline.clone()]).chain(self.stand_in_note.clone());
        let details = summary::details(self.outlook).into_iter().filter(|s| s != words::IN_SAMPLE);
        [
            words::heading(&subject, &self.issue.provenance(), self.outlook.in_sample)
                + &words::lines(opening.chain(details)),
            Table::new(&(columns + ",acc,msss,n,trust"), self.targets.iter().map(row)).text(),
            words::lines(self.notes()),
        ]
        .join("\n")
    }

    fn picture(&self) -> Option<Chart> {
        Some(figure::outlook::plume(self).chart)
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
            variable("rmse", "root mean squared error of the hindcasts", "degC", |t| {
                t.forecast.skill.rmse
            }),
            variable("msss", "mean squared skill score of the hindcasts", "1", |t| {
                t.forecast.skill.msss
            }),
            variable("n", "number of hindcasts scored", "1", |t| Some(t.forecast.skill.n as f64)),
        ];
        let mut attributes = vec![
            ("title", "Indian Ocean Dipole outlook".to_owned()),
            ("summary", self.summary.clone()),
            ("status", self.status.to_string()),
            ("alert", words::alert(&self.outlook.alert)),
            ("issued_at", words::instant(self.issued_at)),
            ("retrospective", self.retrospective.to_string()),
            ("method_version", self.outlook.method_version.to_string()),
        ];
        attributes.extend(self.address.clone().map(|address| ("address", address)));
        attributes.extend(self.withdrawal.map(|own| ("withdrawal_reason", own.reason.clone())));
        if let Some(threshold) = self.asked_threshold() {
            attributes.push(("exceedance_event", super::Bounded(threshold).describe()));
            let read = |target: &TargetReply| Some(target.exceedance?.probability);
            variables.push(variable(
                "exceedance",
                "probability of the exceedance_event",
                "1",
                read,
            ));
        }
        let forecasts = self.issue.forecasts().collect();
        Some(ForecastFile { provenance: self.issue.provenance(), forecasts, attributes, variables })
    }
}
