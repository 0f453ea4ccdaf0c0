//! The names of places.

use climate::Name;

use crate::error::{Defect, defect};

/// Commas separate the names in a list, so they become spaces, as line breaks do.
pub(super) fn place_name(text: &str) -> Result<String, Defect> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace() || c.is_control());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match name.parse::<Name>() {
        Ok(_) => Ok(name),
        Err(_) => Err(defect!(
            "\"{name}\" cannot name a place: a name has 1 to {} bytes",
            Name::MAX_BYTES
        )),
    }
}
