use fearless_simd::{Level, Simd, dispatch};
use proptest::prelude::*;

use super::reference::Reference;
use super::{any_layers, any_task, assert_close, seeded, task, widened};
use crate::kernel::batch::Batch;
use crate::member::Member;
use crate::scaling::Examples;
use crate::training::train_members;
use crate::{Layers, Settings};

/// The gradient, and the size of its largest component as the stopping rule sees it.
fn kernel_gradient<S: Simd>(simd: S, member: &Member) -> (Vec<f64>, f64) {
    let mut batch = Batch::new(simd, member.settings.layers, [member].into_iter());
    batch.load(1, member);
    batch.differentiate();
    let gradient = batch.read(member, |layer, place| {
        let decay = if place < layer.units { 0.0 } else { member.settings.weight_decay };
        layer.gradient[place][1] + decay * layer.weights[place][1]
    });
    (widened(&gradient), batch.descend()[1].into())
}

fn finite_differences(reference: &Reference, weights: &[f64]) -> Vec<f64> {
    let loss = |place: usize, shift: f64| {
        let mut weights = weights.to_vec();
        weights[place] += shift;
        reference.loss(&weights)
    };
    (0..weights.len()).map(|place| (loss(place, 1e-5) - loss(place, -1e-5)) / 2e-5).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn gradients_match_finite_differences(task in any_task(any_layers())) {
        let examples = Examples::of(&task);
        let member = Member::draw(&task, &examples, 0);
        let (reference, weights) = (Reference::of(&member), widened(&member.first_weights));
        let expected = finite_differences(&reference, &weights);
        let size = expected.iter().fold(1.0, |max, g| g.abs().max(max));
        assert_close(&reference.gradient(&weights), &expected, 1e-8 * size);
        let (kernel, steepest) = dispatch!(Level::new(), simd => kernel_gradient(simd, &member));
        assert_close(&kernel, &expected, 1e-5 * size);
        let largest = expected.iter().fold(0.0, |max, g| g.abs().max(max));
        assert_close(&[steepest], &[largest], 1e-5 * size);
    }
}

/// For 100 steps, unless after 40 a gradient comes so near zero that rounding decides its sign.
#[test]
fn the_kernel_follows_the_reference_over_the_early_steps() {
    for layers in [Layers::one(1), Layers::one(5), Layers::one(12), Layers::two(4, 2)] {
        for weight_decay in [0.0, 0.05] {
            let task = task(69, 9, Settings { weight_decay, ..Settings::paper(layers, 1) }, 3);
            let examples = Examples::of(&task);
            let members = [Member::draw(&task, &examples, 0)];
            let reference = Reference::of(&members[0]);
            let path = reference.path(widened(&members[0].first_weights), 100);
            let parting = (1..).zip(&path).find_map(|(steps, (expected, _))| {
                let weights = widened(&train_members(Level::new(), steps, &members)[0].weights);
                let place = weights.iter().zip(expected).position(|(a, b)| (a - b).abs() > 1e-5);
                Some((steps as usize, place?))
            });
            if let Some((steps, place)) = parting {
                assert!(steps > 40, "{layers} parts at step {steps}");
                assert_close(&[reference.gradient(&path[steps - 2].0)[place]], &[0.0], 1e-5);
            }
        }
    }
}

#[test]
fn members_stop_where_the_gradient_is_small() {
    for weight_decay in [0.0, 0.05] {
        let settings = Settings { weight_decay, ..Settings::paper(Layers::two(3, 2), 30) };
        let task = task(40, 4, settings, 5);
        let examples = Examples::of(&task);
        let members: Vec<_> = (0..30).map(|n| Member::draw(&task, &examples, n)).collect();
        for (member, outcome) in members.iter().zip(train_members(Level::new(), 100_000, &members))
        {
            assert!(outcome.converged);
            let gradient = Reference::of(member).gradient(&widened(&outcome.weights));
            assert_close(&gradient, &vec![0.0; gradient.len()], 0.0101);
        }
    }
}
