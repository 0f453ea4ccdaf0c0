//! Correlation maps for many overlapping sets of rows.
//!
//! Rows that belong to the same sets form a class. Each class is summed once, and a set's sums are
//! those of its classes added up. Nothing is ever subtracted, so a row outside every set has no
//! effect at all.

use std::collections::BTreeMap;

use climate::{AnomalyMaps, LEADS, Month, STRIP_CELLS, StripValues};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use fearless_simd_macros::simd;

/// A cell whose variance is this small a part of its mean square holds only rounding.
const CONSTANT: f32 = 1e-5;

/// The month of a map, and the target that followed it.
#[derive(Debug, Clone, Copy)]
pub struct Row {
    pub month: Month,
    pub target: f64,
    /// A bit for each set that it belongs to.
    pub sets: u32,
}

/// Pearson's correlation of each cell with a target.
#[derive(Debug, Clone)]
pub struct CorrelationMap {
    /// One value per cell of the grid: NaN where the cell was skipped.
    pub values: Vec<f32>,
    /// How many rows it rests on.
    pub rows: usize,
}

/// The maps of some targets that have the same rows, for each set of those rows.
#[derive(Debug)]
pub struct Correlations {
    pub(crate) cells: usize,
    pub(crate) targets: usize,
    /// How many rows each set has.
    pub(crate) rows: Vec<usize>,
    /// For each strip of the grid, where its values start, unless it was skipped.
    pub(crate) starts: Vec<Option<usize>>,
    /// Strip by strip, in each set by set, and in each target by target.
    pub(crate) values: Vec<StripValues>,
}

impl Correlations {
    pub fn targets(&self) -> usize {
        self.targets
    }

    /// NaN where the cell was skipped.
    #[inline]
    pub fn at(&self, target: usize, set: usize, cell: usize) -> f32 {
        let of_strip =
            |start: usize| self.values[start + set * self.targets + target].0[cell % STRIP_CELLS];
        self.starts[cell / STRIP_CELLS].map_or(f32::NAN, of_strip)
    }

    pub fn map(&self, target: usize, set: usize) -> CorrelationMap {
        let values = (0..self.cells).map(|cell| self.at(target, set, cell)).collect();
        CorrelationMap { values, rows: self.rows[set] }
    }
}

/// Correlates each target over each of the first `sets` sets, in the order of the targets. Rows whose
/// month has no map are ignored. A target's maps have the same bits whatever others come with it.
pub fn correlate(maps: &AnomalyMaps, targets: &[Vec<Row>], sets: usize) -> Vec<Correlations> {
    let placed = |rows: &Vec<Row>| -> (Vec<(usize, u32)>, Vec<f64>) {
        let rows = rows.iter().filter(|row| row.sets != 0);
        rows.filter_map(|row| Some(((maps.row_of(row.month)?, row.sets), row.target))).unzip()
    };
    let targets: Vec<_> = targets.iter().map(placed).collect();
    // The leads of a fold mostly have the same rows, and so share the cells' variances.
    let alike = targets.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| alike.chunks(LEADS));
    let found = alike.map(|alike| {
        let values: Vec<&[f64]> = alike.iter().map(|(_, values)| &values[..]).collect();
        let plan = SummationPlan::new(&alike[0].0, &values, sets);
        dispatch!(Level::new(), simd => fill(simd, maps, &plan))
    });
    found.collect()
}

/// How to sum targets that have the same rows.
struct SummationPlan {
    targets: usize,
    /// Each class's rows: the place of the map, and each target's distance from its overall mean.
    classes: Vec<Vec<(usize, [f32; LEADS])>>,
    sets: Vec<Set>,
}

struct Set {
    classes: Vec<usize>,
    rows: usize,
    /// Of each target: its mean, and the inverse of its length around that. NaN if it is constant.
    moments: [(f32, f32); LEADS],
}

impl SummationPlan {
    fn new(rows: &[(usize, u32)], targets: &[&[f64]], sets: usize) -> Self {
        let mut centred = vec![[0.0; LEADS]; rows.len()];
        for (number, values) in targets.iter().enumerate() {
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            centred.iter_mut().zip(*values).for_each(|(row, y)| row[number] = (y - mean) as f32);
        }
        let mut classes: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for ((place, sets), values) in rows.iter().zip(centred) {
            classes.entry(*sets).or_default().push((*place, values));
        }
        let (members, classes): (Vec<u32>, Vec<_>) = classes.into_iter().unzip();
        let set = |set: usize| {
            let own: Vec<usize> =
                (0..classes.len()).filter(|c| members[*c] >> set & 1 == 1).collect();
            let rows: Vec<_> = own.iter().flat_map(|class| &classes[*class]).collect();
            let moments = |number: usize| {
                let values = rows.iter().map(|(_, values)| f64::from(values[number]));
                let mean = values.clone().sum::<f64>() / rows.len() as f64;
                let length = values.map(|y| (y - mean).powi(2)).sum::<f64>().sqrt();
                (mean as f32, if length > 0.0 { length.recip() as f32 } else { f32::NAN })
            };
            Set { moments: std::array::from_fn(moments), rows: rows.len(), classes: own }
        };
        Self { sets: (0..sets).map(set).collect(), targets: targets.len(), classes }
    }
}

/// Over some rows, for each cell of a strip.
#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    values: f32x16<S>,
    squares: f32x16<S>,
    products: [f32x16<S>; LEADS],
}

#[simd]
fn fill<S: Simd>(simd: S, maps: &AnomalyMaps, plan: &SummationPlan) -> Correlations {
    let zero = f32x16::splat(simd, 0.0);
    let nothing = Sums { values: zero, squares: zero, products: [zero; LEADS] };
    let mut of_classes = vec![nothing; plan.classes.len()];
    let mut of_sets = vec![[StripValues(zero.to_array()); LEADS]; plan.sets.len()];
    let per_strip = plan.sets.len() * plan.targets;
    let mut values = Vec::with_capacity(maps.strips().flatten().count() * per_strip);
    let mut starts = vec![None; maps.strips().count()];
    for strip in maps.strips().flatten() {
        sum_classes(simd, strip.years, plan, &mut of_classes);
        correlate_sets(simd, &of_classes, plan, &mut of_sets);
        starts[strip.number] = Some(values.len());
        of_sets.iter().for_each(|of_set| values.extend_from_slice(&of_set[..plan.targets]));
    }
    let rows = plan.sets.iter().map(|set| set.rows).collect();
    Correlations { cells: maps.grid().cells(), targets: plan.targets, rows, starts, values }
}

#[inline(always)]
fn sum_classes<S: Simd>(
    simd: S,
    years: &[StripValues],
    plan: &SummationPlan,
    found: &mut [Sums<S>],
) {
    let zero = f32x16::splat(simd, 0.0);
    for (found, rows) in found.iter_mut().zip(&plan.classes) {
        let (mut values, mut squares, mut products) = (zero, zero, [zero; LEADS]);
        for (place, targets) in rows {
            let x = f32x16::load_array_ref(simd, &years[*place].0);
            values += x;
            squares = x.mul_add(x, squares);
            for target in 0..LEADS {
                products[target] = x.mul_add(targets[target], products[target]);
            }
        }
        *found = Sums { values, squares, products };
    }
}

#[inline(always)]
fn correlate_sets<S: Simd>(
    simd: S,
    classes: &[Sums<S>],
    plan: &SummationPlan,
    found: &mut [[StripValues; LEADS]],
) {
    let zero = f32x16::splat(simd, 0.0);
    for (found, set) in found.iter_mut().zip(&plan.sets) {
        let (mut values, mut squares, mut products) = (zero, zero, [zero; LEADS]);
        for class in &set.classes {
            let class = &classes[*class];
            values += class.values;
            squares += class.squares;
            for (sum, product) in products.iter_mut().zip(&class.products) {
                *sum += *product;
            }
        }
        let centred = squares - values * values * (set.rows as f32).recip();
        let varies = centred.simd_gt(squares * CONSTANT);
        let scale = varies.select(centred.sqrt().recip(), zero + f32::NAN);
        for target in 0..LEADS {
            let (mean, inverse_length) = set.moments[target];
            let correlation = values.mul_add(-mean, products[target]) * (scale * inverse_length);
            found[target] = StripValues(correlation.to_array());
        }
    }
}
