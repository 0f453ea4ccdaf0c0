//! Numbers, dates and names as readers expect them.

pub use charts::{capitalised, chance, number, with_units};
use chrono::{DateTime, NaiveDate, SecondsFormat, Utc};
use climate::{CalendarTarget, InitSelection, Month, Predictand, Target};
use evaluation::{Side, Threshold};
use maud::{Html, html};
use pipeline::{AlertLevel, Enso, EnsoState, TargetOutlook};
use verify::{Contingency, Estimate, Phase};

use crate::Provenance;

pub const SAMPLE: &str = "This is a demonstration on the bundled sample, not a current forecast.";
pub const INCOMPLETE: &str = "A backfill has not finished, so some hindcasts are missing.";
pub const OFFICIAL_FORECASTS: &str =
    "National meteorological services issue the official forecasts and warnings.";
pub const IN_SAMPLE: &str =
    "The predictors were chosen on the years that are scored, so the skill is overstated.";

/// "October 2026".
pub fn month(month: Month) -> String {
    format!("{} {}", month.calendar(), month.year())
}

/// "October 2026", "October–December 2026" or "December 2026–February 2027".
pub fn span(first: Month, last: Month) -> String {
    match first {
        _ if first == last => month(first),
        _ if first.year() == last.year() => format!("{}–{}", first.calendar(), month(last)),
        _ => format!("{}–{}", month(first), month(last)),
    }
}

pub fn target(target: Target) -> String {
    span(target.first(), target.last())
}

/// "October" or "October–December".
pub fn calendar_target(target: CalendarTarget) -> String {
    let first = target.first();
    if target.is_season() { format!("{first}–{}", first + 2) } else { first.to_string() }
}

/// "July", "February and March" or "every month".
pub fn months(months: &InitSelection) -> String {
    if *months == InitSelection::default() {
        return "every month".to_owned();
    }
    list(months.iter().map(|month| month.to_string()))
}

/// With a capital letter and a full stop.
pub fn sentence(message: impl ToString) -> String {
    capitalised(&message.to_string()) + "."
}

/// "+0.4 °C or more", "−0.4 °C or less" or "200 mm or less".
pub fn event(Threshold { value, side }: Threshold, predictand: Predictand) -> String {
    let plus = if predictand.index().is_some() { "+" } else { "" };
    let amount = before_units(
        format!("{}{}", if value < 0.0 { "−" } else { plus }, value.abs()),
        predictand,
    );
    format!("{amount} or {}", if side == Side::Below { "less" } else { "more" })
}

/// An index as "+0.42", rain as "120", and a series with two decimals or three significant digits.
pub fn value(value: f64, predictand: Predictand) -> String {
    match predictand {
        Predictand::Index(_) => signed(value),
        Predictand::Rain(_) => number(value, 0),
        Predictand::Series(_) if value == 0.0 => number(value, 0),
        Predictand::Series(_) => {
            number(value, (2.0 - value.abs().log10().floor()).clamp(2.0, 12.0) as usize)
        }
    }
}

/// The same with its units, if they are known.
pub fn amount(amount: f64, predictand: Predictand) -> String {
    before_units(value(amount, predictand), predictand)
}

fn before_units(number: String, predictand: Predictand) -> String {
    format!("{number} {}", predictand.units()).trim_end().to_owned()
}

/// The state of ENSO, with the index that tells it.
pub fn enso(enso: Enso) -> String {
    let state = match enso.state {
        EnsoState::ElNino => "El Niño conditions",
        EnsoState::Neutral => "Neither El Niño nor La Niña",
        EnsoState::LaNina => "La Niña conditions",
    };
    let plain = signed(enso.nino34);
    match enso.relative_nino34.map(signed) {
        Some(relative) => format!(
            "{state}: the relative Niño 3.4 index, NOAA's official index, averaged {relative} °C \
             over the last three months. Plain Niño 3.4 was {plain} °C from its trend."
        ),
        None => format!(
            "{state}: plain Niño 3.4 averaged {plain} °C from its trend over the last three months. \
             NOAA's official index is the relative one, which this outlook lacks."
        ),
    }
}

/// "135%".
pub fn share(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// The verdict, with how much of the target is known already.
pub fn trust(target: &TargetOutlook) -> String {
    match target.observed_months {
        _ if target.is_dry() => "dry season".to_owned(),
        0 => target.verdict.to_string(),
        months => format!("{} ({} observed)", target.verdict, count(months, "month")),
    }
}

/// "2026-08-03T09:15:00Z".
pub fn instant(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// "3 August 2026".
pub fn day(day: NaiveDate) -> String {
    day.format("%-d %B %Y").to_string()
}

/// "+0.42" or "−0.10".
pub fn signed(value: f64) -> String {
    format!("{}{}", if value >= 0.005 { "+" } else { "" }, number(value, 2))
}

/// "0.42 (0.18 to 0.61)".
pub fn estimate(estimate: &Estimate) -> String {
    let (value, interval) = value_and_interval(estimate);
    interval.map_or(value.clone(), |interval| format!("{value} {interval}"))
}

/// The same, with the interval in small print.
pub fn marked_up(estimate: &Estimate) -> Html {
    let (value, interval) = value_and_interval(estimate);
    html! { (value) @if let Some(interval) = interval { " " small { (interval) } } }
}

/// A dash stands for no value.
fn value_and_interval(estimate: &Estimate) -> (String, Option<String>) {
    let ends = estimate.interval().map(|ends| [ends.low, ends.high].map(|end| number(end, 2)));
    let value = estimate.value.map_or("–".to_owned(), |value| number(value, 2));
    (value, ends.map(|[low, high]| format!("({low} to {high})")))
}

/// "positive" or "El Niño"; for a predictand without phases, "above normal".
pub fn phase(phase: Phase, predictand: Predictand) -> &'static str {
    let [negative, neutral, positive] = predictand.classes();
    match phase {
        Phase::Negative => negative,
        Phase::Neutral => neutral,
        Phase::Positive => positive,
    }
}

/// What the predictand calls a phase, with its article, such as "an El Niño".
pub fn named_phase(phase: Phase, predictand: Predictand) -> String {
    let name = match (phase, predictand.phases()) {
        (Phase::Negative, Some(phases)) => phases.negative,
        (Phase::Positive, Some(phases)) => phases.positive,
        _ => return "neutral conditions".to_owned(),
    };
    let vowel = name.starts_with(|letter| "aeiouAEIOU".contains(letter));
    format!("{} {name}", if vowel { "an" } else { "a" })
}

/// A record of fewer events than this, with the false alarms, says little.
const MIN_CASES: usize = 5;

/// How the level that is in force has done before.
pub fn alert_record(alert: &pipeline::Alert) -> String {
    let alike = alert.record.iter().filter(|record| match alert.phase {
        Some(phase) => (record.phase, record.level) == (phase, alert.level),
        None => record.level == AlertLevel::Watch,
    });
    let alike: Vec<&Contingency> = alike.map(|record| &record.outcomes).collect();
    let total = |of: fn(&Contingency) -> usize| alike.iter().copied().map(of).sum::<usize>();
    let (hits, misses, false_alarms) =
        (total(|c| c.hits), total(|c| c.misses), total(|c| c.false_alarms));
    let neutral = alert.level == AlertLevel::Neutral;
    if neutral && alert.seasons.is_empty() {
        return "No season of the next six months is forecast with useful skill, so this is no all-clear.".to_owned();
    }
    let Some(years) =
        alike.first().map(|c| c.hits + c.misses + c.false_alarms + c.correct_negatives)
    else {
        return "This alert has not been tried on past years.".to_owned();
    };
    let caught = format!(
        "caught {hits} of {}, with {}",
        count(hits + misses, "event"),
        count(false_alarms, "false alarm")
    );
    // A neutral alert is tested by the events that came, and any other by the times it was raised.
    let cases = hits + if neutral { misses } else { false_alarms };
    let caution = match cases {
        ..MIN_CASES => ": too few cases to judge by",
        _ if neutral && misses >= hits => ", so this is no all-clear",
        _ => "",
    };
    let (state, subject) = match neutral {
        true => ("No event is favoured in the seasons that have skill. ", "watches"),
        false => ("", "this alert"),
    };
    format!("{state}In {}, {subject} from this month {caught}{caution}.", count(years, "past year"))
}

/// "neutral", "positive watch" or "El Niño watch"; `None` for an outlook without an alert.
pub fn alert(outlook: &pipeline::Outlook) -> Option<String> {
    let alert = outlook.alert.as_ref()?;
    let phase = alert.phase.map(|own| phase(own, outlook.index.predictand));
    Some(Vec::from_iter(phase.into_iter().chain([alert.level.name()])).join(" "))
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

/// A subject with its units, product and base.
pub fn title(subject: &str, provenance: &Provenance) -> String {
    let subject = capitalised(subject);
    match &*provenance.index.units {
        "" => format!("{subject} ({})", provenance.index),
        units => format!("{subject} ({units}; {})", provenance.index),
    }
}

/// The lines above a table: what it shows, of which index, and any warning.
pub fn heading(subject: &str, provenance: &Provenance, in_sample: bool) -> String {
    let sample = provenance.sample.then(|| format!("SAMPLE. {SAMPLE}"));
    let in_sample = in_sample.then(|| format!("IN SAMPLE. {IN_SAMPLE}"));
    lines([title(subject, provenance)].into_iter().chain(sample).chain(in_sample)) + "\n"
}

/// Nothing where no network was trained.
pub fn networks(count: pipeline::NetworkCount) -> Option<String> {
    (count.trained > 0)
        .then(|| format!("{} of {} networks failed to converge.", count.failed, count.trained))
}
