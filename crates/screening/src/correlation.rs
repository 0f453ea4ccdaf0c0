use climate::{AnomalyMaps, Month};
use ndarray::Array2;

/// Training rows: the month of each map, and the target that followed it.
pub type Rows = Vec<(Month, f64)>;

/// A cell whose variance is this small a part of its mean square holds only rounding.
const CONSTANT: f32 = 1e-5;

/// Pearson's correlation of each cell with a target.
#[derive(Debug, Clone)]
pub struct CorrelationMap {
    /// One value per cell of the grid: NaN where the cell was skipped.
    pub values: Vec<f32>,
    /// How many rows it rests on.
    pub rows: usize,
}

/// One map for each set of rows. Rows whose month has no map are ignored.
///
/// All sets go through the same matrix products, with a weight of zero on the rows that a set lacks.
pub fn correlate(maps: &AnomalyMaps, sets: &[Rows]) -> Vec<CorrelationMap> {
    let months = maps.months().len();
    let mut targets = Array2::<f32>::zeros((sets.len(), months));
    // Leads of one split mostly share their rows, and so the cells' variances.
    let mut distinct: Vec<Vec<usize>> = Vec::new();
    let mut rows_of_set = Vec::with_capacity(sets.len());
    for (set, mut target) in sets.iter().zip(targets.rows_mut()) {
        let (rows, values): (Vec<usize>, Vec<f64>) =
            set.iter().filter_map(|(month, value)| Some((maps.row_of(*month)?, *value))).unzip();
        rows.iter().zip(unit_length(&values)).for_each(|(row, value)| target[*row] = value);
        rows_of_set.push(distinct.iter().position(|known| *known == rows).unwrap_or_else(|| {
            distinct.push(rows);
            distinct.len() - 1
        }));
    }

    let covariances = targets.dot(&maps.values());
    let scales = inverse_lengths(maps, &distinct);
    let map = |(covariances, set): (ndarray::ArrayView1<f32>, usize)| {
        let mut values = vec![f32::NAN; maps.grid().cells()];
        for ((cell, covariance), scale) in maps.cells().iter().zip(covariances).zip(scales.row(set))
        {
            values[*cell] = covariance * scale;
        }
        CorrelationMap { values, rows: distinct[set].len() }
    };
    covariances.rows().into_iter().zip(rows_of_set).map(map).collect()
}

/// Centres the values and scales them to unit length. A constant target becomes NaN.
fn unit_length(values: &[f64]) -> impl Iterator<Item = f32> + '_ {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let length = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt();
    values.iter().map(move |value| ((value - mean) / length) as f32)
}

/// For each set of rows and each cell, one over the length of its centred values.
fn inverse_lengths(maps: &AnomalyMaps, sets: &[Vec<usize>]) -> Array2<f32> {
    let mut chosen = Array2::<f32>::zeros((sets.len(), maps.months().len()));
    for (rows, mut flags) in sets.iter().zip(chosen.rows_mut()) {
        rows.iter().for_each(|row| flags[*row] = 1.0);
    }
    let sums = chosen.dot(&maps.values());
    let mut squares = chosen.dot(&maps.values().mapv(|value| value * value));
    for ((mut squares, sums), rows) in squares.rows_mut().into_iter().zip(sums.rows()).zip(sets) {
        squares.zip_mut_with(&sums, |square, sum| {
            let centred = *square - sum * sum / rows.len() as f32;
            *square = if centred > CONSTANT * *square { centred.sqrt().recip() } else { f32::NAN };
        });
    }
    squares
}
