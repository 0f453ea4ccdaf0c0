//! Ridge regression, prepared once for the outcomes z of any number of places:
//!
//! ```text
//! β = G z        G = (XᵀX + λ I)⁻¹ Xᵀ        β without year i = β − Gᵢ (zᵢ − xᵢ · β) / (1 − hᵢ)
//! ```
//!
//! X has a row xᵢ per year and centred columns, and hᵢ = 1/n + xᵢ · Gᵢ is that year's leverage. So
//! leaving each year out in turn needs no further fit (Allen 1974).
//!
//! The penalty is a normal prior on β. For standardised z, the Bayes factor of that prior against β = 0 is
//!
//! ```text
//! B = (1 − z · X β / n)^(−n/2) / √det(I + XᵀX / λ)
//! ```

use nalgebra::DMatrix;
use ndarray::{Array1, Array2, Axis};

use crate::math::solve;

pub(super) struct Ridge {
    /// X: years × predictors.
    design: Array2<f64>,
    /// G: predictors × years.
    gain: Array2<f64>,
    /// What each year is forecast from, which need not be what was fitted.
    inputs: Array2<f64>,
    /// How far each year's own residual moves its forecast.
    influence: Array1<f64>,
    /// What the fold's own year is forecast from.
    now: Array1<f64>,
    /// The denominator of B.
    complexity: f64,
}

impl Ridge {
    pub fn new(
        fitted: &Array2<f64>,
        inputs: &Array2<f64>,
        now: &Array1<f64>,
        penalty: f64,
    ) -> Option<Self> {
        let centre = fitted.mean_axis(Axis(0))?;
        let (design, inputs) = (fitted - &centre, inputs - &centre);
        let system = design.t().dot(&design) + Array2::<f64>::eye(centre.len()) * penalty;
        let gain = solve(system.view(), design.t())?;
        let with_gain = |rows: &Array2<f64>| (rows * &gain.t()).sum_axis(Axis(1));
        let leverage = with_gain(&design) + 1.0 / design.nrows() as f64;
        let influence = with_gain(&inputs) / (1.0 - leverage);
        let scaled = DMatrix::from_fn(centre.len(), centre.len(), |a, b| system[(a, b)] / penalty);
        let complexity = scaled.determinant().sqrt();
        Some(Self { design, gain, inputs, influence, now: now - centre, complexity })
    }

    /// How much likelier the outcomes are with a link to the predictors than without.
    pub fn bayes_factor(&self, outcomes: &Array1<f64>) -> f64 {
        let years = outcomes.len() as f64;
        let explained = outcomes.dot(&self.design.dot(&self.gain.dot(outcomes))) / years;
        (1.0 - explained).powf(-years / 2.0) / self.complexity
    }

    /// Each predictor's term in the forecast for the fold's own year.
    pub fn terms(&self, outcomes: &Array1<f64>) -> Array1<f64> {
        self.gain.dot(outcomes) * &self.now
    }

    /// Each year's forecast by the fit that leaves it out.
    pub fn left_out(&self, outcomes: &Array1<f64>) -> Array1<f64> {
        let slopes = self.gain.dot(outcomes);
        self.inputs.dot(&slopes) - (outcomes - self.design.dot(&slopes)) * &self.influence
    }
}
