//! The statistics and linear algebra that the families share.

use climate::Lead;
use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2};

/// Solves `system · x = right` for a symmetric positive definite system; `None` if it is not one.
pub(crate) fn solve(system: ArrayView2<f64>, right: ArrayView2<f64>) -> Option<Array2<f64>> {
    let matrix =
        |a: ArrayView2<f64>| DMatrix::from_iterator(a.nrows(), a.ncols(), a.t().iter().copied());
    let solution = matrix(system).cholesky()?.solve(&matrix(right));
    Some(Array2::from_shape_fn(right.dim(), |at| solution[at]))
}

/// `None` without values.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, n), value| (sum + value, n + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// The root mean square; `None` without values, or if all are zero.
pub(crate) fn rms(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    mean(values.into_iter().map(|value| value * value)).map(f64::sqrt).filter(|size| *size > 0.0)
}

/// The mean of the two middle values, where their number is even. `None` without values.
pub(crate) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}

/// Pearson's correlation; `None` if either side never varies.
pub(crate) fn correlation(pairs: &[(f64, f64)]) -> Option<f64> {
    let (mean_x, mean_y) = (mean(pairs.iter().map(|p| p.0))?, mean(pairs.iter().map(|p| p.1))?);
    let centred = pairs.iter().map(|(x, y)| (x - mean_x, y - mean_y));
    let spreads = rms(centred.clone().map(|p| p.0))? * rms(centred.clone().map(|p| p.1))?;
    Some(mean(centred.map(|(x, y)| x * y))? / spreads)
}

/// The weighted least-squares slope through the origin of `(x, y, weight)`; 0 if x never varies.
pub(crate) fn slope(points: impl IntoIterator<Item = (f64, f64, f64)>) -> f64 {
    let add = |(xy, xx), (x, y, weight)| (xy + weight * x * y, xx + weight * x * x);
    let (xy, xx): (f64, f64) = points.into_iter().fold((0.0, 0.0), add);
    if xx > 0.0 { xy / xx } else { 0.0 }
}

/// How much one lead counts for another, when leads are pooled over `width` months.
pub(crate) fn gaussian_weight(lead: Lead, other: Lead, width: f64) -> f64 {
    (-0.5 * (f64::from(lead.months() - other.months()) / width).powi(2)).exp()
}
