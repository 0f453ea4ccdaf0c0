//! Whether totals in mm can be rain in the units that they were read in.

use crate::error::{Defect, refuse};

/// In mm. Monthly totals stay below this only in deserts, and daily means nearly always do.
const DAILY_MEANS: f64 = 40.0;
/// In mm. The wettest places on Earth have less in most of their rainy months.
const TOO_WET: f64 = 2_000.0;
/// In mm. Even a desert has more in its wettest months.
const TOO_DRY: f64 = 0.05;

/// Takes the totals of whole months. `may_be_daily` is for those whose file says only "mm", or nothing.
pub(super) fn check_units(
    totals: impl Iterator<Item = f64>,
    may_be_daily: bool,
) -> Result<(), Defect> {
    let totals: Vec<f64> = totals.filter(|total| *total > 0.0).collect();
    let at = |share| quantile(totals.iter().copied(), share);
    let (Some(median), Some(wet)) = (at(0.5), at(0.99)) else {
        refuse!("has no rain in any month")
    };
    if may_be_daily && wet < DAILY_MEANS {
        refuse!(
            "its values hardly exceed {wet:.1}, so they may be mm per day or per month; say which \
             with PATH#@units=mm/day or PATH#@units=mm/month"
        );
    }
    if median > TOO_WET || wet < TOO_DRY {
        refuse!(
            "in its units a usual month would have {median} mm, which cannot be; give the right \
             ones, as in PATH#@units=mm/month"
        );
    }
    Ok(())
}

/// The value below which this share of `values` lies.
pub(super) fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let rank = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}
