//! The months that a file's name claims.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::LazyLock;

use climate::Month;
use regex::Regex;

/// Runs of digits, with the hyphens and underscores between them.
static DIGITS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+(?:[-_][0-9]+)*").expect("the pattern is valid"));

/// One month, as in `ersst.v5.201812.nc` and CESM's `h0.1991-01.nc`, or a range, as in CMIP's
/// `tos_199101-200012.nc`. A single day is more often that of a download, and claims nothing.
pub fn months_in_name(path: &Path) -> Option<RangeInclusive<Month>> {
    let name = path.file_name()?.to_str()?;
    let after_letter = |at: usize| name[..at].ends_with(|c: char| c.is_ascii_alphabetic());
    let mut claims = DIGITS.find_iter(name).filter_map(|run| {
        // The digits of `v5_201812` begin with a version.
        let skipped = usize::from(after_letter(run.start()));
        let words: Vec<&str> = run.as_str().split(['-', '_']).skip(skipped).collect();
        match words[..] {
            [only] if only.len() == 6 => month(only).map(|month| month..=month),
            [year, number] if (year.len(), number.len()) == (4, 2) => {
                month(&format!("{year}{number}")).map(|month| month..=month)
            }
            [first, last] if first.len() == last.len() && [6, 8].contains(&first.len()) => {
                Some(month(&first[..6])?..=month(&last[..6])?)
            }
            _ => None,
        }
    });
    claims.next().filter(|_| claims.next().is_none())
}

fn month(digits: &str) -> Option<Month> {
    let digits: u32 = digits.parse().ok().filter(|digits| (180_000..220_000).contains(digits))?;
    Month::new((digits / 100) as i32, digits % 100)
}
