//! A column of numbers, with its decimal mark and its markers for missing values.

use crate::cells::TableCell;
use crate::dialect::{DecimalMark, Dialect};
use crate::error::{Error, invalid, refuse};
use crate::markers::blank_markers;

const MISSING: [&str; 16] = [
    "", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none", "nil", "nd", "missing", "m", "?",
    "#value!", "#div/0!", "#num!",
];

pub(crate) fn is_missing(text: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(text))
        || text.chars().all(|c| "-–—.*".contains(c))
}

pub(crate) fn is_number(text: &str) -> bool {
    [DecimalMark::Point, DecimalMark::Comma].iter().any(|mark| number(text, *mark).is_some())
}

pub(crate) fn is_value(text: &str) -> bool {
    is_missing(text) || is_number(text)
}

pub(crate) fn number(text: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, group) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negative = bracketed.or(text.strip_prefix(['-', '−', '–'])).or(text.strip_suffix('-'));
    let digits = negative.or(text.strip_prefix('+')).unwrap_or(text);
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == decimal) {
        return None;
    }
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let value: f64 = match groups[..] {
        [_] => digits.replace(decimal, ".").parse().ok()?,
        [first, ..] if first.len() > 3 || first.starts_with('0') => return None,
        _ if groups[1..].iter().any(|group| group.len() != 3) => return None,
        _ => format!("{}.{fraction}", groups.concat()).parse().ok()?,
    };
    Some(if negative.is_some() { -value } else { value })
}

/// NaN stands for a missing value, such as one of the `declared` markers.
pub(crate) fn read_numbers(
    cells: &[TableCell],
    dialect: Dialect,
    declared: &[f64],
) -> Result<Vec<f64>, Error> {
    let mut values = read_numbers_as_written(cells, dialect)?;
    values.iter_mut().filter(|value| declared.contains(value)).for_each(|value| *value = f64::NAN);
    blank_markers(&mut values);
    Ok(values)
}

/// Numbers that may well be 99 or 999.
pub fn read_numbers_as_written(cells: &[TableCell], dialect: Dialect) -> Result<Vec<f64>, Error> {
    let with = |mark| -> Result<Vec<f64>, &TableCell> {
        let value = |TableCell { text, .. }: &TableCell| {
            number(text, mark).or_else(|| is_missing(text).then_some(f64::NAN))
        };
        cells.iter().map(|cell| value(cell).ok_or(cell)).collect()
    };
    let unfit = |TableCell { line, text }: &TableCell| {
        invalid!("line {line}: \"{text}\" is not a number like the others")
    };
    let with_comma = cells.iter().find(|cell| cell.text.contains(','));
    Ok(match (dialect.decimal_mark, with_comma) {
        (Some(mark), _) => with(mark).map_err(unfit)?,
        (None, None) => with(DecimalMark::Point).map_err(unfit)?,
        (None, Some(TableCell { line, text })) => {
            match (with(DecimalMark::Point), with(DecimalMark::Comma)) {
                (Ok(values), Err(_)) | (Err(_), Ok(values)) => values,
                (Err(a), Err(b)) => return Err(unfit(if a.line > b.line { a } else { b })),
                (Ok(_), Ok(_)) => refuse!(
                    "line {line}: the comma in \"{text}\" may mark decimals or thousands; say which \
                 with --decimal-mark comma or point"
                ),
            }
        }
    })
}
