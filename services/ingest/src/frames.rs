//! The way of a gridded input from its files into the store.

use std::collections::BTreeMap;

use climate::{BoxMeans, Field, Grid, Month};
use store::{InputKey, PackedFrame, Store};

/// Reading blocks, so it is kept off the async threads.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, readers::Error> + Send + 'static,
) -> Result<T, readers::Error> {
    let stopped = |error| Err(readers::Error::Options(format!("reading stopped: {error}")));
    tokio::task::spawn_blocking(work).await.unwrap_or_else(stopped)
}

/// All the maps of one gridded input, compressed.
pub(crate) struct PackedMaps {
    pub input: InputKey,
    product: String,
    grid: Grid,
    frames: Vec<PackedFrame>,
}

impl PackedMaps {
    pub async fn new(
        input: InputKey,
        field: Field,
        boxes: BTreeMap<Month, BoxMeans>,
    ) -> Result<Self, readers::Error> {
        blocking(move || {
            let pack = |(month, map)| PackedFrame::new(month, field.grid(), map, boxes.get(&month));
            let frames = field.iter().map(pack).collect::<Result<_, _>>();
            let frames = frames.map_err(|error| readers::Error::Options(error.to_string()))?;
            Ok(Self { input, grid: field.grid().clone(), product: field.product, frames })
        })
        .await
    }

    /// Gives each month's id.
    pub async fn store(&self, store: &Store) -> store::Result<BTreeMap<Month, i64>> {
        let stored = store.put_frames(&self.input, &self.product, &self.grid, &self.frames).await?;
        let added = stored.iter().filter(|revision| revision.added).count();
        metrics::counter!("iod_frames_stored_total").increment(added as u64);
        Ok(self
            .frames
            .iter()
            .zip(stored)
            .map(|(frame, revision)| (frame.month, revision.id))
            .collect())
    }
}
