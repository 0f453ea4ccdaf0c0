//! The ocean's predictors of rain in one fold. They are the same for every place.

use std::collections::BTreeMap;

use climate::{FieldKind, Lead, Month};
use nalgebra::DMatrix;
use ndarray::Array1;

use crate::family::ridge::FieldKernel;
use crate::math::mean;
use crate::{Fit, Fold, Method};

/// The ridge penalty leaves next to nothing of later patterns.
const PATTERNS: usize = 16;

/// The fits of one init that rain is forecast from.
#[derive(Debug, Clone, Copy)]
pub struct OceanFits<'a> {
    pub west: &'a Fit<'a>,
    pub east: &'a Fit<'a>,
    pub nino34: &'a Fit<'a>,
}

/// The dipole, Niño 3.4 and the mean of the poles, as departures.
pub(super) type Indices = [f64; 3];

impl OceanFits<'_> {
    /// The mean over the months that lie so many `steps` from `init`.
    pub(super) fn observed(&self, init: Month, steps: &[i32]) -> Option<Indices> {
        self.indices(steps, |fit, step| fit.fold().target.get(init + step))
    }

    /// The same as `method` forecast it, in the outer split or in an inner one.
    pub(super) fn forecast(&self, method: &Method, init: Month, steps: &[i32]) -> Option<Indices> {
        self.indices(steps, |fit, step| {
            let Some(lead) = Lead::between(init, init + step) else {
                return fit.fold().target.get(init + step);
            };
            let forecasts = fit.forecasts.get(method)?;
            match init == fit.fold().init {
                true => forecasts.outer[lead],
                false => forecasts.inner.get(&init)?[lead],
            }
        })
    }

    fn indices(&self, steps: &[i32], value: impl Fn(&Fit, i32) -> Option<f64>) -> Option<Indices> {
        let of =
            |fit| mean(steps.iter().map(|step| value(fit, *step)).collect::<Option<Vec<_>>>()?);
        let (west, east) = (of(self.west)?, of(self.east)?);
        Some([west - east, of(self.nino34)?, west.midpoint(east)])
    }
}

/// Each year's tropical SST at the init, as the leading principal components of the `ridge` family's
/// kernel (Schölkopf et al. 1998).
pub(super) fn patterns(fold: &Fold) -> Option<BTreeMap<Month, Array1<f64>>> {
    let inits = fold.sst_index.of_calendar_month(fold.init.calendar());
    let inits: Vec<Month> = inits.map(|(init, _)| init).collect();
    let kernel = FieldKernel::new(fold, FieldKind::Sst, &inits, 1.0)?;
    let eigen =
        DMatrix::from_fn(inits.len(), inits.len(), |a, b| kernel.between(a, b)).symmetric_eigen();
    let mut leading: Vec<usize> = (0..inits.len()).collect();
    leading.sort_by(|a, b| eigen.eigenvalues[*b].total_cmp(&eigen.eigenvalues[*a]));
    leading.truncate(PATTERNS);
    let components = |(row, init): (usize, &Month)| {
        let component =
            |k: &usize| eigen.eigenvectors[(row, *k)] * eigen.eigenvalues[*k].max(0.0).sqrt();
        (*init, leading.iter().map(component).collect())
    };
    Some(inits.iter().enumerate().map(components).collect())
}
