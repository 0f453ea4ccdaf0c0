//! Forecasts in a table with the columns `system,init,target,member,value`.

use std::collections::BTreeMap;

use climate::Month;

use super::{Forecasts, ensemble_mean};
use crate::container::Container;
use crate::error::refuse;
use crate::table::{Cell, Row, Table, read_months, read_numbers, text_of};
use crate::{Problem, Spelling};

const LONGEST_NAME: usize = 40;

/// Each member's value, by init and target.
type Ensembles<'a> = BTreeMap<(Month, Month), BTreeMap<&'a str, f64>>;

/// The columns of init, target and value, if this is the header.
fn required_columns(row: &Row) -> Option<[usize; 3]> {
    Some([row.column("init")?, row.column("target")?, row.column("value")?])
}

pub(super) fn read(
    container: &Container,
    given_system: Option<&str>,
    spelling: Spelling,
) -> Result<Vec<Forecasts>, Problem> {
    let text = text_of(container)?;
    let table = Table::read(&text, |row| required_columns(row).is_some())?;
    let mut rows = table.rows.iter();
    let Some((header, [init, target, value])) =
        rows.find_map(|row| Some((row, required_columns(row)?)))
    else {
        return Err(Table::lack_of(&text, ["init", "target", "value"]));
    };
    // Footnotes and totals have neither date.
    let dated = |row: &&Row| {
        [init, target].iter().any(|at| row.cell(*at).text.contains(|c: char| c.is_ascii_digit()))
    };
    let rows: Vec<&Row> = rows.filter(dated).collect();
    if let Some(row) = rows.iter().find(|row| row.cells.len() > header.cells.len()) {
        refuse!("line {}: there are more cells than headings", row.line);
    }
    let column = |at: usize| rows.iter().map(|row| row.cell(at)).collect::<Vec<Cell>>();
    let inits = read_months(&column(init), spelling)?;
    let targets = read_months(&column(target), spelling)?;
    let values = read_numbers(&column(value), spelling)?;
    let (system, member) = (header.column("system"), header.column("member"));
    if system.is_some() && given_system.is_some() {
        refuse!("names its own systems, so give it without SYSTEM=");
    }

    let mut systems: BTreeMap<&str, Ensembles> = BTreeMap::new();
    for (((row, init), target), value) in rows.iter().zip(inits).zip(targets).zip(values) {
        let line = row.line;
        let name = system.map(|at| row.cell(at).text).or(given_system).unwrap_or_default();
        if name.is_empty() {
            refuse!("line {line}: no system is named; add it there, or give SYSTEM=PATH");
        }
        if name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
            refuse!("line {line}: a system's name is at most {LONGEST_NAME} printable characters");
        }
        if target <= init {
            refuse!(
                "line {line}: the target {target} is not after the init {init}; init is the last \
                 observed month, so a May start has init April"
            );
        }
        let members = systems.entry(name).or_default().entry((init, target)).or_default();
        let member = member.map_or("", |at| row.cell(at).text);
        if members.insert(member, value).is_some_and(|earlier| earlier.to_bits() != value.to_bits())
        {
            refuse!(
                "line {line}: member \"{member}\" of {name} from {init} for {target} came before"
            );
        }
    }
    let forecasts = systems.into_iter().map(|(name, ensembles)| {
        let means = ensembles
            .into_iter()
            .filter_map(|(key, members)| Some((key, ensemble_mean(members.into_values())?)));
        Forecasts { system: name.to_owned(), means: means.collect(), anomalies: None }
    });
    Ok(forecasts.collect())
}
