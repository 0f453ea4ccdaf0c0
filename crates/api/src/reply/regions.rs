//! The regions that screening finds, as GeoJSON.

use charts::polygons;
use climate::CalendarMonth;
use pipeline::{FieldSurvey, Survey};
use serde::Serialize;
use utoipa::ToSchema;

use crate::table::Table;
use crate::{Provenance, Reply, words};

/// Predictor regions as GeoJSON (RFC 7946).
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct RegionCollection {
    #[schema(example = "FeatureCollection")]
    r#type: &'static str,
    #[serde(flatten)]
    pub provenance: Provenance,
    pub features: Vec<RegionFeature>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct RegionFeature {
    #[schema(example = "Feature")]
    r#type: &'static str,
    pub properties: RegionProperties,
    pub geometry: RegionGeometry,
}

/// A region in which a field, in the init month, correlates with the index in the target month.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct RegionProperties {
    /// The last observed month, 1 to 12.
    #[schema(value_type = u32, example = 4)]
    pub init: CalendarMonth,
    /// The month forecast, 1 to 12.
    #[schema(value_type = u32, example = 10)]
    pub target: CalendarMonth,
    #[schema(example = "sst")]
    pub field: String,
    pub product: String,
    /// 1 for the field's region with the most area times correlation.
    pub rank: usize,
    /// The mean latitude of its cells.
    pub latitude: f64,
    /// The mean longitude of its cells, from −180 to 180.
    pub longitude: f64,
    /// In equatorial square degrees.
    pub area: f64,
    /// The mean correlation of its cells with the target.
    pub correlation: f64,
    /// How many years the correlation rests on.
    pub years: usize,
    /// Always true: outline and correlation come from all years, so they overstate skill.
    pub in_sample: bool,
    /// The share of the folds that find the region again with their own months withheld: a region
    /// of the same sign, covering half of the smaller.
    pub recurrence: f64,
    /// The number of those folds.
    pub folds: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct RegionGeometry {
    #[schema(example = "MultiPolygon")]
    r#type: &'static str,
    /// Polygons of rings of longitude and latitude. A region across 180° is cut there.
    #[schema(value_type = Vec<Vec<Vec<Vec<f64>>>>)]
    pub coordinates: Vec<Vec<Vec<[f64; 2]>>>,
}

impl RegionCollection {
    /// Every region of the surveys, in their order.
    pub fn of<'a>(surveys: impl IntoIterator<Item = &'a Survey>, provenance: Provenance) -> Self {
        let fields = surveys.into_iter().flat_map(|s| s.fields.iter().map(move |field| (s, field)));
        let features = fields.flat_map(|(survey, field)| features(survey, field)).collect();
        Self { r#type: "FeatureCollection", provenance, features }
    }

    fn rows(&self) -> Table {
        Table::of(self.features.iter().map(|feature| &feature.properties))
            .columns(["init", "target"], |region| [region.init.number(), region.target.number()])
            .column("field", |region| &region.field)
            .column("rank", |region| region.rank)
            .columns(["latitude", "longitude"], |region| [region.latitude, region.longitude])
            .columns(["area", "correlation"], |region| [region.area, region.correlation])
            .column("years", |region| region.years)
            .column("in_sample", |region| region.in_sample)
            .column("recurrence", |region| region.recurrence)
            .column("folds", |region| region.folds)
            .build()
    }
}

impl Reply for RegionCollection {
    fn table(&self) -> Table {
        self.provenance.label(self.rows())
    }

    fn text(&self) -> String {
        words::heading("Regions that correlate with the index", &self.provenance, true)
            + &self.rows().text()
    }
}

fn features(survey: &Survey, field: &FieldSurvey) -> impl Iterator<Item = RegionFeature> {
    field.regions.iter().zip(1..).map(|(found, rank)| {
        let (latitude, east) = found.region.centre(&field.grid);
        RegionFeature {
            r#type: "Feature",
            properties: RegionProperties {
                init: survey.init,
                target: survey.target,
                field: field.name.clone(),
                product: field.product.clone(),
                rank,
                latitude,
                longitude: if east > 180.0 { east - 360.0 } else { east },
                area: found.region.area,
                correlation: found.region.correlation,
                years: field.years,
                in_sample: true,
                recurrence: found.recurrence,
                folds: field.folds,
            },
            geometry: RegionGeometry {
                r#type: "MultiPolygon",
                coordinates: polygons(&field.grid, &found.region.cells, -180.0),
            },
        }
    })
}
