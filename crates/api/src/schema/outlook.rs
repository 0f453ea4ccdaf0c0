//! What stands beside the forecasts of an outlook.

use climate::Predictand;
use utoipa::openapi::{ObjectBuilder, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::declare::{choices, objects};
use super::forecast::Phase;
use super::scores::Contingency;

/// Its fields are named by the predictands.
#[derive(serde::Serialize)]
pub struct IndexValue;

impl ToSchema for IndexValue {}

impl PartialSchema for IndexValue {
    fn schema() -> RefOr<Schema> {
        let about = "One month of the index, under its predictand's name. An index of several boxes \
                     also has the anomaly of each, which is null where the index is a published series.";
        let month =
            ObjectBuilder::new().description(Some(about)).property("month", String::schema());
        let names = Predictand::ALL.iter().copied().flat_map(pipeline::IndexValue::column_names);
        names
            .fold(month.required("month"), |month, name| {
                month.property(name, <Option<f64>>::schema())
            })
            .into()
    }
}

objects! {
    /// Which index the numbers are of. Its spread can differ by half between SST products.
    pipeline::IndexDefinition {
        #[schema(example = "dmi")] predictand: String,
        #[schema(example = "ERSST v6")] product: String,
        #[schema(example = "°C")] units: String,
        #[schema(example = "1991-2020")]
        base: String = "The years that the anomalies are really taken from. A detrended index uses all years.",
        base_requested: Option<String> = "The base that was asked for, where the data cover only part of it.",
        detrended: bool = "Whether a straight line per calendar month is removed.",
    }

    pipeline::InputUse {
        #[schema(example = "sst")] name: String,
        kind: InputKind,
        product: Option<String>,
        #[schema(example = "1950-01")] first: Option<String>,
        #[schema(example = "2026-12")]
        newest: Option<String> = "Its newest month; for another system's forecasts, their newest init.",
        status: InputStatus,
    }

    pipeline::Alert {
        level: AlertLevel,
        phase: Option<Phase> = "Positive or negative; null at level neutral.",
        #[schema(example = "2026-OND")] target: Option<String> = "The season that raised a watch or a warning.",
        seasons: Vec<String> = "The seasons that the rule looks at. With none, only an event can be declared.",
        rule: String,
        /// The forecast part of the rule, tried on the hindcasts from this month of earlier years.
        record: Vec<AlertRecord>,
    }

    /// The rule acts when it reaches `level`; the event is any of the seasons observed in `phase`.
    pipeline::AlertRecord {
        phase: Phase,
        level: AlertLevel,
        #[serde(flatten)] outcomes: Contingency,
    }

    pipeline::Context {
        enso: Option<Enso> = "Null where the SST does not reach the central Pacific.",
        analogues: Vec<Analogue> = "The earlier years whose tropical SST looked most like this one, nearest first.",
    }

    pipeline::Enso {
        nino34: f64 = "Niño 3.4 over the three months up to the init, in °C from its climatology and trend.",
        state: EnsoState,
    }

    pipeline::Analogue {
        #[schema(example = "1997-07")] init: String,
        similarity: f64 = "The area-weighted pattern correlation of the SST anomalies of 30°S–30°N, uncentred.",
        followed: Vec<IndexValue> = "The index from that init through the nine months after it.",
    }
}

choices! {
    pipeline::InputKind {
        Sst = "sst", Observed = "observed", SstCheck = "sst_check",
        Field = "field", Series = "series", Coupled = "coupled",
    }
    pipeline::InputStatus {
        Used = "used", Late = "late", TooShort = "too_short",
        Implausible = "implausible", NotNeeded = "not_needed", Absent = "absent",
    }
    pipeline::AlertLevel { Neutral = "neutral", Watch = "watch", Warning = "warning", Event = "event" }
    pipeline::EnsoState { ElNino = "El Niño", Neutral = "neutral", LaNina = "La Niña" }
}
