use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use climate::{
    Baseline, Departures, IndexBox, Inputs, Month, Name, Predictand, RainRecord, Rescaling, Series,
    Target, Years,
};
use forecast::normal_years;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::{Error, IndexOptions};

/// An error lists this many of the places that there are.
const PLACES_NAMED: usize = 10;

/// Which version of which index the numbers are of. Its spread differs by half between SST products.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct IndexDefinition {
    pub predictand: Predictand,
    pub product: String,
    /// Empty for a user's series.
    pub units: String,
    /// The years that the anomalies are really taken from. A detrended index uses all years. A
    /// series is given as it is, and these are the years of its record.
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
            _ if self.predictand.index().is_none() => f.write_str(product),
            _ if self.detrended => write!(f, "{product}, detrended over {base}"),
            Some(asked) => write!(f, "{product}, base {base} (the data cover no more of {asked})"),
            None => write!(f, "{product}, base {base}"),
        }
    }
}

/// One month of an index.
#[derive(Debug, Clone, PartialEq)]
pub struct IndexValue {
    pub month: Month,
    pub predictand: Predictand,
    pub value: f64,
    /// The anomaly of each box, by its name. A published index has none.
    pub boxes: BTreeMap<String, Option<f64>>,
}

impl IndexValue {
    /// The predictand's name, and then those of its boxes if it has several.
    pub fn column_names(predictand: Predictand) -> impl Iterator<Item = String> {
        let boxes = predictand.boxes().iter().filter(move |_| predictand.boxes().len() > 1);
        [predictand.to_string()].into_iter().chain(boxes.map(|own| own.name.to_owned()))
    }

    pub fn get(&self, column: &str) -> Option<f64> {
        if column == self.predictand.to_string() {
            Some(self.value)
        } else {
            *self.boxes.get(column)?
        }
    }
}

impl JsonSchema for IndexValue {
    fn schema_name() -> Cow<'static, str> {
        "IndexValue".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let about = "One month of the index, under its predictand's name. An index of several boxes \
                     also has the anomaly of each, which is null where the index is a published series.";
        let names = Predictand::indices().flat_map(Self::column_names);
        let mut fields =
            BTreeMap::from_iter(names.map(|name| (name, generator.subschema_for::<Option<f64>>())));
        fields.insert("month".to_owned(), generator.subschema_for::<Month>());
        json_schema!({"type": "object", "description": about, "properties": fields, "additionalProperties": {"type": "number"}, "required": ["month"]})
    }
}

impl Serialize for IndexValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("month", &self.month)?;
        for name in Self::column_names(self.predictand) {
            fields.serialize_entry(&name, &self.get(&name))?;
        }
        fields.end()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ObservedIndex {
    pub index: IndexDefinition,
    pub months: Vec<IndexValue>,
}

impl ObservedIndex {
    pub fn new(
        inputs: &Inputs,
        predictand: Predictand,
        options: IndexOptions,
    ) -> Result<Self, Error> {
        match predictand.place() {
            Some(place) => Self::of_place(&inputs.rain, place, options),
            None => Ok(Self::with_baseline(inputs, predictand, options)?.0),
        }
    }

    /// It needs no SST.
    pub fn of_place(
        rain: &BTreeMap<String, RainRecord>,
        place: Name,
        options: IndexOptions,
    ) -> Result<Self, Error> {
        Self::of_rain(&rain_record(rain, place, options)?, place, options)
    }

    /// A place's monthly totals. They are no anomalies, so the base only says what is normal.
    pub(crate) fn of_rain(
        record: &RainRecord,
        place: Name,
        options: IndexOptions,
    ) -> Result<Self, Error> {
        let months = record.months.months().chain(record.seasons.months());
        let years = Vec::from_iter(BTreeSet::from_iter(months.map(Month::year)));
        let base = normal_years(&years, options.base).ok_or(Error::ShortRain(place))?;
        let mut totals =
            Self::as_given(Predictand::Rain(place), record.product.clone(), &record.months, base);
        totals.index.base_requested = (base != options.base).then_some(options.base);
        Ok(totals)
    }

    pub(crate) fn with_baseline(
        inputs: &Inputs,
        predictand: Predictand,
        options: IndexOptions,
    ) -> Result<(Self, Option<Baseline>), Error> {
        let inputs = &inputs_for(inputs, predictand)?;
        let product = inputs.target_product().to_owned();
        let within = |month| options.years.is_none_or(|years| years.contains(month));
        if predictand.index().is_none() {
            let mut values = inputs.raw_target();
            values.retain(within);
            let span = Years::spanning(values.months()).ok_or(Error::NoData)?;
            return Ok((Self::as_given(predictand, product, &values, span), None));
        }
        let anomalies = |mut raw: Series| {
            raw.retain(within);
            match Baseline::fit(&raw, options.into()) {
                Ok(baseline) => Ok((baseline.anomalies(&raw), baseline)),
                Err(cause) => Err(Error::Index { product: product.clone(), cause }),
            }
        };
        let (values, baseline) = anomalies(inputs.raw_target())?;
        let of_box = |own: &IndexBox| match inputs.observed {
            // The SST's boxes would not add up to a published index.
            Some(_) => Ok((own.name, Series::default())),
            None => Ok((own.name, anomalies(inputs.sst.box_means(own))?.0)),
        };
        let boxes = predictand.boxes().iter().map(of_box).collect::<Result<Vec<_>, Error>>()?;
        let scale = Rescaling::of(predictand, &inputs.sst, options.detrend)
            .map_or(1.0, |own| own.factor(within));
        let value = |(month, value): (Month, f64)| {
            let boxes =
                boxes.iter().map(|(name, own)| (name.to_string(), own.get(month))).collect();
            IndexValue { month, predictand, value: scale * value, boxes }
        };
        let partial = !options.detrend && baseline.base() != options.base;
        let index = IndexDefinition {
            predictand,
            product,
            units: predictand.units().to_owned(),
            base: baseline.base(),
            base_requested: partial.then_some(options.base),
            detrended: options.detrend,
        };
        Ok((Self { index, months: values.iter().map(value).collect() }, Some(baseline)))
    }

    /// Values that are not anomalies.
    fn as_given(predictand: Predictand, product: String, values: &Series, base: Years) -> Self {
        let units = predictand.units().to_owned();
        let index = IndexDefinition {
            predictand,
            product,
            units,
            base,
            base_requested: None,
            detrended: false,
        };
        let value =
            |(month, value)| IndexValue { month, predictand, value, boxes: BTreeMap::new() };
        Self { index, months: values.iter().map(value).collect() }
    }

    pub fn get(&self, month: Month) -> Option<f64> {
        let at = self.months.binary_search_by_key(&month, |value| value.month).ok()?;
        Some(self.months[at].value)
    }

    /// The mean of the target's months, or for rainfall their total.
    pub fn of_target(&self, target: Target) -> Option<f64> {
        match self.index.predictand.place() {
            Some(_) => target.months().map(|month| self.get(month)).sum(),
            None => target.mean(|month| self.get(month)),
        }
    }
}

/// A place's record within the years asked for.
pub(crate) fn rain_record(
    rain: &BTreeMap<String, RainRecord>,
    place: Name,
    options: IndexOptions,
) -> Result<RainRecord, Error> {
    let unknown = || {
        let names = Vec::from_iter(rain.keys().take(PLACES_NAMED).map(String::as_str));
        let known = match rain.len() {
            0 => "none; give --rain".to_owned(),
            1..=PLACES_NAMED => names.join(", "),
            all => format!("{} and {} more", names.join(", "), all - PLACES_NAMED),
        };
        Error::NoPlace { place, known }
    };
    let mut record = rain.get(&*place).ok_or_else(unknown)?.clone();
    record.retain(|month| options.years.is_none_or(|years| years.contains(month)));
    Ok(record)
}

/// The inputs that serve `predictand`, or why they cannot.
pub(crate) fn inputs_for(inputs: &Inputs, predictand: Predictand) -> Result<Inputs, Error> {
    let inputs = inputs.for_predictand(predictand);
    if let Predictand::Series(name) = predictand {
        let name = name.to_string();
        let Some(series) = &inputs.observed else { return Err(Error::NoSeries { name }) };
        let size = series.values.iter().map(|(_, value)| value.abs()).fold(0.0, f64::max);
        // Two years lie on their line whatever they are; such a record is refused as too short.
        let departures = Departures::fit(&series.values);
        if series.values.len() > 36 && departures.iter().all(|(_, own)| own.abs() <= 1e-12 * size) {
            return Err(Error::ConstantSeries { name });
        }
    }
    match predictand.boxes().iter().find(|own| inputs.sst.box_means(own).is_empty()) {
        Some(own) => Err(Error::NoBox { label: own.label, area: own.area.to_string() }),
        None => Ok(inputs),
    }
}
