//! Ridge regression on whole tropical anomaly maps and their change over two months.
//!
//! There are far more cells than years, so it is solved in its dual form, on the similarities
//! between the rows. The neighbouring init months lend their rows at half weight.

mod similarity;

use climate::{LEADS, Month, SST};
use ndarray::{Array1, Array2, Axis};

use self::similarity::{CHANGE_MONTHS, Similarity};
use super::bridge::Bridge;
use super::{Family, Job, Needs, SEA_LEVEL};
use crate::algebra::{mean, solve};
use crate::fold::{PooledInit, Training};
use crate::trial::Trial;
use crate::{Driver, Error, Method};

/// The noise's variance, where a typical SST map's similarity to itself is 1.
const PENALTY: f64 = 14.0;
/// The DMI itself is one more predictor, on the same scale, and is barely shrunk.
const OWN_INDEX: f64 = 3.0;
/// The fields and their weights. Heights are too noisy from month to month to add anything.
const FIELDS: [(&str, f64); 2] = [(SST, 1.0), (SEA_LEVEL, 0.3)];
/// Leaves a mean and a trend per init month unpenalised. Without them, the rows that are hidden
/// would show through as the opposite of the others' mean.
const FREE: f64 = 1e3;

pub(crate) struct Ridge;

impl Family for Ridge {
    fn method(&self) -> Method {
        Method::RIDGE
    }

    fn needs(&self) -> Needs {
        Needs { fields: &[SEA_LEVEL], ..Needs::default() }
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        let rows: Vec<PooledInit> = job.fold.pooled_inits().collect();
        let inits: Vec<Month> = rows.iter().map(|row| row.init).collect();
        let fields: Vec<Similarity> = (job.fold.inputs.predictor_fields())
            .filter_map(|(name, field)| {
                let (_, weight) = FIELDS.iter().find(|(known, _)| *known == name)?;
                Some(Similarity::new(name, field, job.fold.init.calendar(), &inits, *weight))
            })
            .collect();
        let mut kernel = Array2::zeros((rows.len(), rows.len()));
        fields.iter().for_each(|field| kernel += &field.between_all());
        // Only the fold's own forecast is explained, by splitting its similarities among the oceans.
        let own = inits.binary_search(&job.fold.init).expect("the fold's init is pooled");
        let by_ocean: Vec<_> = fields.iter().flat_map(|field| field.by_ocean(own)).collect();

        Ok(Trial::by_training(job.fold, |training| {
            let (model, bridge) = (Model::fit(training, &rows, &kernel), Bridge::fit(training));
            let (inits, kernel, by_ocean) = (&inits, &kernel, &by_ocean);
            move |origin, lead| {
                let model = model.as_ref()?;
                let part = |name: &str, to_rows: ndarray::ArrayView1<f64>| Driver {
                    name: name.to_owned(),
                    push: model.weigh(lead, model.rows.iter().map(|row| to_rows[*row])),
                };
                let mut parts = if training.is_outer() {
                    by_ocean.iter().map(|(name, to_rows)| part(name, to_rows.view())).collect()
                } else {
                    vec![part("maps", kernel.row(inits.binary_search(&origin).ok()?))]
                };
                let dmi = model.index_scale * training.fold.own_dmi.get(origin)?;
                parts.push(Driver::own_index(
                    model.weigh(lead, model.index.iter().map(|x| dmi * x)),
                ));
                bridge.cross(origin, lead, parts)
            }
        }))
    }
}

struct Model {
    /// The pooled rows that it was trained on, and the DMI in each.
    rows: Vec<usize>,
    index: Array1<f64>,
    index_scale: f64,
    /// rows × leads
    dual: Array2<f64>,
}

impl Model {
    fn fit(training: Training, pooled: &[PooledInit], kernel: &Array2<f64>) -> Option<Self> {
        let dmi = |month| training.seen(&training.fold.own_dmi, month);
        let whole = |row: &usize| {
            let init = pooled[*row].init;
            (init - CHANGE_MONTHS).through(init + LEADS as i32).all(|month| dmi(month).is_some())
        };
        let rows: Vec<usize> = (0..pooled.len()).filter(whole).collect();
        let used: Vec<PooledInit> = rows.iter().map(|row| pooled[*row]).collect();
        let after =
            |row: usize, months: usize| dmi(used[row].init + months as i32).unwrap_or(f64::NAN);
        let index = Array1::from_shape_fn(rows.len(), |row| after(row, 0));
        let targets = Array2::from_shape_fn((rows.len(), LEADS), |(row, at)| after(row, at + 1));
        let index_scale = OWN_INDEX / mean(index.iter().map(|x| x * x))?;

        let time: Array1<f64> = used.iter().map(|row| f64::from(row.init.ordinal())).collect();
        let time = (&time - time.mean()?) / time.std(0.0);
        let mut system = kernel.select(Axis(0), &rows).select(Axis(1), &rows);
        for ((a, b), entry) in system.indexed_iter_mut() {
            *entry += index_scale * index[a] * index[b];
            if used[a].init.calendar() == used[b].init.calendar() {
                *entry += FREE * (1.0 + time[a] * time[b]);
            }
            if a == b {
                *entry += PENALTY / used[a].weight;
            }
        }
        Some(Self { dual: solve(system.view(), targets.view())?, rows, index, index_scale })
    }

    /// The forecast that follows from one similarity per training row.
    fn weigh(&self, lead: usize, similarities: impl Iterator<Item = f64>) -> f64 {
        similarities
            .zip(self.dual.column(lead - 1))
            .map(|(similarity, dual)| similarity * dual)
            .sum()
    }
}
