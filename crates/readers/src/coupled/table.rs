//! Forecasts in a table with the columns `system,init,target,member,value`.

use std::collections::BTreeMap;

use tables::ForecastTable;

use super::forecasts::{Ensemble, ForecastKey, Forecasts, check_system_count};
use crate::data_file::DataFile;
use crate::error::refuse;
use crate::{Defect, Dialect, SystemLocation};

/// Ours, and those of C3S, CF and the NMME.
const MEMBER_HEADINGS: [&str; 5] = ["member", "number", "realization", "ensemble", "m"];
const LONGEST_NAME: usize = 40;

pub(super) fn read(
    data_file: &DataFile,
    external: &SystemLocation,
    dialect: Dialect,
) -> Result<Vec<Forecasts>, Defect> {
    let (given_system, location) = (external.system.as_deref(), &external.location);
    let column = location.variable.iter().filter(|column| !column.eq_ignore_ascii_case("value"));
    if let Some(choice) = column.chain(&location.labels).next() {
        refuse!(
            "is a table of forecasts, whose column value is read whole; leave out {choice} after the #"
        );
    }
    let table = ForecastTable::parse(&data_file.text()?, "value", dialect)?;
    let [inits, targets] = table.inits_and_targets(location.stamp)?;
    let values = table.numbers("value")?;
    if values.iter().all(|value| value.is_nan()) {
        refuse!("holds no forecast: its column value has no numbers");
    }
    let (system, member) = (table.optional(&["system"])?, table.optional(&MEMBER_HEADINGS)?);
    let lines = table.lines();
    if system.is_some() && given_system.is_some() {
        refuse!("names its own systems, so give it without SYSTEM=");
    }

    let mut systems: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, line) in lines.iter().enumerate() {
        let (init, target) = (inits[at], targets[at]);
        let name = given_system.or(system.as_ref().map(|cells| cells[at].text)).unwrap_or_default();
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
        systems.entry(name).or_default().push(at);
        check_system_count(systems.len())?;
    }

    let forecast = |at: usize| (inits[at], targets[at]);
    let has_members = member.is_some();
    let member = |at: usize| member.as_ref().map_or("", |cells| cells[at].text);
    let mut all = Vec::new();
    for (name, mut rows) in systems {
        rows.sort_by_key(|at| (forecast(*at), member(*at)));
        let same_member = |a: usize, b: usize| (forecast(a), member(a)) == (forecast(b), member(b));
        rows.dedup_by(|a, b| same_member(*a, *b) && values[*a].to_bits() == values[*b].to_bits());
        if let Some(&[_, again]) = rows.windows(2).find(|pair| same_member(pair[0], pair[1])) {
            let (line, member, (init, target)) = (lines[again], member(again), forecast(again));
            if !has_members {
                refuse!(
                    "line {line}: {name} from {init} for {target} came before, and there is no \
                     column member to tell them apart"
                );
            }
            refuse!(
                "line {line}: member \"{member}\" of {name} from {init} for {target} came before"
            );
        }
        let mut forecasts = Forecasts::new(name.to_owned());
        for members in rows.chunk_by(|a, b| forecast(*a) == forecast(*b)) {
            let (init, target) = forecast(members[0]);
            let mut ensemble = Ensemble::default();
            members
                .iter()
                .filter(|at| !values[**at].is_nan())
                .for_each(|at| ensemble.add(values[*at]));
            if ensemble != Ensemble::default() {
                forecasts.insert(ForecastKey::new(None, init, target, None), ensemble)?;
            }
        }
        all.push(forecasts);
    }
    Ok(all)
}
