use fearless_simd::Level;
use ndarray::Array2;
use proptest::prelude::*;

use super::reference::Reference;
use super::{any_layers, any_task, assert_close, seeded, task, widened};
use crate::member::Member;
use crate::scaling::Examples;
use crate::training::{train_members, train_with};
use crate::{Ensemble, Error, Layers, Settings, TrainingTask, train};

const SMALL: Settings = Settings::paper(Layers::one(3), 20);

fn trained(task: TrainingTask) -> Ensemble {
    train(&[task]).unwrap().remove(0)
}

#[test]
fn a_curve_is_learnt() {
    let ensemble = trained(task(80, 2, SMALL, 1));
    for x in [-1.5, 0.0, 1.0] {
        assert_close(&[ensemble.predict(&[x, 0.0]).unwrap().mean], &[x * x], 0.2);
    }
}

#[test]
fn failed_members_are_counted_and_left_out_of_predictions() {
    let tasks = [task(40, 2, Settings::paper(Layers::two(3, 2), 40), 2)];
    let examples = Examples::of(&tasks[0]);
    let members: Vec<_> = (0..40).map(|n| Member::draw(&tasks[0], &examples, n)).collect();
    let outcomes = train_members(Level::new(), 100_000, &members);
    let limit = outcomes[0].steps;

    let probe = [0.5, -1.0];
    let scaled: Vec<f64> = examples.scaling.scale_inputs(&probe).collect();
    let (reference, target) = (Reference::of(&members[0]), examples.scaling.target);
    let outputs: ndarray::Array1<f64> = (outcomes.iter().filter(|outcome| outcome.steps <= limit))
        .map(|outcome| {
            target.low + target.span * reference.output(&widened(&outcome.weights), &scaled)
        })
        .collect();
    assert!((2..39).contains(&outputs.len()));

    let ensemble = &train_with(Level::new(), limit, &tasks).unwrap()[0];
    assert_eq!(ensemble.failed(), 40 - outputs.len());
    assert_eq!(
        ensemble.steps(),
        outcomes.iter().map(|o| u64::from(o.steps.min(limit))).sum::<u64>()
    );
    let prediction = ensemble.predict(&probe).unwrap();
    let expected = [outputs.mean().unwrap(), outputs.std(1.0)];
    assert_close(&[prediction.mean, prediction.spread], &expected, 1e-12);
}

#[test]
fn members_fail_at_100_000_steps_and_then_nothing_is_predicted() {
    // No step is small enough to bring so steep a penalty's gradient under the threshold.
    let ensemble = trained(task(8, 2, Settings { weight_decay: 1e20, members: 3, ..SMALL }, 1));
    assert_eq!((ensemble.failed(), ensemble.steps()), (3, 300_000));
    assert_eq!(ensemble.predict(&[0.0, 0.0]), None);
}

#[test]
fn a_missing_input_gives_no_prediction() {
    let ensemble = trained(task(20, 2, SMALL, 1));
    assert_eq!(ensemble.predict(&[0.0, f64::NAN]), None);
}

#[test]
fn constant_columns_are_harmless() {
    let mut flat = task(60, 2, SMALL, 1);
    flat.inputs.column_mut(1).fill(-1.8);
    let ensemble = trained(flat.clone());
    assert_close(&[ensemble.predict(&[1.0, -1.8]).unwrap().mean], &[1.0], 0.2);
    assert_eq!(ensemble.predict(&[1.0, 25.0]), ensemble.predict(&[1.0, -1.8]));

    flat.target.fill(0.3);
    let prediction = trained(flat).predict(&[1.0, 0.0]).unwrap();
    assert_eq!((prediction.mean, prediction.spread), (0.3, 0.0));
}

#[test]
fn a_sample_share_keeps_the_first_draws() {
    let whole = task(70, 2, SMALL, 1);
    let part = TrainingTask { settings: Settings { sample_share: 0.7, ..SMALL }, ..whole.clone() };
    let examples = Examples::of(&whole);
    let [whole, part] = [&whole, &part].map(|task| Member::draw(task, &examples, 4));
    let draws = |member: &Member| member.sample.iter().map(|(_, count)| count).sum::<u32>();
    assert_eq!((draws(&whole), draws(&part)), (70, 49));
    assert_eq!(whole.first_weights, part.first_weights);
    for (row, count) in part.sample {
        assert!(whole.sample.iter().any(|drawn| drawn.0 == row && drawn.1 >= count));
    }
}

#[test]
fn bad_tasks_are_refused() {
    let refusal = |spoil: fn(&mut TrainingTask)| {
        let mut tasks = [task(10, 2, SMALL, 1), task(10, 2, SMALL, 2)];
        spoil(&mut tasks[1]);
        train(&tasks).unwrap_err()
    };
    assert_eq!(refusal(|t| t.settings.layers = Layers::two(2, 0)), Error::Layers("2:0".into()));
    assert_eq!(refusal(|t| t.settings.members = 0), Error::Members(0));
    assert_eq!(refusal(|t| t.settings.members = usize::MAX), Error::Members(usize::MAX));
    assert_eq!(refusal(|t| t.settings.weight_decay = -1.0), Error::WeightDecay(-1.0));
    assert_eq!(refusal(|t| t.settings.sample_share = 0.0), Error::SampleShare(0.0));
    assert_eq!(refusal(|t| t.inputs = Array2::zeros((10, 0))), Error::Inputs(0));
    assert_eq!(refusal(|t| t.inputs = Array2::zeros((10, 257))), Error::Inputs(257));
    assert_eq!(refusal(|t| *t = task(0, 2, SMALL, 1)), Error::NoRows);
    assert_eq!(refusal(|t| t.target.push(0.0)), Error::RowMismatch { inputs: 10, target: 11 });
    assert_eq!(refusal(|t| t.inputs[[3, 1]] = f64::NAN), Error::NotFinite(4));
    assert_eq!(refusal(|t| t.target[0] = f64::INFINITY), Error::NotFinite(1));
    assert_eq!(train(&[]), Ok(Vec::new()));
}

#[test]
fn layers_are_written_as_in_the_paper() {
    let layers = [Layers::one(5), Layers::two(4, 2)];
    assert_eq!(serde_json::to_string(&layers).unwrap(), r#"["5","4:2"]"#);
    assert_eq!(serde_json::from_str::<[Layers; 2]>(r#"["5","4:2"]"#).unwrap(), layers);
    for text in ["", "0", "65", "4:", ":2", "4:0", "3:2:1", "-1", "two"] {
        assert_eq!(text.parse::<Layers>(), Err(Error::Layers(text.into())));
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    /// Powers of two, so that the scaled rows keep their bits.
    #[test]
    fn units_and_memory_order_do_not_matter(task in any_task(any_layers())) {
        let mut other = task.clone();
        other.inputs = (&task.inputs.t().as_standard_layout() * 1024.0).reversed_axes();
        other.target.iter_mut().for_each(|value| *value /= 8.0);
        let probe = |task: TrainingTask| {
            let row = task.inputs.row(0).to_vec();
            trained(task).predict(&row).unwrap()
        };
        let (first, second) = (probe(task), probe(other));
        prop_assert_eq!((first.mean, first.spread), (8.0 * second.mean, 8.0 * second.spread));
    }
}
