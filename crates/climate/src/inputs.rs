use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{CoupledForecasts, CoupledSystem, Field, Month, Predictand, RainRecord, Series, Sst};

/// The name of the SST input, wherever inputs are listed.
pub const SST: &str = "sst";
/// The name of the second SST product.
pub const SST_CHECK: &str = "sst-check";

/// What a gridded input holds. Users say so by the name that they give it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FieldKind {
    Sst,
    /// Sea surface height, which stands for the upper ocean's heat content.
    SeaLevel,
    /// Geopotential height at 850 hPa.
    Height850,
    /// Geopotential height at 200 hPa.
    Height200,
}

impl FieldKind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sst => SST,
            Self::SeaLevel => "ssh",
            Self::Height850 => "z850",
            Self::Height200 => "z200",
        }
    }

    /// `None` for a field of the user's own.
    pub fn of(name: &str) -> Option<Self> {
        let all = [Self::Sst, Self::SeaLevel, Self::Height850, Self::Height200];
        all.into_iter().find(|kind| kind.name() == name)
    }
}

/// A monthly series from one product.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NamedSeries {
    pub product: String,
    pub values: Series,
}

/// Everything that a run may use. Only the SST is required, and each input has its own span.
#[derive(Debug, Clone)]
pub struct Inputs {
    /// The index to forecast, which `observed` and `coupled` are values of.
    pub predictand: Predictand,
    pub sst: Sst,
    /// A second SST product, against which regions are checked.
    pub sst_check: Option<Sst>,
    /// Gridded predictors by name, such as `z850`, `z200` or `ssh`.
    pub fields: BTreeMap<String, Field>,
    /// Index predictors by name, such as `wwv`.
    pub series: BTreeMap<String, NamedSeries>,
    /// The series to forecast, if it is the user's, or a published index in place of the SST's own.
    pub observed: Option<NamedSeries>,
    /// Other systems' forecasts, by system.
    pub coupled: BTreeMap<String, CoupledForecasts>,
    /// The box means of those that came as maps, which serve any predictand.
    pub coupled_boxes: BTreeMap<String, CoupledSystem>,
    /// Rainfall by place. It is forecast, and is no predictor of any index.
    pub rain: BTreeMap<String, RainRecord>,
}

impl Inputs {
    pub fn new(sst: Sst) -> Self {
        Self {
            predictand: Predictand::default(),
            sst,
            sst_check: None,
            fields: BTreeMap::new(),
            series: BTreeMap::new(),
            observed: None,
            coupled: BTreeMap::new(),
            coupled_boxes: BTreeMap::new(),
            rain: BTreeMap::new(),
        }
    }

    /// The system's own `index` is taken to be of this predictand.
    pub fn add_system(&mut self, name: &str, system: CoupledSystem) {
        let forecasts = system.forecasts(self.predictand);
        self.coupled.extend((!forecasts.is_empty()).then(|| (name.to_owned(), forecasts)));
        if !system.boxes.is_empty() {
            let boxes = CoupledSystem { boxes: system.boxes, ..CoupledSystem::default() };
            self.coupled_boxes.insert(name.to_owned(), boxes);
        }
    }

    /// The inputs that can serve to forecast `predictand`.
    pub fn for_predictand(&self, predictand: Predictand) -> Self {
        let mut inputs = Self { predictand, ..self.clone() };
        if predictand != self.predictand {
            inputs.observed = match predictand {
                Predictand::Series(name) => inputs.series.remove(&*name),
                _ => None,
            };
            if predictand.boxes() != self.predictand.boxes() {
                inputs.coupled.clear();
                self.coupled_boxes
                    .iter()
                    .for_each(|(name, boxes)| inputs.add_system(name, boxes.clone()));
            }
        }
        inputs
    }

    /// Whether the target is a published version of an index that the SST gives too.
    pub fn target_is_published(&self) -> bool {
        self.observed.is_some() && self.predictand.index().is_some()
    }

    /// The index as the SST gives it, before any baseline is subtracted. A user's series stands in
    /// for it, in the months that the SST has.
    pub fn sst_index(&self) -> Series {
        match (self.predictand, &self.observed) {
            (Predictand::Series(_), Some(own)) => own
                .values
                .iter()
                .filter(|(month, _)| self.sst.field.get(*month).is_some())
                .collect(),
            _ => self.sst.index(self.predictand),
        }
    }

    /// The series to forecast, before any baseline is subtracted.
    pub fn raw_target(&self) -> Series {
        self.observed.as_ref().map_or_else(|| self.sst_index(), |index| index.values.clone())
    }

    /// The product that the index comes from.
    pub fn target_product(&self) -> &str {
        self.observed.as_ref().map_or(&self.sst.field.product, |index| &index.product)
    }

    /// The months that a forecast can start from: those with both the SST and the index.
    pub fn inits(&self) -> Vec<Month> {
        let published = |month: &Month| {
            self.observed.as_ref().is_none_or(|index| index.values.get(*month).is_some())
        };
        self.sst_index().months().filter(published).collect()
    }

    pub fn field(&self, kind: FieldKind) -> Option<&Field> {
        self.predictor_fields().find(|(name, _)| *name == kind.name()).map(|(_, field)| field)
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
        inputs.coupled_boxes.values_mut().for_each(|system| system.retain(&keep));
        inputs.rain.values_mut().for_each(|record| record.retain(&keep));
        inputs
    }
}
