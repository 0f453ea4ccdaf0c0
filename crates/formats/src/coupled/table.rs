//! Forecasts in a table with the columns `system,init,target,member,value`.

use std::collections::BTreeMap;

use climate::Month;

use super::{Forecasts, ensemble_mean};
use crate::container::Container;
use crate::error::refuse;
use crate::table::{Columns, Table, read_months, read_numbers, text_of};
use crate::{Problem, Spelling};

const HEADINGS: [&str; 3] = ["init", "target", "value"];
const LONGEST_NAME: usize = 40;

/// Each member's value, by init and target.
type Ensembles<'a> = BTreeMap<(Month, Month), BTreeMap<&'a str, f64>>;

pub(super) fn read(
    container: &Container,
    given_system: Option<&str>,
    spelling: Spelling,
) -> Result<Vec<Forecasts>, Problem> {
    let text = text_of(container)?;
    let table = Table::read(&text, |row| row.has_all(HEADINGS))?;
    let columns = Columns::of(&table, HEADINGS)?.ok_or_else(|| Table::lack_of(&text, HEADINGS))?;
    let inits = read_months(&columns.cells("init")?, spelling)?;
    let targets = read_months(&columns.cells("target")?, spelling)?;
    let values = read_numbers(&columns.cells("value")?, spelling)?;
    let (system, member) = (columns.cells("system").ok(), columns.cells("member").ok());
    if system.is_some() && given_system.is_some() {
        refuse!("names its own systems, so give it without SYSTEM=");
    }

    let mut systems: BTreeMap<&str, Ensembles> = BTreeMap::new();
    for (at, row) in columns.rows.iter().enumerate() {
        let (line, init, target, value) = (row.line, inits[at], targets[at], values[at]);
        let name = system.as_ref().map(|cells| cells[at].text).or(given_system).unwrap_or_default();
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
        let member = member.as_ref().map_or("", |cells| cells[at].text);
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
