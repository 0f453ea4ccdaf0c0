//! The distribution of a season's rainfall:
//!
//! ```text
//! total = fallen + max(0, u(Z))³        Z ~ Normal(score_mean, score_spread²)
//! ```
//!
//! Z is the normal score of the rain that is still to come, and u takes it back to the cube root of
//! millimetres, on which rainfall is nearly normal (Wilson and Hilferty 1931). u is made of three
//! straight lines that meet at the climate's terciles. So a standard normal Z is climatology, with a
//! chance of exactly a third for each tercile, and each tail has a length of its own.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::gaussian::{self, FAR};

/// The normal score of the upper tercile.
pub const TERCILE_SCORE: f64 = 0.430_727_299_295_457_4;

/// How much rain some months usually bring to a place.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RainClimate {
    /// The lower tercile, in mm.
    pub lower: f64,
    /// The upper tercile, in mm.
    pub upper: f64,
    /// Below the lower tercile, how far the total's cube root falls per unit of normal score.
    pub dry_tail: f64,
    /// Above the upper tercile, how far it rises.
    pub wet_tail: f64,
}

/// A season's rainfall: what has fallen, plus the total that has a normally distributed normal score
/// in the climate of the rest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RainTotal {
    /// Of the whole season.
    pub climate: RainClimate,
    /// The rain of the months that enter as observed, in mm.
    pub fallen: f64,
    /// The climate of the other months.
    pub rest: RainClimate,
    /// Above 0, the rest is expected to be wetter than usual.
    pub score_mean: f64,
    /// It is 1 for climatology.
    pub score_spread: f64,
}

/// `root + slope · w` is the cube root of the rest, for a standard normal w between the `ends`.
struct Piece {
    root: f64,
    slope: f64,
    ends: [f64; 2],
}

impl RainClimate {
    /// The forecast that knows nothing else.
    pub fn forecast(self) -> RainTotal {
        RainTotal { climate: self, fallen: 0.0, rest: self, score_mean: 0.0, score_spread: 1.0 }
    }

    /// The cube roots of the terciles, and the slope between them.
    fn middle(&self) -> (f64, f64, f64) {
        let (lower, upper) = (self.lower.cbrt(), self.upper.cbrt());
        (lower, upper, (upper - lower) / (2.0 * TERCILE_SCORE))
    }

    fn total(&self, score: f64) -> f64 {
        let (lower, upper, slope) = self.middle();
        let root = match score {
            _ if score < -TERCILE_SCORE => lower + self.dry_tail * (score + TERCILE_SCORE),
            _ if score > TERCILE_SCORE => upper + self.wet_tail * (score - TERCILE_SCORE),
            _ => lower + slope * (score + TERCILE_SCORE),
        };
        root.max(0.0).powi(3)
    }

    /// The normal score of a total. Where a range of scores gives it, the highest if `inclusive`, and
    /// else the lowest.
    fn score(&self, total: f64, inclusive: bool) -> f64 {
        let passes = |bound: f64| if inclusive { total >= bound } else { total > bound };
        let ((lower, upper, slope), root) = (self.middle(), total.cbrt());
        // A tail without length lies wholly on its tercile.
        let run = |rise: f64, slope: f64| if slope > 0.0 { rise / slope } else { f64::INFINITY };
        match total {
            _ if passes(self.upper) => TERCILE_SCORE + run(root - upper, self.wet_tail),
            _ if passes(self.lower) => run(root - lower, slope) - TERCILE_SCORE,
            _ if passes(0.0) => -TERCILE_SCORE - run(lower - root, self.dry_tail),
            _ => f64::NEG_INFINITY,
        }
    }

    fn is_valid(&self) -> bool {
        let numbers = [self.lower, self.upper - self.lower, self.dry_tail, self.wet_tail];
        numbers.iter().all(|number| (0.0..f64::INFINITY).contains(number))
    }
}

impl RainTotal {
    /// The names of its numbers in a table that has the season's terciles already.
    pub const COLUMNS: [&str; 9] = [
        "dry_tail",
        "wet_tail",
        "fallen",
        "rest_lower",
        "rest_upper",
        "rest_dry_tail",
        "rest_wet_tail",
        "score_mean",
        "score_spread",
    ];

    pub fn to_columns(self) -> [f64; 9] {
        let Self { climate, fallen, rest, score_mean, score_spread } = self;
        let RainClimate { lower, upper, dry_tail, wet_tail } = rest;
        [
            climate.dry_tail,
            climate.wet_tail,
            fallen,
            lower,
            upper,
            dry_tail,
            wet_tail,
            score_mean,
            score_spread,
        ]
    }

    pub fn from_columns(terciles: [f64; 2], columns: [f64; 9]) -> Self {
        let [
            season_dry,
            season_wet,
            fallen,
            lower,
            upper,
            dry_tail,
            wet_tail,
            score_mean,
            score_spread,
        ] = columns;
        let climate = RainClimate {
            lower: terciles[0],
            upper: terciles[1],
            dry_tail: season_dry,
            wet_tail: season_wet,
        };
        Self {
            climate,
            fallen,
            rest: RainClimate { lower, upper, dry_tail, wet_tail },
            score_mean,
            score_spread,
        }
    }

    /// Whether its numbers make a distribution.
    pub fn is_valid(&self) -> bool {
        self.climate.is_valid()
            && self.rest.is_valid()
            && self.fallen >= 0.0
            && self.score_spread > 0.0
            && (self.fallen + self.score_mean + self.score_spread).is_finite()
    }

    /// The probability of less than `total`, or with `inclusive` of as much or less.
    pub(crate) fn chance_below(&self, total: f64, inclusive: bool) -> f64 {
        gaussian::cdf(self.standardised(self.rest.score(total - self.fallen, inclusive)))
    }

    pub(crate) fn quantile(&self, p: f64) -> f64 {
        let score = self.score_mean + self.score_spread * gaussian::normal_score(p);
        self.fallen + self.rest.total(score)
    }

    /// The mean and the standard deviation.
    pub(crate) fn moments(&self) -> (f64, f64) {
        let (mean, square) = (
            self.integral(-FAR, gaussian::moments::<4>),
            self.integral(-FAR, gaussian::moments::<7>),
        );
        (self.fallen + mean, (square - mean * mean).max(0.0).sqrt())
    }

    /// Twice the pinball loss, integrated over all quantiles (Gneiting and Ranjan 2011).
    pub(crate) fn crps(&self, observed: f64) -> f64 {
        let rest = observed - self.fallen;
        let at = self.standardised(self.rest.score(rest, true));
        let excess = self.integral(at, gaussian::moments::<4>) - rest * gaussian::cdf(-at);
        2.0 * (excess - self.integral(-FAR, gaussian::weighted_moments::<4>)) + rest
    }

    fn standardised(&self, score: f64) -> f64 {
        ((score - self.score_mean) / self.score_spread).clamp(-FAR, FAR)
    }

    fn pieces(&self) -> [Piece; 3] {
        let ((lower, upper, slope), rest) = (self.rest.middle(), self.rest);
        let piece = |(score, root): (f64, f64), slope: f64, ends: [f64; 2]| Piece {
            root: root + slope * (self.score_mean - score),
            slope: slope * self.score_spread,
            ends: ends.map(|end| self.standardised(end)),
        };
        let (dry, wet) = (-TERCILE_SCORE, TERCILE_SCORE);
        [
            piece((dry, lower), rest.dry_tail, [rest.score(0.0, true).min(dry), dry]),
            piece((dry, lower), slope, [dry, wet]),
            piece((wet, upper), rest.wet_tail, [wet, f64::INFINITY]),
        ]
    }

    /// The integral from `from` on of the rest's cube root to the power `N` − 1, against the weight
    /// whose `moments` are given.
    fn integral<const N: usize>(&self, from: f64, moments: fn(f64) -> [f64; N]) -> f64 {
        let over = |Piece { root, slope, ends: [low, high] }: Piece| {
            let [low, high] = [low.max(from), high.max(from)].map(moments);
            let mut binomial = 1.0;
            let term = |k: usize| {
                let coefficient = binomial * root.powi((N - 1 - k) as i32) * slope.powi(k as i32);
                binomial *= (N - 1 - k) as f64 / (k + 1) as f64;
                coefficient * (high[k] - low[k])
            };
            (0..N).map(term).sum::<f64>()
        };
        self.pieces().into_iter().map(over).sum()
    }
}
