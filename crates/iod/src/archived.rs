//! How an operator names a published outlook.

use anyhow::Context;
use climate::{Month, Predictand};
use pipeline::Method;
use store::{Published, Store};

#[derive(clap::Args)]
pub struct Archived {
    /// The outlook's init, such as 2026-07
    init: Month,
    /// By default the last
    #[arg(long)]
    revision: Option<u32>,
    /// By default that of the monthly outlook
    #[arg(long)]
    method: Option<Method>,
    /// By default the DMI. `iod withdraw` then also withdraws what was published with it
    #[arg(long, value_name = "NAME")]
    pub predictand: Option<Predictand>,
}

impl Archived {
    pub async fn find(&self, store: &Store) -> anyhow::Result<Published> {
        let predictand = self.predictand.unwrap_or_default();
        let found = store.outlook(predictand, self.method.as_ref(), self.init, self.revision);
        found.await?.context("the archive has no such outlook")
    }
}
