use climate::{IndexBox, LatLonBox, Predictand};
use serde::Serialize;
use utoipa::ToSchema;

use crate::table::Table;
use crate::{Reply, address};

/// What a service forecasts, the default first.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Predictands {
    predictands: Vec<PredictandEntry>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
struct PredictandEntry {
    /// The value of the `predictand` parameter.
    name: String,
    label: String,
    units: &'static str,
    explanation: &'static str,
    /// The index is the anomaly of the weighted sum of these boxes' mean SST.
    boxes: Vec<BoxEntry>,
    /// Where the positive phase starts by default. Each outlook names the one that it uses.
    /// It and the names of the phases are null for a predictand without phases.
    threshold: Option<f64>,
    /// What the negative phase is called.
    negative: Option<&'static str>,
    /// What the positive phase is called.
    positive: Option<&'static str>,
    /// The address of its newest outlook.
    outlook: String,
}

/// In degrees north, and east from 0 to 360.
#[derive(Debug, Clone, Serialize, ToSchema)]
struct BoxEntry {
    name: &'static str,
    weight: f64,
    south: f64,
    north: f64,
    west: f64,
    east: f64,
}

impl FromIterator<Predictand> for Predictands {
    fn from_iter<I: IntoIterator<Item = Predictand>>(predictands: I) -> Self {
        let area = |&IndexBox { name, weight, area, .. }: &IndexBox| {
            let LatLonBox { south, north, west, east } = area;
            BoxEntry { name, weight, south, north, west, east }
        };
        let entry = |predictand: Predictand| {
            let phases = predictand.phases();
            let outlook = address::for_predictand("/v1/outlook", predictand);
            PredictandEntry {
                name: predictand.to_string(),
                label: predictand.label(),
                units: predictand.units(),
                explanation: predictand.explanation(),
                boxes: predictand.boxes().iter().map(area).collect(),
                threshold: phases.map(|own| own.threshold),
                negative: phases.map(|own| own.negative),
                positive: phases.map(|own| own.positive),
                outlook,
            }
        };
        Self { predictands: predictands.into_iter().map(entry).collect() }
    }
}

impl Reply for Predictands {
    fn table(&self) -> Table {
        Table::of(&self.predictands)
            .columns(["name", "label", "units"], |entry| [&*entry.name, &entry.label, entry.units])
            .column("threshold", |entry| entry.threshold)
            .column("outlook", |entry| &entry.outlook)
            .build()
    }
}
