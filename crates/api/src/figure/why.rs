use charts::{
    CategoryChart, CategorySeries, ColourScale, Heading, LineStyle, Outline, WorldMap, regions,
};
use climate::{AnomalyMaps, Field, Grid, LEADS, Month, NINO_34, Target};
use pipeline::{Analogue, FieldSurvey, Survey};
use verify::Estimate;

use super::{Caption, Figure};
use crate::figure::skill::by_series_and_lead;
use crate::reply::OutlookReply;
use crate::table::{Table, TableBuilder};
use crate::words;

/// One month's SST as departures from climatology and trend, in °C.
#[derive(Debug, Clone)]
pub struct AnomalyMap {
    pub month: Month,
    pub product: String,
    pub grid: Grid,
    /// NaN on land and ice.
    pub values: Vec<f32>,
}

impl AnomalyMap {
    pub fn new(sst: &Field, month: Month) -> Option<Self> {
        let values = AnomalyMaps::fit(sst, month.calendar(), 90.0).map(month)?;
        Some(Self { month, product: sst.product.clone(), grid: sst.grid().clone(), values })
    }
}

pub fn ocean(caption: &Caption, map: &AnomalyMap) -> Figure {
    let title = format!("Sea surface temperature, {}", words::month(map.month));
    let own = caption.predictand().boxes().iter().filter(|own| own.area != NINO_34);
    let boxes = own
        .map(|own| (format!("the {}", own.label), own.area))
        .chain([("Niño 3.4".to_owned(), NINO_34)]);
    let (names, outlines): (Vec<_>, Vec<_>) =
        boxes.map(|(name, area)| (name, Outline::of_box(&area))).unzip();
    let heading = Heading::new(title, "A world map of anomalies.")
        .stamped(caption.stamp().as_deref())
        .with_footnote(format!("{}. Dashed: {}.", map.product, words::list(names)));
    let scale = ColourScale::diverging("Departure from climatology and trend (°C)", 0.3);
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

fn cells(grid: &Grid, name: &str, values: impl Iterator<Item = f32>) -> TableBuilder<[f64; 3]> {
    let places = grid.lats().iter().flat_map(|lat| grid.lons().iter().map(|lon| (*lat, *lon)));
    let known = places.zip(values).filter(|(_, value)| !value.is_nan());
    Table::of(known.map(|((lat, lon), value)| [lat, lon, value.into()]))
        .columns(["latitude", "longitude", name], |row| row)
}

/// What followed each analogue year, beside the forecast.
pub fn analogues(reply: &OutlookReply) -> Figure {
    let (outlook, caption) = (reply.outlook, Caption::of(reply));
    let leads = || 0..=LEADS as i32;
    let group = |name: String, style, value: &dyn Fn(i32) -> Option<f64>| {
        let estimates = leads().map(|lead| Estimate { value: value(lead), ..Estimate::default() });
        CategorySeries { name, style, estimates: estimates.collect() }
    };
    let past = |(year, style): (&Analogue, LineStyle)| {
        let observed =
            |lead| Some(year.followed.iter().find(|v| v.month == year.init + lead)?.value);
        group(year.init.year().to_string(), style, &observed)
    };
    let forecast = |lead| match lead {
        0 => Some(outlook.recent.last()?.value),
        _ => Some(
            outlook.targets.iter().find(|t| t.target == Target::Month(outlook.init + lead))?.mean,
        ),
    };
    let mut series: Vec<CategorySeries> =
        outlook.context.analogues.iter().zip(LineStyle::sequence()).map(past).collect();
    series.push(group("Forecast".to_owned(), LineStyle::BLACK, &forecast));

    let categories: Vec<String> =
        leads().map(|lead| (outlook.init + lead).calendar().abbreviation().to_owned()).collect();
    let heading = caption.heading(
        "What followed similar years",
        format!(
            "The {} after each analogue year, beside the forecast.",
            caption.predictand().noun()
        ),
    );
    let quantity = &charts::axis_title(caption.predictand());
    let groups = CategoryChart {
        categories: &categories,
        series: &series,
        quantity,
        range: None,
        benchmark: caption.predictand().index().map(|_| 0.0),
    };
    let data = by_series_and_lead(&series, "series", 0)
        .column(&caption.predictand().to_string(), |(.., point)| point.value);
    caption.figure(charts::grouped_lines(&heading, &groups), data)
}
