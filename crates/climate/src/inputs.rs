use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Field, Month, Series, Sst};

/// The name of the SST input, wherever inputs are listed.
pub const SST: &str = "sst";
/// The name of the second SST product.
pub const SST_CHECK: &str = "sst-check";

/// A monthly series from one product.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NamedSeries {
    pub product: String,
    pub values: Series,
}

/// One system's ensemble-mean DMI by init and then by target month, in any units and with drift.
pub type CoupledForecasts = BTreeMap<Month, Series>;

/// Everything that a run may use. Only the SST is required, and each input has its own span.
#[derive(Debug, Clone)]
pub struct Inputs {
    pub sst: Sst,
    /// A second SST product, against which regions are checked.
    pub sst_check: Option<Sst>,
    /// Gridded predictors by name, such as `z850`, `z200` or `ssh`.
    pub fields: BTreeMap<String, Field>,
    /// Index predictors by name, such as `wwv`.
    pub series: BTreeMap<String, NamedSeries>,
    /// A published DMI to forecast in place of the SST's own.
    pub observed: Option<NamedSeries>,
    /// Other systems' forecasts, by system.
    pub coupled: BTreeMap<String, CoupledForecasts>,
}

impl Inputs {
    pub fn new(sst: Sst) -> Self {
        Self {
            sst,
            sst_check: None,
            fields: BTreeMap::new(),
            series: BTreeMap::new(),
            observed: None,
            coupled: BTreeMap::new(),
        }
    }

    /// The series to forecast, before any baseline is subtracted.
    pub fn raw_target(&self) -> Series {
        self.observed.as_ref().map_or_else(|| self.sst.gradient(), |dmi| dmi.values.clone())
    }

    /// The product that the index comes from.
    pub fn target_product(&self) -> &str {
        self.observed.as_ref().map_or(&self.sst.field.product, |dmi| &dmi.product)
    }

    /// The months that a forecast can start from: those with both the SST and the index.
    pub fn inits(&self) -> Vec<Month> {
        let published = |month: &Month| {
            self.observed.as_ref().is_none_or(|dmi| dmi.values.get(*month).is_some())
        };
        self.sst.gradient().months().filter(published).collect()
    }

    /// The SST and every other gridded predictor, by name.
    pub fn predictor_fields(&self) -> impl Iterator<Item = (&str, &Field)> {
        let others = self.fields.iter().map(|(name, field)| (name.as_str(), field));
        std::iter::once((SST, &self.sst.field)).chain(others)
    }

    /// A copy with only some months. Other systems' forecasts are dated by their init.
    pub fn only(&self, keep: impl Fn(Month) -> bool) -> Self {
        let mut inputs = self.clone();
        std::iter::once(&mut inputs.sst).chain(&mut inputs.sst_check).for_each(|s| s.retain(&keep));
        inputs.fields.values_mut().for_each(|field| field.retain(&keep));
        inputs.series.values_mut().chain(&mut inputs.observed).for_each(|s| s.values.retain(&keep));
        inputs.coupled.values_mut().for_each(|system| system.retain(|init, _| keep(*init)));
        inputs
    }
}
