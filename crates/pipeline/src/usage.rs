//! Which inputs a run really uses.

use climate::{Inputs, Month, SST, SST_CHECK};
use forecast::{Fold, Input, Method};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    Sst,
    /// A published index that is forecast in place of the SST's own.
    Observed,
    SstCheck,
    Field,
    Series,
    /// Another system's forecasts.
    Coupled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputStatus {
    Used,
    /// It lacks the init month. The outlook and its skill are made without it.
    Late,
    /// It has under 15 training years.
    TooShort,
    /// The method has no use for it.
    NotNeeded,
    /// The method would use it, but it was not given.
    Absent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct InputUse {
    #[schema(example = "sst")]
    pub name: String,
    pub kind: InputKind,
    pub product: Option<String>,
    #[schema(value_type = Option<String>, example = "1950-01")]
    pub first: Option<Month>,
    /// Its newest month; for another system's forecasts, their newest init.
    #[schema(value_type = Option<String>, example = "2026-12")]
    pub newest: Option<Month>,
    pub status: InputStatus,
}

/// Lists every input with its span, as far as `method` needs it.
pub(crate) fn list(inputs: &Inputs, method: &Method) -> Vec<InputUse> {
    let mut uses = Vec::new();
    let mut add = |name: &str, kind, product: Option<&str>, months: Vec<Month>, status| {
        let (first, newest) = (months.first().copied(), months.last().copied());
        let (name, product) = (name.to_owned(), product.map(str::to_owned));
        uses.push(InputUse { name, kind, product, first, newest, status });
    };
    let status =
        |input| if method.uses(input) { InputStatus::Used } else { InputStatus::NotNeeded };
    let sst = &inputs.sst.field;
    add(SST, InputKind::Sst, Some(&sst.product), sst.months().collect(), InputStatus::Used);
    if let Some(dmi) = &inputs.observed {
        let months = dmi.values.months().collect();
        add("observed", InputKind::Observed, Some(&dmi.product), months, InputStatus::Used);
    }
    if let Some(second) = inputs.sst_check.as_ref().map(|sst| &sst.field) {
        let months = second.months().collect();
        add(SST_CHECK, InputKind::SstCheck, Some(&second.product), months, status(Input::SstCheck));
    }
    for (name, field) in &inputs.fields {
        let months = field.months().collect();
        add(name, InputKind::Field, Some(&field.product), months, status(Input::Field(name)));
    }
    for (name, series) in &inputs.series {
        let months = series.values.months().collect();
        add(name, InputKind::Series, Some(&series.product), months, status(Input::Series));
    }
    for (name, system) in &inputs.coupled {
        let inits = system.keys().copied().collect();
        add(name, InputKind::Coupled, Some(name), inits, status(Input::System(name)));
    }
    for name in method.absent_fields(inputs) {
        add(name, InputKind::Field, None, Vec::new(), InputStatus::Absent);
    }
    uses
}

/// Removes the optional inputs that the outlook's fold cannot use, so that the hindcasts that give
/// its skill are made without them too.
pub(crate) fn drop_unusable(inputs: &mut Inputs, uses: &mut [InputUse], fold: &Fold, init: Month) {
    let kept = fold.inputs();
    for input in uses.iter_mut().filter(|input| input.status == InputStatus::Used) {
        let name = &input.name;
        let long_enough = match input.kind {
            InputKind::Sst | InputKind::Observed => continue,
            InputKind::SstCheck => kept.sst_check.is_some(),
            InputKind::Field => kept.fields.contains_key(name),
            InputKind::Series => kept.series.contains_key(name),
            InputKind::Coupled => kept.coupled.contains_key(name),
        };
        // The second SST product only checks past years, so it cannot be late.
        let on_time = input.kind == InputKind::SstCheck || input.newest == Some(init);
        input.status = match (long_enough, on_time) {
            (true, true) => continue,
            (true, false) => InputStatus::Late,
            (false, _) => InputStatus::TooShort,
        };
        match input.kind {
            InputKind::Field => drop(inputs.fields.remove(name)),
            InputKind::Series => drop(inputs.series.remove(name)),
            InputKind::Coupled => drop(inputs.coupled.remove(name)),
            _ => inputs.sst_check = None,
        }
    }
}
