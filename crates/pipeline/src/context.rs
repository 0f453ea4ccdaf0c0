//! The state of the ocean at the init, for readers. No forecast depends on it.

use climate::{AnomalyMaps, Departures, Field, LEADS, Month, NINO_34};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{IndexValue, ObservedIndex};

/// NOAA's threshold for El Niño and La Niña conditions, in °C.
const ENSO_THRESHOLD: f64 = 0.5;
const ANALOGUES: usize = 5;
/// Analogues are matched on the tropical ocean.
const ANALOGUE_LATITUDE: f64 = 30.0;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Context {
    /// Null where the SST does not reach the central Pacific.
    pub enso: Option<Enso>,
    /// The earlier years whose tropical SST looked most like this one, nearest first.
    pub analogues: Vec<Analogue>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Enso {
    /// Niño 3.4 over the three months up to the init, in °C from its climatology and trend.
    pub nino34: f64,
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
    /// The index from that init through the nine months after it.
    pub followed: Vec<IndexValue>,
}

impl Context {
    pub(crate) fn new(sst: &Field, index: &ObservedIndex, init: Month) -> Self {
        Self { enso: enso(sst, init), analogues: analogues(sst, index, init) }
    }
}

fn enso(sst: &Field, init: Month) -> Option<Enso> {
    let departures = Departures::fit(&sst.box_means(&NINO_34)?);
    let nino34 = climate::Target::Season(init - 2).mean(|month| departures.get(month))?;
    let state = match nino34 {
        warm if warm >= ENSO_THRESHOLD => EnsoState::ElNino,
        cool if cool <= -ENSO_THRESHOLD => EnsoState::LaNina,
        _ => EnsoState::Neutral,
    };
    Some(Enso { nino34, state })
}

fn analogues(sst: &Field, index: &ObservedIndex, init: Month) -> Vec<Analogue> {
    let maps = AnomalyMaps::fit(sst, init.calendar(), ANALOGUE_LATITUDE);
    let Some(now) = maps.map(init) else { return Vec::new() };
    let areas = maps.grid().areas();
    let product = |a: &[f32], b: &[f32]| -> f64 {
        let terms = areas.iter().zip(a).zip(b).map(|((area, a), b)| area * f64::from(a * b));
        terms.filter(|term| !term.is_nan()).sum()
    };
    let size = product(&now, &now);
    let analogue = |&year: &Month| {
        let then = maps.map(year)?;
        let similarity = product(&now, &then) / (size * product(&then, &then)).sqrt();
        let after = |value: &&IndexValue| (0..=LEADS as i32).contains(&(value.month - year));
        let followed = index.months.iter().filter(after).cloned().collect();
        (year < init && similarity > 0.0).then_some(Analogue { init: year, similarity, followed })
    };
    let mut analogues: Vec<Analogue> = maps.months().iter().filter_map(analogue).collect();
    analogues.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    analogues.truncate(ANALOGUES);
    analogues
}
