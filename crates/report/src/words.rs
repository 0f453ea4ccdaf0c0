//! Numbers, dates and names as readers expect them.

use chrono::{DateTime, SecondsFormat, Utc};
use climate::{Month, Target};
use formats::write::Provenance;
use verify::{Estimate, Phase};

pub const SAMPLE: &str = "This is a demonstration on the bundled sample, not a current forecast.";
pub const IN_SAMPLE: &str =
    "The predictors were chosen on the years that are scored, so the skill is overstated.";

/// "October 2026".
pub fn month(month: Month) -> String {
    format!("{} {}", month.calendar(), month.year())
}

/// "October 2026", "October–December 2026" or "December 2026–February 2027".
pub fn target(target: Target) -> String {
    let (first, last) = (target.first(), target.last());
    match target {
        Target::Month(_) => month(first),
        _ if first.year() == last.year() => format!("{}–{}", first.calendar(), month(last)),
        _ => format!("{}–{}", month(first), month(last)),
    }
}

/// "2026-08-03T09:15:00Z".
pub fn instant(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// Rounding never makes an outcome look certain or impossible.
pub fn chance(probability: f64) -> String {
    match probability {
        ..0.005 => "<1%".to_owned(),
        0.995.. => ">99%".to_owned(),
        _ => format!("{:.0}%", 100.0 * probability),
    }
}

/// "+0.42" or "−0.10".
pub fn signed(value: f64) -> String {
    let sign = if value <= -0.005 {
        "−"
    } else if value >= 0.005 {
        "+"
    } else {
        ""
    };
    format!("{sign}{:.2}", value.abs())
}

/// "0.42 (0.18 to 0.61)".
pub fn estimate(estimate: &Estimate) -> String {
    let number = |value| signed(value).replace('+', "");
    match (estimate.value, estimate.interval()) {
        (Some(value), Some(ends)) => {
            format!("{} ({} to {})", number(value), number(ends.low), number(ends.high))
        }
        (value, _) => value.map_or("–".to_owned(), number),
    }
}

pub fn phase(phase: Phase) -> &'static str {
    match phase {
        Phase::Negative => "negative",
        Phase::Neutral => "neutral",
        Phase::Positive => "positive",
    }
}

/// "1 year" or "3 years".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a", "a and b" or "a, b and c".
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Lines for a terminal, which names from users' files cannot steer.
pub fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| line.replace(char::is_control, " ") + "\n").collect()
}

/// The lines above a table: what it shows, of which index, and any warning.
pub fn heading(subject: &str, provenance: &Provenance, in_sample: bool) -> String {
    let title = format!("{subject} (°C; {})", provenance.describe());
    let sample = provenance.sample.then(|| format!("SAMPLE. {SAMPLE}"));
    let in_sample = in_sample.then(|| format!("IN SAMPLE. {IN_SAMPLE}"));
    lines([title].into_iter().chain(sample).chain(in_sample)) + "\n"
}

/// Nothing where no network was trained.
pub fn networks(count: pipeline::NetworkCount) -> Option<String> {
    (count.trained > 0)
        .then(|| format!("{} of {} networks failed to converge.", count.failed, count.trained))
}
