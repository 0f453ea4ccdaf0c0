//! Reads a retrieved file, off the async threads, and checks it against what it should be.

use std::ops::RangeInclusive;

use climate::{Grid, Month, SST, SST_CHECK, Series};
use formats::{External, Frame, MapSource, Maps, Spelling};
use store::{FrameBatch, Held, InputKey};

use crate::download::http_date;
use crate::failure::Failure;
use crate::feed::{Feed, Item, Supplies, month_of};
use crate::retrieve::Retrieved;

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
pub(crate) struct Frames {
    maps: Option<Maps>,
    pub input: InputKey,
    pub product: String,
    pub known_product: Option<&'static str>,
    pub anomalies: bool,
    pub grid: Grid,
    pub native_grid: String,
}

impl Frames {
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

    pub async fn put(&self, frame: &Frame, batch: &mut FrameBatch) -> store::Result<i64> {
        let Frame { month, ref map, poles } = *frame;
        let frame = store::Frame { month, grid: &self.grid, map, poles };
        let stored = batch.put(&self.input, &self.product, frame).await?;
        metrics::counter!("iod_frames_stored_total").increment(stored.added.into());
        Ok(stored.id)
    }
}

/// Reads the whole of a file. Its maps go into `batch`, if there is one.
pub(crate) async fn decode(
    feed: &Feed,
    item: &Item,
    file: &Retrieved,
    mut batch: Option<&mut FrameBatch>,
) -> Result<Held, Failure> {
    let (etag, last_modified) = (file.version.etag.clone(), file.version.last_modified.clone());
    let mut held = Held { etag, last_modified, ..Held::default() };
    let months = whole_months(feed, item, file);
    for input in &feed.inputs {
        let mask = file.mask.as_ref().map(Into::into);
        let source =
            MapSource { mask, months: Some(months.clone()), ..MapSource::new(input, &file.path) };
        let mut frames = Frames::open(source).await?;
        if let Some(other) =
            frames.known_product.filter(|own| family(own) != family(feed.entry.product))
        {
            return Err(Failure::Lasting(format!("is {other}, not {}", feed.entry.product)));
        }
        if frames.anomalies {
            return Err(Failure::Lasting("holds anomalies, unlike the feed's files".to_owned()));
        }
        frames.product = feed.entry.product.to_owned();
        held.grid = Some(frames.native_grid.clone());
        while let some = frames.more().await?
            && !some.is_empty()
        {
            for frame in some {
                if *input == SST && frame.poles.is_none() {
                    return Err(Failure::Lasting(format!(
                        "has no values in the DMI's boxes in {}",
                        frame.month
                    )));
                }
                let ids = held.frames.entry(frame.month).or_default();
                if let Some(batch) = &mut batch {
                    ids.push(frames.put(&frame, batch).await?);
                }
            }
        }
    }
    held.values = values(feed, item, file, &months).await?;
    if held.frames.is_empty() && held.values.is_empty() {
        let (first, last) = (item.months.start(), item.months.end());
        let wanted = if first == last {
            first.to_string()
        } else {
            format!("a month from {first} to {last}")
        };
        return Err(Failure::Lasting(format!("does not hold the whole of {wanted}")));
    }
    Ok(held)
}

/// Versions are left out: providers' titles lag behind them, and a stale one must not stop a feed.
fn family(product: &str) -> &str {
    product.split(' ').next().unwrap_or_default()
}

/// A file cannot hold the whole of the month in which it was last written.
fn whole_months(feed: &Feed, item: &Item, file: &Retrieved) -> RangeInclusive<Month> {
    let written = file.version.last_modified.as_deref().and_then(http_date).map(month_of);
    // Some mirrors date every file 1970.
    let meant = |written: &Month| written.year() >= 2000 && item.months.contains(written);
    match written.filter(meant).filter(|_| feed.entry.supplies != Supplies::Forecasts) {
        Some(written) => *item.months.start()..=written - 1,
        None => item.months.clone(),
    }
}

/// A published index, or a forecast by target.
async fn values(
    feed: &Feed,
    item: &Item,
    file: &Retrieved,
    months: &RangeInclusive<Month>,
) -> Result<Series, Failure> {
    let (location, spelling) = ((&file.path).into(), Spelling::default());
    Ok(match feed.entry.supplies {
        Supplies::Sst | Supplies::Fields(_) => Series::default(),
        Supplies::CrossCheck => {
            let mut dmi =
                blocking(move || formats::read_series("dmi", &location, spelling)).await?;
            dmi.values.retain(|month| months.contains(&month));
            dmi.values
        }
        Supplies::Forecasts => {
            let external = External { system: item.model.clone(), location };
            let systems = blocking(move || formats::read_coupled(&[external], spelling)).await?;
            let mut forecasts = systems.into_values().next().unwrap_or_default();
            forecasts.remove(months.start()).ok_or_else(|| {
                Failure::Lasting(format!(
                    "does not start in {}, as its name says",
                    *months.start() + 1
                ))
            })?
        }
    })
}

/// The last month of what is held; for a forecast, its init.
pub(crate) fn newest_in(item: &Item, held: &Held) -> Option<Month> {
    let init = item.model.as_ref().map(|_| *item.months.start());
    init.or(held.frames.keys().next_back().copied()).or(held.values.months().next_back())
}
