//! The state of the ocean at the init, for readers. No forecast depends on it.

use climate::{AnomalyMaps, Departures, Inputs, LEADS, Month, NINO_34, Predictand, Target, Years};
use forecast::MIN_TRAINING_YEARS;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{IndexOptions, IndexValue, ObservedIndex};

/// NOAA's threshold for El Niño and La Niña conditions, in °C.
const ENSO_THRESHOLD: f64 = 0.5;
const ANALOGUES: usize = 5;
/// The weights in an analogue's distance of the index, of ENSO, of its tendency and of the
/// tropical pattern.
const INDEX_WEIGHT: f64 = 1.0;
const ENSO_WEIGHT: f64 = 0.35;
const ENSO_TENDENCY_WEIGHT: f64 = 0.1;
/// A growing El Niño brings another autumn than a fading one of the same size.
const ENSO_TENDENCY_MONTHS: i32 = 6;
const PATTERN_WEIGHT: f64 = 0.1;
const PATTERN_LATITUDE: f64 = 30.0;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Context {
    /// Null where the SST does not reach the central Pacific.
    pub enso: Option<Enso>,
    /// The earlier years most like this one in the index and in ENSO, nearest first.
    pub analogues: Vec<Analogue>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Enso {
    /// Niño 3.4 over the three months up to the init, in °C from its climatology and trend.
    pub nino34: f64,
    /// The relative Niño 3.4 index over the same months, in °C from the base 1991–2020: NOAA's official
    /// index. Null where the SST does not span the tropics.
    pub relative_nino34: Option<f64>,
    /// By `relative_nino34` at ±0.5 °C, or by `nino34` where that is null.
    pub state: EnsoState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
pub enum EnsoState {
    #[serde(rename = "El Niño")]
    ElNino,
    #[serde(rename = "neutral")]
    Neutral,
    #[serde(rename = "La Niña")]
    LaNina,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Analogue {
    pub init: Month,
    /// The area-weighted pattern correlation of the SST anomalies of 30°S–30°N, uncentred.
    pub similarity: f64,
    /// Niño 3.4 over the three months up to that init, in °C from its climatology and trend.
    pub nino34: Option<f64>,
    /// The index from that init through the nine months after it.
    pub followed: Vec<IndexValue>,
}

impl Context {
    pub(crate) fn new(inputs: &Inputs, index: &ObservedIndex, init: Month) -> Self {
        let nino34 = Departures::fit(&inputs.sst.field.box_means(&NINO_34).unwrap_or_default());
        let enso = three_month_mean(&nino34, init).map(|nino34| {
            let relative_nino34 = official_index(inputs, init);
            let state = match relative_nino34.unwrap_or(nino34) {
                warm if warm >= ENSO_THRESHOLD => EnsoState::ElNino,
                cool if cool <= -ENSO_THRESHOLD => EnsoState::LaNina,
                _ => EnsoState::Neutral,
            };
            Enso { nino34, relative_nino34, state }
        });
        Self { enso, analogues: analogues(inputs, &nino34, index, init) }
    }
}

/// Where the record has few years of NOAA's base, all its years stand in.
fn official_index(inputs: &Inputs, init: Month) -> Option<f64> {
    let with_base = |base| {
        let options = IndexOptions { base, ..IndexOptions::default() };
        ObservedIndex::new(inputs, Predictand::RELATIVE_NINO34, options).ok()
    };
    let record = Years::spanning(inputs.sst.field.months())?;
    let base = IndexOptions::default().base;
    let covered =
        record.last.min(base.last) - record.first.max(base.first) + 1 >= MIN_TRAINING_YEARS as i32;
    let index = with_base(if covered { base } else { record })?;
    Target::Season(init - 2).mean(|month| index.get(month))
}

fn three_month_mean(series: &Departures, init: Month) -> Option<f64> {
    Target::Season(init - 2).mean(|month| series.get(month))
}

/// The squared distance between two years is the weighted sum of: the squared [`difference`] of the
/// index, those of Niño 3.4 and of its tendency, and one minus their pattern correlation.
fn analogues(
    inputs: &Inputs,
    nino34: &Departures,
    index: &ObservedIndex,
    init: Month,
) -> Vec<Analogue> {
    let maps = AnomalyMaps::fit(&inputs.sst.field, init.calendar(), PATTERN_LATITUDE);
    let Some(now) = maps.map(init) else { return Vec::new() };
    let areas = maps.grid().areas();
    let dot = |a: &[f32], b: &[f32]| -> f64 {
        let terms = areas.iter().zip(a).zip(b).map(|((area, a), b)| area * f64::from(a * b));
        terms.filter(|term| !term.is_nan()).sum()
    };
    let departures = Departures::fit(&inputs.raw_target());
    let years = maps.months();
    let index_difference = difference(years, init, |month| departures.get(month));
    let enso_difference = difference(years, init, |month| three_month_mean(nino34, month));
    let tendency_difference = difference(years, init, |month| {
        Some(nino34.get(month)? - nino34.get(month - ENSO_TENDENCY_MONTHS)?)
    });
    let analogue = |&year: &Month| {
        let then = maps.map(year)?;
        let similarity = dot(&now, &then) / (dot(&now, &now) * dot(&then, &then)).sqrt();
        let distance = INDEX_WEIGHT * index_difference(year)?.powi(2)
            + ENSO_WEIGHT * enso_difference(year).unwrap_or(0.0).powi(2)
            + ENSO_TENDENCY_WEIGHT * tendency_difference(year).unwrap_or(0.0).powi(2)
            + PATTERN_WEIGHT * (1.0 - similarity);
        let after = |value: &&IndexValue| (0..=LEADS as i32).contains(&(value.month - year));
        let followed = index.months.iter().filter(after).cloned().collect();
        let nino34 = three_month_mean(nino34, year);
        distance
            .is_finite()
            .then_some((distance, Analogue { init: year, similarity, nino34, followed }))
    };
    let mut ranked: Vec<_> =
        maps.months().iter().filter(|year| **year < init).filter_map(analogue).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().take(ANALOGUES).map(|(_, analogue)| analogue).collect()
}

/// How far another year's `value` lies from that of `init`, as the tanh of each in standard deviations.
/// So the phase matters most, and a record event is like other strong ones.
fn difference(
    years: &[Month],
    init: Month,
    value: impl Fn(Month) -> Option<f64>,
) -> impl Fn(Month) -> Option<f64> {
    let squares: Vec<f64> = years.iter().filter_map(|year| Some(value(*year)?.powi(2))).collect();
    let spread = (squares.iter().sum::<f64>() / squares.len() as f64).sqrt();
    move |year| Some((value(year)? / spread).tanh() - (value(init)? / spread).tanh())
}
