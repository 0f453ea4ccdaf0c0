//! Linear scales and their ticks.

use super::canvas::{WIDTH, text_width};
use super::text::number;

/// A range of values, and those of them that get a label.
pub struct Axis {
    pub from: f64,
    pub to: f64,
    pub ticks: Vec<(f64, String)>,
}

/// An axis includes zero unless its values lie this many times their range away from it, and are
/// larger than any score or anomaly.
const FAR_FROM_ZERO: f64 = 2.0;
const NEAR_ZERO: f64 = 5.0;

impl Axis {
    /// The range between round numbers that holds all the finite values and zero.
    pub fn covering(values: impl IntoIterator<Item = f64>) -> Self {
        let (mut low, mut high) = range(values).unwrap_or_default();
        // Zero would flatten a series that varies little around a large value, such as a lake's level.
        if low.abs().min(high.abs()) < FAR_FROM_ZERO * (high - low)
            || high - low < 1e-9 * high.abs()
            || low.abs().max(high.abs()) <= NEAR_ZERO
        {
            (low, high) = (low.min(0.0), high.max(0.0));
        }
        let high = if high - low < 1e-12 { low + 1.0 } else { high };
        let step = round_step((high - low) / 7.0);
        // A value on a round number must not add a step through rounding.
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let ticks = (first as i64..=last as i64).map(|steps| steps as f64 * step);
        let ticks = ticks.map(|value| (value, number(value, decimals))).collect();
        Self { from: first * step, to: last * step, ticks }
    }

    /// The given range, rounded outwards, or else one that covers the values.
    pub fn over(range: Option<[f64; 2]>, values: impl IntoIterator<Item = f64>) -> Self {
        range.map_or_else(|| Self::covering(values), Self::covering)
    }

    /// Time in years, with whole years as ticks.
    pub fn years(values: impl IntoIterator<Item = f64>) -> Self {
        let (first, last) = range(values).unwrap_or_default();
        let step = round_step(((last - first) / 9.0).max(1.0)) as i32;
        let ticks = (first.ceil() as i32..=last as i32).filter(|year| year % step == 0);
        let ticks = ticks.map(|year| (f64::from(year), year.to_string())).collect();
        Self { from: first - 0.5, to: last + 0.5, ticks }
    }

    /// One slot per label, centred on 0, 1, 2… Labels are thinned where they would collide.
    pub fn slots(labels: &[impl AsRef<str>]) -> Self {
        let slots = labels.len().max(1) as f64;
        let widest = labels.iter().map(|label| text_width(label.as_ref())).fold(0.0, f64::max);
        let every = ((widest + 2.0) * slots / (0.86 * WIDTH)).ceil() as usize;
        let ticks = labels.iter().enumerate().step_by(every);
        let ticks = ticks.map(|(slot, label)| (slot as f64, label.as_ref().to_owned())).collect();
        Self { from: -0.5, to: slots - 0.5, ticks }
    }

    /// From 0 to 1, labelled in per cent.
    pub fn percent() -> Self {
        let ticks = (0..=5).map(|fifths| (f64::from(fifths) / 5.0, (20 * fifths).to_string()));
        Self { from: 0.0, to: 1.0, ticks: ticks.collect() }
    }

    /// How far along the axis a value lies, from 0 to 1. What lies beyond is put at its end.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.from) / (self.to - self.from)).clamp(0.0, 1.0)
    }
}

fn range(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// The first of 1, 2, 5, 10, 20… or their fractions that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= least).unwrap_or(10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_reach_past_the_values() {
        assert_eq!(labels(Axis::covering([-0.7, f64::NAN, 1.2])), "−1.0 −0.5 0.0 0.5 1.0 1.5");
        assert_eq!(labels(Axis::covering([0.6])), "0.0 0.1 0.2 0.3 0.4 0.5 0.6");
        assert_eq!(labels(Axis::covering([])), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(Axis::years([1982.0, 2018.0])), "1985 1990 1995 2000 2005 2010 2015");
    }

    #[test]
    fn crowded_labels_are_thinned() {
        assert_eq!(Axis::slots(&["1982"; 12]).ticks.len(), 12);
        assert_eq!(Axis::slots(&["1982"; 20]).ticks.len(), 10);
    }
}
