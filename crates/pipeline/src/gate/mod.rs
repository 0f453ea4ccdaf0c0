//! The gate: it holds back months that cannot be real, before anything is fitted to them.
//!
//! A month is judged by how it differs from the months before it, never by its level, since the
//! ocean keeps setting records. The limits are multiples of the record's own usual change, so they
//! suit any variable, product and region.

mod indices;
mod maps;
mod published_index;
mod rain;
mod sample;

use std::collections::BTreeSet;

use climate::{Inputs, Month, SST, SST_CHECK};

pub use self::maps::{check_field, check_sst};
pub use self::published_index::{NotTheIndex, check_published_index};
pub use self::rain::check_rain;

/// A month that is held back.
#[derive(Debug, Clone, PartialEq)]
pub struct Suspect {
    pub month: Month,
    /// A clause that follows "it", such as "repeats the map of 2013-05".
    pub reason: String,
}

/// Removes the suspect months from `inputs`, except those `accepted`, and gives each with the name
/// of its input.
pub fn apply(
    inputs: &mut Inputs,
    accepted: &BTreeSet<Month>,
) -> Result<Vec<(String, Suspect)>, NotTheIndex> {
    let mut held = Vec::new();
    let mut hold = |name: &str, suspects: Vec<Suspect>| -> BTreeSet<Month> {
        held.extend(suspects.iter().map(|suspect| (name.to_owned(), suspect.clone())));
        suspects.iter().map(|suspect| suspect.month).collect()
    };
    let second = inputs.sst_check.as_mut().map(|sst| (SST_CHECK, sst));
    for (name, sst) in [(SST, &mut inputs.sst)].into_iter().chain(second) {
        let months = hold(name, check_sst(sst, accepted));
        sst.retain(|month| !months.contains(&month));
    }
    for (name, field) in &mut inputs.fields {
        let months = hold(name, check_field(field, accepted));
        field.retain(|month| !months.contains(&month));
    }
    let own = inputs.sst_index();
    if let Some(published) = &mut inputs.observed {
        let months = hold("observed", check_published_index(&published.values, &own, accepted)?);
        published.values.retain(|month| !months.contains(&month));
    }
    Ok(held)
}

/// The value below which this share of `values` lies; 0 if there are none.
fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    if values.is_empty() {
        return 0.0;
    }
    let rank = ((values.len() - 1) as f64 * share).round() as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}
