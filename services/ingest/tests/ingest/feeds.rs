//! What is stored of a feed, and what is not.

use std::io::Write;
use std::time::Duration;

use chrono::TimeDelta;
use climate::{Field, Grid, Predictand};
use fixtures::{Fault, Style, Time, Variable, write_field};
use flate2::write::GzEncoder;
use iod_ingest::{Ingest, RetryPolicy};

use crate::{Bench, assert_true_to, changed, day, impatient, month, ocean};

#[tokio::test]
async fn nothing_is_fetched_or_stored_twice_and_history_is_rechecked_monthly() {
    let (bench, truth, file) =
        (Bench::new().await, ocean(2019), tempfile::NamedTempFile::new().unwrap());
    bench.put_history(&truth.sst.field, month("2019-12"));
    write_field(file.path(), "hgt", &truth.fields["z200"]);
    let options = format!("--feeds ersst-v6 --field z200={}", file.path().display());
    let start = day(month("2020-01"), 1);
    assert!(bench.ingest(&options).pass(start).await.unwrap().is_caught_up());
    assert_eq!((bench.server.requests().len(), bench.counts().await), (204, (408, 1)));
    assert_eq!(bench.inputs().await.sst.index(Predictand::DMI), truth.sst.index(Predictand::DMI));

    let restarted = bench.ingest(&options);
    restarted.pass(start + TimeDelta::hours(1)).await.unwrap();
    let statuses =
        || bench.server.requests().iter().map(|request| request.status).collect::<Vec<_>>();
    assert_eq!((statuses(), bench.counts().await), (vec![304; 4], (408, 1)));

    bench.server.put_ersst(&changed(&truth.sst.field, |value| value + 0.1), month("2008-01"));
    restarted.pass(start + TimeDelta::days(29)).await.unwrap();
    let statuses = statuses();
    assert_eq!(
        (statuses.len(), statuses.iter().filter(|status| **status == 200).count()),
        (204, 1)
    );
    assert_eq!(bench.counts().await, (409, 2));
}

#[tokio::test]
async fn a_file_that_is_not_what_it_should_be_is_reported_and_not_stored() {
    let (bench, sst, new) = (Bench::new().await, ocean(2020).sst.field, month("2020-01"));
    bench.put_history(&sst, new - 1);
    let (ingest, mut now) = (bench.ingest("--feeds ersst-v6"), day(new + 1, 4));
    ingest.pass(now).await.unwrap();
    let before = bench.counts().await;

    let ersst = |field: &Field| Style::ersst("v6", field, new);
    let mut in_kelvins = ersst(&sst);
    *in_kelvins.variable("sst") = in_kelvins.variable("sst").clone().with("units", "K");
    let shifted = Grid::new(
        sst.grid().lats().to_vec(),
        sst.grid().lons().iter().map(|lon| lon + 1.0).collect(),
    );
    let mut regridded = Field::new("", shifted.unwrap());
    regridded.insert(new, sst.get(new).unwrap().to_vec());
    let mut half_zeros = ersst(&sst);
    half_zeros.variable("sst").values[400..].fill(0.0);
    let mut anomalies = ersst(&changed(&sst, |value| (value - 28.0) / 10.0));
    *anomalies.variable("sst") = anomalies.variable("sst").clone().with("long_name", "SST anomaly");
    let truncated = fixtures::NetCdf { compressed: false, ..ersst(&sst) }.bytes()[..2_000].to_vec();
    let path = "ersst-v6/ersst.v6.202001.nc";
    for (bytes, words) in [
        (ersst(&changed(&sst, |_| 0.0)).bytes(), "the value 0 everywhere"),
        (half_zeros.bytes(), "partly filled with zeros"),
        (in_kelvins.bytes(), "values outside -5 to 45 °C"),
        (
            Style::ersst("v6", &sst, new - 1).bytes(),
            "holds 2019-12, although its name says 2020-01",
        ),
        (ersst(&regridded).bytes(), "its grid has changed"),
        (
            fixtures::NetCdf { title: "HadISST".into(), ..ersst(&sst) }.bytes(),
            "is HadISST, not ERSST v6",
        ),
        (anomalies.bytes(), "holds anomalies"),
        (truncated, "is truncated"),
        (Vec::new(), "is empty"),
    ] {
        bench.server.put(path, bytes);
        now += TimeDelta::days(1);
        ingest.pass(now).await.unwrap();
        bench.assert_failing("ersst-v6", words).await;
    }
    bench.server.set_time(day(new, 20));
    bench.server.put_ersst(&sst, new);
    ingest.pass(now + TimeDelta::days(1)).await.unwrap();
    bench.assert_failing("ersst-v6", "does not hold the whole of 2020-01").await;
    assert_eq!(
        (bench.counts().await, bench.source("ersst-v6").await.newest),
        (before, Some(new - 1))
    );
}

#[tokio::test]
async fn the_papers_feeds_are_unpacked_masked_and_cut_to_whole_months() {
    let (bench, truth) = (Bench::new().await, ocean(2019));
    let (sst, check) = (&truth.sst.field, &truth.sst_check.as_ref().unwrap().field);
    bench.server.set_time(day(month("2019-12"), 10));
    let style = Style {
        north_first: true,
        signed_longitudes: true,
        time: Time::DaysSince1870,
        fill: -1e30,
        units: "C",
        ..Style::default()
    };
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&style.file("sst", sst).bytes()).unwrap();
    bench.server.put("hadisst/HadISST_sst.nc.gz", gzip.finish().unwrap());
    let packed = Style { packing: Some(0.01), units: "degC", ..Style::default() };
    let filled = changed(check, |value| if value.is_nan() { 20.0 } else { value });
    bench.server.put("oisst-v2/sst.mnmean.nc", packed.file("sst", &filled).bytes());
    let mask = changed(check, |value| f32::from(!value.is_nan()));
    bench.server.put("oisst-v2/lsmask.nc", Style::default().file("mask", &mask).bytes());
    let mut heights = Style { units: "m", ..Style::default() }.file("hgt", &truth.fields["z850"]);
    let upper = Style::default().file("hgt", &truth.fields["z200"]).variable("hgt").values.clone();
    heights.variable("hgt").values.extend(upper);
    heights.variable("hgt").dimensions.insert(0, "level".to_owned());
    heights.variables.push(Variable::axis("level", [850.0, 200.0]).with("units", "millibar"));
    bench.server.put("ncep-r1/hgt.mon.mean.nc", heights.bytes());

    assert!(
        bench.ingest("--feeds paper").pass(day(month("2020-01"), 2)).await.unwrap().is_caught_up()
    );
    let held = bench.inputs().await;
    assert_true_to(&held.sst.field, sst, 0.0);
    assert_true_to(&held.sst_check.as_ref().unwrap().field, check, 0.006);
    assert_true_to(&held.fields["z850"], &truth.fields["z850"], 0.0);
    assert_true_to(&held.fields["z200"], &truth.fields["z200"], 0.0);
    // December is in the files, but they were written before it had ended.
    assert_eq!((held.target_product(), held.inits().last()), ("HadISST", Some(&month("2019-11"))));
}

#[tokio::test]
async fn optional_feeds_that_hang_refuse_or_are_gone_do_not_hold_up_the_outlook() {
    let (bench, sst) = (Bench::new().await, ocean(2019).sst.field);
    bench.put_history(&sst, month("2019-12"));
    bench.server.fail("core/2019/pgb.201912.grb", [Fault::Silence]);
    let silence = Duration::from_secs(3600);
    let retries = RetryPolicy { silence, for_optional_feeds: Duration::ZERO, ..impatient() };
    let hanging =
        Ingest::new(bench.store.clone(), &bench.settings("--feeds ersst-v6,core"), retries)
            .unwrap();
    let published = async {
        while bench.store.newest_snapshot().await.unwrap().is_none() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    let now = day(month("2020-01"), 5);
    tokio::select! { _ = hanging.pass(now) => panic!("the pass ended first"), () = published => {} }

    bench.server.fail("cpc-dmi/mnth.ersstv6.clim19912020.dmi_current.txt", [Fault::Status(403)]);
    let ingest = bench.ingest("--feeds ersst-v6,godas,cpc-dmi");
    // The abandoned pass's turn ends as soon as the server notices.
    while !ingest.pass(now).await.unwrap().is_caught_up() {}
    bench.assert_failing("cpc-dmi", "403 Forbidden").await;
    bench.assert_failing("godas", "none of its files").await;
    assert!(bench.inputs().await.fields.is_empty());
}

#[tokio::test]
async fn a_published_index_that_disagrees_with_ours_is_reported() {
    let (bench, truth) = (Bench::new().await, ocean(2019));
    bench.put_history(&truth.sst.field, month("2019-12"));
    let path = bench.server.put_cpc_dmi(
        &truth.sst.index(Predictand::DMI).iter().map(|(month, value)| (month, -value)).collect(),
    );
    bench.ingest("--feeds ersst-v6,cpc-dmi").pass(day(month("2020-01"), 9)).await.unwrap();
    bench.assert_failing("cpc-dmi", "our DMI disagrees").await;

    bench.server.put(&path, format!("2019 1 0.5\n2019 2 \0{}", "x".repeat(5_000)).into_bytes());
    bench.ingest("--feeds ersst-v6,cpc-dmi").pass(day(month("2020-01"), 10)).await.unwrap();
    bench.assert_failing("cpc-dmi", "line 2").await;
    assert!(bench.source("cpc-dmi").await.error.unwrap().len() < 1_000);
}

#[tokio::test]
async fn a_provider_that_is_down_is_soon_left_alone_and_half_a_history_is_not_used() {
    let (bench, sst) = (Bench::new().await, ocean(2019).sst.field);
    for month in sst.months() {
        let path = bench.server.put_ersst(&sst, month);
        bench.server.fail(&path, vec![Fault::Status(403); usize::from(month.year() <= 2010)]);
    }
    let (ingest, now) = (bench.ingest("--feeds ersst-v6"), day(month("2020-01"), 9));
    assert!(!ingest.pass(now).await.unwrap().is_caught_up());
    assert!(bench.server.requests().iter().all(|request| !request.path.contains(".2003")));
    bench.assert_failing("ersst-v6", "403").await;
    while !ingest.pass(now).await.unwrap().is_caught_up() {}
    ingest.pass(now + TimeDelta::days(1)).await.unwrap();
    assert_eq!(
        (bench.inputs().await.sst.boxes.len(), bench.source("ersst-v6").await.error),
        (204, None)
    );
}

#[tokio::test]
async fn a_fault_in_a_long_awaited_month_delays_it_by_only_an_hour() {
    let (bench, sst, new) = (Bench::new().await, ocean(2020).sst.field, month("2020-01"));
    bench.put_history(&sst, new - 1);
    let (ingest, hour) =
        (bench.ingest("--feeds ersst-v6"), |n| day(new + 1, 1) + TimeDelta::hours(n));
    for n in 0..3 {
        ingest.pass(hour(n)).await.unwrap();
    }
    bench.server.fail(&bench.server.put_ersst(&sst, new), [Fault::Page]);
    ingest.pass(hour(3)).await.unwrap();
    bench.assert_failing("ersst-v6", "is a web page").await;
    ingest.pass(hour(4)).await.unwrap();
    assert_eq!(bench.inputs().await.inits().last(), Some(&new));
}

#[tokio::test]
async fn while_the_sst_is_awaited_what_is_absent_or_refused_is_not_asked_for_again_and_again() {
    let (bench, now) = (Bench::new().await, day(month("2020-01"), 9));
    bench.server.put("ncep-r1/hgt.mon.mean.nc", b"CDF\x01".to_vec());
    let ingest = bench.ingest("--feeds ersst-v6,ncep-r1");
    for requests in [205, 4] {
        assert!(!ingest.pass(now).await.unwrap().is_caught_up());
        assert_eq!(bench.server.requests().len(), requests);
    }
    bench.put_history(&ocean(2019).sst.field, month("2019-12"));
    assert!(ingest.pass(now).await.unwrap().is_caught_up());
    assert_eq!(bench.inputs().await.sst.boxes.len(), 204);
}

#[tokio::test]
async fn forecasts_stay_in_use_while_the_next_seasons_hindcasts_cannot_be_had() {
    let (bench, issue) = (Bench::new().await, month("2020-01"));
    bench.put_history(&ocean(2019).sst.field, issue - 1);
    for year in 2003..=2020 {
        bench.server.put_nmme("CFSv2", issue, issue.calendar().of(year), &[0.5]);
        let next =
            bench.server.put_nmme("CFSv2", issue + 1, (issue + 1).calendar().of(year), &[0.5]);
        bench.server.fail(&next, [Fault::Status(403)]);
    }
    let ingest = bench.ingest("--feeds ersst-v6,nmme --nmme-models CFSv2");
    ingest.pass(day(issue, 20)).await.unwrap();
    let before = bench.inputs().await.coupled;
    ingest.pass(day(issue + 1, 1)).await.unwrap();
    bench.assert_failing("nmme", "403").await;
    assert_eq!((before["CFSv2"].len(), &bench.inputs().await.coupled), (18, &before));
}

#[tokio::test]
async fn a_model_that_stops_is_overdue_although_the_others_go_on() {
    let (bench, issue) = (Bench::new().await, month("2020-01"));
    bench.put_history(&ocean(2019).sst.field, issue - 1);
    bench.server.put_nmme("CFSv2", issue, issue, &[0.5]);
    bench.server.put_nmme("CanESM5", issue - 1, issue - 1, &[0.5]);
    let ingest = bench.ingest("--feeds ersst-v6,nmme --nmme-models CFSv2,CanESM5");
    ingest.pass(day(issue, 10)).await.unwrap();
    assert_eq!(bench.source("nmme").await.error, None);
    ingest.pass(day(issue, 20)).await.unwrap();
    bench.assert_failing("nmme", "overdue: CanESM5 ends with 2019-11, and 2019-12 is due").await;
}
