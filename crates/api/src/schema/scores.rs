//! Scores and their intervals.

use super::declare::objects;

objects! {
    /// Scores averaged over cells, a cell being one init month and target. Where a score is undefined
    /// in only some cells, such as the correlation of a constant forecast, those count as 0.
    verify::MeanSkill {
        cells: usize = "The number of cells that have forecasts.",
        n: usize = "The number of forecasts in them.",
        acc: Estimate = "Mean anomaly correlation.",
        rmse: Estimate = "Mean of the root mean squared errors.",
        msss: Estimate = "Mean of the mean squared skill scores.",
        crpss: Estimate = "Mean of the CRPS skill scores.",
    }

    /// The scores of a set of cells taken together.
    verify::Overall { mean: MeanSkill, pooled: Scores }

    /// A paired test of two systems, on the forecasts that both made. Scores are means over cells.
    verify::Comparison {
        cells: usize = "The number of cells in which the systems share a year.",
        n: usize = "The number of forecasts that they share.",
        acc: Difference,
        rmse: Difference,
        msss: Difference,
        crpss: Difference,
    }

    /// One score of two systems. Higher is better, except for the RMSE.
    verify::Difference {
        first: Estimate = "The first system's score on the shared forecasts.",
        second: Estimate = "The second system's score on the shared forecasts.",
        difference: Estimate = "The first minus the second.",
        p_value: Option<f64> = "Two-sided: twice the share of resamples in which the difference has its rarer sign.",
    }

    /// How a yes-or-no rule would have done. Events are few, so the 90% intervals are exact
    /// (Clopper–Pearson). They take the occasions as independent, as years are.
    verify::Contingency {
        hits: usize = "The rule acted and the event came.",
        misses: usize = "The rule did not act and the event came.",
        false_alarms: usize = "The rule acted and no event came.",
        correct_negatives: usize = "The rule did not act and no event came.",
        hit_rate: Estimate = "The share of events before which the rule acted.",
        false_alarm_ratio: Estimate = "The share of actions that were in vain.",
        false_alarm_rate: Estimate = "The share of non-events before which the rule acted.",
        event_rate: Estimate = "The share of occasions with an event.",
        action_rate: Estimate = "The share of occasions on which the rule acted.",
    }

    /// A score with its 90% confidence interval.
    verify::Estimate {
        value: Option<f64> = "Null where the score is undefined, such as the correlation of a constant forecast.",
        low: Option<f64> = "The lower end of the 90% interval. Null where the cases are too few for one.",
        high: Option<f64> = "The upper end of the 90% interval. Null where the cases are too few for one.",
    }

    /// A 90% confidence interval.
    verify::Interval { low: f64, high: f64 }

    /// How often the event followed forecasts of about one probability.
    verify::ReliabilityBin {
        from: f64 = "The lowest probability in the bin.",
        to: f64 = "Where the next bin starts. The last bin includes 1.",
        n: usize = "The number of forecasts in the bin.",
        probability: Option<f64> = "Their mean probability. Null in an empty bin.",
        frequency: Estimate = "The share of them that the event followed. It should equal `probability`.",
    }

    /// What follows from warning whenever the forecast probability reaches a level.
    verify::RocPoint {
        probability: f64 = "The level at or above which a warning is given.",
        hit_rate: f64 = "The share of events with a warning.",
        false_alarm_rate: f64 = "The share of non-events with a warning.",
    }

    /// How well past forecasts of this kind did. What is undefined is null.
    verify::Skill {
        acc: Option<f64> = "Anomaly correlation, from −1 to 1.",
        rmse: Option<f64> = "Root mean squared error.",
        msss: Option<f64> = "Mean squared skill score: 1 is perfect, and below 0 is worse than climatology.",
        crpss: Option<f64> = "The same kind of score for the whole distribution, from the CRPS.",
        n: usize = "The number of forecasts scored.",
        intervals: SkillIntervals,
    }

    /// Each score's 90% interval, from resampling years. Null with fewer than five years.
    verify::SkillIntervals {
        acc: Option<Interval>,
        rmse: Option<Interval>,
        msss: Option<Interval>,
        crpss: Option<Interval>,
    }

    /// Why the MSSS is what it is (Murphy 1988): it equals `(potential − conditional_bias −
    /// unconditional_bias + reference_bias) / (1 + reference_bias)`.
    verify::MsssTerms {
        potential: Estimate = "The squared correlation: the skill that a perfectly rescaled forecast would have.",
        conditional_bias: Estimate = "What is lost because the forecast's swings are too large or too small.",
        unconditional_bias: Estimate = "What is lost because the forecast is too high or too low on average.",
        reference_bias: Estimate = "The same loss for the reference, which the scored years need not average to.",
    }

    /// Every score of a set of forecasts. Forecast and outcome are taken as departures from the
    /// reference (climatology and trend). Intervals come from resampling whole years.
    verify::Scores {
        n: usize = "The number of forecasts scored.",
        years: usize = "The number of different years among their inits.",
        confidence: f64 = "The coverage of every interval: 0.9.",
        acc: Estimate = "Anomaly correlation, from −1 to 1.",
        rmse: Estimate = "Root mean squared error.",
        bias: Estimate = "Mean of forecast minus outcome.",
        msss: Estimate = "Mean squared skill score: 1 is perfect, and below 0 is worse than climatology.",
        msss_terms: MsssTerms,
        /// The hit rate of Ratnam et al. (2020): the share of departures of at least one standard
        /// deviation whose sign was forecast. Guessing scores 0.5.
        sign_hit_rate: Estimate,
        /// The share of positive and negative phases in which the forecast mean lay in that phase.
        hit_rate: Estimate,
        /// The share of forecast means in the positive or negative phase that it did not follow.
        false_alarm_ratio: Estimate,
        crps: Estimate = "Continuous ranked probability score. Lower is better.",
        crpss: Estimate = "Skill in CRPS: 1 is perfect, and below 0 is worse than climatology.",
        rps: Estimate = "Ranked probability score of the three phases, from 0 (perfect) to 2.",
        rpss: Estimate = "Skill in RPS: 1 is perfect, and below 0 is worse than climatology.",
        coverage_50: Estimate = "The share of outcomes from `q25` to `q75`. It should be 0.5.",
        coverage_90: Estimate = "The share of outcomes from `q05` to `q95`. It should be 0.9.",
        positive: PhaseScores,
        negative: PhaseScores,
    }

    /// The scores of one phase, taken as an event that happens or does not.
    verify::PhaseScores {
        events: usize = "How many of the outcomes were in this phase.",
        hit_rate: Estimate = "The share of events in which the forecast mean lay in this phase.",
        false_alarm_ratio: Estimate = "The share of forecast means in this phase that no event followed.",
        brier: Estimate = "Brier score, from 0 (perfect) to 1.",
        brier_skill: Estimate = "Brier skill score: 1 is perfect, and below 0 is worse than climatology.",
        roc_area: Estimate = "Area under the ROC curve: 1 is perfect, and guessing scores 0.5.",
        /// The ROC curve at probabilities 0, 0.1, … 1. Empty without both events and non-events.
        roc_curve: Vec<RocPoint>,
        reliability: Vec<ReliabilityBin> = "The reliability diagram, in five bins of forecast probability.",
    }
}
