//! The way of a gridded input into the store, a few frames at a time.

use climate::{Grid, SST, SST_CHECK};
use formats::{Frame, Frames, MapSource};
use store::{FrameBatch, InputKey, NewFrame};

/// Frames that are held in memory at once.
const FRAMES_AT_ONCE: usize = 64;

/// Reading blocks, so it is kept off the threads that carry the heartbeats.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, formats::Error> + Send + 'static,
) -> Result<T, formats::Error> {
    let stopped = |error| Err(formats::Error::Options(format!("reading stopped: {error}")));
    tokio::task::spawn_blocking(work).await.unwrap_or_else(stopped)
}

/// The frames of one gridded input.
pub(crate) struct FrameReader {
    maps: Option<Frames>,
    pub input: InputKey,
    pub product: String,
    pub known_product: Option<&'static str>,
    pub anomalies: bool,
    pub grid: Grid,
    pub native_grid: String,
}

impl FrameReader {
    pub async fn open(source: MapSource) -> Result<Self, formats::Error> {
        let input = match source.name.as_str() {
            SST => InputKey::Sst,
            SST_CHECK => InputKey::SstCheck,
            name => InputKey::Field(name.to_owned()),
        };
        let maps = blocking(move || source.frames()).await?;
        let native = maps.native_grid();
        let ((south, west), (north, east)) = (native.centre(0), native.centre(native.cells() - 1));
        let (rows, columns) = (native.lats().len(), native.lons().len());
        Ok(Self {
            input,
            product: maps.product_name().to_owned(),
            known_product: maps.known_product(),
            anomalies: maps.are_anomalies(),
            grid: maps.grid().clone(),
            native_grid: format!(
                "{rows} × {columns} cells from {south}°, {west}° to {north}°, {east}°"
            ),
            maps: Some(maps),
        })
    }

    /// The next few, or none at the end.
    pub async fn more(&mut self) -> Result<Vec<Frame>, formats::Error> {
        let Some(mut maps) = self.maps.take() else { return Ok(Vec::new()) };
        let read =
            move || Ok((maps.by_ref().take(FRAMES_AT_ONCE).collect::<Result<Vec<_>, _>>()?, maps));
        let (frames, maps) = blocking(read).await?;
        self.maps = Some(maps).filter(|_| frames.len() == FRAMES_AT_ONCE);
        Ok(frames)
    }

    pub async fn store(&self, frame: &Frame, batch: &mut FrameBatch) -> store::Result<i64> {
        let Frame { month, ref map, poles } = *frame;
        let frame = NewFrame { month, grid: &self.grid, map, poles };
        let stored = batch.put(&self.input, &self.product, frame).await?;
        metrics::counter!("iod_frames_stored_total").increment(stored.added.into());
        Ok(stored.id)
    }
}
