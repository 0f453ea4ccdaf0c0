//! The cases of one score, summed in every replicate.
//!
//! Nearly every score is a function of sums over cases. So cases are summed once per year, and a
//! resample only weighs those sums by how often it drew each year.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use crate::contingency::proportion;
use crate::draws::{Draws, VECTORS};
use crate::estimate::Replicates;
use crate::judged::{Attempt, Judged};
use crate::{Case, Estimate};

/// Complete cases, with the draws that resample them.
pub(crate) struct Sample<'a> {
    pub cases: Vec<Judged>,
    pub draws: &'a Draws,
    /// Each year's place in the draws, and where its cases end.
    years: Vec<(usize, usize)>,
    /// Many scores share a sum, such as the number of cases.
    weighed: RefCell<Vec<(Terms, Rc<Vec<f64>>)>>,
}

/// The years with a term other than zero: each one's place in the draws, and its term.
type Terms = Vec<(usize, f64)>;

impl<'a> Sample<'a> {
    pub fn new(cases: &[Case], draws: &'a Draws) -> Self {
        let mut cases: Vec<&Case> = cases.iter().filter(|case| case.is_complete()).collect();
        cases.sort_unstable_by(|a, b| in_order(a, b));
        Self::of_sorted(cases.into_iter().map(Judged::new).collect(), draws)
    }

    /// The cases of several samples, with what is known of them already.
    pub fn pooling(parts: &[Vec<Judged>], draws: &'a Draws) -> Self {
        let mut cases: Vec<&Judged> = parts.iter().flatten().collect();
        cases.sort_unstable_by(|a, b| in_order(a, b));
        Self::of_sorted(cases.into_iter().cloned().collect(), draws)
    }

    fn of_sorted(cases: Vec<Judged>, draws: &'a Draws) -> Self {
        let years = cases.chunk_by(|a, b| a.year == b.year).scan(0, |end, year| {
            *end += year.len();
            Some((draws.place_of(year[0].year), *end))
        });
        Self { years: years.collect(), cases, draws, weighed: RefCell::default() }
    }

    /// Each year's place in the draws, and its cases.
    pub fn years(&self) -> impl Iterator<Item = (usize, &[Judged])> {
        let starts = [0].into_iter().chain(self.years.iter().map(|(_, end)| *end));
        self.years
            .iter()
            .zip(starts)
            .map(|((place, end), start)| (*place, &self.cases[start..*end]))
    }

    /// Sums each case's `terms`, in every replicate.
    pub fn sums<const N: usize>(&self, terms: impl Fn(&Judged) -> [f64; N]) -> Sums<N> {
        Sums(self.by_year(terms).map(|column| self.weigh(column)))
    }

    fn by_year<const N: usize>(&self, terms: impl Fn(&Judged) -> [f64; N]) -> [Terms; N] {
        // Which years have a term is a matter of chance, so no branch asks.
        let (mut columns, mut kept) = ([(); N].map(|()| vec![(0, 0.0); self.years.len()]), [0; N]);
        for (place, cases) in self.years() {
            let add = |a: [f64; N], b: [f64; N]| std::array::from_fn(|term| a[term] + b[term]);
            for (at, term) in cases.iter().map(&terms).fold([0.0; N], add).into_iter().enumerate() {
                columns[at][kept[at]] = (place, term);
                kept[at] += usize::from(term != 0.0);
            }
        }
        columns.iter_mut().zip(kept).for_each(|(column, kept)| column.truncate(kept));
        columns
    }

    fn weigh(&self, terms: Terms) -> Rc<Vec<f64>> {
        let mut weighed = self.weighed.borrow_mut();
        if let Some((_, sums)) = weighed.iter().find(|(known, _)| *known == terms) {
            return Rc::clone(sums);
        }
        let sums = Rc::new(dispatch!(Level::new(), simd => weigh(simd, self.draws, &terms)));
        weighed.push((terms, Rc::clone(&sums)));
        sums
    }

    pub fn mean(&self, term: impl Fn(&Judged) -> f64) -> Replicates {
        self.sums(|case| [term(case), 1.0]).map(|[sum, cases]| sum / cases)
    }

    /// The share of the cases `among` that `counts`.
    ///
    /// A share of 0 or 1 is the same in every resample, which would pass for certainty. It gets the
    /// exact interval of the years that it rests on.
    pub fn share(
        &self,
        among: impl Fn(&Judged) -> bool,
        counts: impl Fn(&Judged) -> bool,
    ) -> Estimate {
        let [above, below] = self.by_year(|case| {
            let among = among(case);
            [f64::from(among & counts(case)), f64::from(among)]
        });
        let years = below.len();
        if years == 0 {
            return Estimate::default();
        }
        let sums = Sums([above, below].map(|column| self.weigh(column)));
        let resampled = Estimate::from(sums.map(|[above, below]| above / below));
        match resampled.value.filter(|_| resampled.interval().is_some()) {
            Some(0.0) => proportion(0, years),
            Some(1.0) => proportion(years, 0),
            _ => resampled,
        }
    }

    /// One minus the forecast's total loss over climatology's.
    pub fn skill(&self, loss: impl Fn(&Attempt) -> f64) -> Replicates {
        self.sums(|case| [loss(&case.own), loss(&case.climate)])
            .map(|[forecast, climatology]| 1.0 - forecast / climatology)
    }
}

/// One order of summation gives the same bits however the cases arrived.
#[inline]
fn in_order(a: &Case, b: &Case) -> Ordering {
    let key = |case: &Case| (case.year, case.forecast.mean.to_bits());
    let bits = |case: &Case| case.numbers().map(f64::to_bits);
    key(a).cmp(&key(b)).then_with(|| bits(a).cmp(&bits(b)))
}

#[simd]
fn weigh<S: Simd>(simd: S, draws: &Draws, terms: &[(usize, f64)]) -> Vec<f64> {
    draws.fill(
        simd,
        #[inline(always)]
        |part| {
            let mut sums = [[S::f64s::splat(simd, 0.0); 2]; VECTORS];
            for &(place, term) in terms {
                for (vector, sums) in sums.iter_mut().enumerate() {
                    let (low, high) = part.counts(place, vector).widen();
                    *sums = [low.mul_add(term, sums[0]), high.mul_add(term, sums[1])];
                }
            }
            sums
        },
    )
}

/// `N` sums, each in every replicate.
pub(crate) struct Sums<const N: usize>([Rc<Vec<f64>>; N]);

impl<const N: usize> Sums<N> {
    pub fn map(&self, score: impl Fn([f64; N]) -> f64) -> Replicates {
        let sums = self.0.each_ref().map(|sums| &sums[..]);
        Replicates(dispatch!(Level::new(), simd => map(simd, sums, score)))
    }
}

#[simd]
fn map<S: Simd, const N: usize>(
    _: S,
    sums: [&[f64]; N],
    score: impl Fn([f64; N]) -> f64,
) -> Vec<f64> {
    // With room for the padding that the search for its percentiles adds.
    let mut scores = Vec::with_capacity(sums[0].len() + S::f64s::LEN);
    scores.resize(sums[0].len(), 0.0);
    assert!(sums.iter().all(|sums| sums.len() == scores.len()));
    for (replicate, found) in scores.iter_mut().enumerate() {
        let mut terms = [0.0; N];
        for term in 0..N {
            terms[term] = sums[term][replicate];
        }
        *found = score(terms);
    }
    scores
}
