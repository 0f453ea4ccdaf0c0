//! The scores of issued outlooks, kept apart from any hindcast.

use std::collections::{BTreeMap, BTreeSet};

use climate::{Month, Years};
use pipeline::{Forecast, IndexDefinition, Method, ObservedIndex};
use schemars::JsonSchema;
use serde::Serialize;
use verify::{Bootstrap, Case, Skill};

use super::archive::Archive;
use super::outlook::IssuedOutlook;
use crate::cells::TargetKind;

/// The record of one outlook from each init.
#[derive(Debug, Clone, Default)]
pub struct TrackRecord {
    /// The number of outlooks, whether or not their targets have been observed.
    pub outlooks: usize,
    pub leads: Vec<LeadSkill>,
    /// Those whose target has been observed, oldest first.
    pub forecasts: Vec<Forecast>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LeadSkill {
    /// `months` or `seasons`.
    pub targets: &'static str,
    pub lead: i32,
    pub skill: Skill,
}

/// One method's records. Withdrawn and retrospective outlooks, the sample's and those on another
/// base period are left out.
#[derive(Debug, Clone, Default)]
pub struct TrackRecords {
    pub first_issue: TrackRecord,
    pub last_revision: TrackRecord,
    pub withdrawn: usize,
}

impl TrackRecords {
    pub fn by_method(archive: &Archive, index: &ObservedIndex) -> BTreeMap<Method, Self> {
        let counts = |issue: &&IssuedOutlook| {
            !issue.retrospective
                && !issue.sample
                && issue.withdrawal.is_none()
                && base(&issue.outlook.index) == base(&index.index)
        };
        let score = |method: &Method| {
            // Of the revisions from one init, a map keeps the one that it is given last.
            let newest_first =
                || archive.of(method).filter(counts).map(|issue| (issue.outlook.init, issue));
            let records = Self {
                first_issue: TrackRecord::new(newest_first().collect(), index),
                last_revision: TrackRecord::new(newest_first().rev().collect(), index),
                withdrawn: archive.of(method).filter(|issue| issue.withdrawal.is_some()).count(),
            };
            (method.clone(), records)
        };
        let methods: BTreeSet<_> = archive.all().map(|issue| &issue.outlook.method).collect();
        methods.into_iter().map(score).collect()
    }
}

/// The base that was asked for, or `None` for a detrended index.
fn base(index: &IndexDefinition) -> Option<Years> {
    (!index.detrended).then(|| index.base_requested.unwrap_or(index.base))
}

impl TrackRecord {
    fn new(issues: BTreeMap<Month, &IssuedOutlook>, index: &ObservedIndex) -> Self {
        let observe = |forecast: Forecast| {
            let observed = index.of_target(forecast.target)?;
            Some(Forecast { observed: Some(observed), ..forecast })
        };
        let forecasts: Vec<Forecast> =
            issues.values().flat_map(|issue| issue.forecasts()).filter_map(observe).collect();
        let mut leads: BTreeMap<_, Vec<Case>> = BTreeMap::new();
        for forecast in &forecasts {
            let kind = TargetKind::of(forecast.target.calendar()).name();
            leads.entry((kind, forecast.lead())).or_default().extend(forecast.case());
        }
        let score = |((targets, lead), cases): (_, Vec<Case>)| LeadSkill {
            targets,
            lead,
            skill: verify::skill(&cases, &Bootstrap::default()),
        };
        Self { outlooks: issues.len(), leads: leads.into_iter().map(score).collect(), forecasts }
    }
}
