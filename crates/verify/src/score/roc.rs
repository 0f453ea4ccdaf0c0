//! The relative operating characteristic: how well probabilities tell events from non-events.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Phase;
use crate::bootstrap::{Sample, add_scaled};
use crate::estimate::Replicates;

/// What follows from warning whenever the forecast probability reaches a level.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RocPoint {
    /// The level at or above which a warning is given.
    pub probability: f64,
    /// The share of events with a warning.
    pub hit_rate: f64,
    /// The share of non-events with a warning.
    pub false_alarm_rate: f64,
}

pub fn curve(sample: &Sample, phase: Phase) -> Vec<RocPoint> {
    let (events, others): (Vec<_>, Vec<_>) =
        ranked(sample, phase).into_iter().partition(|r| r.event);
    let point = |tenths: u8| {
        let probability = f64::from(tenths) / 10.0;
        let warned = |cases: &[Ranked]| {
            let below = cases.partition_point(|case| case.probability < probability);
            (!cases.is_empty()).then(|| (cases.len() - below) as f64 / cases.len() as f64)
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
    let [mut events, mut passed, mut pairs] =
        [(); 3].map(|()| vec![0.0; sample.draws.replicates()]);
    for tied in ranked(sample, phase).chunk_by(|a, b| a.probability == b.probability) {
        let counts = |event: bool| {
            let cases = tied.iter().filter(move |case| case.event == event);
            cases.map(|case| sample.draws.counts(case.year))
        };
        counts(false).for_each(|counts| add_scaled(&mut passed, 0.5, counts));
        for counts in counts(true) {
            add_scaled(&mut events, 1.0, counts);
            for ((pairs, passed), count) in pairs.iter_mut().zip(&passed).zip(counts) {
                *pairs += count * passed;
            }
        }
        counts(false).for_each(|counts| add_scaled(&mut passed, 0.5, counts));
    }
    let all_pairs = events.iter().zip(&passed).map(|(events, others)| events * others);
    Replicates(pairs.iter().zip(all_pairs).map(|(pairs, all)| pairs / all).collect())
}

struct Ranked {
    probability: f64,
    event: bool,
    year: i32,
}

/// From the lowest probability to the highest.
fn ranked(sample: &Sample, phase: Phase) -> Vec<Ranked> {
    let mut ranked: Vec<Ranked> = (sample.cases.iter())
        .map(|case| Ranked {
            probability: case.probability(phase),
            event: case.observed_phase() == phase,
            year: case.year,
        })
        .collect();
    ranked.sort_by(|a, b| a.probability.total_cmp(&b.probability));
    ranked
}
