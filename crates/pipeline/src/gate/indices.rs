//! The SST's indices and their boxes. These are small, so a fault that decides the forecast can be
//! lost in the mean of a larger region.

use climate::{Departures, Index, Month, Predictand, Series, Sst};

use super::quantile;

/// The largest change in one month, in usual changes. Real ones have reached 2.6.
const JUMP: f64 = 4.0;
/// In °C, however calm the record has been.
const LEAST_JUMP: f64 = 1.7;
/// A record that lacks its index in more than this share of its months was made that way.
const MOST_LACKING: f64 = 0.05;

#[derive(Default)]
pub(super) struct Indices {
    /// Each one's label, departures and usual change.
    series: Vec<(&'static str, Departures, f64)>,
    /// The default predictand, if nearly every month has it.
    required: Option<Series>,
}

impl Indices {
    pub fn of(sst: &Sst) -> Self {
        let boxes = Index::ALL.iter().flat_map(|index| index.boxes);
        let boxes = boxes.map(|own| (own.label, sst.box_means(own)));
        let indices =
            Index::ALL.iter().map(|index| (index.label, sst.index(Predictand::Index(index))));
        let with_usual_change = |(label, raw): (_, Series)| {
            let departures = Departures::fit(&raw);
            let change =
                |(month, value): (Month, f64)| Some((value - departures.get(month - 1)?).abs());
            let usual = quantile(departures.iter().filter_map(change).collect(), 0.9);
            (label, departures, usual)
        };
        let required = sst.index(Predictand::default());
        let share = required.len() as f64 / sst.field.months().count() as f64;
        Self {
            series: boxes.chain(indices).map(with_usual_change).collect(),
            required: (share >= 1.0 - MOST_LACKING).then_some(required),
        }
    }

    pub fn lacking(&self, month: Month) -> Option<String> {
        let lacks = self.required.as_ref()?.get(month).is_none();
        lacks.then(|| format!("lacks cells of the {}", Predictand::default().label()))
    }

    /// `widening` allows for the months between the two.
    pub fn jump(&self, from: Month, to: Month, widening: f64) -> Option<String> {
        self.series.iter().find_map(|(label, departures, usual)| {
            let change = departures.get(to)? - departures.get(from)?;
            (change.abs() > widening * (JUMP * usual).max(LEAST_JUMP)).then(|| {
                format!(
                    "jumps by {change:+.2} °C from {from} in the {label}, where {usual:.2} is usual"
                )
            })
        })
    }
}
