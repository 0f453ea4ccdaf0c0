//! What one place's record may tell the forecast from one init.

use climate::{Lead, Month, RainRecord, Target, Years};
use verify::RainTotal;

use super::climatology::{self, normal_years};
use crate::math::median;
use crate::{MIN_TRAINING_YEARS, Protocol};

/// A season is dry where its median total is under this. Its terciles then lie a shower apart.
pub const DRY_SEASON_MM: f64 = 30.0;

/// A place's record without the withheld months.
#[derive(Debug)]
pub struct RainFold {
    record: RainRecord,
    span: Option<(Month, Month)>,
    init: Month,
    base: Years,
}

/// One season at one place, before the ocean is considered.
#[derive(Debug, Clone)]
pub struct RainSeason {
    pub target: Target,
    /// The rain that has fallen, and climatology for the other months.
    pub climatology: RainTotal,
    /// The years that its terciles come from.
    pub base: Years,
    pub is_dry: bool,
    /// The months that do not enter as observed, counted from the init.
    pub(super) rest: Vec<i32>,
    /// Each training year, in ascending order.
    pub(super) years: Vec<PastSeason>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct PastSeason {
    /// That year's init.
    pub init: Month,
    pub in_base: bool,
    total: f64,
    /// The total of the months that do not enter as observed.
    pub rest: f64,
}

impl RainFold {
    pub fn new(record: &RainRecord, protocol: Protocol, init: Month, base: Years) -> Self {
        let mut record = record.clone();
        // The paper's protocols withhold nothing, and leave out only the months that are forecast.
        let hidden =
            |month| protocol.withholds(init, month) || Lead::between(init, month).is_some();
        record.retain(|month| !hidden(month));
        Self { span: record.span(), record, init, base }
    }

    /// A month up to the init enters as observed if the record has it and `may_enter` allows it.
    /// `None` with too few training years.
    pub fn season(&self, target: Target, may_enter: impl Fn(Month) -> bool) -> Option<RainSeason> {
        let (record, init) = (&self.record, self.init);
        let enters = |month: &Month| {
            *month <= init && may_enter(*month) && record.months.get(*month).is_some()
        };
        let (observed, rest): (Vec<Month>, Vec<Month>) = target.months().partition(enters);
        let sum = |months: &[Month], shift: i32| {
            months.iter().try_fold(0.0, |sum, month| Some(sum + record.months.get(*month + shift)?))
        };
        let in_year = |year: i32| {
            let shift = 12 * (year - target.first().year());
            let total = record.total(target.calendar().of(year))?;
            let rest = if observed.is_empty() { total } else { sum(&rest, shift)? };
            Some((year, PastSeason { init: init + shift, in_base: false, total, rest }))
        };
        let (first, last) = self.span?;
        let (dates, mut years): (Vec<i32>, Vec<PastSeason>) =
            (first.year()..=last.year()).filter_map(in_year).unzip();
        let base = normal_years(&dates, self.base).filter(|_| dates.len() >= MIN_TRAINING_YEARS)?;
        for (year, date) in years.iter_mut().zip(dates) {
            year.in_base = (base.first..=base.last).contains(&date);
        }

        let in_base = |of: fn(&PastSeason) -> f64| -> Vec<f64> {
            years.iter().filter(|year| year.in_base).map(of).collect()
        };
        let climate = |of| climatology::fit(&Vec::from_iter(years.iter().map(of)), in_base(of));
        let mut climatology = climate(|year| year.total)?.forecast();
        if !observed.is_empty() {
            (climatology.fallen, climatology.rest) =
                (sum(&observed, 0)?, climate(|year| year.rest)?);
        }
        let is_dry = median(in_base(|year| year.total))? < DRY_SEASON_MM;
        let rest = rest.into_iter().map(|month| month - init).collect();
        Some(RainSeason { target, climatology, base, is_dry, rest, years })
    }
}

impl RainSeason {
    /// How many of its months enter as observed.
    pub fn observed_months(&self) -> usize {
        self.target.months().count() - self.rest.len()
    }
}
