use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use chrono::{Datelike, NaiveDate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::Error;

/// A month of no particular year. It is shown by name and serialised as 1 to 12.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "u32", into = "u32")]
#[schemars(inline)]
pub struct CalendarMonth(u8);

impl CalendarMonth {
    /// `number` is 1 for January.
    pub const fn new(number: u32) -> Option<Self> {
        if matches!(number, 1..=12) { Some(Self(number as u8 - 1)) } else { None }
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..12).map(Self)
    }

    pub const fn number(self) -> u32 {
        self.0 as u32 + 1
    }

    /// 0 for January.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub fn name(self) -> &'static str {
        chrono::Month::try_from(self.0 + 1).expect("it is one of twelve").name()
    }

    pub fn abbreviation(self) -> &'static str {
        &self.name()[..3]
    }

    pub const fn of(self, year: i32) -> Month {
        Month(year * 12 + self.0 as i32)
    }

    /// How many months it takes to get from `earlier` to this one: 0 to 11.
    #[inline]
    pub fn since(self, earlier: Self) -> i32 {
        (i32::from(self.0) - i32::from(earlier.0)).rem_euclid(12)
    }
}

impl Add<i32> for CalendarMonth {
    type Output = Self;

    fn add(self, months: i32) -> Self {
        (self.of(0) + months).calendar()
    }
}

impl TryFrom<u32> for CalendarMonth {
    type Error = Error;

    fn try_from(number: u32) -> Result<Self, Error> {
        Self::new(number).ok_or_else(|| Error::spelling(&number.to_string(), "a month, 1 to 12"))
    }
}

impl From<CalendarMonth> for u32 {
    fn from(month: CalendarMonth) -> u32 {
        month.number()
    }
}

impl fmt::Display for CalendarMonth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes a number, or an English name cut to three letters or more, in any case.
impl FromStr for CalendarMonth {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let word = text.trim();
        let named = |month: &Self| {
            month.name().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        match word.parse() {
            Ok(number) => Self::new(number),
            Err(_) => Self::all().find(named).filter(|_| word.len() >= 3),
        }
        .ok_or_else(|| Error::spelling(text, "a calendar month such as 4 or April"))
    }
}

/// A month of a year, written `2018-04`.
#[derive(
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
#[schemars(with = "String", inline, example = &"2026-07")]
pub struct Month(i32);

impl Month {
    /// `month` is 1 for January, and the year has at most four digits.
    pub fn new(year: i32, month: u32) -> Option<Self> {
        Some(CalendarMonth::new(month).filter(|_| (0..=9999).contains(&year))?.of(year))
    }

    pub fn containing(day: impl Datelike) -> Self {
        Self(day.year() * 12 + day.month0() as i32)
    }

    pub fn first_day(self) -> NaiveDate {
        NaiveDate::from_ymd_opt(self.year(), self.calendar().number(), 1)
            .expect("every month has a first day")
    }

    #[inline]
    pub const fn year(self) -> i32 {
        self.0.div_euclid(12)
    }

    #[inline]
    pub const fn calendar(self) -> CalendarMonth {
        CalendarMonth(self.0.rem_euclid(12) as u8)
    }

    /// Months since January of year 0.
    pub const fn ordinal(self) -> i32 {
        self.0
    }

    /// Every month from this one to `last`, both included.
    pub fn through(self, last: Self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.0..=last.0).map(Self)
    }
}

impl Add<i32> for Month {
    type Output = Self;

    fn add(self, months: i32) -> Self {
        Self(self.0 + months)
    }
}

impl Sub<i32> for Month {
    type Output = Self;

    fn sub(self, months: i32) -> Self {
        Self(self.0 - months)
    }
}

impl Sub for Month {
    type Output = i32;

    fn sub(self, earlier: Self) -> i32 {
        self.0 - earlier.0
    }
}

impl fmt::Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:04}-{:02}", self.year(), self.calendar().number()))
    }
}

impl fmt::Debug for Month {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Month {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (year, month) = text.trim().split_once('-')?;
            Some(month.parse::<CalendarMonth>().ok()?.of(parse_year(year)?))
        };
        parse().ok_or_else(|| Error::spelling(text, "a month such as 2018-04"))
    }
}

/// Only four digits make a year: "18" could be of any century.
pub(crate) fn parse_year(text: &str) -> Option<i32> {
    let text = text.trim();
    text.parse().ok().filter(|_| text.len() == 4 && text.bytes().all(|b| b.is_ascii_digit()))
}

/// A span of whole years, written `1991-2020`, both included.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, SerializeDisplay, DeserializeFromStr, JsonSchema,
)]
#[schemars(with = "String", inline, example = &"1991-2020")]
pub struct Years {
    pub first: i32,
    pub last: i32,
}

impl Years {
    pub const fn new(first: i32, last: i32) -> Self {
        Self { first, last }
    }

    /// From the earliest of the months to the latest.
    pub fn spanning(months: impl IntoIterator<Item = Month>) -> Option<Self> {
        months
            .into_iter()
            .map(|month| Self::new(month.year(), month.year()))
            .reduce(|a, b| Self::new(a.first.min(b.first), a.last.max(b.last)))
    }

    pub const fn contains(self, month: Month) -> bool {
        self.first <= month.year() && month.year() <= self.last
    }

    pub fn months(self) -> impl DoubleEndedIterator<Item = Month> + Clone {
        Month(self.first * 12).through(Month(self.last * 12 + 11))
    }
}

impl fmt::Display for Years {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:04}", self.first, self.last)
    }
}

impl FromStr for Years {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        match (parse_year(first), parse_year(last)) {
            (Some(first), Some(last)) if first <= last => Ok(Self { first, last }),
            _ => Err(Error::spelling(text, "a span of years such as 1991-2020, earliest first")),
        }
    }
}
