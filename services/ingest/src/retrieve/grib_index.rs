//! Fetches only the wanted records of a GRIB2 file, by the byte ranges in its index.

use std::path::Path;

use readers::Quantity;

use super::of_companion;
use crate::download::{Downloader, Transfer, Version};
use crate::failure::Failure;
use crate::feed::{Feed, Item};

const INDEX_BYTES: u64 = 1_000_000;
/// One of CORe's records is about 85 kB.
const RECORD_BYTES: u64 = 50_000_000;

/// A month has 224 to 248 analyses, and real months lack a few. This is three days' worth.
const MOST_MISSING_ANALYSES: u32 = 24;

pub(super) async fn get(
    downloader: &Downloader,
    feed: &Feed,
    item: &Item,
    known: Version,
    to: &Path,
) -> Result<Option<Version>, Failure> {
    // The data's own version counts, since a revision may leave the index as it was.
    let (url, part) = (feed.url(&item.paths[0]), to.with_extension("part"));
    let head = Transfer { unless: known, ..Transfer::head_of(url.clone()) };
    let Some(version) = downloader.get(&head, &part).await? else { return Ok(None) };

    let index_url = feed.url(&item.paths[0].replace(".grb", ".idx"));
    let index = Transfer { most_bytes: INDEX_BYTES, ..Transfer::of(index_url) };
    downloader.get(&index, &part).await.map_err(|failure| of_companion("index", failure))?;
    let index = String::from_utf8_lossy(&tokio::fs::read(&part).await?).into_owned();

    let mut records = Vec::new();
    for hpa in feed.inputs.iter().filter_map(|input| Quantity::of(input).1) {
        let range = Some(height_range(&index, hpa).map_err(Failure::Permanent)?);
        let only_if = version.clone();
        let record =
            Transfer { range, only_if, most_bytes: RECORD_BYTES, ..Transfer::of(url.clone()) };
        downloader.get(&record, &part).await?;
        let record = tokio::fs::read(&part).await?;
        if !record.starts_with(b"GRIB") || !record.ends_with(b"7777") {
            return Err(Failure::Permanent(
                "its index does not point at whole GRIB records".to_owned(),
            ));
        }
        records.extend(record);
    }
    tokio::fs::write(to, records).await?;
    Ok(Some(version))
}

/// Lines are like `2:126745:d=2022010100:HGT:850 mb:248@3 hour ave(anl),missing=0:ens mean`.
fn height_range(index: &str, hpa: f64) -> Result<(u64, Option<u64>), String> {
    let level = format!("{hpa} mb");
    let lines: Vec<(u64, Vec<&str>)> = index
        .lines()
        .map(|line| line.split(':').collect::<Vec<_>>())
        .filter_map(|fields| Some((fields.get(1)?.parse().ok()?, fields)))
        .collect();
    let mut wanted = lines.iter().filter(|(_, fields)| fields.get(3..5) == Some(&["HGT", &level]));
    let (offset, fields) = wanted.next().ok_or(format!("its index lists no HGT at {level}"))?;
    if wanted.next().is_some() {
        return Err(format!("its index lists HGT at {level} more than once"));
    }
    let notes = fields.iter().flat_map(|field| field.split(','));
    let mut missing = notes.filter_map(|note| note.strip_prefix("missing="));
    let few = |count: &str| count.parse().is_ok_and(|count: u32| count <= MOST_MISSING_ANALYSES);
    if let Some(count) = missing.find(|count| !few(count)) {
        return Err(format!("its mean at {level} lacks {count} of the month's analyses"));
    }
    let next = lines.iter().map(|(other, _)| *other).filter(|other| other > offset).min();
    Ok((*offset, next.map(|next| next - 1)))
}

#[cfg(test)]
mod tests {
    use super::height_range;

    #[test]
    fn a_record_runs_to_the_next_or_to_the_end() {
        let index =
            "1:0:d=2022010100:HGT:850 mb:ave,missing=0:\n2:90:d=2022010100:HGT:200 mb:ave\n";
        assert_eq!(height_range(index, 850.0), Ok((0, Some(89))));
        assert_eq!(height_range(index, 200.0), Ok((90, None)));
        assert!(height_range(index, 500.0).unwrap_err().contains("no HGT at 500 mb"));
        let lacking = |count| height_range(&index.replace("missing=0", count), 850.0);
        assert_eq!(lacking("missing=8"), Ok((0, Some(89))));
        assert!(lacking("missing=25").unwrap_err().contains("lacks 25"));
    }

    #[test]
    fn a_real_index_is_understood() {
        let Some(path) = simulation::shared_data("formats/core-pgb-3hourly.idx") else { return };
        let range = height_range(&std::fs::read_to_string(path).unwrap(), 850.0).unwrap();
        assert_eq!(range.0, 6_464_425);
    }
}
