//! Addresses in the API and among the pages.

use std::fmt::Display;

use climate::Predictand;
use evaluation::IssuedOutlook;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// A name as it can stand in an address, whatever it holds.
pub fn escaped(name: impl Display) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');
    utf8_percent_encode(&name.to_string(), ESCAPED).to_string()
}

/// Adds `name=value` to the query.
pub fn with(address: &str, name: &str, value: impl Display) -> String {
    format!("{address}{}{name}={value}", if address.contains('?') { '&' } else { '?' })
}

/// The default predictand goes unsaid.
pub fn for_predictand(address: &str, predictand: Predictand) -> String {
    match predictand == Predictand::default() {
        true => address.to_owned(),
        false => with(address, "predictand", escaped(predictand)),
    }
}

/// A revision's permanent page. It names the method, since the default may change.
pub fn of_page(issue: &IssuedOutlook) -> Option<String> {
    let path = format!("/outlooks/{}/{}", issue.outlook.init, issue.revision?);
    let address = with(&path, "method", escaped(&issue.outlook.method));
    Some(for_predictand(&address, crate::Provenance::of(issue).predictand()))
}

/// A revision's permanent address in the API.
pub fn of_outlook(issue: &IssuedOutlook) -> Option<String> {
    Some(format!("/v1{}", of_page(issue)?))
}
