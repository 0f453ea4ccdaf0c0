//! The rain that came with past dipole events.

use std::collections::BTreeMap;

use climate::{CalendarTarget, RainRecord, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use verify::{Phase, Terciles};

use crate::ObservedIndex;

/// A season's rain in the years when the dipole was in one phase over the same three months. It is
/// history, and takes no part in the forecast.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AfterEvents {
    /// Each by the season's first month.
    pub years: Vec<i32>,
    /// In how many of them the total was below normal, by this outlook's terciles.
    pub below: usize,
    pub normal: usize,
    pub above: usize,
    /// Their mean total in mm. Null without any.
    pub mean: Option<f64>,
}

/// The dipole's phase in each year of each season.
pub(super) struct DipoleEvents(BTreeMap<CalendarTarget, Vec<(i32, Phase)>>);

impl DipoleEvents {
    pub fn new(dmi: Option<(&ObservedIndex, f64)>) -> Self {
        let mut seasons: BTreeMap<_, Vec<_>> = BTreeMap::new();
        if let Some((dmi, threshold)) = dmi {
            for season in dmi.months.iter().map(|value| Target::Season(value.month)) {
                let phase = dmi.of_target(season).map(|value| Phase::of(value, threshold));
                let dated = phase.map(|phase| (season.first().year(), phase));
                seasons.entry(season.calendar()).or_default().extend(dated);
            }
        }
        Self(seasons)
    }

    pub fn after(
        &self,
        phase: Phase,
        season: CalendarTarget,
        record: &RainRecord,
        terciles: &Terciles,
    ) -> AfterEvents {
        let events = self.0.get(&season).into_iter().flatten().filter(|(_, own)| *own == phase);
        let (years, totals): (Vec<i32>, Vec<f64>) =
            events.filter_map(|(year, _)| Some((*year, record.total(season.of(*year))?))).unzip();
        let [below, normal, above] = [Phase::Negative, Phase::Neutral, Phase::Positive]
            .map(|class| totals.iter().filter(|total| terciles.class_of(**total) == class).count());
        let mean = (!totals.is_empty()).then(|| totals.iter().sum::<f64>() / totals.len() as f64);
        AfterEvents { years, below, normal, above, mean }
    }
}
