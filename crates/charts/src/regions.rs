//! Maps of the regions that screening finds.

use pipeline::{FieldSurvey, Survey};

use super::canvas::{Chart, Heading};
use super::colour::ColourScale;
use super::map::{Outline, WorldMap, world_map};
use super::polygons::polygons;

/// One field's correlation with the target over all years, with the regions numbered by rank and
/// any further `outlines`. It is stamped "in sample", and with `stamp`.
pub fn correlation_map(
    survey: &Survey,
    field: &FieldSurvey,
    mut outlines: Vec<Outline>,
    stamp: Option<&str>,
) -> Chart {
    let description = format!(
        "A world map of the correlation of {} with the later index. Screening finds {} regions.",
        field.product,
        field.regions.len()
    );
    let stamps: Vec<&str> = ["in sample"].into_iter().chain(stamp).collect();
    let heading = Heading::new(title(survey, field), description).stamped(Some(&stamps.join(", ")));
    let values = correlations(field);
    let scale = ColourScale::diverging(format!("Correlation over {} years", field.years), 0.1);
    outlines.extend(field.regions.iter().zip(1..).map(|(found, rank): (_, usize)| {
        let (lat, lon) = found.region.centre(&field.grid);
        let lines = polygons(&field.grid, &found.region.cells, 0.0).concat();
        Outline { lines, label: Some((rank.to_string(), [lon, lat])), dashed: false }
    }));
    world_map(
        &heading,
        &WorldMap { grid: &field.grid, values: &values, scale: &scale, outlines: &outlines },
    )
}

/// How often each cell of one field is part of a region, across the folds.
pub fn frequency_map(survey: &Survey, field: &FieldSurvey, stamp: Option<&str>) -> Chart {
    let description =
        format!("A world map of how often the folds select each cell of {}.", field.product);
    let heading = Heading::new(title(survey, field), description).stamped(stamp);
    let percent = |(share, screened): (&f32, &Option<f32>)| {
        if screened.is_none() && *share == 0.0 { f32::NAN } else { 100.0 * share }
    };
    let values: Vec<f32> = field.frequency.iter().zip(&field.correlation).map(percent).collect();
    let label = format!("Selected in this share of {} folds (%)", field.folds);
    let scale = ColourScale::sequential(label, [1.0, 25.0, 50.0, 75.0, 95.0]);
    world_map(
        &heading,
        &WorldMap { grid: &field.grid, values: &values, scale: &scale, outlines: &[] },
    )
}

/// Both maps of every field of the surveys, as one picture.
pub fn atlas<'a>(surveys: impl IntoIterator<Item = &'a Survey>, stamp: Option<&str>) -> Chart {
    let pair = |survey, field| {
        [correlation_map(survey, field, Vec::new(), stamp), frequency_map(survey, field, stamp)]
    };
    let pairs = surveys.into_iter().flat_map(|s| s.fields.iter().map(move |field| pair(s, field)));
    let description = "Maps of correlation, each beside how often the folds select each cell.";
    Chart::sheet(&Heading::new("Predictor regions", description), &pairs.collect::<Vec<_>>())
}

/// NaN where a cell is skipped.
pub fn correlations(field: &FieldSurvey) -> Vec<f32> {
    field.correlation.iter().map(|r| r.unwrap_or(f32::NAN)).collect()
}

fn title(survey: &Survey, field: &FieldSurvey) -> String {
    format!("{} {} and the {} index", survey.init, field.name.to_uppercase(), survey.target)
}
