//! Series as providers publish them and as spreadsheets save them.

use iod_readers::{DateOrder, DecimalMark, Dialect, Error, Location, read_series};

use crate::{refused, scratch};

fn read_with(
    text: impl AsRef<[u8]>,
    column: Option<&str>,
    dialect: Dialect,
) -> Result<String, Error> {
    let file = scratch();
    std::fs::write(&file, text).unwrap();
    let location = Location { variable: column.map(str::to_owned), ..file.path().into() };
    let series = read_series("dmi", &location, dialect)?.0.values;
    Ok(series.iter().map(|(month, value)| format!("{month}={value}")).collect::<Vec<_>>().join(" "))
}

fn read(text: impl AsRef<[u8]>) -> Result<String, Error> {
    read_with(text, None, Dialect::default())
}

const CLEAN: &str = "2020-01=0.25 2020-02=-1.5 2020-04=0.125";

#[test]
fn every_spelling_gives_the_clean_series() {
    let rest = "-999 ".repeat(8);
    for text in [
        "month,dmi\n2020-01,0.25\n2020-02,-1.5\n2020-03,\n2020-04,0.125\n",
        "2020-04-15,0.125\n2020-03-15,NaN\n2020-02-15,-1.5\n2020-01-15,.25",
        "\u{feff}Our index;\r\n;\r\nDatum;Wert\r\n01.01.2020;0,25\r\n01.02.2020;-1,5\r\n01.03.2020;#N/A\r\n01.04.2020;0,125\r\n",
        "Date,Value\r1/1/2020,\"0,25\"\r2/1/2020,\"−1,5\"\r3/1/2020,-\r4/1/2020,\"0,125\"\rMean,\"0,1\"\r",
        "\"\",\"time\",\"x\"\n\"1\",\"2020-01-01 00:00:00\",0.25\n\"2\",\"2020-02-01T00:00:00Z\",-1.5\n\"3\",\"2020-04-01\",1.25e-1\n",
        "# a comment\nJan 2020\t+0.25\nFebruary 2020\t(1.5)\n\nMar 2020\t-99.99\n15-Apr-2020\t0.125\nSource: ours",
        "time other dmi\n202001 1 0.25\n202002 2 -1.5\n202003 3 1e20\n202004 4 0.125\n",
        "date,dmi\n43831,0.25\n43862,-1.5\n43922,0.125\n",
        "Month,Year,DMI (°C)\nJan,2020,0.25\nFeb,2020,-1.5\nApr,2020,0.125\n",
        "a,b,c,dmi,when\n1,1,1,0.25,2020-01\n1,1,1,-1.5,2020-02\n1,1,1,0.125,2020-04",
        // CPC, with and without headings that fit.
        "ERSST\nYear Month WTIO SETIO DMI\n2020 1 0.5 0.25 0.25\n2020 2 0 1.5 -1.5\n2020 4 0.22 0.10 0.125\n",
        "2020 1 0.5 0.25 0.25\n2020 2 0 1.5 -1.5\n2020 4 0.22 0.10 0.125\n",
        // PSL and JMA.
        &format!(" 2020 2020\n2020 0.25 -1.5-999.0 0.125 {rest}\n-999\nDMI, made in 2021\n"),
        &format!(
            " JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC\n2020 0.25 -1.5 99.9 0.125 {}\n",
            "99.9 ".repeat(8)
        ),
        "Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec,Annual\n2020,0.25,-1.5,,0.125,,,,,,,,,7\n",
        "Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec\n2020,0.25,-1.5,,0.125,,,,,,,,\n",
    ] {
        assert_eq!(read(text).map_err(|error| error.to_string()).as_deref(), Ok(CLEAN), "{text}");
    }
    let utf16 = "\u{feff}month\tdmi\n2020-01\t0.25\n2020-02\t-1.5\n2020-04\t0.125".encode_utf16();
    assert_eq!(read(utf16.flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap(), CLEAN);
}

#[test]
fn a_first_value_that_could_be_a_month_is_still_a_value() {
    let text = "2019 1 2 3 4 5 6 7 8 9 10 11 12\n2020 2 2 3 4 5 6 7 8 9 10 11 12\n";
    assert!(read(text).unwrap().starts_with("2019-01=1 2019-02=2"));
}

#[test]
fn pressures_that_look_like_years_are_still_values() {
    let text = "2019 1011 1012 1013 1012 1011 1010 1009 1010 1011 1012 1013 1014\n";
    assert!(read(text).unwrap().starts_with("2019-01=1011 2019-02=1012"));
}

#[test]
fn nines_among_like_values_are_values() {
    assert_eq!(
        read("2020-01,1002\n2020-02,999.9\n2020-03,996").unwrap(),
        "2020-01=1002 2020-02=999.9 2020-03=996"
    );
}

#[test]
fn doubt_is_refused_with_the_option_that_settles_it() {
    let none = Dialect::default();
    let by_day = Dialect { date_order: Some(DateOrder::Dmy), ..none };
    let by_century = Dialect { two_digit_years_from: Some(1950), ..none };
    let by_comma = Dialect { decimal_mark: Some(DecimalMark::Comma), ..none };
    for (text, option, column, dialect, settled) in [
        ("01/07/2019,1\n01/07/2020,2", "--date-order", None, by_day, "2019-07=1 2020-07=2"),
        ("Dec-99,1\nJan-00,2", "--two-digit-years-from", None, by_century, "1999-12=1 2000-01=2"),
        (
            "2020-01;1,234\n2020-02;2,000",
            "--decimal-mark",
            None,
            by_comma,
            "2020-01=1.234 2020-02=2",
        ),
        ("month,a,b\n2020-01,1,2", "PATH#COLUMN", Some("B"), none, "2020-01=2"),
        ("2020-01,1,2", "columns 2, 3", Some("3"), none, "2020-01=2"),
    ] {
        refused(read(text), &[option]);
        assert_eq!(read_with(text, column, dialect).unwrap(), settled);
    }
}

#[test]
fn mistakes_are_refused_with_their_line() {
    let year = |year: i32, values: usize| format!("{year}{}\n", " 0.5".repeat(values));
    for (text, words) in [
        ("m,v\n2020-01,1\n2020-13,2\n2020-03,3", "line 3"),
        ("m,v\n2020-01,1\n2020-02,2\n2020-33,3", "line 4"),
        ("m,v\n2020-01,1\n2020-02,high\n2020-03,3", "line 3: \"high\""),
        ("2020-01;0,5\n2020-02;0.5", "line 2"),
        ("20200105,20200111,0.1\n20200112,20200118,0.2", "weekly"),
        ("2020-01-05,0.1\n2020-01-12,0.2", "not monthly means: lines 1 and 2"),
        (&[year(2018, 12), year(2019, 11), year(2020, 12)].concat(), "line 2: a year has fewer"),
        (&year(2020, 13), "more than twelve"),
        (&format!("Year DJF JFM\n{}", year(2020, 12)), "its columns are seasons"),
        ("month,dmi\n2020-01,0,25\n2020-02,1,5", "columns 2, 3"),
        ("t a dmi\n2020-01 1 2\n2020-02 3", "line 3: it has fewer values"),
        ("just words", "holds no monthly series"),
        ("2020-01,-999\n2020-02,-999", "has no values"),
    ] {
        refused(read(text), &[words]);
    }
}
