//! Everything that has been published of one predictand, from which every reply and page is made.

use std::collections::BTreeMap;
use std::sync::Arc;

use api::Provenance;
use api::figure::why::AnomalyMap;
use api::reply::{IssuedScores, OutlookReply, Predictors, RegionCollection, TriggerTest};
use climate::{CalendarMonth, InitSelection, Predictand, TargetSelection};
use evaluation::{Archive, Clock, Filter, ForecastSystem, IssuedOutlook, List, Rule, TrackRecords};
use pipeline::{Forecast, Method, ObservedIndex, Protocol, Survey};

#[derive(Debug, Clone)]
pub struct Catalogue {
    /// False once the service no longer forecasts it. Its archive stays open.
    pub planned: bool,
    /// The method that is served where none is asked for.
    pub method: Method,
    pub sample: bool,
    pub index: Arc<ObservedIndex>,
    pub archive: Archive,
    /// Scored once per publication, so that no request's work grows with the archive.
    pub track_records: Arc<BTreeMap<Method, TrackRecords>>,
    /// Those of the default method come first.
    pub hindcasts: Arc<[Forecast]>,
    /// The hindcasts that are planned and not yet there.
    pub awaited: Vec<(ForecastSystem, CalendarMonth)>,
    pub surveys: Vec<Arc<Survey>>,
    /// The ocean at the init of the newest outlook.
    pub ocean: Option<Arc<AnomalyMap>>,
    pub clock: Clock,
}

impl Catalogue {
    pub fn predictand(&self) -> Predictand {
        self.provenance().predictand()
    }

    pub fn provenance(&self) -> Provenance {
        Provenance { index: self.index.index.clone(), sample: self.sample }
    }

    /// The newest outlook of the default method.
    pub fn outlook(&self) -> Option<OutlookReply<'_>> {
        Some(self.reply(self.archive.newest(&self.method)?))
    }

    pub fn reply<'a>(&self, issue: &'a IssuedOutlook) -> OutlookReply<'a> {
        OutlookReply::archived(issue, &self.archive, self.clock)
    }

    pub fn issued_scores(&self, method: Method) -> IssuedScores {
        let records = self.track_records.get(&method);
        IssuedScores::new(self.provenance(), method, records.unwrap_or(&TrackRecords::default()))
    }

    pub fn test_trigger(&self, rule: Rule) -> Result<TriggerTest, evaluation::Error> {
        let complete = !self.awaited.contains(&(rule.system(), rule.init));
        TriggerTest::new(
            rule,
            &self.hindcasts,
            (&self.archive, self.clock),
            self.provenance(),
            complete,
        )
    }

    /// A season stands for its months, since regions are found month by month.
    pub fn predictors(&self, inits: InitSelection, targets: &TargetSelection) -> Predictors {
        let months = targets.iter().flat_map(|target| target.of(0).months());
        let months: Vec<_> = months.map(|month| month.calendar()).collect();
        let surveys = self.surveys.iter().map(|survey| &**survey);
        let surveys = surveys.filter(|s| inits.contains(s.init) && months.contains(&s.target));
        Predictors {
            regions: RegionCollection::of(surveys, self.provenance()),
            complete: self.is_complete(&Filter { inits, ..Filter::default() }),
        }
    }

    /// Fills in the default method and protocol, so that nothing in sample is served unasked.
    pub fn with_defaults(&self, filter: Filter) -> Filter {
        Filter {
            methods: filter.methods.or_else(|| Some(List(vec![self.method.clone()]))),
            protocols: filter.protocols.or_else(|| Some(List(vec![Protocol::default()]))),
            ..filter
        }
    }

    /// Whether no hindcast that would pass the filter is still awaited.
    pub fn is_complete(&self, filter: &Filter) -> bool {
        let wanted = |(system, init): &(ForecastSystem, _)| {
            filter.rank(system).is_some() && filter.inits.contains(*init)
        };
        !self.awaited.iter().any(wanted)
    }
}
