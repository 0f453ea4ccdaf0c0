//! The cases of one score, summed in every replicate.
//!
//! Nearly every score is a function of sums over cases. So cases are summed once per year, and a
//! replicate only weighs those sums by how often it drew each year.

use std::ops::Deref;

use crate::contingency::proportion;
use crate::draws::Draws;
use crate::estimate::Replicates;
use crate::ranks::ranks;
use crate::{Case, Distribution, Estimate, Phase, Phases, Terciles};

/// Complete cases in order of year, with the draws that resample them.
pub(crate) struct Sample<'a> {
    pub cases: Vec<ScoredCase>,
    pub draws: &'a Draws,
    /// The number of cases in each replicate.
    pub count: Replicates,
}

/// A case, with its own forecast and the climatological one each paired with the observation.
pub(crate) struct ScoredCase {
    case: Case,
    pub own: Pair,
    pub climatology: Pair,
    /// The ranks of its forecast and observed departures in the sample.
    pub ranks: (f64, f64),
}

/// A forecast and its observation.
pub(crate) struct Pair {
    pub forecast: Distribution,
    pub observed: f64,
    pub probabilities: Phases,
    pub observed_phase: Phase,
    pub terciles: Terciles,
    pub crps: f64,
}

impl<'a> Sample<'a> {
    pub fn new<'b>(cases: impl IntoIterator<Item = &'b Case>, draws: &'a Draws) -> Self {
        let mut cases: Vec<&Case> = cases.into_iter().filter(|case| case.is_complete()).collect();
        // One order of summation gives the same bits however the cases arrived.
        cases.sort_by_cached_key(|case| (case.year, case.numbers().map(f64::to_bits)));
        let years = cases.chunk_by(|a, b| a.year == b.year);
        let count = Replicates(draws.sum(years.map(|cases| (cases[0].year, cases.len() as f64))));
        let [forecast, observed] = [Case::forecast_departure, Case::observed_departure]
            .map(|of| ranks(&Vec::from_iter(cases.iter().copied().map(of))));
        let ranked = cases.into_iter().zip(forecast.into_iter().zip(observed));
        Self { cases: ranked.map(ScoredCase::new).collect(), draws, count }
    }

    fn years(&self) -> impl Iterator<Item = &[ScoredCase]> {
        self.cases.chunk_by(|a, b| a.year == b.year)
    }

    /// The sum of the cases' `term` in every replicate.
    pub fn sum(&self, term: impl Fn(&ScoredCase) -> f64) -> Replicates {
        let by_year = self.years().map(|cases| (cases[0].year, cases.iter().map(&term).sum()));
        Replicates(self.draws.sum(by_year))
    }

    /// The share of the cases `among` that `counts`.
    ///
    /// A share of 0 or 1 is the same in every resample, which would pass for certainty. It gets the
    /// exact interval of the years that it rests on.
    pub fn share(
        &self,
        among: impl Fn(&ScoredCase) -> bool,
        counts: impl Fn(&ScoredCase) -> bool,
    ) -> Estimate {
        let counted = self.sum(|case| f64::from(among(case) && counts(case)));
        let all = self.sum(|case| f64::from(among(case)));
        let resampled = Estimate::from(counted.zip(&all, |counted, all| counted / all));
        let years = || self.years().filter(|cases| cases.iter().any(&among)).count();
        match resampled.value.filter(|_| resampled.interval().is_some()) {
            Some(0.0) => proportion(0, years()),
            Some(1.0) => proportion(years(), 0),
            _ => resampled,
        }
    }

    pub fn mean_loss(&self, loss: impl Fn(&Pair) -> f64) -> Replicates {
        self.sum(|case| loss(&case.own)).zip(&self.count, |loss, cases| loss / cases)
    }

    /// One minus the forecast's total loss over climatology's.
    pub fn skill(&self, loss: impl Fn(&Pair) -> f64) -> Replicates {
        let climatology = self.sum(|case| loss(&case.climatology));
        self.sum(|case| loss(&case.own)).zip(&climatology, |own, baseline| 1.0 - own / baseline)
    }
}

impl ScoredCase {
    fn new((case, ranks): (&Case, (f64, f64))) -> Self {
        let (climatology, observed_phase) = (case.climatology(), case.observed_phase());
        let pair = |forecast: Distribution| Pair {
            forecast,
            observed: case.observed,
            probabilities: case.phases(&forecast),
            observed_phase,
            terciles: forecast.terciles(&climatology),
            crps: forecast.crps(case.observed),
        };
        Self { case: *case, own: pair(case.forecast), climatology: pair(climatology), ranks }
    }
}

impl Deref for ScoredCase {
    type Target = Case;

    fn deref(&self) -> &Case {
        &self.case
    }
}

impl Pair {
    pub fn error(&self) -> f64 {
        self.forecast.mean - self.observed
    }
}
