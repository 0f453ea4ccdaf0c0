//! The scores of the outlooks that were really issued, kept apart from any hindcast.

use std::collections::BTreeMap;

use climate::{LEADS, Month, Years};
use formats::row;
use formats::write::{Cell, Provenance, Table};
use pipeline::{Forecast, IndexDefinition, Method, ObservedIndex};
use serde::Serialize;
use utoipa::ToSchema;
use verify::{Bootstrap, Case, Skill};

use super::skill::{SKILL_COLUMNS, skill_cells};
use super::{Hindcast, Issue};
use crate::{Catalogue, Reply};

const FORECASTS_LISTED: usize = 12 * 2 * LEADS;

/// Retrospective outlooks, the sample's and those on another base period are never scored here.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct IssuedScores {
    #[serde(flatten)]
    pub provenance: Provenance,
    #[schema(value_type = String, example = "blend")]
    pub method: Method,
    /// What users saw first from each init.
    pub first_issue: IssuedRecord,
    /// What stood when the next init came.
    pub last_revision: IssuedRecord,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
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

impl IssuedScores {
    pub fn new(catalogue: &Catalogue, method: Method) -> Self {
        let (Catalogue { archive, index, .. }, provenance) = (catalogue, catalogue.provenance());
        let counts = |issue: &&Issue| {
            !issue.retrospective
                && !issue.sample
                && scale(&issue.outlook.index) == scale(&index.index)
        };
        // Of the issues with one init, a map keeps the one that it is given last.
        let by_init =
            || archive.of(&method).filter(counts).map(|issue| (issue.outlook.init, issue));
        let first_issue = IssuedRecord::new(by_init().collect(), index);
        let last_revision = IssuedRecord::new(by_init().rev().collect(), index);
        Self { provenance, method, first_issue, last_revision }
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
        self.provenance.label(Table::new(&columns, rows))
    }
}
