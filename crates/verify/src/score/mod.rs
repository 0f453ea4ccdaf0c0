//! The scores. To add one, write a function of a `Sample` and list it below.

pub(crate) mod correlation;
mod declare;
mod hits;
pub(crate) mod mean_error;
pub(crate) mod probability;
mod reliability;
mod roc;
mod tails;

pub use self::correlation::MsssTerms;
use self::declare::{Listed, score_table};
pub use self::reliability::ReliabilityBin;
pub use self::roc::RocPoint;
pub use self::tails::STRONG_EVENT;
use crate::draws::{Draws, years_of};
use crate::estimate::CONFIDENCE;
use crate::sample::Sample;
use crate::{Bootstrap, Case, Estimate, Phase};

score_table! {
    /// Every score of a set of forecasts. Forecast and outcome are taken as departures from the
    /// reference (climatology and trend). Intervals come from resampling whole years. For a predictand
    /// without phases, `positive` stands for above normal and `negative` for below normal.
    Scores(sample: &Sample) {
        /// The number of forecasts scored.
        n: usize = sample.cases.len(),
        /// The number of different years among their inits.
        years: usize = sample.draws.years.len(),
        /// The coverage of every interval: 0.9.
        confidence: f64 = CONFIDENCE,
        /// Anomaly correlation, from −1 to 1.
        acc: Estimate = correlation::acc(sample),
        /// Spearman's rank correlation of the departures, from −1 to 1.
        rank_correlation: Estimate = correlation::rank_correlation(sample),
        /// Root mean squared error, in the predictand's units.
        rmse: Estimate = mean_error::rmse(sample),
        /// Mean of forecast minus outcome, in the predictand's units.
        bias: Estimate = mean_error::bias(sample),
        /// Mean squared skill score: 1 is perfect, and below 0 is worse than climatology.
        msss: Estimate = mean_error::msss(sample),
        msss_terms: MsssTerms = MsssTerms::of(&correlation::moments(sample)),
        /// The hit rate of Ratnam et al. (2020): the share of departures of at least one standard
        /// deviation whose sign was forecast. Guessing scores 0.5.
        sign_hit_rate: Estimate = hits::sign_hit_rate(sample),
        /// The share of positive and negative phases in which the forecast mean lay in that phase.
        hit_rate: Estimate = hits::hit_rate(sample, &hits::EVENTS),
        /// The share of forecast means in the positive or negative phase that it did not follow.
        false_alarm_ratio: Estimate = hits::false_alarm_ratio(sample, &hits::EVENTS),
        /// Continuous ranked probability score, in the predictand's units. Lower is better.
        crps: Estimate = probability::crps(sample),
        /// Skill in CRPS: 1 is perfect, and below 0 is worse than climatology.
        crpss: Estimate = probability::crpss(sample),
        /// Ranked probability score of the three phases, from 0 (perfect) to 2.
        rps: Estimate = probability::rps(sample),
        /// Skill in RPS: 1 is perfect, and below 0 is worse than climatology.
        rpss: Estimate = probability::rpss(sample),
        /// The same skill for the three terciles.
        tercile_rpss: Estimate = probability::tercile_rpss(sample),
        /// The share of outcomes from `q25` to `q75`. It should be 0.5.
        coverage_50: Estimate = hits::coverage(sample, 0.5),
        /// The share of outcomes from `q05` to `q95`. It should be 0.9.
        coverage_90: Estimate = hits::coverage(sample, 0.9),
        /// Mean pinball loss of the 1%, 5%, 95% and 99% quantiles, in the predictand's units. Lower is better.
        tail_score: Estimate = tails::tail_score(sample),
        /// Skill in that score: 1 is perfect, and below 0 is worse than climatology.
        tail_skill: Estimate = tails::tail_skill(sample),
        /// Of the forecasts whose departure is half the threshold or more.
        leaning_positive: TailCoverage = TailCoverage::of(sample, Phase::Positive),
        /// Of those whose departure is smaller than that, either way.
        leaning_neither: TailCoverage = TailCoverage::of(sample, Phase::Neutral),
        /// Of those whose departure is as far below zero, or further.
        leaning_negative: TailCoverage = TailCoverage::of(sample, Phase::Negative),
        positive: PhaseScores = PhaseScores::of(sample, Phase::Positive),
        negative: PhaseScores = PhaseScores::of(sample, Phase::Negative),
    }
}

score_table! {
    /// The scores of one phase, taken as an event that happens or does not.
    PhaseScores(sample: &Sample, phase: Phase) {
        /// How many of the outcomes were in this phase.
        events: usize = sample.cases.iter().filter(|case| case.observed_phase() == phase).count(),
        /// How many of them reached twice the threshold, or without phases climatology's outer 5%.
        strong_events: usize = tails::strong_events(sample, phase),
        /// The sum of the forecasts' probabilities of that. It should be near `strong_events`.
        strong_events_expected: f64 = tails::strong_events_expected(sample, phase),
        /// The share of events in which the forecast mean lay in this phase.
        hit_rate: Estimate = hits::hit_rate(sample, &[phase]),
        /// The share of forecast means in this phase that no event followed.
        false_alarm_ratio: Estimate = hits::false_alarm_ratio(sample, &[phase]),
        /// Brier score, from 0 (perfect) to 1.
        brier: Estimate = probability::brier(sample, phase),
        /// Brier skill score: 1 is perfect, and below 0 is worse than climatology.
        brier_skill: Estimate = probability::brier_skill(sample, phase),
        /// Area under the ROC curve: 1 is perfect, and guessing scores 0.5.
        roc_area: Estimate = roc::area(sample, phase),
        /// The ROC curve at probabilities 0, 0.1, … 1. Empty without both events and non-events.
        roc_curve: Vec<RocPoint> = roc::curve(sample, phase),
        /// The reliability diagram, in five bins of forecast probability.
        reliability: Vec<ReliabilityBin> = reliability::bins(sample, phase),
    }
}

score_table! {
    /// How often outcomes fell in each tail, among the forecasts that leaned one way.
    TailCoverage(sample: &Sample, leaning: Phase) {
        /// The number of those forecasts.
        n: usize = sample.cases.iter().filter(|case| tails::lean(case) == leaning).count(),
        /// The share of their outcomes below `q05`. It should be 0.05.
        below_q05: Estimate = tails::below_q05(sample, leaning),
        /// The share of their outcomes above `q95`. It should be 0.05.
        above_q95: Estimate = tails::above_q95(sample, leaning),
    }
}

impl Listed for Vec<RocPoint> {}
impl Listed for Vec<ReliabilityBin> {}

impl Scores {
    /// Every estimate under its name, such as `acc` or `positive_brier`.
    pub fn estimates(&self) -> Vec<(String, Estimate)> {
        let mut list = Vec::new();
        self.list("", &mut list);
        list
    }
}

/// Scores the cases as one pool, which may hold many init months and targets.
pub fn scores(cases: &[Case], bootstrap: &Bootstrap) -> Scores {
    Scores::of(&Sample::new(cases, &Draws::new(years_of(cases), bootstrap)))
}
