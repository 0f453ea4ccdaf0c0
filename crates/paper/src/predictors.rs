//! The paper's Tables 1–4, and its regions against those found here.

use api::words::number;
use charts::regions::{correlation_map, frequency_map};
use charts::{Chart, Outline};
use climate::{CalendarMonth, LatLonBox};
use maud::{Html, html};
use pipeline::{FieldSurvey, Survey};

use super::layout::{Figure, table};
use super::published::{FIELDS, INITS, TARGETS, network};

const KEY: &str = "Solid outlines are the regions found here, numbered by strength; dashed boxes \
    are the paper’s.";

pub fn section(surveys: &[Survey], stamp: Option<&str>) -> Html {
    let layers = |init| TARGETS.map(|target| html! { (network(init, target).layers) }).to_vec();
    let caption = format!(
        "Correlation with the October index over all years, beside how often each cell is \
         selected when a forecast’s own year is withheld. {KEY}"
    );
    let mut october = Figure::new("6", caption);
    for survey in surveys.iter().filter(|survey| survey.target.number() == 10) {
        for field in &survey.fields {
            october.push(map_with_boxes(survey, field, stamp));
            october.push(frequency_map(survey, field, stamp));
        }
    }
    html! {
        (october)
        (table(
            "1",
            "The published hidden layers, which “paper’s tables” uses. 4:2 means two layers, of \
             four and of two units.",
            [""].into_iter().chain(TARGETS.map(CalendarMonth::abbreviation)),
            INITS.map(|init| (format!("From {init}"), layers(init))),
        ))
        @for (number, (field, name)) in (2..).zip(FIELDS) {
            (boxes_table(surveys, number, field, name))
        }
    }
}

pub fn supplement(surveys: &[Survey], stamp: Option<&str>) -> Html {
    let caption = format!("The correlation maps of every init and target, over all years. {KEY}");
    let mut figure = Figure::new("A3", caption);
    for survey in surveys {
        survey.fields.iter().for_each(|field| figure.push(map_with_boxes(survey, field, stamp)));
    }
    html! { (figure) }
}

fn boxes(
    init: CalendarMonth,
    target: CalendarMonth,
    field: &str,
) -> impl Iterator<Item = &LatLonBox> {
    network(init, target)
        .regions
        .iter()
        .filter(move |(name, _)| *name == field)
        .map(|(_, area)| area)
}

fn map_with_boxes(survey: &Survey, field: &FieldSurvey, stamp: Option<&str>) -> Chart {
    let outlines = boxes(survey.init, survey.target, &field.name).map(Outline::of_box).collect();
    correlation_map(survey, field, outlines, stamp)
}

fn boxes_table(surveys: &[Survey], number: u8, field: &str, name: &str) -> Html {
    let surveyed = |init, target| {
        let survey = surveys.iter().find(|s| (s.init, s.target) == (init, target))?;
        survey.fields.iter().find(|found| found.name == field)
    };
    let cell = |init, target| {
        html! {
            @for area in boxes(init, target, field) {
                div.unbroken { (appraised(area, surveyed(init, target))) }
            }
            @if boxes(init, target, field).next().is_none() { "none" }
        }
    };
    let ours = if surveys.iter().flat_map(|s| &s.fields).any(|found| found.name == field) {
        "After each stands the mean correlation of its cells with the target here, over all years \
         and so in sample. Bold marks those that overlap a region of the same sign found here."
    } else {
        "This run had no such field, or too few years of it, so none was used."
    };
    table(
        &number.to_string(),
        &format!("The published regions of {name}. {ours}"),
        [String::new()].into_iter().chain(INITS.map(|init| format!("From {init}"))),
        TARGETS.map(|target| {
            (target.abbreviation().to_owned(), INITS.map(|init| cell(init, target)).to_vec())
        }),
    )
}

fn appraised(area: &LatLonBox, field: Option<&FieldSurvey>) -> Html {
    let appraisal = field.and_then(|field| {
        let weights = field.grid.weights(area);
        let correlation = weights.mean(&charts::regions::correlations(field))?;
        let regions = field.regions.iter().map(|found| &found.region);
        let mut alike = regions.filter(|region| region.correlation * correlation > 0.0);
        let found =
            alike.any(|r| weights.iter().any(|(cell, _)| r.cells.binary_search(&cell).is_ok()));
        Some((number(correlation, 2), found))
    });
    html! {
        @match appraisal {
            Some((correlation, true)) => b { (area) " (" (correlation) ")" },
            Some((correlation, false)) => { (area) " (" (correlation) ")" },
            None => (area),
        }
    }
}
