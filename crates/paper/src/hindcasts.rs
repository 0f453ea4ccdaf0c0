//! The forecasts, sorted into the systems that the report compares.

use std::collections::{BTreeMap, BTreeSet};

use charts::{CategorySeries, LineStyle};
use climate::{CalendarMonth, Years};
use pipeline::{Forecast, Method, Protocol};
use verify::{Bootstrap, Case, Comparison, Estimate, MeanSkill, Scores};

use super::published::{INITS, RECENT_PERIOD, TARGETS, WHOLE_PERIOD};

/// One method under one protocol.
#[derive(Clone)]
pub struct SystemHindcasts {
    name: String,
    pub style: LineStyle,
    pub in_sample: bool,
    /// What every picture of it must say about its data.
    pub stamp: Option<&'static str>,
    /// By init and target, in order of year.
    cells: BTreeMap<(CalendarMonth, CalendarMonth), Vec<Case>>,
}

impl SystemHindcasts {
    fn new<'a>(
        name: &str,
        style: LineStyle,
        forecasts: impl Iterator<Item = &'a Forecast>,
    ) -> Self {
        let mut system = Self {
            name: name.to_owned(),
            style,
            in_sample: false,
            stamp: None,
            cells: BTreeMap::new(),
        };
        for forecast in forecasts {
            system.in_sample |= forecast.in_sample;
            if let Some(case) = forecast.case() {
                let cell = (forecast.init.calendar(), forecast.target.first().calendar());
                system.cells.entry(cell).or_default().push(case);
            }
        }
        system
    }

    /// Its name, which says so if it is in sample.
    pub fn label(&self) -> String {
        format!("{}{}", self.name, if self.in_sample { " (in sample)" } else { "" })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn cases(&self, init: CalendarMonth, target: CalendarMonth) -> &[Case] {
        self.cells.get(&(init, target)).map_or(&[], Vec::as_slice)
    }

    /// The cases of each target from each of `inits`.
    pub fn cells(&self, inits: &[CalendarMonth]) -> Vec<&[Case]> {
        inits.iter().flat_map(|init| TARGETS.map(|target| self.cases(*init, target))).collect()
    }

    /// From the first to the last year with a forecast from one of `inits`.
    pub fn years(&self, inits: &[CalendarMonth]) -> Option<Years> {
        let years: BTreeSet<i32> =
            self.cells(inits).concat().iter().map(|case| case.year).collect();
        Some(Years::new(*years.first()?, *years.last()?))
    }

    pub fn within(&self, years: Years) -> Self {
        self.keeping(|_, _, year| (years.first..=years.last).contains(&year))
    }

    /// Only the forecasts that `other` made too.
    pub fn shared_with(&self, other: &Self) -> Self {
        self.keeping(|init, target, year| other.cases(init, target).iter().any(|c| c.year == year))
    }

    fn keeping(&self, keep: impl Fn(CalendarMonth, CalendarMonth, i32) -> bool) -> Self {
        let mut kept = self.clone();
        for ((init, target), cases) in &mut kept.cells {
            cases.retain(|case| keep(*init, *target, case.year));
        }
        kept
    }

    /// The same forecasts, filed under the month in which a coupled model starts: the one after
    /// the last that it has seen.
    pub fn by_start_month(&self) -> Self {
        let later =
            self.cells.iter().map(|((init, target), cases)| ((*init + 1, *target), cases.clone()));
        Self { cells: later.collect(), ..self.clone() }
    }

    pub fn scores(&self, init: CalendarMonth, target: CalendarMonth) -> Scores {
        verify::scores(self.cases(init, target), &Bootstrap::default())
    }

    pub fn pooled_scores(&self, inits: &[CalendarMonth]) -> Scores {
        verify::scores(&self.cells(inits).concat(), &Bootstrap::default())
    }

    pub fn mean_skill(&self, inits: &[CalendarMonth]) -> MeanSkill {
        verify::mean_skill(&self.cells(inits), &Bootstrap::default())
    }

    pub fn against(&self, other: &Self, inits: &[CalendarMonth]) -> Comparison {
        let pairs: Vec<_> = self.cells(inits).into_iter().zip(other.cells(inits)).collect();
        verify::compare(&pairs, &Bootstrap::default())
    }

    /// One score for each target, to draw.
    pub fn curve(&self, init: CalendarMonth, score: fn(&Scores) -> Estimate) -> CategorySeries {
        let estimates = TARGETS.iter().map(|target| score(&self.scores(init, *target))).collect();
        CategorySeries { name: self.label(), style: self.style, estimates }
    }
}

pub struct ComparedSystems {
    /// The paper's own regions and networks.
    pub tables: SystemHindcasts,
    /// The same, trained on 70% and on 80% of each sample.
    pub subsampled: [SystemHindcasts; 2],
    /// Regions screened on all years.
    pub screened: SystemHindcasts,
    /// Regions screened in each fold.
    pub nested: SystemHindcasts,
    pub persistence: SystemHindcasts,
    /// The mean of the coupled systems.
    pub coupled: SystemHindcasts,
    pub coupled_members: Vec<SystemHindcasts>,
    /// The paper's two periods, cut to the years in which its networks have all their inputs.
    pub recent: Years,
    pub whole: Years,
}

impl ComparedSystems {
    pub fn new<'a>(
        forecasts: impl Iterator<Item = &'a Forecast> + Clone,
        stamp: Option<&'static str>,
    ) -> Self {
        let system = |name: &str, style, method: Method, protocol| {
            let own = forecasts.clone().filter(|f| f.method == method && f.protocol == protocol);
            SystemHindcasts { stamp, ..SystemHindcasts::new(name, style, own) }
        };
        let paper = |name, protocol| system(name, LineStyle::RED, Method::PAPER, protocol);
        let nested = |name: &str, style, method| system(name, style, method, Protocol::Nested);
        let members: BTreeSet<&str> = forecasts.clone().filter_map(|f| f.method.system()).collect();
        let tables = paper("Paper’s tables", Protocol::Paper);
        let span = |period| tables.within(period).years(&INITS).unwrap_or(period);
        Self {
            subsampled: [
                paper("Paper’s tables, 70% of each sample", Protocol::Paper70),
                paper("Paper’s tables, 80% of each sample", Protocol::Paper80),
            ],
            screened: system("Screened", LineStyle::ORANGE, Method::SCREENED, Protocol::Paper),
            nested: nested("Nested", LineStyle::BLUE, Method::SCREENED),
            persistence: nested("Persistence", LineStyle::GREY, Method::PERSISTENCE),
            coupled: nested("Coupled mean", LineStyle::GREEN, Method::COUPLED),
            coupled_members: (members.into_iter())
                .map(|name| nested(name, LineStyle::GREEN, Method::coupled(name)))
                .collect(),
            recent: span(RECENT_PERIOD),
            whole: span(WHOLE_PERIOD),
            tables,
        }
    }

    /// The four that most figures show.
    pub fn main(&self, years: Years) -> [SystemHindcasts; 4] {
        [&self.tables, &self.screened, &self.nested, &self.persistence].map(|s| s.within(years))
    }
}
