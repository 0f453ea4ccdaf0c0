//! Which inputs a run really uses.

use climate::{InputKind, Inputs, Month, SST, SST_CHECK};
use forecast::{Input, Method};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputStatus {
    Used,
    /// It lacks the init month. The outlook and its skill are made without it.
    Late,
    /// It leaves a hindcast under 15 training years.
    TooShort,
    /// It holds a value far outside its own record, as after a change of units. It is left out.
    Implausible,
    /// The method has no use for it.
    NotNeeded,
    /// The method would use it, but it was not given.
    Absent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct InputUse {
    pub name: String,
    pub kind: InputKind,
    pub product: Option<String>,
    pub first: Option<Month>,
    /// Its newest month; for another system's forecasts, their newest init.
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
    if let Some(target) = &inputs.observed {
        let name = if inputs.target_is_published() {
            "observed".to_owned()
        } else {
            inputs.predictand.to_string()
        };
        let months = target.values.months().collect();
        add(&name, InputKind::Observed, Some(&target.product), months, InputStatus::Used);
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

impl InputUse {
    pub(crate) fn is_in(&self, inputs: &Inputs) -> bool {
        match self.kind {
            InputKind::Sst | InputKind::Observed => true,
            InputKind::SstCheck => inputs.sst_check.is_some(),
            InputKind::Field => inputs.fields.contains_key(&self.name),
            InputKind::Series => inputs.series.contains_key(&self.name),
            InputKind::Coupled => inputs.coupled.contains_key(&self.name),
        }
    }
}

/// Whether a forecast from `init` had all the predictors in use, and a coupled system if any is.
pub(crate) fn had_all(inputs: &Inputs, uses: &[InputUse], init: Month) -> bool {
    let used = |kind| {
        uses.iter()
            .filter(move |u| u.kind == kind && u.status == InputStatus::Used)
            .map(|u| &u.name)
    };
    let mut systems = used(InputKind::Coupled).peekable();
    used(InputKind::Field).all(|name| inputs.fields[name].get(init).is_some())
        && used(InputKind::Series).all(|name| inputs.series[name].values.get(init).is_some())
        && (systems.peek().is_none()
            || systems.any(|name| inputs.coupled[name].contains_key(&init)))
}
