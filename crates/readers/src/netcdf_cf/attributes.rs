//! Attributes, whichever type a file gave them.

use netcdf::{AttributeValue, Variable};

pub(super) fn as_text(value: AttributeValue) -> Option<String> {
    match value {
        AttributeValue::Str(text) => Some(text.trim().to_owned()),
        AttributeValue::Strs(texts) => Some(texts.join(" ")),
        _ => None,
    }
}

/// A text attribute in lower case; empty where there is none.
pub(super) fn lowercase_attribute(variable: &Variable, attribute: &str) -> String {
    text_attribute(variable, attribute).unwrap_or_default().to_lowercase()
}

pub(super) fn text_attribute(variable: &Variable, attribute: &str) -> Option<String> {
    as_text(variable.attribute_value(attribute)?.ok()?)
}

pub(super) fn numeric_attribute(variable: &Variable, attribute: &str) -> Vec<f64> {
    match variable.attribute_value(attribute).and_then(Result::ok) {
        Some(AttributeValue::Doubles(values)) => values,
        Some(AttributeValue::Floats(values)) => values.into_iter().map(f64::from).collect(),
        Some(AttributeValue::Ints(values)) => values.into_iter().map(f64::from).collect(),
        Some(AttributeValue::Shorts(values)) => values.into_iter().map(f64::from).collect(),
        Some(AttributeValue::Str(text)) => text.trim().parse().into_iter().collect(),
        value => value.and_then(|value| f64::try_from(value).ok()).into_iter().collect(),
    }
}
