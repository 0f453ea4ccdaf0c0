use std::f32::consts::LOG2_E;

use fearless_simd::prelude::*;

use super::rprop::RpropState;

/// One layer's weights in every lane's network.
pub struct Layer<S: Simd> {
    /// The sources in use. The first layer may have room for more.
    pub sources: usize,
    pub units: usize,
    /// The biases of all units, then their weights for the first source, and so on.
    pub weights: Vec<S::f32s>,
    /// The weights times log₂ e, because a hidden unit's activation is cheaper in base 2.
    pub in_base_two: Vec<S::f32s>,
    /// Without the weight decay.
    pub gradient: Vec<S::f32s>,
    rprop: Vec<RpropState<S>>,
}

impl<S: Simd> Layer<S> {
    pub fn new(simd: S, (sources, units): (usize, usize)) -> Self {
        let zeros = vec![S::f32s::splat(simd, 0.0); (sources + 1) * units];
        let rprop = vec![RpropState::new(simd); zeros.len()];
        let (weights, in_base_two) = (zeros.clone(), zeros.clone());
        Self { sources, units, weights, in_base_two, gradient: zeros, rprop }
    }

    /// Where the weights of a network with so many sources lie, in the order that it keeps them.
    pub fn places(&self, sources: usize) -> impl Iterator<Item = usize> + use<S> {
        let units = self.units;
        (0..units).flat_map(move |unit| (0..=sources).map(move |column| column * units + unit))
    }

    /// Gives one lane its first weights, and zeros for the sources that it lacks.
    pub fn restart(&mut self, lane: usize, sources: usize, first: impl Iterator<Item = f32>) {
        self.rprop.iter_mut().for_each(|state| state.restart(lane));
        for buffer in [&mut self.weights, &mut self.in_base_two, &mut self.gradient] {
            buffer.iter_mut().for_each(|value| value[lane] = 0.0);
        }
        for (place, weight) in self.places(sources).zip(first) {
            self.weights[place][lane] = weight;
            self.in_base_two[place][lane] = weight * LOG2_E;
        }
    }

    /// Takes one step against the gradient with its weight decay, and returns the size of that
    /// gradient's largest component.
    #[inline(always)]
    pub fn descend(&mut self, simd: S, decay: S::f32s) -> S::f32s {
        let (used, zero) = ((self.sources + 1) * self.units, S::f32s::splat(simd, 0.0));
        // Two running maxima are updated in turn, so that the processor can overlap the updates.
        let mut steepest = [zero; 2];
        for (places, decay) in [(0..self.units, zero), (self.units..used, decay)] {
            let weights = self.weights[places.clone()].iter();
            let weights = weights.zip(&mut self.in_base_two[places.clone()]);
            let slopes = self.gradient[places.clone()].iter_mut().zip(&mut self.rprop[places]);
            for ((weight, in_base_two), (slot, state)) in weights.zip(slopes) {
                let gradient = weight.mul_add_precise(decay, *slot);
                steepest = [steepest[1], steepest[0].max(gradient.abs())];
                *slot = state.descend(simd, *weight, gradient);
                *in_base_two = *slot * LOG2_E;
            }
        }
        std::mem::swap(&mut self.weights, &mut self.gradient);
        steepest[0].max(steepest[1])
    }

    /// The weights before the step just taken. They lie where the spent gradient was, because a
    /// buffer of their own would push the rows out of the fastest cache.
    pub fn former_weights(&self) -> &[S::f32s] {
        &self.gradient
    }
}
