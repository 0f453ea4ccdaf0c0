//! A map's values as bytes that compress well, with every bit kept.

use crate::{Error, Result};

/// All first bytes, then all second bytes, and so on: neighbours share their high bytes.
pub(super) fn shuffle(map: &[f32]) -> Vec<u8> {
    // Missing is missing, whichever NaN a reader made of it.
    let bits = |value: &f32| if value.is_nan() { f32::NAN } else { *value }.to_bits();
    let mut planes = Vec::with_capacity(4 * map.len());
    for shift in [0, 8, 16, 24] {
        planes.extend(map.iter().map(|value| (bits(value) >> shift) as u8));
    }
    planes
}

pub(super) fn unshuffle(planes: &[u8], cells: usize) -> Result<Vec<f32>> {
    if planes.len() != 4 * cells {
        return Err(Error::Encoding("a map does not fit its grid".to_owned()));
    }
    let [a, b, c, d] = [0, 1, 2, 3].map(|plane| &planes[plane * cells..][..cells]);
    let bytes = a.iter().zip(b).zip(c.iter().zip(d));
    Ok(bytes.map(|((a, b), (c, d))| f32::from_le_bytes([*a, *b, *c, *d])).collect())
}
