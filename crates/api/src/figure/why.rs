use charts::regions;
use charts::{ColourScale, Group, Groups, Heading, Outline, Pen, WorldMap};
use climate::{EAST_BOX, Grid, LEADS, NINO_34, Target, WEST_BOX};
use pipeline::{Analogue, FieldSurvey, Survey};
use verify::Estimate;

use super::{Caption, Figure};
use crate::reply::OutlookReply;
use crate::row;
use crate::write::Table;
use crate::{AnomalyMap, words};

pub fn ocean(caption: &Caption, map: &AnomalyMap) -> Figure {
    let title = format!("Sea surface temperature, {}", words::month(map.month));
    let heading = Heading::new(title, "A world map of anomalies.")
        .stamped(caption.stamp().as_deref())
        .with_footnote(format!("{}. Dashed: the dipole's two poles, and Niño 3.4.", map.product));
    let scale = ColourScale::diverging("Departure from climatology and trend (°C)", 0.3);
    let outlines = [WEST_BOX, EAST_BOX, NINO_34].map(|area| Outline::of_box(&area));
    let drawn =
        WorldMap { grid: &map.grid, values: &map.values, scale: &scale, outlines: &outlines };
    caption.figure(
        charts::world_map(&heading, &drawn),
        cells(&map.grid, "anomaly", map.values.iter().copied()),
    )
}

/// A field's correlation with the target, and how often the folds select each cell.
pub fn screening(caption: &Caption, survey: &Survey, field: &FieldSurvey) -> [Figure; 2] {
    let caption = Caption {
        source: format!("screening of {}", field.name),
        in_sample: false,
        ..caption.clone()
    };
    let stamp = caption.stamp();
    let correlations = field.correlation.iter().map(|r| r.unwrap_or(f32::NAN));
    [
        Caption { in_sample: true, ..caption.clone() }.figure(
            regions::correlation_map(survey, field, Vec::new(), stamp.as_deref()),
            cells(&field.grid, "correlation", correlations),
        ),
        caption.figure(
            regions::frequency_map(survey, field, stamp.as_deref()),
            cells(&field.grid, "share_of_folds", field.frequency.iter().copied()),
        ),
    ]
}

fn cells(grid: &Grid, name: &str, values: impl Iterator<Item = f32>) -> Table {
    let places = grid.lats().iter().flat_map(|lat| grid.lons().iter().map(|lon| (*lat, *lon)));
    let known = places.zip(values).filter(|(_, value)| !value.is_nan());
    let rows = known.map(|((lat, lon), value)| row![lat, lon, f64::from(value)]);
    Table::new(&format!("latitude,longitude,{name}"), rows)
}

/// What followed each analogue year, beside the forecast.
pub fn analogues(reply: &OutlookReply) -> Figure {
    let (outlook, caption) = (reply.outlook, Caption::of(reply));
    let leads = || 0..=LEADS as i32;
    let group = |name: String, pen, value: &dyn Fn(i32) -> Option<f64>| {
        let estimates = leads().map(|lead| Estimate { value: value(lead), ..Estimate::default() });
        Group { name, pen, estimates: estimates.collect() }
    };
    let past = |(year, pen): (&Analogue, Pen)| {
        let observed = |lead| Some(year.followed.iter().find(|v| v.month == year.init + lead)?.dmi);
        group(year.init.year().to_string(), pen, &observed)
    };
    let forecast = |lead| match lead {
        0 => Some(outlook.recent.last()?.dmi),
        _ => Some(
            outlook.targets.iter().find(|t| t.target == Target::Month(outlook.init + lead))?.mean,
        ),
    };
    let mut series: Vec<Group> =
        outlook.context.analogues.iter().zip(Pen::sequence()).map(past).collect();
    series.push(group("Forecast".to_owned(), Pen::BLACK, &forecast));

    let categories: Vec<String> =
        leads().map(|lead| (outlook.init + lead).calendar().abbreviation().to_owned()).collect();
    let heading = caption.heading(
        "What followed similar years",
        "The index after each analogue year, beside the forecast.",
    );
    let quantity = "Dipole Mode Index (°C)";
    let groups = Groups {
        categories: &categories,
        series: &series,
        quantity,
        range: None,
        benchmark: Some(0.0),
    };
    let rows = series.iter().flat_map(|group| {
        group.estimates.iter().zip(leads()).map(|(e, lead)| row![&*group.name, lead, e.value])
    });
    caption.figure(charts::grouped_lines(&heading, &groups), Table::new("series,lead,dmi", rows))
}
