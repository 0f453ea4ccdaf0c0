use charts::{
    CategoryChart, CategorySeries, Chart, ColourScale, Heading, LineStyle, SkillCell, YearlySeries,
};
use climate::LEADS;
use evaluation::{CellScores, TargetKind};
use pipeline::Forecast;
use verify::{Estimate, Scores};

use super::{Caption, Figure};
use crate::reply::Verification;
use crate::table::{Table, TableBuilder};

/// The ACC and the MSSS by init month and lead.
pub fn maps(caption: &Caption, cells: &[[SkillCell; 2]], kind: TargetKind) -> [Figure; 2] {
    let scores = [(0, "Correlation", "ACC"), (1, "Skill against climatology", "MSSS")];
    scores.map(|(at, title, score)| {
        let cells: Vec<SkillCell> = cells.iter().map(|pair| pair[at]).collect();
        let title = format!("{title}, for {}", kind.name());
        let mut heading = caption.heading(title, format!("The {score} by init month and lead."));
        if kind == TargetKind::Seasons {
            heading =
                heading.with_footnote("Seasons at leads 1 and 2 are partly observed already.");
        }
        let data = Table::of(&cells)
            .column("init", |cell| cell.init.number())
            .column("lead", |cell| cell.lead)
            .columns([&score.to_lowercase(), "low", "high"], |cell| ends(cell.score));
        caption.figure(charts::skill_map(&heading, &cells, &ColourScale::skill(score)), data)
    })
}

/// The first system's maps side by side: for months, or for seasons if it has nothing else.
pub fn sheet(verification: &Verification) -> Chart {
    let pair = verification.systems.first().map(|scored| {
        let years = verification.years.map(|years| format!(", {years}")).unwrap_or_default();
        let source = format!("{}{years}", scored.system);
        let caption = Caption::new(verification.provenance.clone(), source, scored.in_sample);
        let kind = if scored.months.is_some() { TargetKind::Months } else { TargetKind::Seasons };
        let cells = scored.cells.iter().filter(|cell| TargetKind::of(cell.target) == kind);
        let pair = |&CellScores { init, lead, ref scores, .. }: &CellScores| {
            [scores.acc, scores.msss].map(|score| SkillCell { init, lead, score })
        };
        maps(&caption, &cells.map(pair).collect::<Vec<_>>(), kind).map(|figure| figure.chart)
    });
    Chart::sheet(
        &Heading::new("Skill by init month and lead", "The ACC beside the MSSS."),
        pair.as_slice(),
    )
}

/// `forecasts` are of one init month and target, in order of year.
pub fn hindcast(caption: &Caption, title: &str, forecasts: &[&Forecast]) -> Figure {
    let track = |name: &str, style, value: fn(&Forecast) -> Option<f64>| {
        let points = forecasts.iter().filter_map(|f| Some((f.init.year(), value(f)?))).collect();
        YearlySeries { name: name.to_owned(), style, points }
    };
    let tracks = [
        track("Observed", LineStyle::BLACK, |forecast| forecast.observed),
        track("Forecast", LineStyle::BLUE, |forecast| Some(forecast.distribution.mean)),
    ];
    let heading = caption.heading(title, "Each year's forecast, and what was then observed.");
    let data = Table::of(forecasts)
        .column("init", |f| f.init)
        .column("target", |f| f.target)
        .columns(["forecast", "observed"], |f| [Some(f.distribution.mean), f.observed]);
    caption.figure(
        charts::time_series(&heading, &charts::axis_title(caption.predictand()), None, &tracks),
        data,
    )
}

pub fn reliability(caption: &Caption, pooled: &Scores) -> Figure {
    let [negative, _, positive] = caption.predictand().classes().map(charts::capitalised);
    let events = [
        (positive.as_str(), LineStyle::ORANGE, &pooled.positive.reliability[..]),
        (negative.as_str(), LineStyle::BLUE, &pooled.negative.reliability[..]),
    ];
    let heading = caption.heading(
        "Do the chances come true?",
        "How often each outcome followed the chance given to it.",
    );
    let bins = events.iter().flat_map(|(phase, _, bins)| bins.iter().map(move |bin| (phase, bin)));
    let data = Table::of(bins)
        .column("phase", |(phase, _)| phase.to_lowercase())
        .columns(["from", "to"], |(_, bin)| [bin.from, bin.to])
        .column("n", |(_, bin)| bin.n)
        .column("probability", |(_, bin)| bin.probability)
        .columns(["frequency", "low", "high"], |(_, bin)| ends(bin.frequency));
    caption.figure(charts::reliability(&heading, &events), data)
}

/// Each series holds a method's mean ACC at leads 1 to 9.
pub fn by_lead(caption: &Caption, series: &[CategorySeries]) -> Figure {
    let categories: Vec<String> = (1..=LEADS).map(|lead| lead.to_string()).collect();
    let heading = caption
        .heading("Correlation by lead, in months", "The mean ACC of each method at each lead.");
    let groups = CategoryChart {
        categories: &categories,
        series,
        quantity: "Mean ACC",
        range: None,
        benchmark: Some(0.0),
    };
    let data = by_series_and_lead(series, "method", 1)
        .columns(["acc", "low", "high"], |(.., acc)| ends(acc));
    caption.figure(charts::grouped_lines(&heading, &groups), data)
}

fn ends(Estimate { value, low, high }: Estimate) -> [Option<f64>; 3] {
    [value, low, high]
}

/// A row for each point of each series, whose first is at lead `first`.
pub(super) fn by_series_and_lead<'a>(
    series: &'a [CategorySeries],
    name: &str,
    first: i32,
) -> TableBuilder<(&'a CategorySeries, i32, Estimate)> {
    let points = |own: &'a CategorySeries| {
        (first..).zip(&own.estimates).map(move |(lead, at)| (own, lead, *at))
    };
    Table::of(series.iter().flat_map(points))
        .column(name, |(own, ..)| &own.name)
        .column("lead", |(_, lead, _)| lead)
}
