use std::fmt::Display;

use chrono::{DateTime, Utc};
use climate::{CalendarTarget, InitSelection, Month, Predictand, Target, Years};
use evaluation::Status;
use pipeline::{Method, Protocol, Verdict};

/// What makes a spreadsheet take a cell for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// One entry of a table.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Empty,
    Text(String),
    Count(i64),
    Number(f64),
    /// A number that is already written for readers.
    Written(String),
}

impl Value {
    pub fn text(text: impl Display) -> Self {
        Self::Text(text.to_string())
    }

    /// For readers. A user's series may need more decimals than other numbers get.
    pub(crate) fn of(value: f64, predictand: Predictand) -> Self {
        match predictand {
            Predictand::Index(_) => value.into(),
            _ => Self::Written(crate::words::value(value, predictand).replace('−', "-")),
        }
    }

    /// Numbers read back with the same bits, and text stays text in a spreadsheet.
    pub(super) fn for_csv(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) if text.starts_with(FORMULA_STARTS) => format!("'{text}"),
            Self::Text(text) | Self::Written(text) => text.clone(),
            Self::Count(count) => count.to_string(),
            Self::Number(number) => format!("{number:?}"),
        }
    }

    /// Numbers are rounded, and text cannot steer a terminal.
    pub(super) fn for_readers(&self) -> String {
        match self {
            Self::Empty => "-".to_owned(),
            Self::Text(text) | Self::Written(text) => text.replace(char::is_control, " "),
            Self::Count(count) => count.to_string(),
            Self::Number(number) => format!("{number:.2}").replace("-0.00", "0.00"),
        }
    }
}

macro_rules! value_from {
    ($($($kind:ty),+ => $convert:expr;)*) => {
        $($(impl From<$kind> for Value {
            fn from(value: $kind) -> Self {
                $convert(value)
            }
        })+)*
    };
}

value_from! {
    f64 => |number: f64| if number.is_finite() { Value::Number(number) } else { Value::Empty };
    usize => |count| Value::Count(count as i64);
    u32, i32 => |count| Value::Count(i64::from(count));
    i64 => Value::Count;
    bool, &str, String, &String, &Method, Predictand, Protocol, Verdict, Status => Value::text;
    Month, Target, CalendarTarget, Years, &InitSelection => Value::text;
    DateTime<Utc> => |time| Value::Text(crate::words::instant(time));
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}
