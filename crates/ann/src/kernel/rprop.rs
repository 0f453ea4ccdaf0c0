//! Rprop with weight backtracking (Riedmiller and Braun 1993).

use fearless_simd::prelude::*;

const FIRST_STEP: f32 = 0.1;
const GROWTH: f32 = 1.2;
const SHRINKAGE: f32 = 0.5;
const SMALLEST_STEP: f32 = 1e-10;
const LARGEST_STEP: f32 = 0.1;

/// What Rprop remembers of one weight of every lane's network.
#[derive(Clone, Copy)]
pub struct RpropState<S: Simd> {
    step: S::f32s,
    /// The sign of the last gradient, or 0 after a step was undone.
    sign: S::f32s,
}

impl<S: Simd> RpropState<S> {
    pub fn new(simd: S) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        Self { step: zero, sign: zero }
    }

    #[inline(always)]
    pub fn restart(&mut self, lane: usize) {
        self.step[lane] = FIRST_STEP;
        self.sign[lane] = 0.0;
    }

    /// The weight after one step against its gradient.
    #[inline(always)]
    pub fn descend(&mut self, simd: S, weight: S::f32s, gradient: S::f32s) -> S::f32s {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let agreement = gradient * self.sign;
        let (kept, turned) = (agreement.simd_gt(zero), agreement.simd_lt(zero));
        let sign = gradient.simd_ne(zero).select(one.copysign(gradient), zero);
        let step = kept.select((self.step * GROWTH).min(LARGEST_STEP), self.step);
        self.step = turned.select((self.step * SHRINKAGE).max(SMALLEST_STEP), step);
        self.sign = turned.select(zero, sign);
        // After a turn, taking the old step with the new sign undoes it.
        (-sign).mul_add_precise(step, weight)
    }
}
