//! Numbers that stand for a missing value.

use std::sync::LazyLock;

use regex::Regex;

/// No index is this large, and the fill values of floats are.
pub(crate) const HUGE: f64 = 1e19;
/// The ends of 16- and 32-bit integers, and other round numbers that programs fill gaps with.
const ROUND_MARKERS: [f64; 9] =
    [32_767.0, 32_768.0, 65_535.0, 2_147_483_647.0, 2_147_483_648.0, 1e3, 1e4, 1e6, 1e10];

/// As in CPT's `cpt:missing=-999`, or a note such as "Missing value: -88".
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    let words =
        r"(?:missing|fill_?value|undef|no[ _]?data)(?:[ _](?:values?|data|code|flag|is|are))*";
    Regex::new(&format!(r#"(?i-u){words}[ \t=:,;"]+(-?[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?)"#))
        .expect("the pattern is valid")
});

/// The markers that a table's titles, comments or footnotes name. A small or positive number there
/// is more likely a count or a year, and a row's own cell "missing" declares nothing.
pub(crate) fn declared_markers(text: &str) -> Vec<f64> {
    let notes =
        text.lines().filter(|line| !line.trim_start().starts_with(|c: char| c.is_ascii_digit()));
    let declared = notes.filter_map(|line| DECLARATION.captures(line)?[1].parse().ok());
    declared.filter(|marker: &f64| *marker <= -5.0 || *marker >= 5_000.0).take(8).collect()
}

/// A number such as -99.99, 999 or -32768 is a marker where it lies far from all the others.
///
/// Headers cannot be trusted to name it: PSL's Niño 3.4 declares -99.99 and uses -9999.
pub fn blank_markers(values: &mut [f64]) {
    let others = values.iter().copied().filter(|value| value.abs() < HUGE && !may_mark(*value));
    let (low, high) = others.fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(v), high.max(v)));
    let near = if low <= high { low - (high - low)..=high + (high - low) } else { 0.0..=0.0 };
    for value in values {
        if value.abs() >= HUGE || !near.contains(value) && may_mark(*value) {
            *value = f64::NAN;
        }
    }
}

pub(crate) fn may_mark(value: f64) -> bool {
    if value.abs() <= 9.0 || value.is_nan() {
        return false;
    }
    let digits = (value.abs() as f32).to_string().replace('.', "");
    let digits = digits.trim_end_matches('0');
    let repeats = |digit| digits.bytes().all(|other| other == digit);
    digits.len() > 1 && repeats(b'9')
        || digits.len() > 2 && value < 0.0 && (repeats(b'7') || repeats(b'8'))
        || ROUND_MARKERS.contains(&value.abs())
}
