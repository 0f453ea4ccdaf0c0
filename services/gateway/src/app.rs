//! What all requests share.

use api::Format;
use api::reply::{RunReply, Sources};
use arc_swap::ArcSwap;
use climate::Predictand;
use store::Store;

use crate::Settings;
use crate::catalogue::Catalogue;
use crate::limits::{HEAVY_AT_ONCE, InFlightLimiter, RateLimiter, RenderLimiter};
use crate::response::{Document, Prepared, Problem, ResponseCache};

pub struct App {
    pub store: Store,
    pub settings: Settings,
    pub published: ArcSwap<PublishedState>,
    pub operations: ArcSwap<Operations>,
    pub rate_limiter: RateLimiter,
    pub render_limiter: RenderLimiter,
    pub in_flight_limiter: InFlightLimiter,
    /// Computes scores, because in `iod serve` the global pool is busy training.
    pub scorers: rayon::ThreadPool,
}

impl App {
    pub fn new(store: Store, settings: Settings) -> anyhow::Result<Self> {
        Ok(Self {
            store,
            rate_limiter: RateLimiter::new(&settings),
            settings,
            published: ArcSwap::from_pointee(PublishedState::new(Vec::new())),
            operations: ArcSwap::default(),
            render_limiter: RenderLimiter::new(),
            in_flight_limiter: InFlightLimiter::new(),
            scorers: rayon::ThreadPoolBuilder::new().num_threads(HEAVY_AT_ONCE).build()?,
        })
    }
}

/// What is published on one day, and the replies made from it so far. It is replaced as a whole,
/// so no reply outlives what it was made from.
pub struct PublishedState {
    /// One for each predictand that has data.
    pub catalogues: Vec<Catalogue>,
    /// The reply to `/v1/outlook`, made in advance and never evicted.
    pub outlook: Option<Prepared>,
    pub replies: ResponseCache,
}

impl PublishedState {
    pub fn new(catalogues: Vec<Catalogue>) -> Self {
        let mut state = Self { catalogues, outlook: None, replies: ResponseCache::new() };
        let outlook = state.catalogue(Predictand::default()).and_then(Catalogue::outlook);
        let outlook = outlook.and_then(|reply| Document::of(&reply, Format::Json).ok());
        state.outlook = outlook.map(Prepared::new);
        state
    }

    pub fn catalogue(&self, predictand: Predictand) -> Option<&Catalogue> {
        self.catalogues.iter().find(|catalogue| catalogue.predictand() == predictand)
    }
}

/// What changes from second to second, and so is never cached.
#[derive(Clone, Default)]
pub struct Operations {
    pub sources: Sources,
    pub runs: Vec<RunReply>,
    /// The run of the last monthly outlook.
    pub outlook_run: Option<RunReply>,
}

impl Operations {
    /// Says why there is no outlook to serve.
    pub fn no_outlook_yet(&self) -> Problem {
        let Self { sources, outlook_run, .. } = self;
        let mut required = sources.sources.iter().filter(|source| source.required);
        let failing = required.find_map(|source| Some((&source.name, source.last_error.as_ref()?)));
        let why = match (outlook_run, failing) {
            _ if !sources.database_reachable => "the database does not answer".to_owned(),
            (Some(RunReply { error: Some(error), .. }), _) => format!("its run failed: {error}"),
            (Some(run), _) => format!("its run is {} ({})", run.state, run.progress()),
            (None, Some((source, error))) => format!("source {source} failed: {error}"),
            (None, None) => "the data are being read".to_owned(),
        };
        Problem::unavailable(format!("There is no outlook yet: {why}."))
            .with_progress(outlook_run.clone())
    }
}
