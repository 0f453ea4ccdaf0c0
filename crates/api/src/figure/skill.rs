use charts::{Chart, ColourScale, Group, Groups, Heading, Pen, SkillCell, Track};
use climate::{CalendarMonth, LEADS};
use pipeline::Forecast;
use verify::{Estimate, Scores};

use super::{Caption, Figure};
use crate::reply::{CellScores, Verification};
use crate::row;
use crate::write::{Cell, Table};

/// One init month and lead, with its ACC and MSSS.
pub type MapCell = (CalendarMonth, i32, [Estimate; 2]);

/// The ACC and the MSSS by init month and lead.
pub fn maps(caption: &Caption, cells: &[MapCell], seasons: bool) -> [Figure; 2] {
    let scores = [(0, "Correlation", "ACC"), (1, "Skill against climatology", "MSSS")];
    scores.map(|(at, title, score)| {
        let cell = |(init, lead, scores): &MapCell| SkillCell {
            init: *init,
            lead: *lead as usize,
            score: scores[at],
        };
        let cells: Vec<SkillCell> = cells.iter().map(cell).collect();
        let title = format!("{title}, for {}", if seasons { "seasons" } else { "months" });
        let mut heading = caption.heading(title, format!("The {score} by init month and lead."));
        if seasons {
            heading =
                heading.with_footnote("Seasons at leads 1 and 2 are partly observed already.");
        }
        let row = |SkillCell { init, lead, score }: &SkillCell| {
            row![init.number(), *lead, score.value, score.low, score.high]
        };
        let data = Table::new(
            &format!("init,lead,{},low,high", score.to_lowercase()),
            cells.iter().map(row),
        );
        caption.figure(charts::skill_map(&heading, &cells, &ColourScale::skill(score)), data)
    })
}

/// The first system's maps side by side: for months, or for seasons if it has nothing else.
pub fn sheet(verification: &Verification) -> Chart {
    let pair = verification.systems.first().map(|scored| {
        let years = verification.years.map(|years| format!(", {years}")).unwrap_or_default();
        let source = format!("{}{years}", scored.system);
        let caption = Caption::new(verification.provenance.clone(), source, scored.in_sample);
        let seasons = scored.months.is_none();
        let cells = scored.cells.iter().filter(|cell| cell.target.is_season() == seasons);
        let cell = |CellScores { init, lead, scores, .. }: &CellScores| {
            (*init, *lead, [scores.acc, scores.msss])
        };
        maps(&caption, &cells.map(cell).collect::<Vec<_>>(), seasons).map(|figure| figure.chart)
    });
    Chart::sheet(
        &Heading::new("Skill by init month and lead", "The ACC beside the MSSS."),
        pair.as_slice(),
    )
}

/// `forecasts` are of one init month and target, in order of year.
pub fn hindcast(caption: &Caption, title: &str, forecasts: &[&Forecast]) -> Figure {
    let track = |name: &str, pen, value: fn(&Forecast) -> Option<f64>| {
        let points = forecasts.iter().filter_map(|f| Some((f.init.year(), value(f)?))).collect();
        Track { name: name.to_owned(), pen, points }
    };
    let tracks = [
        track("Observed", Pen::BLACK, |forecast| forecast.observed),
        track("Forecast", Pen::BLUE, |forecast| Some(forecast.distribution.mean)),
    ];
    let heading = caption.heading(title, "Each year's forecast, and what was then observed.");
    let row = |f: &&Forecast| {
        row![Cell::text(f.init), Cell::text(f.target), f.distribution.mean, f.observed]
    };
    let data = Table::new("init,target,forecast,observed", forecasts.iter().map(row));
    caption.figure(charts::time_series(&heading, "Dipole Mode Index (°C)", None, &tracks), data)
}

pub fn reliability(caption: &Caption, pooled: &Scores) -> Figure {
    let events = [
        ("Positive", Pen::ORANGE, &pooled.positive.reliability[..]),
        ("Negative", Pen::BLUE, &pooled.negative.reliability[..]),
    ];
    let heading = caption.heading(
        "Do the chances come true?",
        "How often each phase followed the chance given to it.",
    );
    let rows = events.iter().flat_map(|(phase, _, bins)| {
        bins.iter().map(|bin| {
            let Estimate { value, low, high } = bin.frequency;
            row![phase.to_lowercase(), bin.from, bin.to, bin.n, bin.probability, value, low, high]
        })
    });
    let data = Table::new("phase,from,to,n,probability,frequency,low,high", rows);
    caption.figure(charts::reliability(&heading, &events), data)
}

/// Each series holds a method's mean ACC at leads 1 to 9.
pub fn by_lead(caption: &Caption, series: &[Group]) -> Figure {
    let categories: Vec<String> = (1..=LEADS).map(|lead| lead.to_string()).collect();
    let heading = caption
        .heading("Correlation by lead, in months", "The mean ACC of each method at each lead.");
    let groups = Groups {
        categories: &categories,
        series,
        quantity: "Mean ACC",
        range: None,
        benchmark: Some(0.0),
    };
    let rows = series.iter().flat_map(|group| {
        group
            .estimates
            .iter()
            .zip(1..=LEADS)
            .map(|(e, lead)| row![&*group.name, lead, e.value, e.low, e.high])
    });
    caption.figure(
        charts::grouped_lines(&heading, &groups),
        Table::new("method,lead,acc,low,high", rows),
    )
}
