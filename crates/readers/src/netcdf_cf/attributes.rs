//! Attributes, whichever type a file gave them.

use netcdf::{AttributeValue, Variable};

pub(super) trait Attributes {
    fn text(&self, attribute: &str) -> Option<String>;

    fn numbers(&self, attribute: &str) -> Vec<f64>;

    /// A text attribute in lower case; empty where there is none.
    fn lowercase(&self, attribute: &str) -> String {
        self.text(attribute).unwrap_or_default().to_lowercase()
    }
}

impl Attributes for Variable<'_> {
    fn text(&self, attribute: &str) -> Option<String> {
        as_text(self.attribute_value(attribute)?.ok()?)
    }

    fn numbers(&self, attribute: &str) -> Vec<f64> {
        match self.attribute_value(attribute).and_then(Result::ok) {
            Some(AttributeValue::Doubles(values)) => values,
            Some(AttributeValue::Floats(values)) => values.into_iter().map(f64::from).collect(),
            Some(AttributeValue::Ints(values)) => values.into_iter().map(f64::from).collect(),
            Some(AttributeValue::Shorts(values)) => values.into_iter().map(f64::from).collect(),
            Some(AttributeValue::Str(text)) => text.trim().parse().into_iter().collect(),
            value => value.and_then(|value| f64::try_from(value).ok()).into_iter().collect(),
        }
    }
}

pub(super) fn as_text(value: AttributeValue) -> Option<String> {
    match value {
        AttributeValue::Str(text) => Some(text.trim().to_owned()),
        AttributeValue::Strs(texts) => Some(texts.join(" ")),
        _ => None,
    }
}
