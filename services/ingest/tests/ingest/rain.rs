//! Rain from the live feed and from the user's files.

use std::fs;

use chrono::Utc;
use climate::{Field, Inputs, Years};
use fixtures::Fault;
use iod_ingest::Ingest;
use simulation::Ocean;
use store::Hold;

use crate::{Bench, day, month};

const LIVE: &str = "--feeds ersst-v6,precl";
const PRECL: &str = "precl/precip.mon.mean.2.5x2.5.nc";

fn ocean() -> Ocean {
    Ocean { years: Years::new(2003, 2019), ..Ocean::default() }
}

impl Bench {
    /// With the SST and the rain up to June 2019, and the maps of rain.
    async fn with_rain() -> (Self, Field) {
        let (bench, maps) = (Self::new().await, ocean().rain_maps());
        bench.put_history(&ocean().sst_only().sst.field, month("2019-06"));
        bench.server.put_precl(&maps, month("2019-06"));
        (bench, maps)
    }

    async fn after_pass(&self, ingest: &Ingest, now: &str) -> Inputs {
        assert!(ingest.pass(day(month(now), 5)).await.unwrap().is_caught_up());
        self.inputs().await
    }

    async fn accept_all(&self) {
        let accept = |hold| Hold { accepted_at: Some(Utc::now()), ..hold };
        let holds: Vec<Hold> = self.store.holds().await.unwrap().into_iter().map(accept).collect();
        self.store.decide(&holds).await.unwrap();
    }
}

fn total(inputs: &Inputs, place: &str, of: &str) -> Option<f64> {
    inputs.rain[place].months.get(month(of))
}

#[tokio::test]
async fn the_feed_gives_the_built_in_regions_and_those_that_are_added_later() {
    let (bench, _) = Bench::with_rain().await;
    let first = bench.after_pass(&bench.ingest(LIVE), "2019-07").await;
    for place in ["East Africa", "Indonesia", "South-eastern Australia", "Central India"] {
        assert_eq!(first.rain[place].span(), Some((month("2003-01"), month("2019-06"))));
    }
    let more = bench.ingest(&format!("{LIVE} --region Alps=44,48,5,15"));
    let (inputs, truth) = (bench.after_pass(&more, "2019-07").await, ocean().rain());
    assert_eq!(inputs.rain.len(), first.rain.len() + 1);
    for (place, twin) in [("East Africa", "West Coast"), ("Alps", "Far North")] {
        let is_true =
            |(month, mm): (_, f64)| (truth[twin].months.get(month).unwrap() - mm).abs() < 0.01;
        assert!(inputs.rain[place].months.iter().all(is_true), "{place}");
    }
    let source = bench.source("precl").await;
    assert_eq!((source.newest, source.error), (Some(month("2019-06")), None));

    let broken = bench.ingest(&format!("{LIVE} --regions gone.geojson"));
    assert_eq!(bench.after_pass(&broken, "2019-07").await.rain, inputs.rain);
    bench.assert_failing("precl", "gone.geojson: cannot be read").await;
    assert_eq!(bench.after_pass(&bench.ingest(LIVE), "2019-07").await.rain, first.rain);
}

#[tokio::test]
async fn a_silent_or_broken_feed_holds_up_nothing_and_is_no_missing_input() {
    let (bench, _) = Bench::with_rain().await;
    bench.server.fail(PRECL, [Fault::Silence]);
    let ingest = bench.ingest(&format!("{LIVE} --poll-every 1s --rain gone.csv"));
    assert!(bench.after_pass(&ingest, "2019-07").await.rain.is_empty());
    bench.server.put_ersst(&ocean().sst_only().sst.field, month("2019-07"));
    bench.after_pass(&ingest, "2019-08").await;
    let snapshot = bench.store.newest_snapshot().await.unwrap().unwrap();
    assert_eq!(snapshot.newest, month("2019-07"));
    assert!(bench.store.manifest(snapshot.id).await.unwrap().missing.is_empty());
    let asked = bench.server.requests().into_iter().filter(|request| request.path == PRECL);
    assert_eq!(asked.map(|request| request.status).collect::<Vec<_>>(), [0]);
    bench.assert_failing("rain", "gone.csv").await;
}

#[tokio::test]
async fn new_rain_is_published_at_once_and_brings_no_waiting_input_with_it() {
    let ((bench, maps), folder) = (Bench::with_rain().await, tempfile::tempdir().unwrap());
    let wwv = folder.path().join("wwv.csv");
    fs::write(&wwv, "month,wwv\n2019-05,1.5\n").unwrap();
    bench.server.put_precl(&maps, month("2019-05"));
    let ingest = bench.ingest(&format!("{LIVE} --series wwv={}", wwv.display()));
    let before = bench.after_pass(&ingest, "2019-07").await;
    fs::write(&wwv, "month,wwv\n2019-05,1.5\n2019-06,2.5\n").unwrap();
    bench.server.set_time(Utc::now() + chrono::TimeDelta::seconds(5));
    bench.server.put_precl(&maps, month("2019-06"));
    let after = bench.after_pass(&ingest, "2019-07").await;
    assert!(
        total(&before, "Java", "2019-06").is_none() && total(&after, "Java", "2019-06").is_some()
    );
    assert_eq!(after.series, before.series);
}

#[tokio::test]
async fn a_spoilt_or_lost_month_is_held_back_and_a_flood_passes() {
    let (bench, truth) = Bench::with_rain().await;
    let (ingest, july) = (bench.ingest(LIVE), month("2019-07"));
    let sound = bench.after_pass(&ingest, "2019-07").await;
    let mut seconds = 0;
    let mut publish = |map: Vec<f32>, last| {
        let mut maps = truth.clone();
        maps.insert(july, map);
        seconds += 5;
        bench.server.set_time(Utc::now() + chrono::TimeDelta::seconds(seconds));
        bench.server.put_precl(&maps, month(last));
    };
    let map = truth.get(july).unwrap();
    let scaled = |factor: f32| map.iter().map(|value| value * factor).collect::<Vec<_>>();
    for (spoilt, words) in [
        (scaled(31.0), "too wet"),
        (scaled(0.0), "almost no rain"),
        (truth.get(july - 1).unwrap().to_vec(), "repeats the map of 2019-06"),
        (map.chunks(36).rev().flatten().copied().collect(), "flipped"),
    ] {
        publish(spoilt, "2019-07");
        assert_eq!(bench.after_pass(&ingest, "2019-08").await.rain, sound.rain, "{words}");
        bench.assert_failing("precl", words).await;
    }
    bench.accept_all().await;
    assert!(total(&bench.after_pass(&ingest, "2019-08").await, "Java", "2019-07").is_some());

    let mut flood = map.to_vec();
    for (lat, lon) in [(-5.0, 35.0), (-5.0, 45.0), (5.0, 35.0), (5.0, 45.0)] {
        flood[truth.grid().cell_at(lat, lon).unwrap()] = 20.0;
    }
    publish(flood.clone(), "2019-07");
    let flooded = bench.after_pass(&ingest, "2019-08").await;
    assert_eq!(
        (total(&flooded, "East Africa", "2019-07"), bench.source("precl").await.error),
        (Some(620.0), None)
    );

    publish(flood, "2019-05");
    assert_eq!(bench.after_pass(&ingest, "2019-08").await.rain, flooded.rain);
    bench.assert_failing("precl", "has lost 2 months from 2019-06 to 2019-07").await;
}

#[tokio::test]
async fn one_stations_slip_holds_back_no_other_and_a_broken_table_loses_nothing() {
    let ((bench, _), folder) = (Bench::with_rain().await, tempfile::tempdir().unwrap());
    let path = folder.path().join("gauges.csv");
    let history: String =
        (1..=24).map(|at| format!("{},{},{}\n", month("2017-05") + at, 50 + at, 90 - at)).collect();
    let write = |june: &str| {
        fs::write(&path, format!(",Lamu,Voi\nLat,-2,-3\nLon,41,39\n{history}2019-06,{june}\n"))
            .unwrap()
    };
    let options = format!("--feeds ersst-v6 --rain {}", path.display());
    let ingest = bench.ingest(&options);
    write("4512,70");
    let first = bench.after_pass(&ingest, "2019-07").await;
    assert_eq!(["Lamu", "Voi"].map(|place| total(&first, place, "2019-06")), [None, Some(70.0)]);
    assert_eq!(first.rain["Lamu"].location.as_ref().unwrap().centre().lon, 41.0);
    bench.assert_failing("rain", "rain at Lamu of 2019-06 is held back: it is 4512 mm").await;

    write("451.2,70");
    let corrected = bench.after_pass(&ingest, "2019-07").await;
    assert_eq!(
        (total(&corrected, "Lamu", "2019-06"), bench.source("rain").await.error),
        (Some(451.2), None)
    );
    fs::write(&path, "<html>").unwrap();
    assert_eq!(bench.after_pass(&bench.ingest(&options), "2019-07").await.rain, corrected.rain);
    bench.assert_failing("rain", "is a web page").await;
}
