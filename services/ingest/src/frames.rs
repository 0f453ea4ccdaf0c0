//! The way of a gridded input from its files into the store.

use std::collections::BTreeMap;

use climate::{Grid, Month};
use formats::MapSource;
use store::{InputKey, PackedFrame, Store};

/// Reading blocks, so it is kept off the async threads.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, formats::Error> + Send + 'static,
) -> Result<T, formats::Error> {
    let stopped = |error| Err(formats::Error::Options(format!("reading stopped: {error}")));
    tokio::task::spawn_blocking(work).await.unwrap_or_else(stopped)
}

/// All the maps of one gridded input, compressed.
pub(crate) struct PackedMaps {
    pub input: InputKey,
    pub product: String,
    pub known_product: Option<&'static str>,
    pub anomalies: bool,
    pub grid: Grid,
    pub native_grid: String,
    pub frames: Vec<PackedFrame>,
    pub notices: Vec<formats::Notice>,
}

impl PackedMaps {
    pub async fn read(source: MapSource) -> Result<Self, formats::Error> {
        blocking(move || {
            let mut maps = source.frames()?;
            let native = maps.native_grid();
            let ((south, west), (north, east)) =
                (native.centre(0), native.centre(native.cells() - 1));
            let (rows, columns) = (native.lats().len(), native.lons().len());
            let mut packed = Self {
                input: InputKey::gridded(&source.name),
                product: maps.product_name().to_owned(),
                known_product: maps.known_product(),
                anomalies: maps.are_anomalies(),
                grid: maps.grid().clone(),
                native_grid: format!(
                    "{rows} × {columns} cells from {south}°, {west}° to {north}°, {east}°"
                ),
                frames: Vec::new(),
                notices: Vec::new(),
            };
            for frame in maps.by_ref() {
                let frame = frame?;
                let frame = PackedFrame::new(frame.month, &packed.grid, &frame.map, frame.poles);
                packed
                    .frames
                    .push(frame.map_err(|error| formats::Error::Options(error.to_string()))?);
            }
            packed.notices = maps.notices().to_vec();
            Ok(packed)
        })
        .await
    }

    /// The months that are of use. An SST's need their poles.
    pub fn usable_months(&self) -> impl Iterator<Item = Month> + '_ {
        let is_sst = matches!(self.input, InputKey::Sst | InputKey::SstCheck);
        self.frames
            .iter()
            .filter(move |frame| frame.poles.is_some() || !is_sst)
            .map(|frame| frame.month)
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
