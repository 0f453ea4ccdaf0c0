//! The numbers that only rainfall has, for tables and files.

use evaluation::Threshold;
use pipeline::{Outlook, RainBasis, RainDriver, TargetOutlook};

use crate::table::{Table, TableBuilder, Value};
use crate::words;
use crate::write::{INDEX_UNITS, Variable};

/// A name, a description, units, and how it is read.
type Reading = (&'static str, &'static str, &'static str, fn(&TargetOutlook) -> Option<f64>);

#[rustfmt::skip]
const READINGS: [Reading; 5] = [
    ("share_of_normal", "expected total over the normal total", "1", |t| t.rain.as_ref()?.share_of_normal),
    ("from_dipole", "what the dipole adds to the expected total", INDEX_UNITS, |t| t.driver(RainDriver::Dipole)),
    ("from_enso", "what ENSO adds to it", INDEX_UNITS, |t| t.driver(RainDriver::Enso)),
    ("from_other", "what other sea temperatures add to it", INDEX_UNITS, |t| t.driver(RainDriver::Other)),
    ("from_rain_so_far", "what the months already observed add to it", INDEX_UNITS, |t| t.driver(RainDriver::Fallen)),
];

/// Adds them to the CSV of an outlook.
pub fn add<'a, T: Copy>(
    table: TableBuilder<T>,
    season: impl Fn(T) -> &'a TargetOutlook,
) -> TableBuilder<T> {
    let table = table
        .column("basis", |item| Some(season(item).rain.as_ref()?.basis.name()))
        .column("reference", |item| season(item).reference)
        .column("lower_tercile", |item| season(item).terciles.lower)
        .column("upper_tercile", |item| season(item).terciles.upper);
    READINGS
        .iter()
        .fold(table, |table, (name, .., read)| table.column(name, |item| read(season(item))))
}

pub fn variables(outlook: &Outlook) -> impl Iterator<Item = Variable> {
    #[rustfmt::skip]
    let flags: [Reading; 2] = [
        ("no_skill", "1 where climatology is given for lack of skill", "1", |t| Some((t.rain.as_ref()?.basis == RainBasis::NoSkill).into())),
        ("dry_season", "1 where climatology is given for a dry season", "1", |t| Some((t.rain.as_ref()?.basis == RainBasis::DrySeason).into())),
    ];
    READINGS.into_iter().chain(flags).map(|(name, long_name, units, read)| Variable {
        name,
        long_name,
        units,
        values: outlook.targets.iter().map(read).collect(),
    })
}

/// The table for readers, in whole millimetres.
pub fn text(outlook: &Outlook, event: Option<Threshold>) -> String {
    let whole = |millimetres: f64| Value::Count(millimetres.round() as i64);
    let percent = |words: String| format!("{words:>4}");
    let mut table = Table::of(&outlook.targets)
        .column("target", |t| t.target)
        .columns(["mean", "q05", "q95"], |t| [t.mean, t.quantiles.q05, t.quantiles.q95].map(whole))
        .column("of normal", |t| Some(percent(words::share(t.rain.as_ref()?.share_of_normal?))))
        .columns(["below", "normal", "above"], |t| {
            let chances = [t.terciles.below, t.terciles.normal, t.terciles.above];
            chances.map(|chance| (!t.is_dry()).then(|| percent(words::chance(chance))))
        });
    if let Some(event) = event {
        let name = words::event(event, outlook.index.predictand);
        table = table.column(&name, |t| percent(words::chance(event.probability(&t.distribution))));
    }
    let table = table
        .columns(["dipole", "ENSO"], |t| {
            [RainDriver::Dipole, RainDriver::Enso].map(|own| t.driver(own).map(whole))
        })
        .column("rpss", |t| t.skill.tercile_rpss)
        .column("n", |t| t.skill.n)
        .column("trust", words::trust);
    table.build().text()
}
