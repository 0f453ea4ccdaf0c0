//! The month of a date, however it is spelled. A column is read as a whole, since one date's
//! doubt is often settled by the others.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use chrono::{Datelike, Days, NaiveDate};
use climate::{CalendarMonth, Month};
use dating::Date;
use regex::Regex;

use crate::cells::TableCell;
use crate::dialect::{DateOrder, Dialect};
use crate::error::{Error, invalid, refuse};

static CLOCK_TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[T ,]+([0-9]{1,2}):([0-9]{2})(?:[0-9:. ]*([AaPp])[Mm])?.*$")
        .expect("the pattern is valid")
});

/// Any three or more in a row spell a season, as OND and JJAS do.
const MONTH_INITIALS: &str = "JFMAMJJASONDJFMAM";
/// CPT's `1997-09/11` and `1997-12/1998-02`, and IRI's `Sep-Nov 1997`.
static SEASON: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
    Regex::new(&format!("(?i-u)^[0-9]{{4}}-[0-9-]+/[0-9]|{month}( [0-9]{{4}})? ?[-/] ?{month}"))
        .expect("the pattern is valid")
});
static QUARTER_OR_WEEK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)(?:^|[0-9][-/ ]?)([qw])[0-9]{1,2}\b").expect("the pattern is valid")
});

#[derive(Debug, Clone, Copy)]
enum Year {
    Full(i32),
    TwoDigits(i32),
}

/// A month of the year, and the day where the date has one.
type Day = (CalendarMonth, Option<u8>);

/// A date's year, and the rest of it if the day comes first and if the month does.
#[derive(Debug, Clone, Copy)]
struct ParsedDate {
    year: Year,
    dmy: Option<Day>,
    mdy: Option<Day>,
}

pub(crate) fn is_year(text: &str) -> bool {
    year_of(text).is_some()
}

pub(crate) fn year_of(text: &str) -> Option<i32> {
    whole_number(text).filter(|year| (1000..3000).contains(year))
}

/// Also `1950.0` and `1.95e+03`, which is how a column of floats writes it.
pub(crate) fn whole_number(text: &str) -> Option<i32> {
    let number: f64 = text.strip_suffix(",0").unwrap_or(text).parse().ok()?;
    (number.fract() == 0.0).then_some(number as i32)
}

pub(crate) fn is_date(text: &str) -> bool {
    parse_date(text).is_some() || decimal_year(text).is_some()
}

pub(crate) fn decimal_year(text: &str) -> Option<f64> {
    let year: f64 = text.replace(',', ".").parse().ok()?;
    ((1800.0..2200.0).contains(&year) && text.contains(['.', ','])).then_some(year)
}

/// Whether a cell names a season, a quarter or a week, and which.
pub(crate) fn other_period(text: &str) -> Option<&'static str> {
    let is_initials = |word: &str| word.len() >= 3 && MONTH_INITIALS.contains(&word.to_uppercase());
    if text.len() > 30 || !text.contains(|c: char| c == '/' || c.is_alphabetic()) {
        return None;
    }
    if SEASON.is_match(text) || words_in(text).into_iter().any(is_initials) {
        return Some("season");
    }
    let letter = QUARTER_OR_WEEK.captures(text)?.get(1)?.as_str();
    Some(if letter.eq_ignore_ascii_case("q") { "quarter" } else { "week" })
}

fn parse_date(text: &str) -> Option<ParsedDate> {
    if !text.starts_with(char::is_alphanumeric) || other_period(text).is_some() {
        return None;
    }
    let text = if text.contains(':') { CLOCK_TIME.replace(text, "") } else { text.into() };
    // A column of floats writes 201804 as 201804.0.
    let text = text.strip_suffix(".0").unwrap_or(&text);
    let words = words_in(text);
    let month = |word: &str| {
        word.parse::<CalendarMonth>().ok().filter(|_| word.len() <= 2 || is_name(word))
    };
    let day =
        |word: &str| word.parse().ok().filter(|day| word.len() <= 2 && (1..=31).contains(day));
    let year = |word: &str| match word.len() {
        2 => word.parse().ok().map(Year::TwoDigits),
        _ => year_of(word).map(Year::Full),
    };
    let sure = |year, day| Some(ParsedDate { year, dmy: Some(day), mdy: Some(day) });
    let month_and_day = |m, d| Some((month(m)?, Some(day(d)?)));
    match words[..] {
        [only] if !text.bytes().all(|byte| byte.is_ascii_digit()) || only.len() < 5 => None,
        [serial] if serial.len() == 5 => {
            // Spreadsheets count days from here.
            let date = NaiveDate::from_ymd_opt(1899, 12, 30)? + Days::new(serial.parse().ok()?);
            sure(
                Year::Full(date.year()),
                (CalendarMonth::new(date.month())?, Some(date.day() as u8)),
            )
        }
        [digits] if digits.len() == 6 => sure(year(&digits[..4])?, (month(&digits[4..])?, None)),
        [digits] if digits.len() == 8 => {
            sure(year(&digits[..4])?, month_and_day(&digits[4..6], &digits[6..])?)
        }
        [y, m] if is_year(y) => sure(year(y)?, (month(m)?, None)),
        [y, m, d] if is_year(y) => sure(year(y)?, month_and_day(m, d)?),
        [m, y] if is_year(y) || is_name(m) => sure(year(y)?, (month(m)?, None)),
        [y, m] if is_name(m) => sure(year(y)?, (month(m)?, None)),
        [a, b, y] => {
            let (dmy, mdy) = (month_and_day(b, a), month_and_day(a, b));
            if is_name(a) || is_name(b) {
                return sure(year(y)?, dmy.or(mdy)?);
            }
            dmy.or(mdy).and(Some(ParsedDate { year: year(y)?, dmy, mdy }))
        }
        _ => None,
    }
}

/// The share of its day that a date's clock time has used.
fn time_of_day(text: &str) -> Option<f64> {
    let parts = text.contains(':').then(|| CLOCK_TIME.captures(text))??;
    let (hour, minute): (f64, f64) = (parts[1].parse().ok()?, parts[2].parse().ok()?);
    let hour = match parts.get(3).map(|half| half.as_str()) {
        Some("P" | "p") => hour % 12.0 + 12.0,
        Some(_) => hour % 12.0,
        None => hour,
    };
    Some((hour + minute / 60.0) / 24.0).filter(|share| *share < 1.0)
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

pub fn read_months(cells: &[TableCell], dialect: Dialect) -> Result<Vec<Month>, Error> {
    Ok(read_dates(cells, dialect)?.into_iter().map(|date| date.month).collect())
}

/// `None` for a column of other dates, among them `2018.04`, which is a year and a month.
fn read_decimal_years(cells: &[TableCell]) -> Option<Result<Vec<Date>, Error>> {
    let years: Vec<f64> =
        cells.iter().map(|cell| decimal_year(cell.text)).collect::<Option<_>>()?;
    if years.iter().all(|year| year.fract() == 0.0) && !years.is_empty() {
        return Some(Err(invalid!("is not monthly means: its dates are whole years")));
    }
    if cells.iter().all(|cell| parse_date(cell.text).is_some()) {
        let pads_months = cells.iter().any(|cell| cell.text.contains(".0"));
        let TableCell { line, text } =
            cells.iter().find(|cell| pads_months && cell.text.ends_with(".1"))?;
        return Some(Err(invalid!(
            "line {line}: \"{text}\" may be October without its last zero; write dates such as 2018-10"
        )));
    }
    years.into_iter().map(Date::from_decimal_year).collect::<Option<_>>().map(Ok)
}

pub(crate) fn read_dates(cells: &[TableCell], dialect: Dialect) -> Result<Vec<Date>, Error> {
    if let Some(dates) = read_decimal_years(cells) {
        return dates;
    }
    let mut parsed_dates: Vec<(i32, ParsedDate)> = Vec::with_capacity(cells.len());
    for TableCell { line, text } in cells {
        let parsed = parse_date(text).ok_or_else(|| match other_period(text) {
            Some(period) => {
                invalid!("line {line}: \"{text}\" is a {period}, and months are needed")
            }
            None => invalid!("line {line}: \"{text}\" is not a date such as 2018-04"),
        })?;
        let year = match (parsed.year, dialect.two_digit_years_from) {
            (Year::Full(year), _) => year,
            (Year::TwoDigits(digits), Some(first)) => first + (digits - first).rem_euclid(100),
            (Year::TwoDigits(_), None) => refuse!(
                "line {line}: the year of \"{text}\" has two digits; write four, or give the \
                 earliest year with --two-digit-years-from"
            ),
        };
        parsed_dates.push((year, parsed));
    }
    // The months, or the first cell that cannot be read in this order.
    let in_order = |order| -> Result<Vec<Date>, &TableCell> {
        let rows = parsed_dates.iter().zip(cells);
        rows.map(|((year, parsed), cell)| {
            let (month, day) =
                if order == DateOrder::Dmy { parsed.dmy } else { parsed.mdy }.ok_or(cell)?;
            let days = day.map(|day| f64::from(day - 1) + time_of_day(cell.text).unwrap_or(0.0));
            let month = month.of(*year);
            Ok(days.map_or_else(|| Date::middle_of(month), |days| Date::gregorian(month, days)))
        })
        .collect()
    };
    let unfit = |TableCell { line, text }: &TableCell| {
        invalid!("line {line}: \"{text}\" has its day and month in another order than expected")
    };
    if let Some(order) = dialect.date_order {
        return in_order(order).map_err(unfit);
    }
    let varies = |dates: &[Date]| {
        dates.iter().map(|date| date.month.calendar()).collect::<BTreeSet<_>>().len() > 1
    };
    match (in_order(DateOrder::Dmy), in_order(DateOrder::Mdy)) {
        (Ok(months), Err(_)) | (Err(_), Ok(months)) => Ok(months),
        (Err(a), Err(b)) => Err(unfit(if a.line > b.line { a } else { b })),
        (Ok(dmy), Ok(mdy)) => {
            match (
                dmy.iter().zip(&mdy).position(|(a, b)| a.month != b.month),
                varies(&dmy),
                varies(&mdy),
            ) {
                // In monthly data it is the day that stays the same.
                (None, ..) | (_, true, false) => Ok(dmy),
                (_, false, true) => Ok(mdy),
                (Some(at), ..) => refuse!(
                    "line {}: \"{}\" may be {} or {}; say which with --date-order dmy or mdy",
                    cells[at].line,
                    cells[at].text,
                    dmy[at].month,
                    mdy[at].month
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
        let cells = ["2022-04", "2022-04¹", "2022-04*", "Apr 2022²"]
            .map(|text| TableCell { line: 1, text });
        let months = read_months(&cells, Dialect::default()).unwrap();
        assert_eq!(months, [Month::new(2022, 4).unwrap(); 4]);
    }
}
