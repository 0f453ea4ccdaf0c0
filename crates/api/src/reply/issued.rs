//! The scores of the outlooks that were really issued, kept apart from any hindcast.

use std::collections::{BTreeMap, BTreeSet};

use climate::{LEADS, Month, Years};
use pipeline::{Forecast, IndexDefinition, Method, ObservedIndex};
use serde::Serialize;
use utoipa::ToSchema;
use verify::{Bootstrap, Case, Skill};

use super::skill::{SKILL_COLUMNS, skill_cells};
use super::{Archive, Hindcast, Issue};
use crate::row;
use crate::write::{Cell, Provenance, Table};
use crate::{Catalogue, Reply};

const FORECASTS_LISTED: usize = 12 * 2 * LEADS;

/// Withdrawn and retrospective outlooks, the sample's and those on another base period are never scored here.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct IssuedScores {
    #[serde(flatten)]
    pub provenance: Provenance,
    #[schema(value_type = String, example = "blend")]
    pub method: Method,
    /// How many revisions were withdrawn as wrong, and so are left out of the scores.
    pub withdrawn: usize,
    /// What users saw first from each init.
    pub first_issue: IssuedRecord,
    /// What stood when the next init came.
    pub last_revision: IssuedRecord,
}

#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct IssuedRecord {
    /// The number of outlooks, whether or not their targets have been observed.
    pub outlooks: usize,
    pub leads: Vec<LeadSkill>,
    /// The last 216 forecasts whose target has been observed: about a year's. The scores rest on all.
    pub forecasts: Vec<Hindcast>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct LeadSkill {
    /// `months` or `seasons`.
    pub targets: &'static str,
    pub lead: i32,
    pub skill: Skill,
}

/// Each method's first issues and last revisions. They are scored once per publication, so that no
/// request's work grows with the archive.
#[derive(Debug, Clone)]
pub struct TrackRecords(BTreeMap<Method, [IssuedRecord; 2]>);

impl TrackRecords {
    pub fn new(archive: &Archive, index: &ObservedIndex) -> Self {
        let counts = |issue: &&Issue| {
            !issue.retrospective
                && issue.withdrawal.is_none()
                && !issue.sample
                && scale(&issue.outlook.index) == scale(&index.index)
        };
        let score = |method: &Method| {
            // Of the issues with one init, a map keeps the one that it is given last.
            let by_init =
                || archive.of(method).filter(counts).map(|issue| (issue.outlook.init, issue));
            let issues = [by_init().collect(), by_init().rev().collect()];
            (method.clone(), issues.map(|issues| IssuedRecord::new(issues, index)))
        };
        let methods: BTreeSet<_> = archive.all().map(|issue| &issue.outlook.method).collect();
        Self(methods.into_iter().map(score).collect())
    }
}

impl IssuedScores {
    pub fn new(catalogue: &Catalogue, method: Method) -> Self {
        let [first_issue, last_revision] =
            catalogue.track_records.0.get(&method).cloned().unwrap_or_default();
        let withdrawn = catalogue.archive.of(&method).filter(|i| i.withdrawal.is_some()).count();
        Self { provenance: catalogue.provenance(), method, withdrawn, first_issue, last_revision }
    }

    fn records(&self) -> [(&'static str, &IssuedRecord); 2] {
        [("first_issue", &self.first_issue), ("last_revision", &self.last_revision)]
    }
}

/// The base that was asked for, or `None` for a detrended index.
fn scale(index: &IndexDefinition) -> Option<Years> {
    (!index.detrended).then(|| index.base_requested.unwrap_or(index.base))
}

impl IssuedRecord {
    fn new(issues: BTreeMap<Month, &Issue>, index: &ObservedIndex) -> Self {
        let observe = |forecast: Forecast| {
            let observed = forecast.target.mean(|month| index.get(month))?;
            Some(Forecast { observed: Some(observed), ..forecast })
        };
        let forecasts: Vec<Forecast> =
            issues.values().flat_map(|issue| issue.forecasts()).filter_map(observe).collect();
        let mut leads: BTreeMap<_, Vec<Case>> = BTreeMap::new();
        for forecast in &forecasts {
            let kind = if forecast.target.calendar().is_season() { "seasons" } else { "months" };
            leads.entry((kind, forecast.lead())).or_default().extend(forecast.case());
        }
        let score = |((targets, lead), cases): (_, Vec<Case>)| LeadSkill {
            targets,
            lead,
            skill: verify::skill(&cases, &Bootstrap::default()),
        };
        let latest = &forecasts[forecasts.len().saturating_sub(FORECASTS_LISTED)..];
        Self {
            outlooks: issues.len(),
            leads: leads.into_iter().map(score).collect(),
            forecasts: latest.iter().map(Hindcast::from).collect(),
        }
    }
}

impl Reply for IssuedScores {
    fn table(&self) -> Table {
        let rows = self.records().into_iter().flat_map(|(which, record)| {
            record.leads.iter().map(move |LeadSkill { targets, lead, skill }| {
                let mut row = row![Cell::text(&self.method), which, *targets, *lead];
                row.extend(skill_cells(skill));
                row
            })
        });
        let columns = format!("method,issue,targets,lead,{SKILL_COLUMNS}");
        self.provenance.label(Table::new(&columns, rows)).with("withdrawn", self.withdrawn)
    }
}
