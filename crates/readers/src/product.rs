//! A short name for the product in a file. Replies show it, so it never holds a path.

use std::path::Path;

use climate::Month;

const LONGEST: usize = 60;
const REANALYSIS_1: &str = "NCEP Reanalysis 1";

/// A product is known by all of its words, in text reduced to lower-case letters and digits.
const KNOWN: [(&str, &[&str]); 17] = [
    ("ERSST v6", &["ersstv6"]),
    ("ERSST v5", &["ersstv5"]),
    ("ERSST v4", &["ersstv4"]),
    ("ERSST v6", &["extendedreconstructed", "v6"]),
    ("ERSST v5", &["extendedreconstructed", "v5"]),
    ("HadISST2", &["hadisst2", "titchner"]),
    ("HadISST", &["hadisst"]),
    ("COBE-SST2", &["cobesst2"]),
    ("OISST v2.1", &["optimuminterpolation", "version21"]),
    ("OISST v2", &["optimuminterpolation", "sstv2"]),
    (REANALYSIS_1, &["ncepncarreanalysis1"]),
    ("NCEP Reanalysis 2", &["ncepdoe"]),
    ("GODAS", &["godas"]),
    ("PREC/L", &["precipitationreconstructionoverland"]),
    ("CHIRPS", &["chirps"]),
    ("GPCP", &["gpcp"]),
    ("GPCC", &["gpcc"]),
];

/// The well-known product that a file's titles speak of.
pub(crate) fn known(titles: &str) -> Option<&'static str> {
    let text: String = titles.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
    let spoken_of = |words: &[&str]| words.iter().all(|word| text.contains(word));
    KNOWN.iter().find(|(_, words)| spoken_of(words)).map(|(name, _)| *name)
}

/// The name of a file or folder, without its ending.
pub(crate) fn named_after(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let name = path.file_name().unwrap_or("unnamed".as_ref()).to_string_lossy();
    let name = name.trim_end_matches(".gz");
    let stem = name.rsplit_once('.').filter(|_| path.is_file()).map_or(name, |(stem, _)| stem);
    stem.chars().filter(|c| !c.is_control()).take(LONGEST).collect()
}

/// The month in the middle of which a well-known product stopped.
pub(crate) fn partial_month(product: &str) -> Option<Month> {
    Month::new(2026, 3).filter(|_| product == REANALYSIS_1)
}
