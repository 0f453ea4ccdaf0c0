//! A map's values as compressed bytes, with every bit kept.

use std::io::Read;

use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};

use crate::{Error, Result};

/// All first bytes, then all second bytes, and so on: neighbours share their high bytes.
pub(super) fn planes(map: &[f32]) -> Vec<u8> {
    let mut planes = vec![0; 4 * map.len()];
    for (cell, value) in map.iter().enumerate() {
        // Missing is missing, whichever NaN a reader made of it.
        let value = if value.is_nan() { f32::NAN } else { *value };
        for (plane, byte) in value.to_le_bytes().into_iter().enumerate() {
            planes[cell + plane * map.len()] = byte;
        }
    }
    planes
}

pub(super) fn compress(planes: &[u8]) -> Result<Vec<u8>> {
    read_all(ZlibEncoder::new(planes, Compression::new(2)))
}

pub(super) fn decompress(compressed: &[u8], cells: usize) -> Result<Vec<f32>> {
    let planes = read_all(ZlibDecoder::new(compressed))?;
    if planes.len() != 4 * cells {
        return Err(Error::Encoding("a map does not fit its grid".to_owned()));
    }
    let value = |cell| {
        let byte = |plane: usize| planes[cell + plane * cells];
        f32::from_le_bytes([byte(0), byte(1), byte(2), byte(3)])
    };
    Ok((0..cells).map(value).collect())
}

fn read_all(mut reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(|error| Error::Encoding(error.to_string()))?;
    Ok(bytes)
}
