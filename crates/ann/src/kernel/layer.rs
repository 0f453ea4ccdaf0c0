use std::f32::consts::LOG2_E;

use fearless_simd::prelude::*;

use super::rprop::Stride;

/// One layer's weights in every lane's network.
pub struct Layer<S: Simd> {
    /// The sources in use. The first layer may have room for more.
    pub sources: usize,
    pub units: usize,
    /// The biases of all units, then their weights for the first source, and so on.
    pub weights: Vec<S::f32s>,
    /// The weights times log₂ e, because a hidden unit's activation is cheaper in base 2.
    pub in_base_two: Vec<S::f32s>,
    pub gradient: Vec<S::f32s>,
    strides: Vec<Stride<S>>,
}

impl<S: Simd> Layer<S> {
    pub fn new(simd: S, (sources, units): (usize, usize)) -> Self {
        let zeros = vec![S::f32s::splat(simd, 0.0); (sources + 1) * units];
        let strides = vec![Stride::new(simd); zeros.len()];
        let (weights, in_base_two) = (zeros.clone(), zeros.clone());
        Self { sources, units, weights, in_base_two, gradient: zeros, strides }
    }

    /// Where the weights of a network with so many sources lie, in the order that it keeps them.
    pub fn places(&self, sources: usize) -> impl Iterator<Item = usize> + use<S> {
        let units = self.units;
        (0..units).flat_map(move |unit| (0..=sources).map(move |column| column * units + unit))
    }

    /// Gives one lane its first weights, and zeros for the sources that it lacks.
    pub fn restart(&mut self, lane: usize, sources: usize, first: impl Iterator<Item = f32>) {
        self.strides.iter_mut().for_each(|stride| stride.restart(lane));
        self.weights.iter_mut().chain(&mut self.in_base_two).for_each(|weight| weight[lane] = 0.0);
        for (place, weight) in self.places(sources).zip(first) {
            self.weights[place][lane] = weight;
            self.in_base_two[place][lane] = weight * LOG2_E;
        }
    }

    /// Adds the weight decay to the gradient, and returns the size of its largest component.
    #[inline(always)]
    pub fn complete_gradient(&mut self, simd: S, decay: S::f32s) -> S::f32s {
        let used = (self.sources + 1) * self.units;
        let (of_biases, others) = self.gradient[..used].split_at_mut(self.units);
        // Two maxima take turns, so that neither waits for itself.
        let mut steepest = [S::f32s::splat(simd, 0.0); 2];
        for gradient in of_biases {
            steepest = [steepest[1], steepest[0].max(gradient.abs())];
        }
        for (gradient, weight) in others.iter_mut().zip(&self.weights[self.units..]) {
            *gradient = weight.mul_add_precise(decay, *gradient);
            steepest = [steepest[1], steepest[0].max(gradient.abs())];
        }
        steepest[0].max(steepest[1])
    }

    #[inline(always)]
    pub fn descend(&mut self, simd: S) {
        let used = (self.sources + 1) * self.units;
        let weights = self.weights[..used].iter_mut().zip(&mut self.in_base_two);
        let slopes = self.gradient.iter().zip(&mut self.strides);
        for ((weight, in_base_two), (gradient, stride)) in weights.zip(slopes) {
            *weight = stride.descend(simd, *weight, *gradient);
            *in_base_two = *weight * LOG2_E;
        }
    }
}
