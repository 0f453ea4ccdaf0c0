//! The relative operating characteristic: how well probabilities tell events from non-events.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Phase;
use crate::draws::{Draws, Part};
use crate::estimate::Replicates;
use crate::sample::Sample;

/// With more, the sums would not fit the registers of AVX2.
const VECTORS: usize = 2;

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
    let probabilities = |event: bool| -> Vec<f64> {
        let alike = sample.cases.iter().filter(|case| case.own.ended_in(phase) == event);
        alike.map(|case| case.own.probability(phase)).collect()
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
    let ranked = sample.years().flat_map(|(year, cases)| {
        cases.iter().map(move |case| (case.own.probability(phase), case.own.ended_in(phase), year))
    });
    let mut ranked: Vec<(f64, bool, usize)> = ranked.collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut steps = Vec::with_capacity(ranked.len());
    for tied in ranked.chunk_by(|a, b| a.0 == b.0) {
        let years = |event| tied.iter().filter(move |case| case.1 == event).map(|case| case.2);
        let (before, after) = match years(true).next() {
            Some(_) => (0.5, tied.len()),
            None => (1.0, 0),
        };
        steps.extend(years(false).map(|year| Step::Other { year, share: before }));
        steps.extend(years(true).map(|year| Step::Event { year }));
        steps.extend(years(false).take(after).map(|year| Step::Other { year, share: 0.5 }));
    }
    let [areas] = dispatch!(Level::new(), simd => count_pairs(simd, sample.draws, &steps));
    Replicates(areas)
}

/// The cases from the lowest probability to the highest, each by its year's place in the draws. A
/// non-event that ties with events comes half before them and half after.
enum Step {
    Event { year: usize },
    Other { year: usize, share: f32 },
}

#[simd]
fn count_pairs<S: Simd>(simd: S, draws: &Draws, steps: &[Step]) -> [Vec<f64>; 1] {
    draws.fill(
        simd,
        #[inline(always)]
        |part: Part<S, VECTORS>| {
            // Single precision holds these counts exactly, up to eight million cases.
            let [mut events, mut passed] = [[S::f32s::splat(simd, 0.0); VECTORS]; 2];
            let mut pairs = [[S::f64s::splat(simd, 0.0); 2]; VECTORS];
            for step in steps {
                match *step {
                    Step::Other { year, share } => {
                        for (vector, passed) in passed.iter_mut().enumerate() {
                            *passed += part.counts(year, vector) * share;
                        }
                    }
                    Step::Event { year } => {
                        for at in 0..VECTORS {
                            let counts = part.counts(year, at);
                            events[at] += counts;
                            let ((low, high), (under_low, under_high)) =
                                (counts.widen(), passed[at].widen());
                            pairs[at] = [
                                low.mul_add(under_low, pairs[at][0]),
                                high.mul_add(under_high, pairs[at][1]),
                            ];
                        }
                    }
                }
            }
            for (at, [low, high]) in pairs.iter_mut().enumerate() {
                let (events, others) = (events[at].widen(), passed[at].widen());
                (*low, *high) = (*low / (events.0 * others.0), *high / (events.1 * others.1));
            }
            [pairs]
        },
    )
}
