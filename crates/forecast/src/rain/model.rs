//! The forecast of z, the normal score of the rain still to come:
//!
//! ```text
//! ẑ = 0.65 P (β · x̂ + γ · p)
//! score_mean = ẑ − mean of ẑᵢ over the base years        score_spread² = mean of (zᵢ − ẑᵢ)²
//! ```
//!
//! β is a ridge regression of z on x: the dipole, Niño 3.4 and the mean of the poles, as observed in
//! the same months. It is applied to their forecasts x̂, so whatever improves those improves the rain
//! (the perfect prognosis of Klein et al. 1959). γ is a ridge regression on the patterns p of the init's
//! tropical SST, for places that answer to other seas. Both are shrunk already, so their weights add up
//! to more than 1. Each ẑᵢ leaves year i out of both, and takes x̂ from that year's inner split.
//!
//! Many places have no link to the ocean, and there both regressions fit noise. P is the probability that
//! this one has: B / (1 + B), with B the mean of the two Bayes factors (Kass and Raftery 1995).

use std::collections::BTreeMap;

use climate::{Month, Target};
use ndarray::{Array1, Array2, Axis, aview1};
use verify::{Distribution, RainTotal, normal_score, ranks};

use super::fold::{PastSeason, RainSeason};
use super::ocean::{OceanFits, patterns};
use super::ridge::Ridge;
use crate::math::{mean, rms};
use crate::{Contribution, MIN_TRAINING_YEARS, Method};

const WEIGHT: f64 = 0.65;
/// In years of data, as each index is standardised.
const INDEX_PENALTY: f64 = 5.0;
/// On the scale of the `ridge` family's kernel.
const PATTERN_PENALTY: f64 = 4.0;
/// Just enough to share a signal between the forecasts of two indices that move together.
const ATTRIBUTION_PENALTY: f64 = 1.0;
/// No forecast of rain from the ocean is sharper than this.
const LEAST_SPREAD: f64 = 0.3;

/// What moves a season's expected total away from normal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RainDriver {
    Dipole,
    Enso,
    Other,
    Fallen,
}

impl RainDriver {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Dipole => "dipole",
            Self::Enso => "ENSO",
            Self::Other => "other sea temperatures",
            Self::Fallen => "rain so far",
        }
    }

    pub fn contributes(self, millimetres: f64) -> Contribution {
        (self.name(), millimetres).into()
    }
}

/// Forecasts any place from one fold's ocean.
pub struct RainModel<'a> {
    fits: OceanFits<'a>,
    method: &'a Method,
    patterns: BTreeMap<Month, Array1<f64>>,
    /// Each season's latest design. Most places have the same years as the one before them.
    designs: BTreeMap<Target, Design>,
}

/// All of a season's regressions that does not depend on the rain.
struct Design {
    /// The months to forecast and the inits of the record, as in the [`RainSeason`] that it serves.
    rest: Vec<i32>,
    inits: Vec<Month>,
    /// Which of those years the ocean covers.
    rows: Vec<usize>,
    /// The normal score of each whole and half rank.
    scores: Vec<f64>,
    indices: Ridge,
    patterns: Ridge,
    /// On the forecasts of the indices.
    attribution: Ridge,
}

impl<'a> RainModel<'a> {
    /// `method` is the one whose forecasts of the indices are used.
    pub fn new(fits: OceanFits<'a>, method: &'a Method) -> Option<Self> {
        Some(Self { fits, method, patterns: patterns(fits.west.fold())?, designs: BTreeMap::new() })
    }

    /// `None` where the indices have no forecast, or the record shares too few years with them.
    pub fn predict(&mut self, season: &RainSeason) -> Option<RainTotal> {
        let design = self.design(season)?;
        let scores = design.normal_scores(season)?;
        let weight = design.weight(&scores);
        let past = weight * (design.indices.left_out(&scores) + design.patterns.left_out(&scores));
        let now =
            weight * (design.indices.terms(&scores).sum() + design.patterns.terms(&scores).sum());
        let in_base = design.years(season).zip(&past).filter(|(year, _)| year.in_base);
        Some(RainTotal {
            score_mean: now - mean(in_base.map(|(_, past)| *past)).unwrap_or(0.0),
            score_spread: rms(scores - past).unwrap_or(1.0).max(LEAST_SPREAD),
            ..season.climatology
        })
    }

    /// What the dipole, ENSO and all else add to the expected total, in mm. The patterns hold the dipole
    /// and ENSO too, so these are credited with as much of the patterns' signal as their forecasts explain.
    pub fn explain(&mut self, season: &RainSeason) -> Option<Vec<Contribution>> {
        let forecast = self.predict(season)?;
        let design = self.design(season)?;
        let scores = design.normal_scores(season)?;
        let through_patterns = design.attribution.terms(&design.patterns.left_out(&scores));
        let terms = design.weight(&scores) * (design.indices.terms(&scores) + through_patterns);

        let expected = |total: RainTotal| Distribution::from(total).mean;
        let near_halfway =
            |step| expected(RainTotal { score_mean: forecast.score_mean / 2.0 + step, ..forecast });
        let per_score = near_halfway(0.5) - near_halfway(-0.5);
        let (dipole, enso) = (per_score * terms[0], per_score * terms[1]);
        let other = expected(forecast) - expected(season.climatology) - dipole - enso;
        let parts =
            [(RainDriver::Dipole, dipole), (RainDriver::Enso, enso), (RainDriver::Other, other)];
        Some(parts.map(|(driver, millimetres)| driver.contributes(millimetres)).into())
    }

    fn design(&mut self, season: &RainSeason) -> Option<&Design> {
        if !self.designs.get(&season.target).is_some_and(|design| design.serves(season)) {
            self.designs.insert(season.target, self.prepare(season)?);
        }
        self.designs.get(&season.target)
    }

    fn prepare(&self, season: &RainSeason) -> Option<Design> {
        let (own_init, rest) = (self.fits.west.fold().init, &season.rest);
        let (pattern_now, indices_now) =
            (self.patterns.get(&own_init)?, self.fits.forecast(self.method, own_init, rest)?);
        let (mut observed, mut forecast) = (Array2::zeros((0, 3)), Array2::zeros((0, 3)));
        let (mut patterns, mut rows) = (Array2::zeros((0, pattern_now.len())), Vec::new());
        let inits: Vec<Month> = season.years.iter().map(|year| year.init).collect();
        for (row, init) in inits.iter().enumerate() {
            if let Some((pattern, indices)) =
                self.patterns.get(init).zip(self.fits.observed(*init, rest))
            {
                // A year without a forecast counts as normal, which errs towards a wider spread.
                let expected = self.fits.forecast(self.method, *init, rest).unwrap_or_default();
                observed.push_row(aview1(&indices)).ok()?;
                forecast.push_row(aview1(&expected)).ok()?;
                patterns.push_row(pattern.view()).ok()?;
                rows.push(row);
            }
        }
        let years = Some(rows.len()).filter(|years| *years >= MIN_TRAINING_YEARS)?;
        let scale = observed.std_axis(Axis(0), 0.0).mapv(|spread| spread.max(f64::EPSILON));
        let (observed, forecast) = (observed / &scale, forecast / &scale);
        let indices_now = &aview1(&indices_now) / &scale;
        let score = |halves: usize| normal_score((halves + 1) as f64 / (2 * years) as f64);
        Some(Design {
            rest: rest.clone(),
            inits,
            rows,
            scores: (0..2 * years - 1).map(score).collect(),
            indices: Ridge::new(&observed, &forecast, &indices_now, INDEX_PENALTY)?,
            patterns: Ridge::new(&patterns, &patterns, pattern_now, PATTERN_PENALTY)?,
            attribution: Ridge::new(&forecast, &forecast, &indices_now, ATTRIBUTION_PENALTY)?,
        })
    }
}

impl Design {
    fn serves(&self, season: &RainSeason) -> bool {
        self.rest == season.rest && season.years.iter().map(|year| &year.init).eq(&self.inits)
    }

    /// Of each regression's forecast.
    fn weight(&self, scores: &Array1<f64>) -> f64 {
        let odds = self.indices.bayes_factor(scores).midpoint(self.patterns.bayes_factor(scores));
        WEIGHT / (1.0 + odds.recip())
    }

    fn years<'s>(&self, season: &'s RainSeason) -> impl Iterator<Item = &'s PastSeason> {
        self.rows.iter().map(|row| &season.years[*row])
    }

    /// z: of each year's rank r, the normal score of (r − ½) / n, standardised. One flood year then
    /// cannot decide a slope.
    fn normal_scores(&self, season: &RainSeason) -> Option<Array1<f64>> {
        let ranks = ranks(&Vec::from_iter(self.years(season).map(|year| year.rest)));
        let scores: Array1<f64> =
            ranks.iter().map(|rank| self.scores[(2.0 * rank) as usize - 2]).collect();
        Some((&scores - scores.mean()?) / scores.std(0.0).max(f64::EPSILON))
    }
}
