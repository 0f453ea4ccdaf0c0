//! Forecasts of an index that is a weighted sum of others, so that the three cannot disagree.

use climate::{ByLead, Lead, Month};

use crate::cross_validation::{FamilyForecasts, Trajectory};
use crate::math::rms;
use crate::{Fit, Fold, Method};

impl<'a> Fit<'a> {
    /// `parts` are the fits of the same init, each with its weight. The widths come from the errors of
    /// the sum, and so allow for errors that cancel.
    pub fn weighted_sum(fold: &'a Fold, parts: &[(f64, &Fit)]) -> Self {
        let of_method = |method: &Method| {
            let terms = parts.iter().map(|(weight, fit)| {
                Some(Term {
                    weight: *weight,
                    fold: fit.fold,
                    forecasts: fit.forecasts.get(method)?,
                })
            });
            Some((method.clone(), sum(&terms.collect::<Option<Vec<_>>>()?)))
        };
        let methods = parts.iter().take(1).flat_map(|(_, fit)| fit.forecasts.keys());
        Self { fold, forecasts: methods.filter_map(of_method).collect() }
    }
}

struct Term<'a> {
    weight: f64,
    fold: &'a Fold,
    forecasts: &'a FamilyForecasts,
}

fn sum(terms: &[Term]) -> FamilyForecasts {
    let total = |of: &dyn Fn(&FamilyForecasts) -> Option<&Trajectory>| {
        let at = |lead| terms.iter().map(move |t| Some(t.weight * of(t.forecasts)?[lead]?)).sum();
        ByLead::from_fn(at)
    };
    let inits: Vec<Month> = terms[0].forecasts.inner.keys().copied().collect();
    let mut sum = FamilyForecasts {
        outer: total(&|own| Some(&own.outer)),
        inner: inits.iter().map(|init| (*init, total(&|own| own.inner.get(init)))).collect(),
        error_scale: ByLead::from_fn(|lead| error_scale(terms, &inits, lead)),
        ..FamilyForecasts::default()
    };
    for lead in Lead::all() {
        for Term { weight, forecasts, .. } in terms {
            let contributions = forecasts.contributions[lead].iter().map(|c| c.times(*weight));
            sum.contributions[lead].extend(contributions);
            let share = |(family, own): &(Method, f64)| (family.clone(), own / terms.len() as f64);
            sum.weights[lead].extend(forecasts.weights[lead].iter().map(share));
            sum.networks[lead] += forecasts.networks[lead];
        }
    }
    sum
}

/// How far the sum's inner errors shrink when each term's are scaled as that term expects.
fn error_scale(terms: &[Term], inits: &[Month], lead: Lead) -> Option<f64> {
    let size = |scale: fn(&Term, Lead) -> f64| {
        let error = |init: &Month| {
            let of_term = |term: &Term| {
                let error =
                    term.forecasts.inner.get(init)?[lead]? - term.fold.target.get(*init + lead)?;
                Some(term.weight * scale(term, lead) * error)
            };
            terms.iter().map(of_term).sum::<Option<f64>>()
        };
        rms(inits.iter().filter_map(error))
    };
    Some(size(|term, lead| term.forecasts.error_scale[lead].unwrap_or(1.0))? / size(|_, _| 1.0)?)
}
