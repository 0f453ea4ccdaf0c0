//! Rainfall in the tables that weather services keep.

use std::collections::BTreeMap;

use climate::{Location::Station, Position, RainRecord, Target};
use iod_readers::{Dialect, Error, Location, read_rain};

use crate::{month, refused};

type Places = BTreeMap<String, RainRecord>;

fn read_at(location: &str) -> Result<Places, Error> {
    let months = month("1900-01")..=month("2030-12");
    Ok(read_rain(&Location::parse(location).unwrap(), &[], &months, Dialect::default())?.places)
}

/// `choices` follow the path, from their `#`.
fn read(text: &str, choices: &str) -> Result<Places, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gauge.csv");
    std::fs::write(&path, text).unwrap();
    read_at(&format!("{}{choices}", path.display()))
}

#[track_caller]
fn totals(text: &str, choices: &str) -> String {
    let describe = |(name, record): (&String, &RainRecord)| {
        let months = record.months.iter().map(|(month, mm)| format!(" {month}={mm}"));
        let seasons =
            record.seasons.iter().map(|(first, mm)| format!(" {}={mm}", Target::Season(first)));
        format!("{name}:{}", months.chain(seasons).collect::<String>())
    };
    let places = read(text, choices).unwrap_or_else(|error| panic!("{text}\n{error}"));
    places.iter().map(describe).collect::<Vec<_>>().join("; ")
}

const CPT_TAGS: &str = "xmlns:cpt=http://iri.columbia.edu/CPT/v10/\ncpt:nfields=1\n\
    cpt:field=prcp, cpt:nrow=2, cpt:ncol=2, cpt:row=T, cpt:col=station, cpt:units=mm, cpt:missing=-88\n";

#[test]
fn every_layout_gives_the_same_places() {
    let located = [
        ",Lamu,Voi\nLat,-2.3,-3.4\nLon,40.9,38.6\n2018-10-31,99.9,0\n2018-11-30,120,-9999.0\n",
        "ID;Lamu;Voi\nLON;40,9;38,6\nLAT;-2,3;-3,4\nMONTHLY/ELEV;6;560\n201810;99,9;0\n201811;120;-99\n",
        "Station,Lat,Lon,Year,Oct,Nov\nLamu ,-2.3,40.9,2018,99.9,120\nVoi,3.4S,38.6°E,2018,TR,\n",
        "id,name,lat,lon,year,month,precip\n1999,Lamu,-2.3,40.9,2018,10,99.9\n\
         2001,Voi,-3.4,38.6,2018,10,0\n1999,Lamu,-2.3,40.9,2018,11,120\n2001,Voi,-3.4,38.6,2018,11,NA\n",
        &format!(
            "{CPT_TAGS}\tLamu\tVoi\ncpt:X\t40.9\t38.6\ncpt:Y\t-2.3\t-3.4\n2018-10\t99.9\t0\n2018-11\t120\t-88\n"
        ),
        &format!(
            "{CPT_TAGS}  Lamu Voi\ncpt:X 40.9 38.6\ncpt:Y -2.3 -3.4\n2018-10-01/31 99.9 0\n2018-11-01/30 120 -88\n"
        ),
    ];
    let others = [
        "month,Lamu,Voi\n2018-10,99.9,0\n2018-11,120,\n",
        "Rainfall at the coast\n\nYear,Month,Lamu (mm),Voi (mm)\n2018,Oct,99.9,nil\n2018,Nov,120,-1\nSource: KMD\n",
        "date,Lamu,Voi\n,mm,mm\n01/10/2018,99.9,0\n01/11/2018,120,\n",
        "date,gauge name,mm\n2018-10,Lamu,99.9\n2018-10,Voi,0\n2018-11,Lamu,120\n2018-11,Voi,\n",
        "Site,Year,Oct,Nov,Total\nLamu,2018,99.9,120,219.9\nVoi,2018,0,,\n",
    ];
    for text in located.iter().chain(&others) {
        assert_eq!(totals(text, ""), "Lamu: 2018-10=99.9 2018-11=120; Voi: 2018-10=0", "{text}");
    }
    for text in located {
        let location = read(text, "").unwrap().remove("Voi").unwrap().location;
        assert_eq!(location, Some(Station(Position::new(-3.4, 38.6))), "{text}");
    }
}

#[test]
fn places_are_named_by_numbers_by_their_file_or_by_the_rows_above() {
    assert_eq!(totals(",63740,63741\n2018-10,50,60\n", ""), "63740: 2018-10=50; 63741: 2018-10=60");
    assert_eq!(totals("2018-10,50\n2018-11,60\n", ""), "gauge: 2018-10=50 2018-11=60");
    assert_eq!(
        totals("month,\"Nairobi, Wilson (old)\"\n2018-10,50\n", ""),
        "Nairobi Wilson (old): 2018-10=50"
    );
    let spellings = "site,date,rain\nVoi,2018-09,40\nVOI.,2018-10,50\nVoi,2018-11,60\n";
    assert_eq!(totals(spellings, ""), "Voi: 2018-09=40 2018-10=50 2018-11=60");
    let point = read("lat,lon,date,rain\n-3.4,38.6,2018-10,50\n", "").unwrap().remove("rain");
    assert_eq!(point.unwrap().location, Some(Station(Position::new(-3.4, 38.6))));
    let merged = "Station,Year,Oct\nVoi,2016,50\n,2017\n,2018,60\n";
    assert_eq!(totals(merged, ""), "Voi: 2016-10=50 2018-10=60");
    assert_eq!(totals("month,A,B\n2018-10,50,60\n", "#b"), "B: 2018-10=60");
    let variables = "station,date,tmax,rr\nA,2018-10,31,50\nB,2018-10,30,60\n";
    assert_eq!(totals(variables, "#@B"), "B: 2018-10=60");
}

#[test]
fn three_month_totals_are_kept_as_seasons() {
    let cpt = format!("{CPT_TAGS}\tLamu\n2017-10/12\t200\n2017-12/2018-02\t90\n");
    assert_eq!(totals(&cpt, ""), "Lamu: 2017-OND=200 2017-DJF=90");
    assert_eq!(
        totals(&cpt.replace("=mm", "=mm/day").replace("200", "2").replace("\t90", "\t1"), ""),
        "Lamu: 2017-OND=184 2017-DJF=90"
    );
    assert_eq!(
        totals("Station,Year,MAM,OND\nVoi,2018,300,200\n", ""),
        "Voi: 2018-MAM=300 2018-OND=200"
    );
}

#[test]
fn units_are_those_that_the_user_or_the_table_names() {
    let february = |heading: &str, choices| totals(&format!("{heading}\n2016-02,2\n"), choices);
    for heading in
        ["month,A (mm/day)", "# in mm per day\nmonth,A", "month,A_mm_day", "Rain [mm d⁻¹]\nmonth,A"]
    {
        assert_eq!(february(heading, ""), "A: 2016-02=58", "{heading}");
    }
    assert_eq!(february("month,A", "#@units=mm/day"), "A: 2016-02=58");
    assert_eq!(february("month,A (mm/day)", "#@units=mm/month"), "A: 2016-02=2");
    assert_eq!(february("month,A (inches)", ""), "A: 2016-02=50.8");
    refused(read("month,A (mm)\n2016-02,2\n", ""), &["per day or per month", "@units=mm/day"]);
    refused(read("month,A (mm/day),B (mm/month)\n2016-02,2,50\n", ""), &["mm/day and mm/month"]);
    refused(read("month,A (mm/day)\n2016-02,200\n", ""), &["5800 mm"]);
}

#[test]
fn a_marker_is_missing_and_a_monsoon_is_not() {
    let wet = "month,A,B,C\n2018-06,800,800,90\n2018-07,999,999.9,999\n2018-08,9999,999.9,99.9\n";
    assert_eq!(
        totals(wet, ""),
        "A: 2018-06=800 2018-07=999; B: 2018-06=800; C: 2018-06=90 2018-08=99.9"
    );
}

#[test]
fn what_is_not_monthly_rain_is_refused_with_its_cause() {
    let many: String = (0..2001).map(|place| format!(",P{place}")).collect();
    for (text, words) in [
        ("month,A\n2018-10,50\n2018-11,-12.5\n", &["line 3", "never negative", "anomalies"][..]),
        ("date,A\n2018-10-01,50\n2018-10-02,60\n", &["daily"]),
        ("month,A\n2018-10,50\n2018-10,60\n", &["lines 2 and 3", "2018-10"]),
        ("month,A,A\n2018-10,50,60\n", &["two places named A"]),
        ("month,A\n2018-10,50,60\n", &["column 3", "no heading"]),
        ("Station,Year,Nov,Dec,Jan\nA,2018,50,60,70\n", &["spans two years"]),
        (",A\nLat,120\nLon,5\n2018-10,50\n", &["line 2", "latitude"]),
        ("month A B\n2018-10 50 60\n2018-11 70\n", &["line 3", "another number of cells"]),
        (&CPT_TAGS.replace("col=station", "col=X"), &["grid"]),
        (&format!("month,{}\n2018-10,50\n", "x".repeat(65)), &["64 bytes"]),
        (&format!("month{many}\n2018-10{}\n", ",50".repeat(2001)), &["2001 places", "2000"]),
    ] {
        refused(read(text, ""), words);
    }
}

#[test]
fn real_tables_give_their_places() {
    let real = |name| Some(read_at(simulation::shared_data(name)?.to_str().unwrap()));
    let Some(countries) = real("rain/gpcc-countries.csv") else { return };
    let countries = countries.unwrap();
    assert_eq!((countries.len(), countries["Kenya"].months.len()), (7, 840));
    assert_eq!(countries["Germany"].months.get(month("2018-12")), Some(105.8));

    let sites = real("rain/tanzania-sites.csv").unwrap().unwrap();
    assert!(sites.len() == 25 && sites.values().all(|site| site.months.len() == 38 * 12));
    assert_eq!(sites["BUKOBA"].location, Some(Station(Position::new(-1.3, 31.8))));
    assert_eq!(sites["BUKOBA"].months.get(month("1982-10")), Some(395.8));

    let stations = real("formats/stations-in-columns.csv").unwrap().unwrap();
    assert_eq!((stations.len(), stations["GHANZI"].months.get(month("1981-01"))), (24, Some(32.0)));
    assert_eq!(stations["WERDA"].location, Some(Station(Position::new(-25.267, 23.25))));
    assert_eq!(stations["WERDA"].months.get(month("2023-12")), None);

    refused(real("formats/cpt-stations-jjas.tsv").unwrap(), &["1981-06/09", "4 months"]);
}
