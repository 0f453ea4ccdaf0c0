use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::month::parse_year;
use crate::{CalendarMonth, Error, LEADS, Month};

/// A calendar month, written `10`, or a three-month season, written `SON`.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    SerializeDisplay,
    DeserializeFromStr,
    JsonSchema,
)]
#[schemars(with = "String", inline, example = &"OND")]
pub enum CalendarTarget {
    Month(CalendarMonth),
    /// Holds the season's first month.
    Season(CalendarMonth),
}

impl CalendarTarget {
    pub fn all() -> impl Iterator<Item = Self> {
        CalendarMonth::all().map(Self::Month).chain(CalendarMonth::all().map(Self::Season))
    }

    pub fn first(self) -> CalendarMonth {
        let (Self::Month(first) | Self::Season(first)) = self;
        first
    }

    pub fn is_season(self) -> bool {
        matches!(self, Self::Season(_))
    }

    /// The lead from `init`, or `None` beyond [`LEADS`].
    pub fn lead(self, init: CalendarMonth) -> Option<usize> {
        let lead = self.of(0).last().calendar().since(init) as usize;
        (1..=LEADS).contains(&lead).then_some(lead)
    }

    /// The target that starts in `year`.
    pub fn of(self, year: i32) -> Target {
        match self {
            Self::Month(month) => Target::Month(month.of(year)),
            Self::Season(first) => Target::Season(first.of(year)),
        }
    }

    /// `Oct` or `SON`, for tables and axes.
    pub fn label(self) -> String {
        match self {
            Self::Month(month) => month.abbreviation().to_owned(),
            Self::Season(_) => self.initials().to_owned(),
        }
    }

    /// Those of three months from its first.
    fn initials(self) -> &'static str {
        &"JFMAMJJASONDJF"[self.first().index()..][..3]
    }
}

impl fmt::Display for CalendarTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Month(month) => month.number().fmt(f),
            Self::Season(_) => f.pad(&self.label()),
        }
    }
}

impl FromStr for CalendarTarget {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let spells = |season: &Self| season.initials().eq_ignore_ascii_case(text.trim());
        CalendarMonth::all()
            .map(Self::Season)
            .find(spells)
            .or_else(|| text.parse().ok().map(Self::Month))
            .ok_or_else(|| {
                Error::spelling(text, "a calendar month such as 10 or a season such as SON")
            })
    }
}

/// What a forecast is for: `2018-10`, or `2018-SON` with the year of the season's first month.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    SerializeDisplay,
    DeserializeFromStr,
    JsonSchema,
)]
#[schemars(with = "String", inline, example = &"2026-OND")]
pub enum Target {
    Month(Month),
    /// Holds the season's first month.
    Season(Month),
}

impl Target {
    /// The months at leads 1 to 9, then the seasons that end in them.
    pub fn all_from(init: Month) -> impl Iterator<Item = Self> {
        let months = (init + 1).through(init + LEADS as i32);
        months.clone().map(Self::Month).chain(months.map(|last| Self::Season(last - 2)))
    }

    pub fn first(self) -> Month {
        let (Self::Month(first) | Self::Season(first)) = self;
        first
    }

    pub fn last(self) -> Month {
        match self {
            Self::Month(month) => month,
            Self::Season(first) => first + 2,
        }
    }

    pub fn months(self) -> impl Iterator<Item = Month> + Clone {
        self.first().through(self.last())
    }

    /// A season's lead is its last month's.
    pub fn lead(self, init: Month) -> i32 {
        self.last() - init
    }

    /// How many of its months are already observed at `init`.
    pub fn observed_months(self, init: Month) -> usize {
        self.months().filter(|month| *month <= init).count()
    }

    pub fn calendar(self) -> CalendarTarget {
        match self {
            Self::Month(month) => CalendarTarget::Month(month.calendar()),
            Self::Season(first) => CalendarTarget::Season(first.calendar()),
        }
    }

    /// The mean over its months, or `None` if any has no value.
    pub fn mean(self, value: impl FnMut(Month) -> Option<f64>) -> Option<f64> {
        Some(self.months().map(value).sum::<Option<f64>>()? / self.months().count() as f64)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Month(month) => month.fmt(f),
            Self::Season(first) => f.pad(&format!("{:04}-{}", first.year(), self.calendar())),
        }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (year, target) = text.split_once('-')?;
            Some(target.parse::<CalendarTarget>().ok()?.of(parse_year(year)?))
        };
        parse().ok_or_else(|| Error::spelling(text, "a target such as 2018-10 or 2018-SON"))
    }
}
