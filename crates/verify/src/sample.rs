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
use crate::draws::Draws;
use crate::estimate::Replicates;
use crate::judged::{Attempt, Judged};
use crate::weighing::{ratio_of_counts, sum_pair};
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

/// One term for each of a sample's years.
type Terms = Vec<f64>;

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

    /// Sums each case's `terms`, in every replicate. Sums are made two at a time and kept, so it
    /// pays to ask for those of related scores together.
    pub fn sums<const N: usize>(&self, terms: impl Fn(&Judged) -> [f64; N]) -> Sums<N> {
        let mut columns = [(); N].map(|()| Terms::with_capacity(self.years.len()));
        for (_, terms) in self.by_year(terms) {
            columns.iter_mut().zip(terms).for_each(|(column, term)| column.push(term));
        }
        let mut sums = columns.each_ref().map(|terms| self.known(terms));
        let lacking: Vec<usize> = (0..N).filter(|at| sums[*at].is_none()).collect();
        for pair in lacking.chunks(2) {
            let (first, second) = (&columns[pair[0]], &columns[pair[pair.len() - 1]]);
            let years = self.years.iter().zip(first.iter().zip(second));
            let years: Vec<_> = years.map(|((place, _), (a, b))| (*place, [*a, *b])).collect();
            for (&at, found) in pair.iter().zip(sum_pair(self.draws, &years).map(Rc::new)) {
                self.weighed.borrow_mut().push((columns[at].clone(), Rc::clone(&found)));
                sums[at] = Some(found);
            }
        }
        Sums(sums.map(|sums| sums.expect("every sum that was lacking has been made")))
    }

    fn known(&self, terms: &Terms) -> Option<Rc<Vec<f64>>> {
        let weighed = self.weighed.borrow();
        weighed.iter().find(|(known, _)| known == terms).map(|(_, sums)| Rc::clone(sums))
    }

    /// Each year's place in the draws, and the sums of its cases' `terms`.
    fn by_year<const N: usize>(
        &self,
        terms: impl Fn(&Judged) -> [f64; N],
    ) -> impl Iterator<Item = (usize, [f64; N])> {
        let add = |a: [f64; N], b: [f64; N]| std::array::from_fn(|term| a[term] + b[term]);
        self.years()
            .map(move |(place, cases)| (place, cases.iter().map(&terms).fold([0.0; N], add)))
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
        let counted = self.by_year(|case| {
            let among = among(case);
            [f64::from(among & counts(case)), f64::from(among)]
        });
        // Which years have such cases is a matter of chance, so no branch asks.
        let (mut kept, mut years) = (vec![(0, [0.0; 2]); self.years.len()], 0);
        for (place, [above, below]) in counted {
            kept[years] = (place, [above as f32, below as f32]);
            years += usize::from(below > 0.0);
        }
        if years == 0 {
            return Estimate::default();
        }
        let resampled = Estimate::from(Replicates(ratio_of_counts(self.draws, &kept[..years])));
        match resampled.value.filter(|_| resampled.interval().is_some()) {
            Some(0.0) => proportion(0, years),
            Some(1.0) => proportion(years, 0),
            _ => resampled,
        }
    }

    pub fn mean_loss(&self, loss: impl Fn(&Attempt) -> f64) -> Replicates {
        self.losses(loss).map(|[forecast, _, cases]| forecast / cases)
    }

    /// One minus the forecast's total loss over climatology's.
    pub fn skill(&self, loss: impl Fn(&Attempt) -> f64) -> Replicates {
        self.losses(loss).map(|[forecast, climatology, _]| 1.0 - forecast / climatology)
    }

    fn losses(&self, loss: impl Fn(&Attempt) -> f64) -> Sums<3> {
        self.sums(|case| [loss(&case.own), loss(&case.climate), 1.0])
    }
}

/// One order of summation gives the same bits however the cases arrived.
#[inline]
fn in_order(a: &Case, b: &Case) -> Ordering {
    let key = |case: &Case| (case.year, case.forecast.mean.to_bits());
    let bits = |case: &Case| case.numbers().map(f64::to_bits);
    key(a).cmp(&key(b)).then_with(|| bits(a).cmp(&bits(b)))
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
