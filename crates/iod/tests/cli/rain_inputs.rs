//! What `--rain` reads, as `iod index` shows it.

use climate::Month;
use fixtures::Style;
use simulation::{Ocean, RainyPlace};

use crate::{Folder, number, rows};

impl Folder {
    /// The standard output and the warnings of a command that must succeed.
    fn with_warnings(&self, arguments: &str) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let [out, warnings] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(output.status.success(), "iod {arguments}: {warnings}");
        (out, warnings)
    }
}

#[test]
fn five_hundred_stations_are_read_without_any_sst() {
    let (folder, stations) = (Folder::new(), Ocean::default().stations(RainyPlace::ISLANDS, 500));
    let mut table = "station,date,rain\n".to_owned();
    for (name, record) in &stations {
        let rows = record
            .months
            .iter()
            .take(60)
            .map(|(month, mm)| format!("{},{month},{mm:.1}\n", name.replace(' ', "")));
        table.extend(rows);
    }
    folder.write("gauges.csv", &table);
    let index = folder.iod("index --rain gauges.csv --predictand rain:Station377 --format csv");
    assert!(index.starts_with("month,rain:Station377\n") && rows(&index).len() == 60, "{index}");
    for (row, (_, truth)) in rows(&index).iter().zip(stations["Station 377"].months.iter()) {
        assert!((number(row["rain:Station377"]) - truth).abs() < 0.051);
    }
    folder.refuses("forecast --sst sst.nc --rain gauges.csv --predictand rain", "too few years: 5");
    folder.refuses("index --rain gauges.csv --region A=0,1,0,1 --predictand rain", "need a grid");
}

#[test]
fn a_flipped_map_is_held_back_until_it_is_accepted() {
    let (folder, mut maps) = (Folder::new(), Ocean::default().rain_maps());
    let (spoilt, last) = (Month::new(2010, 3).unwrap(), Month::new(2020, 12).unwrap());
    maps.insert(spoilt, maps.get(spoilt).unwrap().chunks(36).rev().flatten().copied().collect());
    Style::precl(&maps, last).write(folder.path("rain.nc"));
    let index =
        "index --rain rain.nc --region Coast=-5,5,35,46 --predictand rain:Coast --format csv";
    let (held, warnings) = folder.with_warnings(index);
    assert!(
        warnings.contains("2010-03 is held back at Coast") && warnings.lines().count() == 1,
        "{warnings}"
    );
    assert_eq!((rows(&held).len(), held.contains("2010-03")), (479, false));
    assert!(folder.iod(&format!("{index} --accept 2010-03")).contains("2010-03"));
}

#[test]
fn broken_rain_stops_only_a_command_that_asks_for_nothing_else() {
    let folder = Folder::new();
    folder.write("rain.csv", "month,A\n2018-10,50\n2018-11,-12.5\n");
    let forecast = "forecast --sst sst.nc --method persistence --format csv";
    let (both, warnings) =
        folder.with_warnings(&format!("{forecast} --rain rain.csv --predictand dmi,rain"));
    assert!(warnings.contains("rain is left out: rain.csv: line 3"), "{warnings}");
    assert_eq!(rows(&both)[0]["mean"], rows(&folder.iod(forecast))[0]["mean"]);
    folder.refuses(&format!("{forecast} --rain rain.csv --predictand rain"), "never negative");
    folder.refuses(&format!("{forecast} --predictand rain"), "with --rain");
}

#[test]
fn no_real_month_is_held_back() {
    let folder = Folder::new();
    for name in [
        "rain/chirps-east-africa-ond.nc",
        "rain/gpcc-countries.csv",
        "rain/tanzania-sites.csv",
        "formats/stations-in-columns.csv",
    ] {
        let Some(path) = simulation::shared_data(name) else { return };
        let index = format!("index --rain {} --predictand rain --format csv", path.display());
        assert_eq!(folder.with_warnings(&index).1, "", "{name}");
    }
}

#[test]
fn one_columns_units_are_not_taken_for_the_others() {
    let folder = Folder::new();
    let rows = String::from_iter((1..=12).map(|month| format!("2000-{month:02},80,3\n")));
    folder.write("rain.csv", &format!("month,Kenya,India (mm/day)\n{rows}"));
    folder.refuses("index --rain rain.csv --predictand rain:Kenya", "and not for Kenya");
}
