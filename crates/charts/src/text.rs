//! Numbers and text as they are printed, in charts and elsewhere.

use climate::Predictand;

/// Rounding never makes an outcome look certain or impossible.
pub fn chance(probability: f64) -> String {
    match probability {
        ..0.005 => "<1%".to_owned(),
        0.995.. => ">99%".to_owned(),
        _ => format!("{:.0}%", 100.0 * probability),
    }
}

/// A number for readers: with a true minus sign, and none before a zero.
pub fn number(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let is_zero = digits.bytes().all(|digit| matches!(digit, b'0' | b'.'));
    if value < 0.0 && !is_zero { format!("−{digits}") } else { digits }
}

/// Replaces the characters that XML 1.0 allows nowhere, not even escaped.
pub fn legal_xml(xml: &str) -> String {
    let is_legal = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    xml.replace(|c| !is_legal(c), "\u{fffd}")
}

pub fn capitalised(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

/// "Push (°C)", or "Push" where the units are unknown.
pub fn with_units(quantity: &str, predictand: Predictand) -> String {
    match predictand.units() {
        "" => quantity.to_owned(),
        units => format!("{quantity} ({units})"),
    }
}

pub fn axis_title(predictand: Predictand) -> String {
    with_units(&capitalised(&predictand.label()), predictand)
}
