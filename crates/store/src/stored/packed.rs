//! Values that are stored as compressed bytes: MessagePack in zstd.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The fastest. Postgres's own compression is much slower, and is off for these columns.
const LEVEL: i32 = 1;

pub(crate) fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    zstd::bulk::compress(bytes, LEVEL).map_err(Error::encoding)
}

pub(crate) fn decompress(compressed: &[u8]) -> Result<Vec<u8>> {
    let size = zstd::zstd_safe::get_frame_content_size(compressed).ok().flatten().unwrap_or(0);
    zstd::bulk::decompress(compressed, size as usize).map_err(Error::encoding)
}

pub(crate) fn pack(value: &impl Serialize) -> Result<Vec<u8>> {
    compress(&rmp_serde::to_vec_named(value)?)
}

pub(crate) fn unpack<T: DeserializeOwned>(packed: &[u8]) -> Result<T> {
    Ok(rmp_serde::from_slice(&decompress(packed)?)?)
}
