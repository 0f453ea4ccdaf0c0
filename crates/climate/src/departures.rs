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
        let months = self.first.into_iter().flat_map(|first| (0..).map(move |step| first + step));
        let values = months.zip(&self.values).map(|(month, value)| value.filter(|_| keep(month)));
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
        let months = self.first.into_iter().flat_map(|first| (0..).map(move |step| first + step));
        months.zip(&self.values).filter_map(|(month, value)| Some((month, (*value)?)))
    }

    pub fn of_calendar_month(
        &self,
        calendar: CalendarMonth,
    ) -> impl Iterator<Item = (Month, f64)> + '_ {
        let span = self.first.map(|first| {
            (first + calendar.since(first.calendar()), first + self.values.len() as i32)
        });
        let months = span.into_iter().flat_map(|(first, end)| first.through(end).step_by(12));
        months.filter_map(|month| Some((month, self.get(month)?)))
    }
}
