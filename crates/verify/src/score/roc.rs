//! The relative operating characteristic: how well probabilities tell events from non-events.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Phase;
use crate::estimate::Replicates;
use crate::sample::{Sample, ScoredCase};

/// What follows from warning whenever the forecast probability reaches a level.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RocPoint {
    /// The level at or above which a warning is given.
    pub probability: f64,
    /// The share of events with a warning.
    pub hit_rate: f64,
    /// The share of non-events with a warning.
    pub false_alarm_rate: f64,
}

pub fn curve(sample: &Sample, phase: Phase) -> Vec<RocPoint> {
    let probabilities = |event: bool| -> Vec<f64> {
        let alike = sample.cases.iter().filter(|case| (case.observed_phase() == phase) == event);
        alike.map(|case| case.own.probabilities.of(phase)).collect()
    };
    let (events, others) = (probabilities(true), probabilities(false));
    let point = |tenths: u8| {
        let probability = f64::from(tenths) / 10.0;
        let warned = |cases: &[f64]| {
            let warned = cases.iter().filter(|own| **own >= probability).count();
            (!cases.is_empty()).then(|| warned as f64 / cases.len() as f64)
        };
        Some(RocPoint {
            probability,
            hit_rate: warned(&events)?,
            false_alarm_rate: warned(&others)?,
        })
    };
    (0..=10).filter_map(point).collect()
}

/// The share of event and non-event pairs in which the event had the higher probability, with ties
/// as halves. That is the area under the curve through every probability (Mason and Graham 2002).
pub fn area(sample: &Sample, phase: Phase) -> Replicates {
    let probability = |case: &ScoredCase| case.own.probabilities.of(phase);
    let mut ranked: Vec<&ScoredCase> = sample.cases.iter().collect();
    ranked.sort_by(|a, b| probability(a).total_cmp(&probability(b)));
    // In each replicate: the non-events passed so far, and the pairs that events have won.
    let [mut passed, mut won] = [(); 2].map(|()| vec![0.0; sample.draws.replicates]);
    for tied in ranked.chunk_by(|a, b| probability(a) == probability(b)) {
        let (events, others): (Vec<&ScoredCase>, Vec<_>) =
            tied.iter().partition(|case| case.observed_phase() == phase);
        let pass = |passed: &mut [f64], share| {
            others.iter().for_each(|case| sample.draws.add(passed, case.year, share));
        };
        // Non-events that tie with events count half before them and half after.
        pass(&mut passed, if events.is_empty() { 1.0 } else { 0.5 });
        for counts in events.iter().map(|case| sample.draws.counts(case.year)) {
            for ((won, count), passed) in won.iter_mut().zip(counts).zip(&passed) {
                *won += f64::from(*count) * passed;
            }
        }
        if !events.is_empty() {
            pass(&mut passed, 0.5);
        }
    }
    let others = Replicates(passed);
    let pairs = sample.count.clone().zip(&others, |all, others| (all - others) * others);
    Replicates(won).zip(&pairs, |won, pairs| won / pairs)
}
