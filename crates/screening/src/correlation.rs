use climate::{AnomalyMaps, LEADS, Month};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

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

/// Sets that have the same rows, as the leads of one fit mostly do, and so share the cells' variances.
struct Group {
    rows: Vec<usize>,
    sets: Vec<usize>,
    /// For each row, each set's target, centred and of unit length.
    targets: Vec<[f32; LEADS]>,
}

/// One map for each set of rows. Rows whose month has no map are ignored.
pub fn correlate(maps: &AnomalyMaps, sets: &[Rows]) -> Vec<CorrelationMap> {
    let mut groups: Vec<Group> = Vec::new();
    let mut found = Vec::with_capacity(sets.len());
    for (number, set) in sets.iter().enumerate() {
        let (rows, values): (Vec<usize>, Vec<f64>) =
            set.iter().filter_map(|(month, value)| Some((maps.row_of(*month)?, *value))).unzip();
        found
            .push(CorrelationMap { values: vec![f32::NAN; maps.grid().cells()], rows: rows.len() });
        let fitting =
            groups.iter().position(|group| group.rows == rows && group.sets.len() < LEADS);
        let at = fitting.unwrap_or_else(|| {
            groups.push(Group { targets: vec![[0.0; LEADS]; rows.len()], sets: Vec::new(), rows });
            groups.len() - 1
        });
        let Group { sets, targets, .. } = &mut groups[at];
        targets
            .iter_mut()
            .zip(unit_length(&values))
            .for_each(|(row, value)| row[sets.len()] = value);
        sets.push(number);
    }
    dispatch!(Level::new(), simd => fill(simd, maps, &groups, &mut found));
    found
}

/// Centres the values and scales them to unit length. A constant target becomes NaN.
fn unit_length(values: &[f64]) -> impl Iterator<Item = f32> + '_ {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let length = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt();
    values.iter().map(move |value| ((value - mean) / length) as f32)
}

/// One cell per lane. A vector's worth of cells is read once, and stays in the cache for all groups.
#[simd]
fn fill<S: Simd>(simd: S, maps: &AnomalyMaps, groups: &[Group], found: &mut [CorrelationMap]) {
    let (band, lanes) = (maps.band(), S::f32s::LEN);
    let zero = S::f32s::splat(simd, 0.0);
    let mut columns = vec![zero; maps.months().len()];
    for first in band.clone().step_by(lanes) {
        let cells = first..band.end.min(first + lanes);
        if cells.clone().all(|cell| maps.column_of(cell).is_none()) {
            continue;
        }
        for (vector, map) in columns.iter_mut().zip(maps.values().chunks_exact(band.len())) {
            let values = &map[first - band.start..];
            match values.get(..lanes) {
                Some(whole) => *vector = S::f32s::from_slice(simd, whole),
                None => vector.as_mut_slice()[..values.len()].copy_from_slice(values),
            }
        }
        for group in groups {
            let (mut sum, mut squares, mut products) = (zero, zero, [zero; LEADS]);
            for (row, targets) in group.rows.iter().zip(&group.targets) {
                let x = columns[*row];
                sum += x;
                squares = x.mul_add(x, squares);
                for (product, target) in products.iter_mut().zip(targets) {
                    *product = x.mul_add(*target, *product);
                }
            }
            let centred = squares - sum * sum / group.rows.len() as f32;
            let varies = centred.simd_gt(squares * CONSTANT);
            let scale = varies.select((zero + 1.0) / centred.sqrt(), zero + f32::NAN);
            for (set, product) in group.sets.iter().zip(products) {
                let (values, correlation) = (&mut found[*set].values, product * scale);
                if cells.len() == lanes {
                    correlation.store_slice(&mut values[first..first + lanes]);
                } else {
                    values[cells.clone()].copy_from_slice(&correlation.as_slice()[..cells.len()]);
                }
            }
        }
    }
}
