//! Training with one member in each SIMD lane.
//!
//! No arithmetic crosses lanes, every operation is exactly rounded, and each sum has a fixed
//! order. A member that is smaller than its neighbours is padded with zeros, which leave its sums
//! as they are. So its result depends neither on the members in the other lanes nor on the
//! instruction set.

pub(crate) mod batch;
mod layer;
mod logistic;
mod output;
mod products;
mod rprop;
mod signals;

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::member::{Member, Outcome};
use batch::Batch;

/// Training stops when no component of the gradient exceeds this.
const THRESHOLD: f32 = 0.01;

/// Members with the same layers, which any number of threads may take. Each comes with a number
/// that is handed back with its outcome.
pub(crate) struct Queue<'a> {
    members: &'a [(usize, &'a Member<'a>)],
    taken: AtomicUsize,
}

impl<'a> Queue<'a> {
    pub fn new(members: &'a [(usize, &'a Member<'a>)]) -> Self {
        Self { members, taken: AtomicUsize::new(0) }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// The next member, to start after `step`.
    fn take(&self, step: u64) -> Option<Running<'a>> {
        let &(place, member) = self.members.get(self.taken.fetch_add(1, Ordering::Relaxed))?;
        Some(Running { place, member, began: step })
    }
}

struct Running<'a> {
    place: usize,
    member: &'a Member<'a>,
    /// How many steps the batch had taken before it.
    began: u64,
}

/// Trains members until the queue is empty, refilling each lane as soon as its member is done.
#[simd]
pub(crate) fn drain<S: Simd>(simd: S, queue: &Queue<'_>, max_steps: u32) -> Vec<(usize, Outcome)> {
    let (mut outcomes, mut step) = (Vec::new(), 0);
    let mut lanes: Vec<Option<Running>> = (0..S::f32s::LEN).map(|_| queue.take(step)).collect();
    let Some(first) = &lanes[0] else { return outcomes };
    let members = queue.members.iter().map(|&(_, member)| member);
    let mut batch = Batch::new(simd, first.member.settings.layers, members);

    while let Some(earliest) = lanes.iter().flatten().map(|running| running.began).min() {
        let mut threshold = S::f32s::splat(simd, THRESHOLD);
        for (lane, slot) in lanes.iter().enumerate() {
            match slot {
                Some(running) if running.began == step => batch.load(lane, running.member),
                Some(_) => {}
                None => threshold[lane] = f32::NEG_INFINITY,
            }
        }
        batch.resize_for(lanes.iter().flatten().map(|running| running.member));

        let converged = loop {
            step += 1;
            batch.differentiate();
            let converged = batch.descend().simd_le(threshold);
            if converged.any_true() || step - earliest >= u64::from(max_steps) {
                break converged;
            }
        };
        for (lane, slot) in lanes.iter_mut().enumerate() {
            let Some(running) = slot else { continue };
            let (steps, converged) = ((step - running.began) as u32, converged.test(lane));
            if converged || steps >= max_steps {
                let weights =
                    batch.read(running.member, |layer, at| layer.former_weights()[at][lane]);
                outcomes.push((running.place, Outcome { weights, steps, converged }));
                *slot = queue.take(step);
            }
        }
    }
    outcomes
}
