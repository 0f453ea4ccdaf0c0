use fearless_simd::prelude::*;

use super::rprop::Weight;
use super::signals::Signals;

/// A layer's weights, with the signals that enter it.
pub struct Layer<S: Simd> {
    /// On the way back, each source's activation is replaced by the derivative of the loss with
    /// respect to that source's sum, its delta. The network's inputs stay as they are.
    pub sources: Signals<S>,
    /// Unit by unit, one for each column of the sources.
    pub weights: Vec<Weight<S>>,
    pub units: usize,
}

impl<S: Simd> Layer<S> {
    pub fn new(simd: S, sources: usize, units: usize, groups: usize) -> Self {
        let sources = Signals::new(simd, sources, groups);
        Self { weights: vec![Weight::new(simd); units * sources.stride], sources, units }
    }

    #[inline(always)]
    pub fn unit(&self, unit: usize) -> &[Weight<S>] {
        &self.weights[unit * self.sources.stride..][..self.sources.columns]
    }

    #[inline(always)]
    pub fn unit_mut(&mut self, unit: usize) -> &mut [Weight<S>] {
        &mut self.weights[unit * self.sources.stride..][..self.sources.columns]
    }

    /// Adds the weight decay to the gradient, and returns the size of its largest component.
    #[inline(always)]
    pub fn complete_gradient(&mut self, decay: S::f32s) -> S::f32s {
        let mut steepest = S::f32s::splat(decay.token(), 0.0);
        for unit in 0..self.units {
            let weights = self.unit_mut(unit);
            let mut largest = weights[0].gradient.abs();
            for weight in &mut weights[1..] {
                weight.gradient = weight.value.mul_add_precise(decay, weight.gradient);
                largest = largest.max(weight.gradient.abs());
            }
            steepest = steepest.max(largest);
        }
        steepest
    }
}
