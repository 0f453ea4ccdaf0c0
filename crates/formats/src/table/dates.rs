//! The month of a date, however it is spelled. A column is read as a whole, since one date's
//! doubt is often settled by the others.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use chrono::{Datelike, Days, NaiveDate};
use climate::{CalendarMonth, Month};
use regex::Regex;

use super::{Cell, Spelling};
use crate::Problem;
use crate::error::{problem, refuse};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum DateOrder {
    /// Day, month, year
    Dmy,
    /// Month, day, year
    Mdy,
}

static CLOCK_TIME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[T ,]+[0-9]{1,2}:[0-9]{2}.*$").expect("the pattern is valid"));

#[derive(Debug, Clone, Copy)]
enum Year {
    Full(i32),
    TwoDigits(i32),
}

/// A date's year, and its month if the day comes first and if the month does.
#[derive(Debug, Clone, Copy)]
struct Reading {
    year: Year,
    dmy: Option<CalendarMonth>,
    mdy: Option<CalendarMonth>,
}

pub(super) fn is_year(text: &str) -> bool {
    year_of(text).is_some()
}

/// Also `1950.0`, which is how a column of floats writes it.
pub(super) fn year_of(text: &str) -> Option<i32> {
    let digits = text.strip_suffix(".0").unwrap_or(text);
    digits.parse().ok().filter(|year| digits.len() == 4 && (1000..3000).contains(year))
}

pub(super) fn is_date(text: &str) -> bool {
    reading(text).is_some()
}

fn reading(text: &str) -> Option<Reading> {
    // Our own spelling is by far the commonest.
    if let Some((year, month)) = text.split_at_checked(4)
        && let [b'-', b'0'..=b'1', b'0'..=b'9'] = month.as_bytes()
        && let Some(year) = year_of(year)
    {
        let month = Some(month[1..].parse().ok()?);
        return Some(Reading { year: Year::Full(year), dmy: month, mdy: month });
    }
    let text = if text.contains(':') { CLOCK_TIME.replace(text, "") } else { text.into() };
    let words = words_in(&text);
    let month = |word: &str| {
        word.parse::<CalendarMonth>().ok().filter(|_| word.len() <= 2 || is_name(word))
    };
    let day = |word: &str| word.len() <= 2 && word.parse().is_ok_and(|d: u8| (1..=31).contains(&d));
    let year = |word: &str| match word.len() {
        2 => word.parse().ok().map(Year::TwoDigits),
        _ => year_of(word).map(Year::Full),
    };
    let sure = |year, month| Some(Reading { year, dmy: Some(month), mdy: Some(month) });
    if !text.starts_with(char::is_alphanumeric) {
        return None;
    }
    match words[..] {
        [only] if !text.bytes().all(|byte| byte.is_ascii_digit()) || only.len() < 5 => None,
        [serial] if serial.len() == 5 => {
            // Spreadsheets count days from here.
            let date = NaiveDate::from_ymd_opt(1899, 12, 30)? + Days::new(serial.parse().ok()?);
            sure(Year::Full(date.year()), CalendarMonth::new(date.month())?)
        }
        [digits] if digits.len() == 6 || digits.len() == 8 && day(&digits[6..]) => {
            sure(year(&digits[..4])?, month(&digits[4..6])?)
        }
        [y, m] if is_year(y) => sure(year(y)?, month(m)?),
        [y, m, d] if is_year(y) && day(d) => sure(year(y)?, month(m)?),
        [m, y] if is_year(y) || is_name(m) => sure(year(y)?, month(m)?),
        [y, m] if is_name(m) => sure(year(y)?, month(m)?),
        [a, b, y] => {
            let (dmy, mdy) = (month(b).filter(|_| day(a)), month(a).filter(|_| day(b)));
            if is_name(a) || is_name(b) {
                return sure(year(y)?, dmy.or(mdy)?);
            }
            dmy.or(mdy).and(Some(Reading { year: year(y)?, dmy, mdy }))
        }
        _ => None,
    }
}

/// The runs of digits, and those of three letters or more.
fn words_in(mut text: &str) -> Vec<&str> {
    let in_word = |c: char| c.is_ascii_digit() || c.is_alphabetic();
    let mut words = Vec::with_capacity(3);
    while let Some(start) = text.find(in_word) {
        let (rest, letters) = (&text[start..], is_name(&text[start..]));
        let end = rest.find(|c: char| !in_word(c) || c.is_alphabetic() != letters);
        let word;
        (word, text) = rest.split_at(end.unwrap_or(rest.len()));
        words.extend(Some(word).filter(|word| !letters || word.chars().count() >= 3));
    }
    words
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
}

pub(crate) fn read_months(cells: &[Cell], spelling: Spelling) -> Result<Vec<Month>, Problem> {
    let mut readings: Vec<(i32, Reading)> = Vec::with_capacity(cells.len());
    for (at, Cell { line, text }) in cells.iter().enumerate() {
        // Tables of forecasts repeat each date many times.
        if at > 0 && cells[at - 1].text == *text {
            readings.push(readings[at - 1]);
            continue;
        }
        let reading = reading(text)
            .ok_or_else(|| problem!("line {line}: \"{text}\" is not a date such as 2018-04"))?;
        let year = match (reading.year, spelling.two_digit_years_from) {
            (Year::Full(year), _) => year,
            (Year::TwoDigits(digits), Some(first)) => first + (digits - first).rem_euclid(100),
            (Year::TwoDigits(_), None) => refuse!(
                "line {line}: the year of \"{text}\" has two digits; write four, or give the \
                 earliest year with --two-digit-years-from"
            ),
        };
        readings.push((year, reading));
    }
    // The months, or the first cell that cannot be read in this order.
    let in_order = |order| -> Result<Vec<Month>, &Cell> {
        let month = |((year, reading), cell): (&(i32, Reading), _)| {
            let month = if order == DateOrder::Dmy { reading.dmy } else { reading.mdy };
            month.map(|month| month.of(*year)).ok_or(cell)
        };
        readings.iter().zip(cells).map(month).collect()
    };
    let unfit = |Cell { line, text }: &Cell| {
        problem!("line {line}: \"{text}\" has its day and month in another order than expected")
    };
    if let Some(order) = spelling.date_order {
        return in_order(order).map_err(unfit);
    }
    let varies =
        |months: &[Month]| months.iter().map(|m| m.calendar()).collect::<BTreeSet<_>>().len() > 1;
    match (in_order(DateOrder::Dmy), in_order(DateOrder::Mdy)) {
        (Ok(months), Err(_)) | (Err(_), Ok(months)) => Ok(months),
        (Err(a), Err(b)) => Err(unfit(if a.line > b.line { a } else { b })),
        (Ok(dmy), Ok(mdy)) => {
            match (dmy.iter().zip(&mdy).position(|(a, b)| a != b), varies(&dmy), varies(&mdy)) {
                // In monthly data it is the day that stays the same.
                (None, ..) | (_, true, false) => Ok(dmy),
                (_, false, true) => Ok(mdy),
                (Some(at), ..) => refuse!(
                    "line {}: \"{}\" may be {} or {}; say which with --date-order dmy or mdy",
                    cells[at].line,
                    cells[at].text,
                    dmy[at],
                    mdy[at]
                ),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footnote_mark_does_not_change_a_date() {
        let cells =
            ["2022-04", "2022-04¹", "2022-04*", "Apr 2022²"].map(|text| Cell { line: 1, text });
        let months = read_months(&cells, Spelling::default()).unwrap();
        assert_eq!(months, [Month::new(2022, 4).unwrap(); 4]);
    }
}
