//! Brings the JSON Schemas of the science crates' types into the OpenAPI description.
//!
//! A reply marks a field of such a type with `#[schema(value_type = schema::NAME)]`. That gives a
//! reference to a placeholder, which [`definitions`] replaces.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};
use utoipa::openapi::{self, RefOr};
use utoipa::{PartialSchema, ToSchema};

macro_rules! placeholders {
    ($($origin:ident::{$($name:ident),*};)*) => {
        $($(
            pub struct $name;

            impl PartialSchema for $name {
                fn schema() -> RefOr<openapi::Schema> {
                    openapi::Object::new().into()
                }
            }

            impl ToSchema for $name {
                fn name() -> Cow<'static, str> {
                    $origin::$name::schema_name()
                }
            }
        )*)*

        /// The schemas of these types and of all that they hold, by name.
        pub fn definitions() -> Map<String, Value> {
            let mut generator = settings().into_generator();
            $($(generator.subschema_for::<$origin::$name>();)*)*
            generator.take_definitions(true)
        }
    };
}

placeholders! {
    verify::{Contingency, Estimate, Phases, Quantiles, Terciles};
    pipeline::{Alert, Context, Forecast, IndexDefinition, IndexValue, InputUse, Place, TargetOutlook,
        Verdict};
    evaluation::{ForecastSystem, LeadSkill, PairedTest, Rule, Side, Status, SweepStep, SystemScores,
        TriggerYear, Withdrawal};
}

fn settings() -> SchemaSettings {
    let mut settings = SchemaSettings::draft2020_12().with_transform(plain_enum);
    settings.definitions_path = "/components/schemas".into();
    settings
}

/// schemars gives each documented variant a schema of its own, but client generators make an enum
/// only of a plain list.
fn plain_enum(schema: &mut Schema) {
    let Some(Value::Array(variants)) = schema.get("oneOf") else { return };
    let names = |variant: &Value| match &variant["enum"] {
        Value::Array(names) => Some(names.clone()),
        _ => Some(vec![variant.get("const")?.clone()]),
    };
    let Some(names) = variants.iter().map(names).collect::<Option<Vec<_>>>() else { return };
    schema.remove("oneOf");
    schema.insert("type".to_owned(), "string".into());
    schema.insert("enum".to_owned(), names.concat().into());
}
