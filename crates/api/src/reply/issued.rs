//! The scores of the outlooks that were really issued, kept apart from any hindcast.

use climate::LEADS;
use evaluation::{LeadSkill, TrackRecords};
use pipeline::Method;
use serde::Serialize;
use utoipa::ToSchema;

use super::Hindcast;
use crate::table::Table;
use crate::{Provenance, Reply, schema};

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

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct IssuedRecord {
    /// The number of outlooks, whether or not their targets have been observed.
    pub outlooks: usize,
    #[schema(value_type = Vec<schema::LeadSkill>)]
    pub leads: Vec<LeadSkill>,
    /// The last 216 forecasts whose target has been observed: about a year's. The scores rest on all.
    pub forecasts: Vec<Hindcast>,
}

impl IssuedScores {
    pub fn new(provenance: Provenance, method: Method, records: &TrackRecords) -> Self {
        let [first_issue, last_revision] =
            [&records.first_issue, &records.last_revision].map(|record| {
                let latest = record.forecasts.iter().rev().take(FORECASTS_LISTED).rev();
                let forecasts = latest.map(Hindcast::from).collect();
                IssuedRecord { outlooks: record.outlooks, leads: record.leads.clone(), forecasts }
            });
        Self { provenance, method, withdrawn: records.withdrawn, first_issue, last_revision }
    }
}

impl Reply for IssuedScores {
    fn table(&self) -> Table {
        let records = [("first_issue", &self.first_issue), ("last_revision", &self.last_revision)];
        let rows =
            records.map(|(issue, record)| record.leads.iter().map(move |lead| (issue, lead)));
        let table = Table::of(rows.into_iter().flatten())
            .column("method", |_| &self.method)
            .columns(["issue", "targets"], |(issue, scored)| [issue, scored.targets])
            .column("lead", |(_, scored)| scored.lead)
            .skill(|(_, scored)| &scored.skill);
        self.provenance.label(table.build()).with("withdrawn", self.withdrawn)
    }
}
