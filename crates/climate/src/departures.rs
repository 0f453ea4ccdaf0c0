use crate::{CalendarMonth, Line, Month, Series};

/// A series as departures from its own climatology and trend.
#[derive(Debug, Clone)]
pub struct Departures {
    lines: [Option<Line>; 12],
    first: Option<Month>,
    /// One slot per month from `first` on, because models look months up in their inner loops.
    values: Vec<Option<f64>>,
}

impl Departures {
    pub fn fit(raw: &Series) -> Self {
        let lines = Line::per_calendar_month(raw);
        let departure = |m: Month| Some(raw.get(m)? - lines[m.calendar().index()]?.at(m));
        let (first, last) = (raw.months().next(), raw.months().next_back());
        let months = first.zip(last).into_iter().flat_map(|(first, last)| first.through(last));
        Self { values: months.map(departure).collect(), lines, first }
    }

    /// A copy without some months. The climatology and trend are not fitted again.
    pub fn only(&self, keep: impl Fn(Month) -> bool) -> Self {
        let values = self.slots().map(|(month, value)| value.filter(|_| keep(month)));
        Self { values: values.collect(), ..*self }
    }

    #[inline]
    pub fn get(&self, month: Month) -> Option<f64> {
        *self.values.get(usize::try_from(month - self.first?).ok()?)?
    }

    pub fn line(&self, month: CalendarMonth) -> Option<&Line> {
        self.lines[month.index()].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Month, f64)> + Clone + '_ {
        self.slots().filter_map(|(month, value)| Some((month, value?)))
    }

    pub fn of_calendar_month(&self, month: CalendarMonth) -> impl Iterator<Item = (Month, f64)> {
        self.iter().filter(move |(own, _)| own.calendar() == month)
    }

    fn slots(&self) -> impl Iterator<Item = (Month, Option<f64>)> + Clone + '_ {
        self.values.iter().zip(0..).filter_map(|(value, step)| Some((self.first? + step, *value)))
    }
}
