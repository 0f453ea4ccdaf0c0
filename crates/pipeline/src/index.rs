use std::fmt;

use climate::{Baseline, Inputs, Month, Series, Years};
use serde::{Deserialize, Serialize};

use crate::{Error, IndexOptions};

/// Which Dipole Mode Index the numbers are of. Its spread differs by half between SST products.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct IndexDefinition {
    pub product: String,
    pub units: String,
    /// The years that the anomalies are really taken from. A detrended index uses all years.
    pub base: Years,
    /// The base that was asked for, where the data cover only part of it.
    pub base_requested: Option<Years>,
    /// Whether a straight line per calendar month is removed.
    pub detrended: bool,
}

/// The product and base in a few words, such as "ERSST v6, base 1991-2020".
impl fmt::Display for IndexDefinition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { product, base, .. } = self;
        match self.base_requested {
            _ if self.detrended => write!(f, "{product}, detrended over {base}"),
            Some(asked) => write!(f, "{product}, base {base} (the data cover no more of {asked})"),
            None => write!(f, "{product}, base {base}"),
        }
    }
}

/// One month of the index, in °C.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct IndexValue {
    pub month: Month,
    pub dmi: f64,
    /// The anomaly of 50–70°E, 10°S–10°N. Null where the index is a published series.
    pub west: Option<f64>,
    /// The anomaly of 90–110°E, 10°S–0°.
    pub east: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ObservedIndex {
    pub index: IndexDefinition,
    pub months: Vec<IndexValue>,
}

impl ObservedIndex {
    pub fn new(inputs: &Inputs, options: IndexOptions) -> Result<Self, Error> {
        Ok(Self::with_baseline(inputs, options)?.0)
    }

    pub(crate) fn with_baseline(
        inputs: &Inputs,
        options: IndexOptions,
    ) -> Result<(Self, Baseline), Error> {
        let inputs = &inputs.for_predictand(options.predictand);
        let product = inputs.target_product().to_owned();
        let anomalies = |mut raw: Series| {
            raw.retain(|month| options.years.is_none_or(|years| years.contains(month)));
            match Baseline::fit(&raw, options.into()) {
                Ok(baseline) => Ok((baseline.anomalies(&raw), baseline)),
                Err(cause) => Err(Error::Index { product: product.clone(), cause }),
            }
        };
        let (dmi, baseline) = anomalies(inputs.raw_target())?;
        // The SST's boxes would not add up to a published index.
        let (west, east) = match (options.predictand.boxes, &inputs.observed) {
            ([west, east], None) => {
                (anomalies(inputs.sst.box_means(west))?.0, anomalies(inputs.sst.box_means(east))?.0)
            }
            _ => Default::default(),
        };
        let value =
            |(month, dmi)| IndexValue { month, dmi, west: west.get(month), east: east.get(month) };
        let partial = !options.detrend && baseline.base() != options.base;
        let index = IndexDefinition {
            product,
            units: options.predictand.units.to_owned(),
            base: baseline.base(),
            base_requested: partial.then_some(options.base),
            detrended: options.detrend,
        };
        Ok((Self { index, months: dmi.iter().map(value).collect() }, baseline))
    }

    pub fn get(&self, month: Month) -> Option<f64> {
        let at = self.months.binary_search_by_key(&month, |value| value.month).ok()?;
        Some(self.months[at].dmi)
    }
}
