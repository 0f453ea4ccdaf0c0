//! Training with one member in each SIMD lane.
//!
//! No arithmetic crosses lanes, every operation is exactly rounded, and each sum has a fixed
//! order. A member that is smaller than its neighbours is padded with zeros, which leave its sums
//! as they are. So its bits depend on neither its company nor the instruction set.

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

    fn take(&self) -> Option<Running<'a>> {
        let &(place, member) = self.members.get(self.taken.fetch_add(1, Ordering::Relaxed))?;
        Some(Running { place, member, steps: 0 })
    }
}

struct Running<'a> {
    place: usize,
    member: &'a Member<'a>,
    steps: u32,
}

/// Trains members until the queue is empty, refilling each lane as soon as its member is done.
#[simd]
pub(crate) fn drain<S: Simd>(simd: S, queue: &Queue<'_>, max_steps: u32) -> Vec<(usize, Outcome)> {
    let mut outcomes = Vec::new();
    let mut lanes: Vec<Option<Running>> = (0..S::f32s::LEN).map(|_| queue.take()).collect();
    let Some(first) = &lanes[0] else { return outcomes };
    let members = queue.members.iter().map(|&(_, member)| member);
    let mut batch = Batch::new(simd, first.member.settings.layers, members);
    let mut changed: Vec<usize> = (0..lanes.len()).collect();
    loop {
        if !changed.is_empty() {
            for lane in changed.drain(..) {
                if let Some(running) = &lanes[lane] {
                    batch.load(lane, running.member);
                }
            }
            if lanes.iter().all(Option::is_none) {
                return outcomes;
            }
            batch.fit(lanes.iter().flatten().map(|running| running.member));
        }
        let steepest = batch.differentiate();
        for (lane, slot) in lanes.iter_mut().enumerate() {
            let Some(running) = slot else { continue };
            running.steps += 1;
            let converged = steepest[lane] <= THRESHOLD;
            if converged || running.steps >= max_steps {
                let weights = batch.read(lane, running.member, |weight| weight.value);
                let outcome = Outcome { weights, steps: running.steps, converged };
                outcomes.push((running.place, outcome));
                *slot = queue.take();
                changed.push(lane);
            }
        }
        batch.descend();
    }
}
