//! The units of rainfall, as files and users spell them.

use std::str::FromStr;
use std::sync::LazyLock;

use climate::Target;
use regex::Regex;

use crate::error::{Error, refuse};

const DEPTH: &str = r"mm|millimet(?:er|re)s?|kg[ ./*]*m[\^*]*-?2|cm|inch(?:es)?|in|m";
const TIME: &str = "months?|mon|mo|days?|d|hour|hr|h|second|sec|s|season";

static UNITS: LazyLock<Regex> = LazyLock::new(|| {
    let per = r"[ ./*_]*(?:per[ _])?";
    pattern(&format!(r"^(0\.1 ?|tenths of (?:a )?)?({DEPTH})(?:{per}({TIME})[\^*]*(?:-1)?)?$"))
});
/// Units within a title or a heading. A bare `mm` says nothing new, and `in` and `m` are words too.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    let rate = format!(
        r"(?:mm|cm|inch(?:es)?|in|m|kg[ /]m-?2)(?:(?: ?/ ?|[ _]per[ _])(?:{TIME})|[ _](?:{TIME})-1|_(?:day|month))"
    );
    let depth = r"inch(?:es)?|(?:0\.1 ?|tenths of (?:a )?)mm";
    pattern(&format!(r"(?:^|[^a-z0-9/])({rate}|{depth})(?:$|[^a-z0-9/])|[(\[=](cm|in)[)\],]"))
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

fn plain(text: &str) -> String {
    text.trim().to_lowercase().replace('⁻', "-").replace('¹', "1").replace('²', "2")
}

/// A depth of rain, or a rate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RainUnits {
    millimetres: f64,
    /// `None` for the depth that fell in the value's own month or season.
    per: Option<Per>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Per {
    Day,
    Month,
    /// The value's own month or season, where the file says so.
    Period,
}

impl RainUnits {
    /// What a file that names no units is taken to hold, unless its values are too small for that.
    pub const MILLIMETRES: Self = Self { millimetres: 1.0, per: None };

    /// Whether these may be daily means, which keep the `mm` of the days that they were made from.
    pub fn may_be_daily(self) -> bool {
        self.per.is_none()
    }

    /// The total in mm, to a thousandth.
    pub fn total(self, value: f64, target: Target) -> f64 {
        let periods = match self.per {
            None | Some(Per::Period) => 1,
            Some(Per::Month) => target.months().count() as i64,
            Some(Per::Day) => {
                ((target.last() + 1).first_day() - target.first().first_day()).num_days()
            }
        };
        (value * self.millimetres * periods as f64 * 1e3).round() / 1e3
    }

    /// The units that a table's titles, comments and headings name.
    pub(super) fn mentioned_in(text: &str) -> Result<Option<Self>, Error> {
        let text = plain(text);
        let mentions = MENTION.captures_iter(&text).filter_map(|found| {
            let words = found.get(1).or(found.get(2))?.as_str();
            Some((words, words.parse::<Self>().ok()?))
        });
        let mentions: Vec<(&str, Self)> = mentions.collect();
        if let Some([(a, _), (b, _)]) = mentions.array_windows().find(|[a, b]| a.1 != b.1) {
            refuse!("names the units {a} and {b}; say which hold with PATH#@units=UNITS");
        }
        Ok(mentions.first().map(|(_, units)| *units))
    }
}

impl FromStr for RainUnits {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let spelling = plain(text);
        let found = UNITS.captures(&spelling);
        let found = found.ok_or_else(|| {
            format!("\"{text}\" are not units of rain, such as mm/month or mm/day")
        })?;
        let depth = match &found[2] {
            "m" => 1000.0,
            "cm" => 10.0,
            "in" | "inch" | "inches" => 25.4,
            _ => 1.0,
        };
        let (per, per_day) = match found.get(3).map(|time| time.as_str()) {
            None if &found[2] == "m" => {
                return Err("\"m\" may be metres in a month or, as in ERA5, in a day".to_owned());
            }
            None => (None, 1.0),
            Some("season") => (Some(Per::Period), 1.0),
            Some(time) if time.starts_with('m') => (Some(Per::Month), 1.0),
            Some(time) if time.starts_with('d') => (Some(Per::Day), 1.0),
            Some(time) if time.starts_with('h') => (Some(Per::Day), 24.0),
            Some(_) => (Some(Per::Day), 86_400.0),
        };
        let tenths = if found.get(1).is_some() { 0.1 } else { 1.0 };
        Ok(Self { millimetres: tenths * depth * per_day, per })
    }
}
