//! The few scores that an outlook carries, as cells of a table.

use verify::{Estimate, Interval, Skill};

use crate::row;
use crate::write::Cell;

pub(super) const SKILL_COLUMNS: &str = "n,acc,acc_low,acc_high,rmse,rmse_low,rmse_high,\
                                        msss,msss_low,msss_high,crpss,crpss_low,crpss_high";

/// ACC, RMSE, MSSS and CRPSS, each with its interval.
pub fn estimates(skill: &Skill) -> [Estimate; 4] {
    let join = |value, ends: Option<Interval>| Estimate {
        value,
        low: ends.map(|ends| ends.low),
        high: ends.map(|ends| ends.high),
    };
    let Skill { acc, rmse, msss, crpss, intervals: ends, .. } = skill;
    [join(*acc, ends.acc), join(*rmse, ends.rmse), join(*msss, ends.msss), join(*crpss, ends.crpss)]
}

pub(super) fn skill_cells(skill: &Skill) -> impl Iterator<Item = Cell> {
    let scores = estimates(skill).into_iter().flat_map(|e| row![e.value, e.low, e.high]);
    row![skill.n].into_iter().chain(scores)
}
