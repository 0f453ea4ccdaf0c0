//! Adds a candidate forecast c to a baseline b, with the weight that it earns in the inner splits. This
//! is Bayesian model averaging (Hoeting et al. 1999) over a few hypotheses h about the two weights:
//!
//! ```text
//! ŷ = Σ P(h) (uₕ b + vₕ c)        P(h) ∝ prior(h) · Rₕ^(−n/2)
//! ```
//!
//! Rₕ is the squared inner error under h over the baseline's, pooled over neighbouring leads, and n the
//! number of years. Unlike a regression, the result hardly moves when one year is left out, yet it
//! goes all the way where the evidence is strong: to the candidate alone, or to none of it.

use climate::{ByLead, Lead, Month};

use crate::Fold;
use crate::cross_validation::FamilyForecasts;
use crate::math::gaussian_weight;

/// A gain in accuracy is shrunk as if this many more years had shown none.
const YEARS_WITHOUT_GAIN: f64 = 5.0;

#[derive(Clone, Copy)]
pub(super) struct Hypothesis {
    /// u and v.
    pub weights: [f64; 2],
    pub prior: f64,
}

pub(super) struct Averaging<'a> {
    pub hypotheses: &'a dyn Fn(Lead) -> Vec<Hypothesis>,
    /// The standard deviation of the Gaussian weight that pools leads.
    pub pooled_months: f64,
    /// Whether the candidate's forecast from an inner init is of the same kind as its outer one.
    pub comparable: &'a dyn Fn(Month, Lead) -> bool,
}

/// One inner init with the baseline's forecast, the candidate's, and the outcome.
type Row = (Month, [f64; 2], f64);

impl Averaging<'_> {
    /// Where the candidate has no forecast, the baseline stays as it is.
    pub fn apply(
        &self,
        fold: &Fold,
        baseline: &FamilyForecasts,
        candidate: &FamilyForecasts,
    ) -> FamilyForecasts {
        let rows: ByLead<Vec<Row>> = ByLead::from_fn(|lead| {
            let row = |init: &Month| {
                let both = [baseline.inner.get(init)?[lead]?, candidate.inner[init][lead]?];
                Some((*init, both, fold.target.get(*init + lead)?))
            };
            let inits = candidate.inner.keys().filter(|init| (self.comparable)(**init, lead));
            inits.filter_map(row).collect()
        });
        let mut result = baseline.clone();
        for lead in Lead::all() {
            let Some((b, c)) = baseline.outer[lead].zip(candidate.outer[lead]) else { continue };
            let [u, v] = self.posterior_weights(&rows, lead);
            result.outer[lead] = Some(u * b + v * c);
            for (init, [b, c], _) in &rows[lead] {
                result.inner.entry(*init).or_default()[lead] = Some(u * b + v * c);
            }
            (result.contributions[lead], result.weights[lead]) = Default::default();
            result.add_explanation(baseline, lead, u);
            result.add_explanation(candidate, lead, v);

            let (years, ratio) = (rows[lead].len() as f64, self.error_ratio(&rows, lead, [u, v]));
            let shrunk = (years * ratio + YEARS_WITHOUT_GAIN) / (years + YEARS_WITHOUT_GAIN);
            result.error_scale[lead] =
                Some(baseline.error_scale[lead].unwrap_or(1.0) * shrunk.sqrt());
        }
        result
    }

    /// Σ P(h) [uₕ, vₕ]
    fn posterior_weights(&self, rows: &ByLead<Vec<Row>>, lead: Lead) -> [f64; 2] {
        // The errors of neighbouring leads are much alike, so they count as less than new years.
        let leads: f64 = self.pooled(rows, lead).map(|(weight, _)| weight).sum();
        let years = rows[lead].len() as f64 * leads.sqrt();
        let hypotheses = (self.hypotheses)(lead);
        let log_posterior = |h: &Hypothesis| {
            h.prior.ln() - years / 2.0 * self.error_ratio(rows, lead, h.weights).ln()
        };
        let logs: Vec<f64> = hypotheses.iter().map(log_posterior).collect();
        let largest = logs.iter().copied().fold(f64::MIN, f64::max);
        let odds: Vec<f64> = logs.iter().map(|log| (log - largest).exp()).collect();
        let sum =
            |k: usize| hypotheses.iter().zip(&odds).map(|(h, o)| o * h.weights[k]).sum::<f64>();
        [sum(0), sum(1)].map(|sum| sum / odds.iter().sum::<f64>())
    }

    /// R, for any two weights. It is 1 without evidence.
    fn error_ratio(&self, rows: &ByLead<Vec<Row>>, lead: Lead, weights: [f64; 2]) -> f64 {
        let (mut ratios, mut total) = (0.0, 0.0);
        for (weight, rows) in self.pooled(rows, lead) {
            let squares = |[u, v]: [f64; 2]| {
                let errors = rows.iter().map(|(_, [b, c], y)| u * b + v * c - y);
                errors.map(|error| error * error).sum::<f64>().max(f64::EPSILON)
            };
            ratios += weight * squares(weights) / squares([1.0, 0.0]);
            total += weight;
        }
        if total > 0.0 { ratios / total } else { 1.0 }
    }

    /// The rows of each lead that has any, with its weight at `lead`.
    fn pooled<'r>(
        &self,
        rows: &'r ByLead<Vec<Row>>,
        lead: Lead,
    ) -> impl Iterator<Item = (f64, &'r Vec<Row>)> {
        let weighted =
            move |other| (gaussian_weight(lead, other, self.pooled_months), &rows[other]);
        Lead::all().map(weighted).filter(|(_, rows)| !rows.is_empty())
    }
}
