use climate::{CalendarMonth, Grid, Month};
use verify::{Distribution, Estimate, Phases, ReliabilityBin};

use super::*;

const HOSTILE: &str = "<script>&";

/// Every chart, with `count` points each and `name` wherever text can go.
fn charts(name: &str, count: usize) -> Vec<Chart> {
    let heading = Heading::new(name, name).stamped(Some(name));
    let (init, forecast) = (Month::new(2018, 4).unwrap(), Distribution::normal(0.3, 0.4));
    let estimate = Estimate { value: Some(0.5), low: Some(0.1), high: Some(0.7) };
    let (observed, ahead) =
        (vec![(init, 0.0); count], vec![(init + 1, forecast.quantiles()); count]);
    let series = [CategorySeries {
        name: name.into(),
        style: LineStyle::BLUE,
        estimates: vec![estimate; count],
    }];
    let categories = vec![name.to_owned(); count];
    let groups = CategoryChart {
        categories: &categories,
        series: &series,
        quantity: name,
        range: None,
        benchmark: None,
    };
    let track =
        YearlySeries { name: name.into(), style: LineStyle::RED, points: vec![(2018, 0.0); count] };
    let bin =
        ReliabilityBin { from: 0.0, to: 0.2, n: 4, probability: Some(0.1), frequency: estimate };
    let cell = |lead| SkillCell { init: CalendarMonth::new(4).unwrap(), lead, score: estimate };
    let scale = ColourScale::diverging(name, 0.1);
    let outline =
        Outline { lines: Vec::new(), label: Some((name.into(), [0.0; 2])), dashed: false };
    let grid = Grid::new(vec![0.0, 10.0], vec![0.0, 10.0]).unwrap();
    let map =
        WorldMap { grid: &grid, values: &vec![0.2; count], scale: &scale, outlines: &[outline] };
    vec![
        plume(
            &heading,
            &Plume {
                observed: &observed,
                forecast: &ahead,
                threshold: Some(0.4),
                predictand: Default::default(),
            },
        ),
        phase_bars(
            &heading,
            Default::default(),
            &vec![(name.to_owned(), forecast.phases(0.4)); count],
        ),
        skill_map(&heading, &(1..=count as i32).map(cell).collect::<Vec<_>>(), &scale),
        time_series(&heading, name, None, &[track]),
        reliability(&heading, &[(name, LineStyle::BLUE, &vec![bin; count])]),
        grouped_bars(&heading, &groups),
        grouped_lines(&heading, &groups),
        world_map(&heading, &map),
    ]
}

#[test]
fn text_stays_text() {
    for svg in charts(HOSTILE, 1).into_iter().map(Chart::into_string) {
        assert!(
            !svg.contains("<script") && svg.contains("<desc>&lt;script&gt;&amp;</desc>"),
            "{svg}"
        );
    }
}

#[test]
fn one_point_or_none_gives_finite_coordinates() {
    for svg in [0, 1].into_iter().flat_map(|count| charts("x", count)).map(Chart::into_string) {
        assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    }
}

#[test]
fn a_stamp_is_both_drawn_and_spoken() {
    let svg =
        phase_bars(&Heading::new("Phases", "").stamped(Some("in sample")), Default::default(), &[])
            .into_string();
    assert!(svg.contains("<title>Phases (in sample)</title>") && svg.contains(">in sample</text>"));
}

#[test]
fn no_phase_is_rounded_up_to_certainty() {
    let phases = Phases { negative: 0.001, neutral: 0.001, positive: 0.998 };
    let svg = phase_bars(&Heading::new("", ""), Default::default(), &[("Oct".into(), phases)])
        .into_string();
    assert!(svg.contains(">&gt;99</text>"));
}

#[test]
fn a_line_breaks_at_an_absent_year() {
    let points = [2000, 2001, 2003, 2004].map(|year| (year, 0.5)).to_vec();
    let track = YearlySeries { name: String::new(), style: LineStyle::BLUE, points };
    let svg = time_series(&Heading::new("", ""), "", None, &[track]).into_string();
    let line = svg.rsplit("<path d=\"").next().unwrap().split('"').next().unwrap();
    assert_eq!((line.matches('M').count(), line.matches('L').count()), (2, 2));
}

#[test]
fn a_value_beyond_the_range_is_labelled() {
    let track = YearlySeries {
        name: String::new(),
        style: LineStyle::BLUE,
        points: vec![(2000, 0.5), (2001, 6.2)],
    };
    let svg = time_series(&Heading::new("", ""), "", Some([-1.0, 1.0]), &[track]).into_string();
    assert!(svg.contains(">↑6.2<") && svg.matches(['↑', '↓']).count() == 1 && !svg.contains(">2<"));
}

#[test]
fn zero_has_no_sign() {
    assert_eq!([number(-0.004, 2), number(-0.006, 2)], ["0.00", "−0.01"]);
}
