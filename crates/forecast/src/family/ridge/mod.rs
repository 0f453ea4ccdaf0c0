//! Kernel ridge regression on whole tropical anomaly maps (Saunders et al. 1998). There are far more
//! cells than years, so it is solved in its dual form:
//!
//! ```text
//! ŷ(t + τ) = Σᵢ k(t, tᵢ) αᵢ(τ)        α(τ) = (K + T + λ W⁻¹)⁻¹ y(tᵢ + τ)
//! k(a, b) = Σ over the fields of their kernels + 3 y(a) y(b) / mean y²
//! ```
//!
//! t is the init, τ the lead, and y the index of the SST, as a departure from its mean and trend.
//! [`Bridged`] turns that into a published index where one is the target. The tᵢ are the training
//! inits, K holds k between them, and W their weights: the months either side of the init month count
//! half. The fields' kernels are in `kernel.rs`.
//!
//! T(a, b) = 1000 (1 + s(a) s(b)) for two inits of one calendar month, where s is standardised time,
//! and 0 otherwise. It fits a mean and a trend almost without penalty, and the forecast leaves them
//! out. The reason: departures sum to zero over a fold, so hiding a high year in an inner split leaves
//! the training rows a negative mean. A model that learnt that mean would forecast against the hidden
//! year.

mod kernel;

use std::collections::BTreeMap;

use climate::{Departures, FieldKind, LEADS, Lead, Month};
use ndarray::{Array1, Array2};

use self::kernel::CHANGE_MONTHS;
pub(crate) use self::kernel::FieldKernel;
use super::bridge::Bridged;
use super::definition::{Family, FitRequest};
use crate::Error;
use crate::cross_validation::{FamilyForecasts, cross_validate};
use crate::math::{mean, solve};
use crate::model::{Contribution, Features, InitialState, Model, TrainingData, pooling_weight};

pub(super) const FAMILY: Family = Family {
    relative_sst: true,
    uses_fields: &[FieldKind::SeaLevel],
    ..Family::new("ridge", forecast)
};

/// λ, on the scale where a typical SST map's kernel with itself is 1.7: 1 for the map, and 0.7 for its change.
const PENALTY: f64 = 14.0;
/// The index itself is one more predictor, on the same scale, and is barely shrunk.
const INDEX_WEIGHT: f64 = 3.0;
/// The fields and their weights. Heights are too noisy from month to month to add anything.
const FIELDS: [(FieldKind, f64); 2] = [(FieldKind::Sst, 1.0), (FieldKind::SeaLevel, 0.3)];
/// A prior variance so large that the mean and trend are in effect unpenalised.
const UNPENALISED: f64 = 1e3;

/// The fields' kernel between one init and every pooled init.
struct KernelRow {
    /// This init's own place in every row.
    column: usize,
    values: Array1<f64>,
    /// `values` as a sum over fields and oceans. Only the fold's own init has it.
    by_ocean: Vec<(String, Array1<f64>)>,
}

fn forecast(request: &FitRequest) -> Result<FamilyForecasts, Error> {
    let (fold, init_month) = (request.fold, request.fold.init.calendar());
    let mut inits: Vec<Month> = fold.sst_index.iter().map(|(month, _)| month).collect();
    inits.retain(|init| pooling_weight(init_month, *init).is_some());
    let kernel = |&(kind, weight): &(FieldKind, f64)| FieldKernel::new(fold, kind, &inits, weight);
    let kernels: Vec<FieldKernel> = FIELDS.iter().filter_map(kernel).collect();
    let row = |(column, init): (usize, &Month)| {
        let between = |other| kernels.iter().map(|kernel| kernel.between(column, other)).sum();
        let explained = kernels.iter().filter(|_| *init == fold.init);
        let by_ocean = explained.flat_map(|kernel| kernel.row_by_ocean(column)).collect();
        (*init, KernelRow { column, values: Array1::from_shape_fn(inits.len(), between), by_ocean })
    };
    let rows: BTreeMap<Month, KernelRow> = inits.iter().enumerate().map(row).collect();
    let penalty = PENALTY * fold.priors().penalty_scale;
    Ok(cross_validate(fold, &rows, |data, rows| {
        Some(Bridged::fit(data, Ridge::fit(data, &data.sst_index, rows, penalty)?))
    }))
}

struct Ridge {
    /// Each training init's place in a [`KernelRow`].
    columns: Vec<usize>,
    /// The index at each training init, times its weight in the kernel.
    weighted_index: Array1<f64>,
    /// α: training inits × leads.
    dual: Array2<f64>,
}

impl Ridge {
    /// `y` is the series to forecast.
    fn fit(
        data: &TrainingData,
        y: &Departures,
        kernel: &Features<KernelRow>,
        penalty: f64,
    ) -> Option<Self> {
        // An init needs its outcomes, and the earlier month that the map's change is taken from.
        let complete = |(init, _): &(Month, f64)| {
            (*init - CHANGE_MONTHS).through(*init + Lead::LAST).all(|m| y.get(m).is_some())
        };
        let (inits, weights): (Vec<Month>, Vec<f64>) = data.pooled_inits().filter(complete).unzip();
        let after = |months: i32| inits.iter().filter_map(move |init| y.get(*init + months));
        let index: Array1<f64> = after(0).collect();
        let weighted_index = &index * (INDEX_WEIGHT / mean(index.iter().map(|y| y * y))?);
        let outcomes = Lead::all().flat_map(|lead| after(lead.months())).collect();
        let outcomes = Array2::from_shape_vec((LEADS, inits.len()), outcomes).ok()?;

        let time: Array1<f64> = inits.iter().map(|init| f64::from(init.ordinal())).collect();
        let time = (&time - time.mean()?) / time.std(0.0);
        let rows: Vec<&KernelRow> = inits.iter().map(|init| kernel[init]).collect();
        let columns: Vec<usize> = rows.iter().map(|row| row.column).collect();
        let system = Array2::from_shape_fn((inits.len(), inits.len()), |(a, b)| {
            let same_month = inits[a].calendar() == inits[b].calendar();
            let trend = if same_month { UNPENALISED * (1.0 + time[a] * time[b]) } else { 0.0 };
            let penalty = if a == b { penalty / weights[a] } else { 0.0 };
            rows[a].values[columns[b]] + weighted_index[a] * index[b] + trend + penalty
        });
        Some(Self { dual: solve(system.view(), outcomes.t())?, columns, weighted_index })
    }

    /// Σᵢ kᵢ αᵢ, for one kernel value per training init.
    fn weigh(&self, lead: Lead, kernel: impl Iterator<Item = f64>) -> f64 {
        let dual = self.dual.column(lead.months() as usize - 1);
        kernel.zip(dual).map(|(kernel, dual)| kernel * dual).sum()
    }

    fn maps_term(&self, row: &Array1<f64>, lead: Lead) -> f64 {
        self.weigh(lead, self.columns.iter().map(|column| row[*column]))
    }

    fn index_term(&self, state: &InitialState<KernelRow>, lead: Lead) -> f64 {
        state.sst_index * self.weigh(lead, self.weighted_index.iter().copied())
    }
}

impl Model<KernelRow> for Ridge {
    fn predict(&self, state: &InitialState<KernelRow>, lead: Lead) -> Option<f64> {
        Some(self.maps_term(&state.features?.values, lead) + self.index_term(state, lead))
    }

    fn explain(&self, state: &InitialState<KernelRow>, lead: Lead) -> Vec<Contribution> {
        let oceans = state.features.iter().flat_map(|row| &row.by_ocean);
        let maps = oceans.map(|(name, row)| (name.as_str(), self.maps_term(row, lead)).into());
        maps.chain([Contribution::of_initial_index(self.index_term(state, lead))]).collect()
    }
}
