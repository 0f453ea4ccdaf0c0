//! The poles, the Niño indices and users' series, alone and in lists.

use std::collections::HashMap;

use climate::{Field, LatLonBox, Month, NINO_34, Predictand, Series};
use fixtures::{NetCdf, Variable};
use serde_json::Value;
use simulation::Ocean;

use crate::{Folder, number, rows};

const INDICES: &str = "dmi,west,east,nino34,relative-nino34";
/// The blend for one cell of three years.
const HINDCAST: &str =
    "hindcast --members 4 --init 7 --targets OND --verify 2012-2014 --format csv";

fn sst() -> Field {
    Ocean::default().sst_only().sst.field
}

fn column(csv: &str, name: &str) -> Vec<f64> {
    rows(csv).iter().map(|row| number(row[name])).collect()
}

fn of<'a>(csv: &'a str, predictand: &str) -> Vec<HashMap<&'a str, &'a str>> {
    rows(csv).into_iter().filter(|row| row["predictand"] == predictand).collect()
}

fn write_series(folder: &Folder, name: &str, values: impl Iterator<Item = (Month, f64)>) {
    let lines = values.map(|(month, value)| format!("{month},{value}\n"));
    folder.write(name, &format!("month,value\n{}", lines.collect::<String>()));
}

/// `systems.csv` has a system's forecasts of the DMI, and `dmi.csv` a published DMI.
fn folder_with_tables() -> Folder {
    let (folder, inputs) = (Folder::new(), Ocean::default().everything());
    let mut table = "system,init,target,value\n".to_owned();
    for (init, forecasts) in &inputs.coupled["Alpha"] {
        table.extend(
            forecasts.iter().map(|(target, value)| format!("Alpha,{init},{target},{value}\n")),
        );
    }
    folder.write("systems.csv", &table);
    let gap = |month: Month| 0.1 * f64::from(month.ordinal()).sin();
    write_series(
        &folder,
        "dmi.csv",
        inputs.raw_target().iter().map(|(m, own)| (m, 0.8 * own + gap(m))),
    );
    write_series(&folder, "wwv.csv", inputs.series["wwv"].values.iter());
    folder
}

#[test]
fn further_predictands_change_nothing_in_the_dipoles_outlook() {
    let folder = folder_with_tables();
    let forecast = "forecast --sst sst.nc --external systems.csv --observed dmi.csv --series wwv=wwv.csv \
                    --init 2003-07 --members 4 --threshold 0.3";
    let mut alone = folder.json(forecast);
    let mut all = folder.json(&format!("{forecast} --predictand nino34,west,series:wwv,dmi"));
    let names =
        Vec::from_iter(all.as_array().unwrap().iter().map(|own| &own["index"]["predictand"]));
    assert_eq!(names, ["nino34", "west", "series:wwv", "dmi"]);
    assert_eq!(all[0]["threshold"], 0.5);
    for outlook in [&mut alone, &mut all[3]] {
        outlook["issued_at"] = Value::Null;
    }
    assert_eq!(all[3], alone);
}

#[test]
fn the_poles_differ_by_the_dipole_although_each_is_asked_for_alone() {
    let folder = folder_with_tables();
    let hindcast = |options: &str, name| {
        folder.iod(&format!("{HINDCAST} --sst sst.nc {options} --predictand {name}"))
    };
    let with_system = "--external systems.csv";
    let dmi = column(&hindcast(with_system, "dmi"), "forecast");
    assert_ne!(dmi, column(&hindcast("", "dmi"), "forecast"));
    // A published DMI is another series, so the poles keep to the SST's own.
    for options in [with_system, "--external systems.csv --observed dmi.csv"] {
        let [west, east] =
            ["west", "east"].map(|pole| column(&hindcast(options, pole), "forecast"));
        assert_eq!(west.len(), 3);
        for ((west, east), dmi) in west.iter().zip(&east).zip(&dmi) {
            assert!((west - east - dmi).abs() < 1e-9, "{options}: {west} - {east} is not {dmi}");
        }
    }
}

#[test]
fn tables_of_the_dipole_are_never_taken_for_the_nino_index() {
    let folder = folder_with_tables();
    let hindcast = format!("{HINDCAST} --sst sst.nc --predictand nino34");
    let output = folder
        .command(&format!("{hindcast} --external systems.csv --observed dmi.csv"))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), folder.iod(&hindcast));
    assert!(String::from_utf8_lossy(&output.stderr).contains("are of the DMI"));
}

#[test]
fn a_warming_ocean_lifts_the_poles_and_plain_nino_but_no_difference() {
    let (folder, mut warmer) = (Folder::new(), sst());
    // The whole ocean warms by 1 °C over 2013–2016, and stays warm.
    for (month, map) in sst().iter() {
        let warming = ((month - Month::new(2013, 1).unwrap()) as f32 / 48.0).clamp(0.0, 1.0);
        warmer.insert(month, map.iter().map(|value| value + warming).collect());
    }
    fixtures::write_field(folder.path("warmer.nc"), "sst", &warmer);
    let [plain, warm] = ["sst.nc", "warmer.nc"].map(|file| {
        let cell = "--base 1981-2010 --members 4 --init 3 --targets 12 --verify 2020 --format csv";
        column(
            &folder.iod(&format!("hindcast --sst {file} --predictand {INDICES} {cell}")),
            "forecast",
        )
    });
    for (at, expected) in [0.0, 1.0, 1.0, 1.0, 0.0].into_iter().enumerate() {
        let rise = warm[at] - plain[at];
        assert!((rise - expected).abs() < 0.15, "{INDICES}: number {at} rose by {rise}");
    }
}

#[test]
fn the_relative_index_is_nino_minus_the_tropics_with_the_variance_of_nino() {
    let csv = Folder::new().iod(
        "index --sst sst.nc --base 1981-2020 --predictand relative-nino34,nino34,west --format csv",
    );
    assert!(csv.starts_with("month,relative-nino34,nino34,tropics,west\n"));
    let [relative, nino34, tropics] =
        ["relative-nino34", "nino34", "tropics"].map(|name| column(&csv, name));
    let julys = |area| {
        let means = sst().box_means(&area).unwrap();
        Vec::from_iter(means.iter().skip(6).step_by(12).map(|(_, mean)| mean))
    };
    for (ours, raw) in
        [(&nino34, julys(NINO_34)), (&tropics, julys(LatLonBox::new(-20.0, 20.0, 0.0, 360.0)))]
    {
        assert!((ours[6] - (raw[0] - raw.iter().sum::<f64>() / 40.0)).abs() < 1e-6);
    }
    let difference =
        Vec::from_iter(nino34.iter().zip(&tropics).map(|(nino, tropics)| nino - tropics));
    let size = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>().sqrt();
    let scale = size(&nino34) / size(&difference);
    assert!(scale > 1.02, "{scale}");
    assert!(relative.iter().zip(&difference).all(|(ours, own)| (ours - scale * own).abs() < 1e-9));
}

#[test]
fn a_coupled_systems_maps_feed_every_index() {
    let (folder, sst) = (Folder::new(), sst());
    std::fs::create_dir(folder.path("cpc")).unwrap();
    // A perfect system, from each August for five months.
    for start in (1990..2015).map(|year| Month::new(year, 8).unwrap()) {
        let since = |month: Month| f64::from(month.ordinal() - 12 * 1960);
        let time = |name, months: Vec<f64>| {
            Variable::axis(name, months).with("units", "months since 1960-01-01")
        };
        let maps = start.through(start + 4).flat_map(|month| sst.get(month).unwrap());
        let variables = vec![
            time("initial_time", vec![since(start)]),
            time("target", start.through(start + 4).map(since).collect()),
            Variable::axis("lat", sst.grid().lats().to_vec()),
            Variable::axis("lon", sst.grid().lons().to_vec()),
            Variable::new(
                "fcst",
                &["target", "lat", "lon"],
                maps.map(|own| f64::from(*own) + 273.15),
            )
            .with("units", "K"),
        ];
        let name = format!("cpc/CFSv2.tmpsfc.{}08.ENSMEAN.fcst.nc", start.year());
        NetCdf { variables, ..NetCdf::default() }.write(folder.path(&name));
    }
    let cell = "--method coupled --init 7 --targets 12 --out coupled.csv";
    folder.iod(&format!("hindcast --sst sst.nc --external cpc --predictand {INDICES} {cell}"));
    let scores = folder.json("verify coupled.csv");
    for (at, name) in INDICES.split(',').enumerate() {
        assert_eq!(scores[at]["index"]["predictand"], name);
        let acc = scores[at]["systems"][0]["cells"][0]["acc"]["value"].as_f64().unwrap();
        assert!(acc > 0.9, "{name}: {acc}");
    }
}

/// A lake that follows the Pacific three months later, in metres and in millimetres.
fn folder_with_lake() -> (Folder, Series) {
    let (folder, pacific) =
        (Folder::new(), Ocean::default().sst_only().sst.index(Predictand::NINO34));
    let level = |(month, warmth): (Month, f64)| (month + 3, 1100.0 + warmth);
    let lake: Series = pacific.iter().map(level).collect();
    write_series(&folder, "m.csv", lake.iter());
    write_series(&folder, "mm.csv", lake.iter().map(|(month, level)| (month, 1000.0 * level)));
    (folder, lake)
}

#[test]
fn a_series_is_forecast_from_the_ocean_in_its_own_units() {
    let (folder, lake) = folder_with_lake();
    let [metres, millimetres] = ["m", "mm"].map(|units| {
        let cell = "--members 4 --init 7 --targets 10 --verify 2001-2015 --beside persistence --format csv";
        folder.iod(&format!("hindcast --sst sst.nc --series Lake={units}.csv --predictand series:Lake {cell}"))
    });
    let own = of(&metres, "series:lake");
    assert_eq!(number(own[0]["observed"]), lake.get(own[0]["target"].parse().unwrap()).unwrap());
    assert_eq!([own[0]["threshold"], own[0]["p_positive"]], ["", ""]);
    for name in ["forecast", "q05", "upper_tercile"] {
        for (small, large) in column(&metres, name).iter().zip(column(&millimetres, name)) {
            assert!((1000.0 * small - large).abs() < 1.0, "{name}: {small} m, {large} mm");
        }
    }
    let index =
        folder.iod("index --sst sst.nc --series lake=m.csv --predictand series:lake --format csv");
    assert_eq!(column(&index, "series:lake"), Vec::from_iter(lake.iter().map(|(_, level)| level)));
    folder.write("lake.csv", &millimetres);
    let scores = folder.json("verify lake.csv");
    let [blend, persistence] =
        [0, 1].map(|at| scores["systems"][at]["cells"][0]["rmse"]["value"].as_f64().unwrap());
    assert!(blend < 0.8 * persistence, "{blend} against {persistence}");
}

#[test]
fn a_series_is_told_in_terciles_and_is_neither_a_dipole_nor_in_degrees() {
    let forecast = "forecast --sst sst.nc --series lake=m.csv --predictand series:lake --method ridge --init 2005-07";
    let folder = folder_with_lake().0;
    let outlook = folder.json(&format!("{forecast} --exceedance 1130"));
    assert_eq!(
        [&outlook["alert"], &outlook["threshold"], &outlook["targets"][0]["probabilities"]],
        [&Value::Null; 3]
    );
    assert!(outlook["targets"][0]["exceedance"]["probability"].is_f64());
    assert!(outlook["headline"].as_str().unwrap().contains(" normal "), "{}", outlook["headline"]);
    for format in ["table", "csv", "svg", "cpt"] {
        let text = folder.iod(&format!("{forecast} --format {format}"));
        // The line on the Pacific is in degrees.
        let own = text.lines().filter(|line| !line.contains("Niño 3.4")).collect::<String>();
        for word in ["°C", "units=C", "ipole", "phase", "()"] {
            assert!(!own.contains(word), "{word} in {text}");
        }
    }
}

#[test]
fn what_cannot_be_forecast_is_left_out_with_its_reason() {
    let (folder, lake) = folder_with_lake();
    write_series(&folder, "flat.csv", lake.months().map(|month| (month, 5.0)));
    write_series(&folder, "late.csv", lake.iter().filter(|(month, _)| month.year() < 2005));
    write_series(
        &folder,
        "typo.csv",
        lake.iter().map(|(m, own)| {
            (m, if m.year() == 2005 && m.calendar().number() == 7 { 10.0 * own } else { own })
        }),
    );
    let forecast = "forecast --sst sst.nc --method persistence --init 2005-07 \
                    --series flat=flat.csv late=late.csv typo=typo.csv --predictand";
    for (name, reason) in [
        ("series:absent", "there is no series absent"),
        ("series:flat", "never departs from its seasonal cycle"),
        ("series:late", "there are no data for init 2005-07"),
        ("series:typo", "the value of 2005-07 is"),
    ] {
        folder.refuses(&format!("{forecast} {name}"), reason);
        let output =
            folder.command(&format!("{forecast} {name},dmi --format json")).output().unwrap();
        let warning = String::from_utf8_lossy(&output.stderr);
        assert!(
            warning.contains(&format!("{name} is left out")) && warning.contains(reason),
            "{warning}"
        );
        // A list stays a list, however few of it can be forecast.
        let outlooks: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(outlooks[0]["index"]["predictand"], "dmi");
    }
    folder.refuses(
        "index --sst sst.nc --series typo=typo.csv --predictand dmi,series:typo",
        "2005-07",
    );
    folder.refuses("index --sst sst.nc --predictand soil", "choose from dmi, west, east");
    folder.refuses("forecast --sst sst.nc --predictand west --threshold 0.3", "west has no phases");
    folder.refuses("hindcast --sst sst.nc --predictand nino34 --method paper", "only dmi");
}

#[test]
fn the_pacifics_state_is_that_of_the_relative_index_and_says_so() {
    let folder = Folder::new();
    let forecast = "forecast --sample --method oscillator --init 2015-09 --predictand dmi,nino34,relative-nino34";
    let outlooks = folder.json(forecast);
    let index =
        folder.iod("index --sample --years 1981-2015 --predictand relative-nino34 --format csv");
    let months = column(&index, "relative-nino34");
    let official = months[months.len() - 6..months.len() - 3].iter().sum::<f64>() / 3.0;
    let enso = &outlooks[0]["context"]["enso"];
    assert!((enso["relative_nino34"].as_f64().unwrap() - official).abs() < 0.03, "{enso}");
    assert_eq!(enso["state"], "El Niño");
    for (at, which) in [(1, "plain"), (2, "relative")] {
        let headline = outlooks[at]["headline"].as_str().unwrap();
        assert!(
            headline.contains(&format!("El Niño is under way, by the {which} Niño 3.4 index")),
            "{headline}"
        );
    }
    let text = folder.iod(forecast);
    assert_eq!(text.matches("NOAA's official index").count(), 3, "{text}");
    assert!(text.contains("Alert: El Niño event."), "{text}");

    // The relative index was under −0.5 °C in late 2016, and the plain one barely.
    let cool = folder.json("forecast --sample --method persistence --init 2017-01");
    let enso = &cool["context"]["enso"];
    assert!(enso["nino34"].as_f64().unwrap() > -0.5, "{enso}");
    assert_eq!(enso["state"], "La Niña");
}

#[test]
fn a_list_is_written_in_every_format() {
    let folder = Folder::new();
    let forecast =
        "forecast --sst sst.nc --method persistence --init 2003-07 --predictand west,nino34";
    let write = |format| folder.iod(&format!("{forecast} --format {format}"));
    let csv = write("csv");
    assert_eq!(["west", "nino34"].map(|name| of(&csv, name).len()), [18, 18]);
    assert_eq!(
        ["WEST", "NINO34"].map(|name| write("cpt").matches(&format!("\t{name}\n")).count()),
        [18, 18]
    );
    for text in [write("table"), write("svg")] {
        assert!(text.contains("estern") && text.contains("La Niña"), "{text}");
    }
    folder.iod(&format!("{forecast} --out both.nc"));
    let path = folder.path("both.nc");
    let (name, stored) = readers::on_netcdf_thread(move || {
        let file = netcdf::open(path).unwrap();
        let stored: f64 = file.variable("forecast").unwrap().get_value([1, 0, 0, 0, 0]).unwrap();
        (file.variable("predictand").unwrap().get_string(1).unwrap(), stored)
    });
    assert_eq!(name, "nino34");
    assert_eq!(stored, number(of(&csv, "nino34")[0]["mean"]));
}
