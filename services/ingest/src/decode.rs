//! Reads a retrieved file, checks it against what its feed should hold, and stores its maps.

use std::ops::RangeInclusive;

use climate::{Month, SST, Series};
use formats::{External, MapSource, Spelling};
use store::{FrameBatch, Held};

use crate::download::http_date;
use crate::failure::Failure;
use crate::feed::{Feed, Item, Supplies};
use crate::frames::{FrameReader, blocking};
use crate::retrieve::Retrieved;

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
        let mut frames = FrameReader::open(source).await?;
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
                    ids.push(frames.store(&frame, batch).await?);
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

fn whole_months(feed: &Feed, item: &Item, file: &Retrieved) -> RangeInclusive<Month> {
    let written = file.version.last_modified.as_deref().and_then(http_date);
    let unfinished =
        written.and_then(formats::unfinished_month).filter(|m| item.months.contains(m));
    match unfinished.filter(|_| feed.entry.supplies != Supplies::Forecasts) {
        Some(unfinished) => *item.months.start()..=unfinished - 1,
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
