//! The factor that gives one index the variance of another.

use crate::{Line, Month, Predictand, Series, Sst};

/// The raw values of an index, and of the one whose variance it is given.
#[derive(Debug, Clone)]
pub struct Rescaling {
    own: Series,
    model: Series,
    detrend: bool,
}

impl Rescaling {
    /// `None` for a predictand that is not rescaled. With `detrend`, variances are around the trend.
    pub fn of(predictand: Predictand, sst: &Sst, detrend: bool) -> Option<Self> {
        let mut model = sst.index(Predictand::Index(predictand.index()?.variance_of?));
        let own = sst.index(predictand);
        model.retain(|month| own.get(month).is_some());
        Some(Self { own, model, detrend })
    }

    /// The ratio of the anomalies' standard deviations, over the months to `keep`.
    pub fn factor(&self, keep: impl Fn(Month) -> bool) -> f64 {
        let squares = |raw: &Series| -> f64 {
            let kept: Series = raw.iter().filter(|(month, _)| keep(*month)).collect();
            let lines = Line::per_calendar_month(&kept);
            let anomaly = |(month, value): (Month, f64)| {
                let line = lines[month.calendar().index()]?;
                Some(value - if self.detrend { line } else { line.flat() }.at(month))
            };
            kept.iter().filter_map(anomaly).map(|anomaly| anomaly * anomaly).sum()
        };
        let ratio = squares(&self.model) / squares(&self.own);
        if ratio.is_normal() { ratio.sqrt() } else { 1.0 }
    }
}
