//! Outlooks, hindcasts and the observed index, as JSON. Format 1 knew only the DMI.

use std::collections::BTreeMap;

use climate::{Location, Month, Predictand, Target, Years};
use pipeline::{Method, Protocol};
use serde::{Deserialize, Serialize};

use super::mapping::{StoredForm, stored_enums, stored_structs};

stored_structs! {
    Outlook for pipeline::Outlook {
        init: Month,
        method: Method,
        method_version: u32,
        protocol: Protocol,
        in_sample: bool,
        members: usize,
        seed: u64,
        index: IndexDefinition,
        threshold: Option<f64>,
        inputs: Vec<InputUse>,
        targets: Vec<TargetOutlook>,
        recent: Vec<IndexValue>,
        context: Context,
        alert: Option<Alert>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        place: Option<Place>,
    }
    Place for pipeline::Place {
        name: String,
        lat: Option<f64>,
        lon: Option<f64>,
        location: Option<Location>,
        first: Month,
        newest: Month,
    }
    TargetOutlook for pipeline::TargetOutlook {
        target: Target,
        lead: i32,
        observed_months: usize,
        mean: f64,
        quantiles: Quantiles,
        probabilities: Option<Phases>,
        terciles: Terciles,
        distribution: Distribution,
        reference: f64,
        climate_spread: f64,
        skill: Skill,
        verdict: Verdict,
        networks: NetworkCount,
        shares: Vec<Share>,
        drivers: Vec<Contribution>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rain: Option<RainDetails>,
    }
    RainDetails for pipeline::RainDetails {
        basis: RainBasis,
        share_of_normal: Option<f64>,
        base: Years,
        after_positive_dipole: AfterEvents,
        after_negative_dipole: AfterEvents,
    }
    AfterEvents for pipeline::AfterEvents {
        years: Vec<i32>,
        below: usize,
        normal: usize,
        above: usize,
        mean: Option<f64>,
    }
    Forecast for pipeline::Forecast {
        #[serde(default)]
        predictand: Predictand,
        method: Method,
        protocol: Protocol,
        in_sample: bool,
        init: Month,
        target: Target,
        distribution: Distribution,
        observed: Option<f64>,
        reference: f64,
        departure: f64,
        climate_spread: f64,
        threshold: Option<f64>,
        networks: NetworkCount,
    }
    ObservedIndex for pipeline::ObservedIndex { index: IndexDefinition, months: Vec<IndexValue>, }
    IndexDefinition for pipeline::IndexDefinition {
        #[serde(default)]
        predictand: Predictand,
        product: String,
        units: String,
        base: Years,
        base_requested: Option<Years>,
        detrended: bool,
    }
    IndexValue for pipeline::IndexValue {
        month: Month,
        #[serde(default)]
        predictand: Predictand,
        #[serde(alias = "dmi")]
        value: f64,
        #[serde(flatten)]
        boxes: BTreeMap<String, Option<f64>>,
    }
    InputUse for pipeline::InputUse {
        name: String,
        kind: InputKind,
        product: Option<String>,
        first: Option<Month>,
        newest: Option<Month>,
        status: InputStatus,
    }
    Quantiles for verify::Quantiles { q05: f64, q25: f64, q50: f64, q75: f64, q95: f64, }
    Phases for verify::Phases { negative: f64, neutral: f64, positive: f64, }
    Terciles for pipeline::Terciles { below: f64, normal: f64, above: f64, lower: f64, upper: f64, }
    Skill for verify::Skill {
        acc: Option<f64>,
        rmse: Option<f64>,
        msss: Option<f64>,
        crpss: Option<f64>,
        #[serde(default)]
        rank_correlation: Option<f64>,
        #[serde(default)]
        tercile_rpss: Option<f64>,
        n: usize,
        intervals: SkillIntervals,
    }
    SkillIntervals for verify::SkillIntervals {
        acc: Option<Interval>,
        rmse: Option<Interval>,
        msss: Option<Interval>,
        crpss: Option<Interval>,
        #[serde(default)]
        rank_correlation: Option<Interval>,
        #[serde(default)]
        tercile_rpss: Option<Interval>,
    }
    RainTotal for verify::RainTotal {
        climate: RainClimate,
        fallen: f64,
        rest: RainClimate,
        score_mean: f64,
        score_spread: f64,
    }
    RainClimate for verify::RainClimate { lower: f64, upper: f64, dry_tail: f64, wet_tail: f64, }
    Interval for verify::Interval { low: f64, high: f64, }
    Estimate for verify::Estimate { value: Option<f64>, low: Option<f64>, high: Option<f64>, }
    NetworkCount for pipeline::NetworkCount { trained: usize, failed: usize, }
    Share for pipeline::Share { family: Method, weight: f64, departure: f64, }
    Contribution for pipeline::Contribution { name: String, #[serde(rename = "push")] value: f64, }
    Context for pipeline::Context { enso: Option<Enso>, analogues: Vec<Analogue>, }
    Enso for pipeline::Enso { nino34: f64, #[serde(default)] relative_nino34: Option<f64>, state: EnsoState, }
    Analogue for pipeline::Analogue {
        init: Month,
        similarity: f64,
        #[serde(default)]
        nino34: Option<f64>,
        followed: Vec<IndexValue>,
    }
    Alert for pipeline::Alert {
        level: AlertLevel,
        phase: Option<Phase>,
        #[serde(default)]
        strength: Option<Strength>,
        target: Option<Target>,
        seasons: Vec<Target>,
        rule: String,
        record: Vec<AlertRecord>,
    }
    AlertRecord for pipeline::AlertRecord {
        phase: Phase,
        level: AlertLevel,
        #[serde(flatten)]
        outcomes: Contingency,
    }
    Contingency for verify::Contingency {
        hits: usize,
        misses: usize,
        false_alarms: usize,
        correct_negatives: usize,
        hit_rate: Estimate,
        false_alarm_ratio: Estimate,
        false_alarm_rate: Estimate,
        event_rate: Estimate,
        action_rate: Estimate,
    }
}

stored_enums! {
    InputKind for pipeline::InputKind {
        Sst = "sst",
        Observed = "observed",
        SstCheck = "sst_check",
        Field = "field",
        Series = "series",
        Coupled = "coupled",
    }
    InputStatus for pipeline::InputStatus {
        Used = "used",
        Late = "late",
        TooShort = "too_short",
        Implausible = "implausible",
        NotNeeded = "not_needed",
        Absent = "absent",
    }
    Verdict for pipeline::Verdict {
        NoUsefulSkill = "no useful skill",
        SomeSkill = "some skill",
        GoodSkill = "good skill",
    }
    RainBasis for pipeline::RainBasis { Forecast = "forecast", NoSkill = "no_skill", DrySeason = "dry_season", }
    EnsoState for pipeline::EnsoState { ElNino = "El Niño", Neutral = "neutral", LaNina = "La Niña", }
    AlertLevel for pipeline::AlertLevel {
        Neutral = "neutral",
        Watch = "watch",
        Warning = "warning",
        Event = "event",
    }
    Strength for pipeline::Strength { Weak = "weak", Moderate = "moderate", Strong = "strong", }
    Phase for verify::Phase { Negative = "negative", Neutral = "neutral", Positive = "positive", }
}

#[derive(Serialize, Deserialize)]
struct Distribution {
    mean: f64,
    spread: f64,
    /// Absent from earlier formats, whose distributions are normal.
    #[serde(default)]
    skew: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rain: Option<RainTotal>,
}

impl StoredForm<verify::Distribution> for Distribution {
    fn from_domain(value: &verify::Distribution) -> Self {
        let rain = StoredForm::from_domain(&value.rain);
        Self { mean: value.mean, spread: value.spread, skew: value.skew, rain }
    }

    fn into_domain(self) -> verify::Distribution {
        let mut distribution = verify::Distribution::skewed(self.mean, self.spread, self.skew);
        distribution.rain = self.rain.into_domain();
        distribution
    }
}
