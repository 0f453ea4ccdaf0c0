//! What all requests share.

use arc_swap::ArcSwap;
use report::reply::{RunReply, Sources};
use report::{Catalogue, Format};
use store::Store;

use crate::Settings;
use crate::http::{Cache, Document, HEAVY_AT_ONCE, Prepared, Turns};

/// The address that agencies poll.
pub const OUTLOOK: &str = "/v1/outlook";

pub struct App {
    pub store: Store,
    pub settings: Settings,
    pub edition: ArcSwap<Edition>,
    pub operations: ArcSwap<Operations>,
    pub turns: Turns,
    /// In `iod serve` the global pool is busy training.
    pub scorers: rayon::ThreadPool,
}

impl App {
    pub fn new(store: Store, settings: Settings) -> anyhow::Result<Self> {
        Ok(Self {
            store,
            settings,
            edition: ArcSwap::from_pointee(Edition::new(None)),
            operations: ArcSwap::default(),
            turns: Turns::new(),
            scorers: rayon::ThreadPoolBuilder::new().num_threads(HEAVY_AT_ONCE).build()?,
        })
    }
}

/// What is published on one day, and the replies made from it so far. It is replaced as a whole,
/// so no reply outlives what it was made from.
pub struct Edition {
    /// Absent until there are data.
    pub catalogue: Option<Catalogue>,
    /// The reply to [`OUTLOOK`], made in advance and never evicted.
    pub outlook: Option<Prepared>,
    pub replies: Cache,
}

impl Edition {
    pub fn new(catalogue: Option<Catalogue>) -> Self {
        let outlook = catalogue.as_ref().and_then(Catalogue::outlook);
        let outlook = outlook.and_then(|reply| Document::of(&reply, Format::Json).ok());
        Self { outlook: outlook.map(Prepared::new), catalogue, replies: Cache::default() }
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
