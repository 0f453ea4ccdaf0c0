use anyhow::{Context, bail, ensure};
use pipeline::{METHOD_VERSION, Run};
use serde_json::Value;

use crate::archived::Archived;
use crate::database::Database;
use crate::{output, progress};

/// Another kind of processor may round differently. This is a tenth of what is displayed.
const TOLERANCE: f64 = 0.001;

/// Compute an archived outlook again from its stored inputs, and report the largest difference
#[derive(clap::Args)]
pub struct Recompute {
    #[command(flatten)]
    outlook: Archived,
    #[command(flatten)]
    database: Database,
}

impl Recompute {
    pub fn run(self) -> anyhow::Result<()> {
        let (archived, again) = self.database.operate(async |store| {
            let archived = self.outlook.find(store).await?;
            let run = store.run(archived.issue.run).await?.context("its run is missing")?;
            ensure!(
                run.method_version == METHOD_VERSION,
                "that outlook has method version {}, and this iod has {METHOD_VERSION}: use iod {}",
                run.method_version,
                run.release
            );
            let again = Run::new(&store.load_snapshot(run.snapshot).await?, run.plan)?;
            let again = again.publish(&progress::execute(&again)?)?.outlooks;
            let again =
                again.into_iter().find(|own| own.index.predictand == archived.issue.predictand);
            let again = again.context("its run now leaves that predictand out")?;
            Ok((archived, store.with_missing_inputs(run.snapshot, again).await?))
        })?;
        let again = serde_json::to_value(again)?;

        let (size, place) = largest_difference(&serde_json::to_value(&archived.outlook)?, &again);
        let (init, revision) = (archived.issue.init, archived.issue.revision);
        let place = if size == 0.0 { String::new() } else { format!(", at {place}") };
        let report =
            format!("{init}, revision {revision}: the largest difference is {size}{place}");
        if size > TOLERANCE {
            bail!(report);
        }
        output::deliver(None, format!("{report}\n").as_bytes())
    }
}

/// With its place, as a JSON pointer. Any difference but one between numbers is infinite.
fn largest_difference(a: &Value, b: &Value) -> (f64, String) {
    let parts: Vec<(String, &Value, &Value)> = match (a, b) {
        _ if a == b => return (0.0, String::new()),
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).enumerate().map(|(at, (a, b))| (at.to_string(), a, b)).collect()
        }
        (Value::Object(a), Value::Object(b)) if a.keys().eq(b.keys()) => {
            a.iter().map(|(key, a)| (key.clone(), a, &b[key])).collect()
        }
        _ => {
            let size = a.as_f64().zip(b.as_f64()).map_or(f64::INFINITY, |(a, b)| (a - b).abs());
            return (size, String::new());
        }
    };
    let within = parts.into_iter().map(|(key, a, b)| {
        let (size, place) = largest_difference(a, b);
        (size, format!("/{key}{place}"))
    });
    within.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::largest_difference;

    #[test]
    fn the_largest_difference_is_found_and_placed() {
        let outlook =
            |mean: f64, name| json!({"targets": [{"mean": 1.0}, {"mean": mean}], "name": name});
        let archived = outlook(0.5, "a");
        assert_eq!(largest_difference(&archived, &archived).0, 0.0);
        let moved = largest_difference(&archived, &outlook(0.25, "a"));
        assert_eq!(moved, (0.25, "/targets/1/mean".to_owned()));
        let renamed = largest_difference(&archived, &outlook(0.25, "b"));
        assert_eq!(renamed, (f64::INFINITY, "/name".to_owned()));
    }
}
