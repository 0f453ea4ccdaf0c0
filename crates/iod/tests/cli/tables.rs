//! A published index, in the tables that providers, programs and spreadsheets write.

use climate::{CalendarMonth, Month};

use crate::Folder;
use crate::index::{assert_same_index, dmi};

const OPTIONS: &str = "--sst sst.nc --observed dmi.txt";

struct Tables {
    folder: Folder,
    index: Vec<(Month, f64)>,
}

impl Tables {
    fn new() -> Self {
        let folder = Folder::new();
        let index = dmi(&folder, "--sst sst.nc").into_iter();
        Self {
            index: index.map(|(month, value)| (month.parse().unwrap(), value)).collect(),
            folder,
        }
    }

    /// A row per month, from its year, its number and its value.
    fn by_month(&self, header: &str, row: impl Fn(i32, u32, f64) -> String) -> String {
        let rows = self.index.iter().map(|(m, value)| row(m.year(), m.calendar().number(), *value));
        format!("{header}\n{}\n", rows.collect::<Vec<_>>().join("\n"))
    }

    /// A row per year, with the months in this order.
    fn by_year(&self, header: &str, order: [usize; 12]) -> String {
        let row = |year: &[(Month, f64)]| {
            format!("{},{}\n", year[0].0.year(), order.map(|n| year[n - 1].1.to_string()).join(","))
        };
        format!("{header}\n{}", self.index.chunks(12).map(row).collect::<String>())
    }
}

const IN_ORDER: [usize; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];

#[test]
fn columns_go_by_their_headings_and_dates_by_their_spelling() {
    let tables = Tables::new();
    let decimal_year = |year, month: u32| f64::from(year) + f64::from(month - 1) / 12.0;
    for (text, choice) in [
        (tables.by_month("# KNMI", |y, m, v| format!("{:.4} {v}", decimal_year(y, m))), ""),
        (tables.by_month("", |y, m, v| format!("{y}.{m:02} {v}")), ""),
        (
            tables
                .by_month("", |y, m, v| format!("{:.7e} {:.7e} {v:e}", f64::from(y), f64::from(m))),
            "",
        ),
        (tables.by_month("year,station,month,dmi", |y, m, v| format!("{y},7,{m},{v}")), ""),
        (tables.by_month("YR MON A ANOM B ANOM", |y, m, v| format!("{y} {m} 1 2 3 {v}")), "#6"),
        (
            tables.by_month("", |y, m, v| format!("{y}-{m:02},Peru,1\n{y}-{m:02},Kenya,{v}")),
            "#@Kenya",
        ),
        (
            tables.by_year(
                "year,1,10,11,12,2,3,4,5,6,7,8,9",
                [1, 10, 11, 12, 2, 3, 4, 5, 6, 7, 8, 9],
            ),
            "",
        ),
    ] {
        tables.folder.write("dmi.txt", &text);
        assert_same_index(&tables.folder, &format!("{OPTIONS}{choice}"), 1e-9);
    }
}

#[test]
fn dates_that_may_be_of_another_month_go_by_their_start_or_the_option() {
    let tables = Tables::new();
    let month = |year, number| Month::new(year, number).unwrap();
    let span = |y, m, v| format!("{}-01,{}-01,{v}", month(y, m) + 1, month(y, m));
    tables.folder.write("dmi.txt", &tables.by_month("period_end,period_start,dmi", span));
    assert_same_index(&tables.folder, OPTIONS, 1e-9);

    let eve = |y, m| month(y, m).first_day().pred_opt().unwrap();
    let twelfths = |y, m, v| match (y, m) {
        (2020, 12) => String::new(),
        _ => format!("{:.4},{v}", f64::from(y) + f64::from(m) / 12.0),
    };
    let end = |y, m, v| format!("{}-01,{v}", month(y, m) + 1);
    for (text, cause, stamp) in [
        (tables.by_month("period_end,dmi", end), "their heading names an end", "end"),
        (tables.by_month("year,dmi", twelfths), "it begins in February", "end"),
        (tables.by_month("", |y, m, v| format!("{}T21:00:00.000Z,{v}", eve(y, m))), "UTC", "start"),
        (tables.by_month("", |y, m, v| format!("{} 9:00 PM,{v}", eve(y, m))), "UTC", "start"),
    ] {
        tables.folder.write("dmi.txt", &text);
        tables.folder.refuses(&format!("index {OPTIONS}"), cause);
        let read = dmi(&tables.folder, &format!("{OPTIONS}#@stamp={stamp}"));
        let (month, right) = tables.index[200];
        assert!((read[&month.to_string()] - right).abs() < 0.05, "{cause}");
        assert_eq!(read.keys().next().unwrap(), "1981-01");
    }
}

#[test]
fn excel_on_windows_is_read() {
    let tables = Tables::new();
    let row = |y, m, v: f64| format!("01/{m:02}/{y};0,1;{}\r", v.to_string().replace('.', ","));
    let text = tables.by_month("Date;Niño 3.4;\"Dipôle\n(°C)\"\r", row);
    let latin_1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    std::fs::write(tables.folder.path("dmi.txt"), latin_1).unwrap();
    assert_same_index(&tables.folder, &format!("{OPTIONS}#DIPÔLE"), 1e-9);
}

#[test]
fn a_declared_or_absurd_marker_is_missing() {
    let tables = Tables::new();
    for (title, marker) in
        [("", -32_768.0), ("", 65_535.0), ("", -8_888.0), ("# Missing value: -5", -5.0)]
    {
        let row = |y, m, v| format!("{y}-{m:02},{}", if (y, m) == (1985, 3) { marker } else { v });
        tables.folder.write("dmi.txt", &tables.by_month(title, row));
        let read = dmi(&tables.folder, OPTIONS);
        assert!(read.len() == tables.index.len() - 1 && !read.contains_key("1985-03"), "{marker}");
    }
}

#[test]
fn other_periods_and_layouts_are_refused_by_name() {
    let tables = Tables::new();
    let season = |month: u32| &"DJFMAMJJASONDJ"[month as usize - 1..][..3];
    let names =
        |order: [usize; 12]| order.map(|n| CalendarMonth::new(n as u32).unwrap().abbreviation());
    let from_july = [7, 8, 9, 10, 11, 12, 1, 2, 3, 4, 5, 6];
    let twice = |v: f64| tables.by_month("month,dmi", move |y, m, _| format!("{y}-{m:02},{v}"));
    for (text, cause) in [
        (
            tables.by_month("", |y, m, v| format!("{y}-{m:02}/{:02}\t{v}", (m + 1) % 12 + 1)),
            "season",
        ),
        (tables.by_month("SEAS YR ANOM", |y, m, v| format!("{} {y} {v}", season(m))), "season"),
        (tables.by_month("", |y, m, v| format!("{y}-{m:02},{},{v}", season(m))), "season"),
        (tables.by_month("", |y, m, v| format!("{y}-W{m:02},{v}")), "week"),
        (tables.by_month("year,week,dmi", |y, m, v| format!("{y},{m},{v}")), "its rows are weeks"),
        (tables.by_month("", |y, m, v| format!("{y}{m:02}01,{y}{m:02}07,{v}")), "weekly"),
        (
            tables.by_month("date,DMI (3-month running mean)", |y, m, v| format!("{y}-{m:02},{v}")),
            "its heading, \"DMI (3-month running mean)\", says that they are of seasons",
        ),
        ("1997-01,1\n1997-04,2\n1997-10,3\n1998-01,4\n".to_owned(), "at least 3 months apart"),
        ("1997-01,1\n1998-01,2\n1999-01,3\n2000-01,4\n".to_owned(), "at least 12 months apart"),
        ("1997.01,1\n1997.09,2\n1997.1,3\n".to_owned(), "October without its last zero"),
        ("date,dmi\n1997-01,\n1997-02,\n".to_owned(), "has dates but no numbers"),
        ("1997Q1,1\n1997Q2,2\n1997Q3,3\n".to_owned(), "quarter"),
        ("1997 1 1\n1997 2 1\n1997 3 1\n1997 4 1\n1998 1 1\n".to_owned(), "as quarters do"),
        (
            tables.by_month("days since 1900-01-01,dmi", |y, m, v| {
                format!("{},{v}", 365 * (y - 1900) + 30 * m as i32)
            }),
            "is dated in \"days since 1900-01-01\"",
        ),
        (
            tables.by_year(&format!("Year,{}", names(from_july).join(",")), from_july),
            "from July to June",
        ),
        (tables.by_year("Year,A,B,C,D,E,F,G,H,I,J,K,L", IN_ORDER), "headings are not the months"),
        ("month,1981,1982,1983,1984,1985\n1,1,2,3,4,5\n".to_owned(), "its years run across"),
        (twice(1.0) + &twice(2.0), "several tables"),
        (
            tables.by_month("month,dmi,dmi", |y, m, v| format!("{y}-{m:02},1,{v}")),
            "several columns headed dmi: 2",
        ),
    ] {
        tables.folder.write("dmi.txt", &text);
        tables.folder.refuses(&format!("index {OPTIONS}"), cause);
    }
}

#[test]
fn the_index_refuses_what_a_forecast_would() {
    let tables = Tables::new();
    let mut file =
        fixtures::Style::default().file("sst", &simulation::Ocean::default().sst_only().sst.field);
    let (columns, cells) =
        (file.variable("lon").values.clone(), file.variable("sst").values.len() / 480);
    let map = &mut file.variable("sst").values[100 * cells..][..cells];
    let western =
        map.iter_mut().zip(columns.iter().cycle()).filter(|(v, lon)| **lon < 80.0 && **v > 20.0);
    western.for_each(|(value, _)| *value += 6.0);
    file.write(tables.folder.path("spoilt.nc"));
    for command in ["index", "forecast --method persistence"] {
        let output = tables
            .folder
            .command(&format!("{command} --sst spoilt.nc --format csv"))
            .output()
            .unwrap();
        assert!(String::from_utf8(output.stderr).unwrap().contains("1989-05"), "{command}");
        assert!(!String::from_utf8(output.stdout).unwrap().contains("1989-05"), "{command}");
    }
}
