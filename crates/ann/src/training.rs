//! Spreads the members of many tasks over threads and lanes.

use std::cmp::Reverse;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::kernel::{self, Queue};
use crate::member::{Member, Outcome};
use crate::scaling::Examples;
use crate::{Ensemble, Error, TrainingTask};

const MAX_STEPS: u32 = 100_000;
/// With fewer members than this to itself, another thread would mostly add idle lanes.
const MEMBERS_PER_THREAD: usize = 32;

/// Trains one ensemble per task, on the current rayon pool.
///
/// An ensemble's bits depend on its task alone: not on the other tasks, the number of threads or
/// the instruction set. Pass many tasks at once, as those with the same layers share SIMD lanes.
pub fn train(tasks: &[TrainingTask]) -> Result<Vec<Ensemble>, Error> {
    train_on(Level::new(), tasks)
}

/// As [`train`], with a narrower instruction set than the processor's best.
pub fn train_on(level: Level, tasks: &[TrainingTask]) -> Result<Vec<Ensemble>, Error> {
    train_with(level, MAX_STEPS, tasks)
}

pub(crate) fn train_with(
    level: Level,
    max_steps: u32,
    tasks: &[TrainingTask],
) -> Result<Vec<Ensemble>, Error> {
    tasks.iter().try_for_each(TrainingTask::check)?;
    let examples: Vec<Examples> = tasks.par_iter().map(Examples::of).collect();
    let members: Vec<Member> = (tasks.par_iter().zip(&examples))
        .flat_map_iter(|(task, examples)| {
            (0..task.settings.members).map(|number| Member::draw(task, examples, number))
        })
        .collect();
    let mut outcomes = train_members(level, max_steps, &members).into_iter();
    let ensembles = tasks.iter().zip(examples).map(|(task, examples)| {
        let members = outcomes.by_ref().take(task.settings.members).collect();
        Ensemble::new(task.settings.layers, examples.scaling, members)
    });
    Ok(ensembles.collect())
}

/// The outcomes, in the order of the members.
pub(crate) fn train_members(level: Level, max_steps: u32, members: &[Member]) -> Vec<Outcome> {
    let mut waiting: Vec<(usize, &Member)> = members.iter().enumerate().collect();
    // A step costs what the largest member in the lanes needs, so like goes with like. The
    // smallest come last, when lanes stand idle.
    waiting.sort_by_cached_key(|(_, member)| {
        (member.settings.layers, Reverse((member.examples.input_count(), member.sample.len())))
    });
    let shapes = waiting.chunk_by(|a, b| a.1.settings.layers == b.1.settings.layers);
    let queues: Vec<Queue> = shapes.map(Queue::new).collect();
    let mut outcomes: Vec<(usize, Outcome)> = (queues.par_iter().with_max_len(1))
        .flat_map(|queue| {
            let threads = (queue.len() / MEMBERS_PER_THREAD).clamp(1, rayon::current_num_threads());
            (0..threads).into_par_iter().flat_map_iter(
                move |_| dispatch!(level, simd => kernel::drain(simd, queue, max_steps)),
            )
        })
        .collect();
    outcomes.sort_unstable_by_key(|&(place, _)| place);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}
