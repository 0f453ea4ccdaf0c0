//! A pinned run of every method. Whoever changes its numbers must raise `METHOD_VERSION`, so that
//! stored results are computed again.

use std::fmt::Write;
use std::path::Path;

use iod_pipeline::{Forecast, METHOD_VERSION, Method, Plan};

use crate::{every_input, hindcast, plan};

/// Maps are multiplied in single precision, whose rounding depends on the processor.
const LINEAR_TOLERANCE: f64 = 1e-4;
/// Training a network amplifies that rounding.
const NETWORK_TOLERANCE: f64 = 0.02;

fn pinned_run() -> Vec<Forecast> {
    let (verify, beside) = (Some("2003".parse().unwrap()), Method::all().collect());
    let mut plan = Plan { verify, beside, ..plan("blend", "4", "5,10,MAM,SON") };
    plan.settings.members = 60;
    hindcast(&every_input(), plan)
}

fn numbers(forecast: &Forecast) -> [f64; 5] {
    let quantiles = forecast.distribution.quantiles();
    let Forecast { departure, reference, climate_spread, .. } = *forecast;
    [departure, reference, climate_spread, quantiles.q05, quantiles.q95]
}

/// Each version has its own file, which is written once and never overwritten.
#[test]
fn every_method_gives_the_numbers_of_this_method_version() {
    let forecasts = pinned_run();
    let path = format!("{}/tests/data/golden-v{METHOD_VERSION}.csv", env!("CARGO_MANIFEST_DIR"));
    if !Path::new(&path).exists() {
        let mut table = "method,target,departure,reference,climate_spread,q05,q95\n".to_owned();
        for forecast in &forecasts {
            let numbers = numbers(forecast).map(|number| format!("{number:.8}")).join(",");
            writeln!(table, "{},{},{numbers}", forecast.method, forecast.target).unwrap();
        }
        std::fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        std::fs::write(&path, table).unwrap();
        panic!("wrote {path}; commit it, and delete the previous version's file");
    }
    let table = std::fs::read_to_string(&path).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split(',').collect()).collect();
    let advice = "if that is intended, raise METHOD_VERSION and run this test again";
    assert_eq!(rows.len(), forecasts.len(), "the number of forecasts has changed; {advice}");
    for (row, forecast) in rows.iter().zip(&forecasts) {
        let Forecast { method, target, networks, .. } = forecast;
        assert_eq!(row[..2], [method.to_string(), target.to_string()]);
        let trains_freely = [Method::PAPER, Method::SCREENED].contains(method);
        let tolerance = match networks.trained {
            0 => LINEAR_TOLERANCE,
            _ if trains_freely => NETWORK_TOLERANCE,
            // Weight decay restrains the others' networks, and little of them is kept.
            _ => NETWORK_TOLERANCE / 20.0,
        };
        for (pinned, now) in row[2..].iter().zip(numbers(forecast)) {
            let moved = (pinned.parse::<f64>().unwrap() - now).abs();
            assert!(moved <= tolerance, "{method} for {target}: {now} was {pinned}; {advice}");
        }
    }
}
