//! Everything that has been published, from which every reply and page is made.

use std::sync::Arc;

use climate::{AnomalyMaps, CalendarMonth, Field, Grid, Month};
use pipeline::{Forecast, Method, ObservedIndex, Protocol, Survey};

use crate::reply::{Archive, Clock, Filter, List, OutlookReply, System, TrackRecords};
use crate::write::Provenance;

#[derive(Debug, Clone)]
pub struct Catalogue {
    /// The method that is served where none is asked for.
    pub method: Method,
    pub sample: bool,
    pub index: Arc<ObservedIndex>,
    pub archive: Archive,
    pub track_records: TrackRecords,
    /// Those of the default method come first.
    pub hindcasts: Arc<[Forecast]>,
    /// The hindcasts that are planned and not yet there.
    pub awaited: Vec<(System, CalendarMonth)>,
    pub surveys: Vec<Arc<Survey>>,
    /// The ocean at the init of the newest outlook.
    pub ocean: Option<Arc<AnomalyMap>>,
    pub clock: Clock,
}

impl Catalogue {
    pub fn provenance(&self) -> Provenance {
        Provenance { index: self.index.index.clone(), sample: self.sample }
    }

    /// The newest outlook of the default method.
    pub fn outlook(&self) -> Option<OutlookReply<'_>> {
        Some(self.archive.reply(self.archive.newest(&self.method)?, self.clock))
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
        let wanted = |(system, init): &(System, _)| {
            filter.rank(system).is_some() && filter.inits.contains(*init)
        };
        !self.awaited.iter().any(wanted)
    }
}

/// One month's SST as departures from climatology and trend, in °C.
#[derive(Debug, Clone)]
pub struct AnomalyMap {
    pub month: Month,
    pub product: String,
    pub grid: Grid,
    /// NaN on land and ice.
    pub values: Vec<f32>,
}

impl AnomalyMap {
    pub fn new(sst: &Field, month: Month) -> Option<Self> {
        let values = AnomalyMaps::fit(sst, month.calendar(), 90.0).map(month)?;
        Some(Self { month, product: sst.product.clone(), grid: sst.grid().clone(), values })
    }
}
