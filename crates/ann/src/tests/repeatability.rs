use fearless_simd::Level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rayon::prelude::*;

use super::{any_layers, any_task, seeded, task};
use crate::training::train_with;
use crate::{Layers, Settings, TrainingTask, train};

/// Every instruction set that this machine has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let narrower = [
        best.as_avx2().map(fearless_simd::Simd::level),
        best.as_sse4_2().map(fearless_simd::Simd::level),
        best.as_sse2().map(fearless_simd::Simd::level),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [Some(Level::baseline())];
    narrower.into_iter().flatten().chain([best]).collect()
}

fn mixed_tasks() -> Vec<TrainingTask> {
    let shapes = [Layers::one(1), Layers::one(5), Layers::two(4, 3)];
    let mixed = |number: usize| {
        let weight_decay = [0.0, 0.02][number % 2];
        let settings = Settings { weight_decay, ..Settings::paper(shapes[number % 3], 35) };
        task(15 + 3 * number, 1 + 2 * number, settings, number as u64)
    };
    (0..6).map(mixed).collect()
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn every_instruction_set_gives_the_same_bits(task in any_task(any_layers())) {
        let tasks = [task];
        let expected = train_with(Level::new(), 150, &tasks);
        for level in levels() {
            prop_assert!(train_with(level, 150, &tasks) == expected, "{level:?}");
        }
    }

    #[test]
    fn other_tasks_change_nothing(
        tasks in vec(any_task(select(vec![Layers::one(4), Layers::two(2, 3)])), 2..8)
    ) {
        let together = train(&tasks).unwrap();
        for (task, ensemble) in tasks.into_iter().zip(together) {
            prop_assert!(train(&[task]).unwrap() == [ensemble]);
        }
    }
}

#[test]
fn threads_change_nothing_even_inside_another_parallel_loop() {
    let tasks = mixed_tasks();
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let expected = pool(1).install(|| train(&tasks));
    assert!(pool(2).install(|| train(&tasks)) == expected);
    assert!(pool(5).install(|| (0..3).into_par_iter().all(|_| train(&tasks) == expected)));
}

/// No machine has every instruction set, so this ties each machine to the x86-64 one that recorded
/// the counts. Over so many steps, a change in rounding changes them.
#[test]
fn step_counts_are_the_same_on_every_machine() {
    let steps: Vec<u64> = train(&mixed_tasks()).unwrap().iter().map(|e| e.steps()).collect();
    assert_eq!(steps, [11640, 33151, 8023, 14527, 12137, 36893]);
}
