//! The rain of regions on a grid.

use climate::{Field, Grid, Target};
use fixtures::Style;
use iod_readers::{Dialect, Error, Location, Rain, Region, read_rain, read_regions};

use crate::{month, refused, scratch};

/// April 2018 and the eleven months after it on 10° cells, by the month's place and the cell's centre.
fn maps(value: impl Fn(usize, f64, f64) -> f64) -> Field {
    let axis = |first: f64, count: u8| (0..count).map(|at| first + 10.0 * f64::from(at)).collect();
    let grid = Grid::new(axis(-85.0, 18), axis(5.0, 36)).unwrap();
    let mut field = Field::new("", grid.clone());
    for (at, month) in month("2018-04").through(month("2019-03")).enumerate() {
        let centres = (0..grid.cells()).map(|cell| grid.centre(cell));
        field.insert(month, centres.map(|(lat, lon)| value(at, lat, lon) as f32).collect());
    }
    field
}

fn read_at(location: &str, regions: &[Region]) -> Result<Rain, Error> {
    let months = month("1900-01")..=month("2030-12");
    read_rain(&Location::parse(location).unwrap(), regions, &months, Dialect::default())
}

fn read(
    field: &Field,
    variable: &str,
    units: &'static str,
    choices: &str,
    regions: &[Region],
) -> Result<Rain, Error> {
    let file = scratch();
    Style { units, signed_longitudes: true, ..Style::default() }.file(variable, field).write(&file);
    read_at(&format!("{}{choices}", file.path().display()), regions)
}

fn boxed(text: &str) -> Vec<Region> {
    vec![format!("A={text}").parse().unwrap()]
}

fn geojson(text: &str) -> Result<Vec<Region>, Error> {
    let file = scratch();
    std::fs::write(&file, text).unwrap();
    read_regions(file.path())
}

fn feature(kind: &str, coordinates: &str) -> Result<Vec<Region>, Error> {
    geojson(&format!(
        r#"{{"type": "Feature", "properties": {{"NAME": "A"}}, "geometry": {{"type": "{kind}", "coordinates": {coordinates}}}}}"#
    ))
}

#[track_caller]
fn assert_april(rain: Result<Rain, Error>, expected: f64) {
    let total = rain.unwrap().places["A"].months.get(month("2018-04")).unwrap();
    assert!((total - expected).abs() < 0.002, "{total} is not {expected}");
}

#[test]
fn cells_weigh_their_area_within_a_region() {
    let field = maps(|_, lat, lon| 100.0 + lat + lon);
    let mean = |regions: Vec<Region>| read(&field, "pr", "mm/month", "", &regions);
    let band = |south: f64, north: f64| north.to_radians().sin() - south.to_radians().sin();
    let (low, high) = (band(55.0, 60.0), band(60.0, 70.0));
    assert_april(
        mean(boxed("55,70,0,15")),
        100.0 + (55.0 * low + 65.0 * high) / (low + high) + 125.0 / 15.0,
    );

    let across_the_date_line = (5.0 * 175.0 + 10.0 * 185.0) / 15.0 + 105.0;
    assert_april(mean(boxed("0,10,175,-170")), across_the_date_line);
    let whole = feature("Polygon", "[[[175,0],[-170,0],[-170,10],[175,10],[175,0]]]");
    let halves = "[[[[175,0],[180,0],[180,10],[175,10],[175,0]]], [[[-180,0],[-180,10],[-170,10],[-170,0],[-180,0]]]]";
    for regions in [whole.unwrap(), feature("MultiPolygon", halves).unwrap()] {
        assert_eq!(regions[0].outline.bounds().width(), 15.0);
        assert_april(mean(regions), across_the_date_line);
    }

    let holed = "[[[0,0],[20,0],[20,10],[0,10],[0,0]], [[11,0],[16,0],[16,10],[11,10],[11,0]]]";
    assert_april(mean(feature("Polygon", holed).unwrap()), 105.0 + 125.0 / 15.0);
    // Three quarters of it lie in the western cells, and it is too low for the sphere to matter.
    let triangle = feature("Polygon", "[[[0,0],[20,0],[0,1],[0,0]]]").unwrap();
    assert_april(mean(triangle), 105.0 + 0.75 * 5.0 + 0.25 * 15.0);
}

#[test]
fn rates_become_totals_and_doubtful_units_are_refused() {
    let of = |value: f64, units, choices| {
        read(&maps(|_, _, _| value), "tp", units, choices, &boxed("0,10,0,10"))
    };
    for (value, units) in [
        (60.0, "mm"),
        (60.0, ""),
        (60.0, "mm month-1"),
        (2.0, "mm/day"),
        (2.0, "mm d**-1"),
        (0.002, "m/day"),
        (2.0 / 24.0, "mm/hr"),
        (2.0 / 86_400.0, "kg m-2 s-1"),
        (2.0 / 86_400.0, "Kg/m^2/s"),
    ] {
        assert_april(of(value, units, ""), 60.0);
    }
    assert_april(of(0.002, "m", "#@units=m/day"), 60.0);
    refused(of(0.002, "m", ""), &["ERA5", "@units="]);
    refused(of(2.0, "mm", ""), &["per day or per month"]);
    refused(of(2.0, "kg m-2 s-1", ""), &["cannot be"]);
    refused(of(60.0, "K", ""), &["not units of rain"]);
}

#[test]
fn a_month_that_lacks_much_of_a_region_has_no_value() {
    let is_missing = |at, lon| lon > 200.0 || at == 1 && lon < 10.0 || at == 2 && lon < 50.0;
    let field = maps(|at, _, lon| if is_missing(at, lon) { -99.0 } else { 50.0 });
    let regions = ["Coast=0,10,0,300", "Sea=0,10,250,300"].map(|text| text.parse().unwrap());
    let rain = read(&field, "precip", "mm", "", &regions).unwrap();
    let months = &rain.places["Coast"].months;
    assert_eq!(["2018-05", "2018-06"].map(|own| months.get(month(own))), [Some(50.0), None]);
    assert!(
        rain.places.len() == 1 && rain.notices[0].contains("Sea is left out"),
        "{:?}",
        rain.notices
    );
}

#[test]
fn what_is_not_rain_or_not_a_region_is_refused() {
    let (region, wavy) = (boxed("0,10,0,10"), maps(|_, lat, _| lat));
    refused(read(&wavy, "precip", "mm", "", &region), &["2018-04", "never negative"]);
    refused(read(&wavy, "precip_anom", "mm", "", &region), &["anomalies"]);
    refused(read(&wavy, "sst", "", "", &region), &["holds SST, not rainfall"]);
    refused(feature("Point", "[1,2]"), &["A has no polygon"]);
    refused(feature("Polygon", "[[[500000,0],[6,0],[6,9],[500000,0]]]"), &["WGS 84"]);
    refused(feature("Polygon", "[[[5,0],[6,0],[5,0]]]"), &["no area"]);
    refused(geojson("name,lat\n"), &["not GeoJSON"]);
    for (text, words) in [
        ("A=5,-5,35,46", "SOUTH must be less"),
        ("A=-5,5,46,35", "WEST lies east"),
        ("A=1,2,3", "such as"),
    ] {
        assert!(text.parse::<Region>().unwrap_err().contains(words), "{text}");
    }
}

#[test]
fn chirps_gives_the_built_in_regions_that_it_covers() {
    let Some(path) = simulation::shared_data("rain/chirps-east-africa-ond.nc") else { return };
    let rain = read_at(path.to_str().unwrap(), &[]).unwrap();
    let record = &rain.places["East Africa"];
    // By xarray, with each cell's overlap as its weight.
    for (year, expected) in [("1997-10", 675.153), ("2005-10", 80.564)] {
        let total = record.total(Target::Season(month(year))).unwrap();
        assert!((total - expected).abs() < 0.01, "{year}: {total}");
    }
    assert_eq!((record.months.len(), &*record.product, rain.places.len()), (114, "CHIRPS", 4));
    refused(read_at(path.to_str().unwrap(), &boxed("-10,5,95,141")), &["the grid covers only"]);
}
