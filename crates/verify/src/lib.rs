//! Forecast scores and their intervals.
//!
//! A [`Case`] is one forecast with its outcome. [`scores`] gives every score of a set of cases, and
//! [`skill`] the few that an outlook carries. A *cell* is the cases of one init month and target:
//! [`mean_skill`] averages over cells, and [`compare`] tests one system against another.
//!
//! Cases with a missing value are left out, and the order of the others does not matter.
//! Formulas and sources are in `docs/verification.md`.

mod case;
mod cells;
mod contingency;
mod discovery;
mod distribution;
mod draws;
mod estimate;
mod gaussian;
mod rain;
mod ranks;
mod sample;
mod score;
mod skill;

pub use case::Case;
pub use cells::{Comparison, Difference, MeanSkill, Overall, compare, mean_skill, score_cells};
pub use contingency::Contingency;
pub use discovery::discoveries;
pub use distribution::{Distribution, Phase, Phases, Quantiles, Terciles};
pub use draws::Bootstrap;
pub use estimate::{Estimate, Interval};
pub use gaussian::normal_score;
pub use rain::{RainClimate, RainTotal, TERCILE_SCORE};
pub use ranks::ranks;
pub use score::*;
pub use skill::{Skill, SkillIntervals, skill};
