//! Which month each map of a file belongs to.

use climate::Month;
use fixtures::{NetCdf, Style, Time, Variable, days_since_1900};
use simulation::Ocean;

use crate::Folder;
use crate::index::{assert_same_index, dmi};

const DAYS: &str = "days since 1900-01-01";

fn months() -> impl Iterator<Item = Month> + Clone {
    Ocean::default().years.months()
}

/// The simulated SST, with the time of each month in these units.
fn dated(units: &str, time: impl Fn(Month) -> f64) -> NetCdf {
    let mut file = Style::default().file("sst", &Ocean::default().sst_only().sst.field);
    *file.variable("time") = Variable::axis("time", months().map(time)).with("units", units);
    file
}

fn end_stamped() -> NetCdf {
    dated(DAYS, |month| days_since_1900(month + 1))
}

fn since(year: i32, month: Month) -> f64 {
    f64::from(month.ordinal() - 12 * year)
}

#[test]
fn every_unit_of_time_gives_the_same_months() {
    let folder = Folder::new();
    for file in [
        dated("milliseconds since 1900-01-01T00:00:00+03:00", |m| days_since_1900(m) * 8.64e7),
        dated("months since 1800", |month| since(1800, month)),
        // CDO counts a fraction of the epoch's month.
        dated("months since 1980-12-16 00:00:00", |month| since(1981, month) + 16.0 / 31.0),
        dated("months since 1981-1-16 12:00:00", |month| since(1981, month) - 1.5 / 31.0),
        dated("years since 1900-01-01", |month| (since(1900, month) + 0.5) / 12.0),
        dated("year", |month| since(0, month) / 12.0),
    ] {
        file.write(folder.path("other.nc"));
        assert_same_index(&folder, "--sst other.nc", 0.0);
    }
}

#[test]
fn stamps_that_may_end_their_month_need_bounds_or_the_option() {
    let folder = Folder::new();
    let mut dropped = end_stamped();
    dropped.set("time", "bounds", "time_bnds");
    for (name, file, sign) in [
        ("a.nc", dropped, "the bounds that its time axis names are not in the file"),
        ("b.nc", end_stamped(), "it runs from February to January"),
        ("c.198101-202012.nc", end_stamped(), "its name says 1981-01 to 2020-12"),
    ] {
        file.write(folder.path(name));
        folder.refuses(&format!("index --sst {name}"), sign);
        assert_same_index(&folder, &format!("--sst {name}#@stamp=end"), 0.0);
        assert!(dmi(&folder, &format!("--sst {name}#@stamp=within")).contains_key("2021-01"));
    }
    let mut bounded = end_stamped();
    bounded.add_bounds("time", months().map(|m| [m, m + 1].map(|end| 24.0 * days_since_1900(end))));
    bounded.set("time_bnds", "units", "hours since 1900-01-01");
    bounded.write(folder.path("bounded.nc"));
    assert_same_index(&folder, "--sst bounded.nc", 0.0);
}

#[test]
fn a_stated_end_overrules_bounds_that_were_guessed_from_the_stamps() {
    let (folder, mut file) = (Folder::new(), end_stamped());
    file.add_bounds("time", months().map(|m| [m + 1, m + 2].map(days_since_1900)));
    file.write(folder.path("f.nc"));
    assert_same_index(&folder, "--sst f.nc#@stamp=end", 0.0);
}

#[test]
fn a_mean_or_a_model_that_begins_in_february_needs_the_option() {
    let (folder, mut field) = (Folder::new(), Ocean::default().sst_only().sst.field);
    field.retain(|month| month < months().last().unwrap());
    for (time, methods) in [(Time::DaysSince1800, "time: mean"), (Time::NoLeap, "")] {
        let mut file = Style::default().file("sst", &field);
        *file.variable("time") = time.axis("time", field.months().map(|month| month + 1));
        file.set("sst", "cell_methods", methods);
        file.write(folder.path("f.nc"));
        folder.refuses("index --sst f.nc", "since it begins in February");
        let read = dmi(&folder, "--sst f.nc#@stamp=end");
        assert_eq!(read["1997-11"], dmi(&folder, "--sst sst.nc")["1997-11"]);
    }
}

#[test]
fn local_midnight_written_as_utc_needs_the_option() {
    let folder = Folder::new();
    // Nairobi, and London, which is an hour ahead only in summer.
    for hours in [[3.0, 3.0], [0.0, 1.0]] {
        let ahead = |m: Month| hours[usize::from((4..=10).contains(&m.calendar().number()))];
        dated(DAYS, |month| days_since_1900(month) - ahead(month) / 24.0)
            .write(folder.path("f.nc"));
        folder.refuses("index --sst f.nc", "local midnight");
        assert_same_index(&folder, "--sst f.nc#@stamp=start", 0.0);
    }
    dated(DAYS, |month| days_since_1900(month + 1) - 0.5).write(folder.path("noon.nc"));
    assert_same_index(&folder, "--sst noon.nc", 0.0);
}

#[test]
fn steps_without_neighbours_need_the_option_whatever_the_names_say() {
    let folder = Folder::new();
    for (numbers, gap) in [(&[9][..], 12), (&[3, 9, 12], 3)] {
        let mut field = Ocean::default().sst_only().sst.field;
        field.retain(|month| numbers.contains(&month.calendar().number()));
        let mut file = Style::default().file("sst", &field);
        file.set("sst", "long_name", "Monthly Means of Sea Surface Temperature");
        file.set("time", "avg_period", "0000-01-00 00:00:00");
        file.write(folder.path("f.nc"));
        folder.refuses("index --sst f.nc", &format!("at least {gap} months apart"));
        let read = dmi(&folder, "--sst f.nc#@stamp=within");
        assert_eq!(read["1997-09"], dmi(&folder, "--sst sst.nc")["1997-09"]);
    }
}

#[test]
fn nemos_dates_are_found_beside_an_empty_time_axis() {
    let (folder, mut file) = (Folder::new(), dated("", |_| 0.0));
    let middles = months().map(|month| days_since_1900(month) + 15.0);
    file.variables.push(Variable::new("time_centered", &["time"], middles).with("units", DAYS));
    file.write(folder.path("f.nc"));
    assert_same_index(&folder, "--sst f.nc", 0.0);
}

#[test]
fn cdos_means_are_read_without_their_incomplete_last_month() {
    let (folder, last) = (Folder::new(), months().last().unwrap());
    let days = |month| [days_since_1900(month), days_since_1900(month + 1) - 1.0];
    let mut daily = dated(DAYS, |month| days(month)[0] + 4.0);
    daily.add_bounds(
        "time",
        months().map(|m| [days(m)[0], days(m)[1] - f64::from(m == last) * 3.0]),
    );
    daily.write(folder.path("daily.nc"));
    let output = folder.command("index --sst daily.nc --format csv").output().unwrap();
    let [csv, notice] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(csv.lines().last().unwrap().starts_with("2020-11"));
    assert_eq!(
        notice,
        "warning: daily.nc: 2020-12 is left out, because the file holds only part of it\n"
    );

    let mut weekly = dated(DAYS, |month| days(month)[0] + 14.0);
    let weeks = |[first, last]: [f64; 2]| [(first / 7.0).ceil() * 7.0, (last / 7.0).floor() * 7.0];
    weekly.add_bounds("time", months().map(days).map(weeks));
    weekly.write(folder.path("weekly.nc"));
    assert_same_index(&folder, "--sst weekly.nc", 0.0);
}

#[test]
fn cfgribs_steps_go_by_their_valid_time() {
    let (folder, mut file) = (Folder::new(), dated(DAYS, days_since_1900));
    let (valid, first) = (file.variable("time").clone(), file.variable("time").values[0]);
    file.variable("sst").dimensions[0] = "step".to_owned();
    file.variables.extend([
        Variable::axis("step", valid.values.iter().map(|day| day - first)).with("units", "days"),
        Variable::new("valid_time", &["step"], valid.values).with("units", DAYS),
    ]);
    *file.variable("time") = Variable::new("time", &[], [first])
        .with("units", DAYS)
        .with("standard_name", "forecast_reference_time");
    file.write(folder.path("era5.nc"));
    assert_same_index(&folder, "--sst era5.nc", 0.0);
}

#[test]
fn what_is_not_a_record_of_months_is_refused_by_name() {
    let folder = Folder::new();
    let mut guessed = dated(DAYS, days_since_1900);
    guessed.add_bounds("time", months().map(|m| [m - 1, m].map(|m| days_since_1900(m) + 15.0)));
    let mut seasonal = dated("months since 1960-01-01", |month| since(1960, month) + 0.5);
    seasonal.set("time", "pointwidth", 3.0);
    let mut maxima = dated(DAYS, days_since_1900);
    maxima.set("sst", "cell_methods", "area: mean time: maximum");
    let no_leap = |month: Month| {
        365.0 * f64::from(month.year() - 1850) + days_since_1900(month.calendar().of(1900)) + 14.0
    };
    for (file, cause) in [
        (guessed, "the bounds of its step dated 1981-01 do not fit"),
        (maxima, "its cell_methods say \"time: maximum\""),
        (seasonal, "pointwidth of its axis time says that they are of seasons"),
        (dated("months since 1800-01-01", |month| 3.0 * since(1981, month)), "3 months apart"),
        (dated("months since 1500-01-01", |month| 12.0 * since(1981, month)), "12 months apart"),
        (dated(DAYS, |month| 7.0 * since(1981, month)), "weekly data"),
        (dated(DAYS, |month| 14.0 + 31.0 * since(1981, month)), "its dates drift"),
        (dated("days since 1850-01-01", no_leap), "in the calendar noleap"),
        (dated("months since 0001-01-01", |month| since(1981, month)), "model years"),
    ] {
        file.write(folder.path("other.nc"));
        folder.refuses("index --sst other.nc", cause);
    }
}

#[test]
fn a_single_step_that_calls_itself_daily_needs_the_option() {
    let (folder, field) = (Folder::new(), Ocean::default().sst_only().sst.field);
    std::fs::create_dir(folder.path("d")).unwrap();
    for month in months().take(48) {
        let mut file = Style::ersst("v5", &field, month);
        file.set("sst", "long_name", "Daily sea surface temperature");
        file.write(folder.path(&format!("d/sst.{month}.nc")));
    }
    folder.refuses("index --sst d", "its long_name or title says hourly, daily or weekly");
    assert_eq!(dmi(&folder, "--sst d#@stamp=within --base 1981-1984").len(), 48);
}
