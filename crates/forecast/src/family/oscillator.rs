//! A seasonal linear inverse model: the linear part of the extended recharge oscillator of Zhao et
//! al. (2024, Nature 630, 891–898), fitted in monthly steps.
//!
//! ```text
//! x(t + 1) = M(t) x(t)        M(t) = 0.7 I + A₀ + A₁ cos ωt + A₂ sin ωt        ω = 2π / 12 months
//! ŷ(t + τ) = c · M(t + τ − 1) ⋯ M(t) x(t)
//! ```
//!
//! The state x holds standardised indices of SST and heat content, and the read-out c picks the
//! predictand's boxes from it. Each row of the matrices A is a ridge regression on all months, with a
//! light penalty on the couplings that theory expects (see [`Role`]), a heavy one on the rest, and a
//! prohibitive one on any effect of the global mean SST. A user's own series counts as heat content.
//! [`Bridged`] turns ŷ into a published index where one is the target.
//!
//! A variable counts
//! as normal where it is absent, so a short one does not shorten the record. Each SST is relative to the
//! global mean SST. A user's series that is the predictand is one more variable, and is read out alone.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use climate::{
    ByLead, CalendarMonth, Departures, FieldKind, Inputs, LatLonBox, Lead, Month, NINO_34,
    Predictand, Series,
};
use ndarray::{Array1, Array2, Axis, s};

use super::bridge::Bridged;
use super::definition::{Family, FitRequest};
use crate::Error;
use crate::cross_validation::{FamilyForecasts, cross_validate};
use crate::math::{rms, solve};
use crate::model::{Contribution, Features, InitialState, Model, TrainingData};

pub(super) const FAMILY: Family = Family {
    relative_sst: true,
    uses_series: true,
    uses_fields: &[FieldKind::SeaLevel],
    ..Family::new("oscillator", forecast)
};

/// The fit is shrunk towards every variable keeping this much of itself from month to month.
const PRIOR_MEMORY: f64 = 0.7;
/// Ridge penalties, in months of data.
const EXPECTED_PENALTY: f64 = 30.0;
const REMOTE_PENALTY: f64 = 500.0;
/// A constant, and the annual cycle's cosine and sine.
const HARMONICS: usize = 3;

/// Which couplings theory expects of a variable.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Acts on every other variable.
    Core,
    /// Acts on every other variable, and is charged by the heat content.
    Enso,
    /// A mode of a distant ocean. It is expected to act only on itself.
    Remote,
    /// Acts on ENSO, as in the recharge oscillator.
    HeatContent,
}

/// Standard indices: each is its first box, minus its second if it has one.
const SST_MODES: [(&str, Role, &[LatLonBox]); 8] = [
    ("Niño 3.4", Role::Enso, &[NINO_34]),
    ("SST north of Australia", Role::Core, &[LatLonBox::new(-15.0, 0.0, 110.0, 150.0)]),
    ("North Pacific meridional mode", Role::Remote, &[LatLonBox::new(10.0, 25.0, 200.0, 240.0)]),
    ("South Pacific meridional mode", Role::Remote, &[LatLonBox::new(-25.0, -15.0, 250.0, 270.0)]),
    ("Indian Ocean basin mode", Role::Remote, &[LatLonBox::new(-20.0, 20.0, 40.0, 100.0)]),
    (
        "southern Indian Ocean dipole",
        Role::Remote,
        &[LatLonBox::new(-25.0, -10.0, 65.0, 85.0), LatLonBox::new(-30.0, -10.0, 90.0, 120.0)],
    ),
    ("tropical North Atlantic", Role::Remote, &[LatLonBox::new(5.0, 25.0, 305.0, 345.0)]),
    ("Atlantic Niño", Role::Remote, &[LatLonBox::new(-3.0, 3.0, 340.0, 360.0)]),
];

/// The first is the box of warm water volume (Meinen and McPhaden 2000).
const SEA_LEVELS: [(&str, Role, LatLonBox); 2] = [
    ("equatorial Pacific sea level", Role::HeatContent, LatLonBox::new(-5.0, 5.0, 120.0, 280.0)),
    ("sea level off Sumatra", Role::Core, LatLonBox::new(-10.0, 0.0, 90.0, 110.0)),
];

/// One variable of the state.
struct Variable {
    name: String,
    role: Role,
    /// Its weight in the predictand.
    read_out: f64,
}

/// Each variable's departure in one month.
type State = Vec<Option<f64>>;

fn forecast(request: &FitRequest) -> Result<FamilyForecasts, Error> {
    let fold = request.fold;
    let (variables, series): (Vec<Variable>, Vec<Departures>) =
        variables(&fold.inputs, fold.global_mean_sst()).into_iter().unzip();
    let months = fold.sst_index.iter().flat_map(|(month, _)| [month, month + 1]);
    let mut states: BTreeMap<Month, State> = months.map(|month| (month, Vec::new())).collect();
    states.iter_mut().for_each(|(month, state)| state.extend(series.iter().map(|s| s.get(*month))));
    Ok(cross_validate(fold, &states, |data, states| {
        Some(Bridged::fit(
            data,
            Oscillator::fit(&variables, fold.priors().penalty_scale, data, states)?,
        ))
    }))
}

/// The Indian Ocean's dipole, the predictand's boxes, and whichever other variables the inputs cover.
fn variables(inputs: &Inputs, global_mean: &Series) -> Vec<(Variable, Departures)> {
    let mut variables = Vec::new();
    let mut add = |name: &str, role, sst_boxes: &[LatLonBox], raw: &Series| {
        let in_index = inputs.predictand.boxes().iter().find(|own| sst_boxes == [own.area]);
        let read_out = in_index.map_or(0.0, |own| own.weight);
        // In a difference of two boxes the global mean cancels.
        let values = match sst_boxes {
            [_] => Departures::fit(&Series::weighted_sum([
                (1.0, raw.clone()),
                (-1.0, global_mean.clone()),
            ])),
            _ => Departures::fit(raw),
        };
        variables.push((Variable { name: name.to_owned(), role, read_out }, values));
    };
    let mut known: Vec<&[LatLonBox]> = SST_MODES.iter().map(|(.., areas)| *areas).collect();
    for index_box in Predictand::DMI.boxes().iter().chain(inputs.predictand.boxes()) {
        let area = std::slice::from_ref(&index_box.area);
        if !known.contains(&area) {
            add(index_box.label, Role::Core, area, &inputs.sst.box_means(index_box));
            known.push(area);
        }
    }
    for (name, role, areas) in SST_MODES {
        let means = areas.iter().map(|area| inputs.sst.field.box_means(area).unwrap_or_default());
        add(name, role, areas, &Series::weighted_sum([1.0, -1.0].into_iter().zip(means)));
    }
    for (name, role, area) in SEA_LEVELS {
        let means = inputs.field(FieldKind::SeaLevel).and_then(|field| field.box_means(&area));
        add(name, role, &[], &means.unwrap_or_default());
    }
    inputs.series.iter().for_each(|(name, s)| add(name, Role::HeatContent, &[], &s.values));
    if let Predictand::Series(name) = inputs.predictand {
        let variable = Variable { name: name.to_string(), role: Role::Remote, read_out: 1.0 };
        variables.push((variable, Departures::fit(&inputs.sst_index())));
    }
    variables
}

fn harmonics(month: CalendarMonth) -> [f64; HARMONICS] {
    let angle = TAU * month.index() as f64 / 12.0;
    [1.0, angle.cos(), angle.sin()]
}

/// The ridge penalty on the effect of `cause` on `effect`.
fn penalty(effect: &Variable, cause: &Variable) -> f64 {
    match (effect.role, cause.role) {
        _ if std::ptr::eq(effect, cause) => EXPECTED_PENALTY,
        (_, Role::Core | Role::Enso) | (Role::Enso, Role::HeatContent) => EXPECTED_PENALTY,
        _ => REMOTE_PENALTY,
    }
}

struct Oscillator<'a> {
    /// The variables that have data: each with its place in a [`State`] and its standard deviation.
    active: Vec<(&'a Variable, usize, f64)>,
    /// The index's response to one standard deviation of each of them at the init.
    responses: ByLead<Array1<f64>>,
}

impl<'a> Oscillator<'a> {
    fn fit(
        all: &'a [Variable],
        penalty_scale: f64,
        data: &TrainingData,
        states: &Features<State>,
    ) -> Option<Self> {
        let steps: Vec<(Month, &State, Option<&State>)> = (data.sst_index.iter())
            .map(|(month, _)| (month, states[&month], states.get(&(month + 1)).copied()))
            .collect();
        let with_spread = |(place, variable)| {
            Some((variable, place, rms(steps.iter().filter_map(|(_, now, _)| now[place]))?))
        };
        let active: Vec<(&Variable, usize, f64)> =
            all.iter().enumerate().filter_map(with_spread).collect();
        let size = active.len();

        // A row per month, and a column per variable and harmonic.
        let mut design = Array2::zeros((steps.len(), size * HARMONICS));
        for ((month, now, _), mut row) in steps.iter().zip(design.rows_mut()) {
            let season = harmonics(month.calendar());
            let values = active.iter().map(|(_, place, sd)| now[*place].unwrap_or(0.0) / sd);
            let terms = values.flat_map(|x| season.map(|harmonic| x * harmonic));
            row.iter_mut().zip(terms).for_each(|(entry, term)| *entry = term);
        }

        // Variables with the same months share their rows, and so the costly Gram matrix.
        let mut grams: BTreeMap<Vec<usize>, (Array2<f64>, Array2<f64>)> = BTreeMap::new();
        let mut couplings = Array2::zeros((size, size * HARMONICS));
        for (&(variable, place, sd), mut coupling) in active.iter().zip(couplings.rows_mut()) {
            let change = |(row, (_, now, next)): (usize, &(Month, &State, Option<&State>))| {
                Some((row, ((*next)?[place]? - PRIOR_MEMORY * now[place]?) / sd))
            };
            let (rows, changes): (Vec<usize>, Vec<f64>) =
                steps.iter().enumerate().filter_map(change).unzip();
            let (design, gram) = grams.entry(rows).or_insert_with_key(|rows| {
                let design = design.select(Axis(0), rows);
                let gram = design.t().dot(&design);
                (design, gram)
            });
            let mut system = gram.clone();
            for (column, entry) in system.diag_mut().iter_mut().enumerate() {
                *entry += penalty_scale * penalty(variable, active[column / HARMONICS].0);
            }
            let right = design.t().dot(&Array1::from(changes).insert_axis(Axis(1)));
            coupling.assign(&solve(system.view(), right.view())?.column(0));
        }

        let read_out: Array1<f64> = active.iter().map(|(v, _, sd)| v.read_out * sd).collect();
        let mut propagator = Array2::eye(size);
        let responses = ByLead::from_fn(|lead| {
            let mut step = Array2::eye(size) * PRIOR_MEMORY;
            let from = data.init_month + (lead.months() - 1);
            for (harmonic, weight) in harmonics(from).into_iter().enumerate() {
                step.scaled_add(weight, &couplings.slice(s![.., harmonic..;HARMONICS]));
            }
            propagator = step.dot(&propagator);
            read_out.dot(&propagator)
        });
        Some(Self { active, responses })
    }

    /// The name and the term of each variable that is present at the init.
    fn terms(&self, state: &InitialState<State>, lead: Lead) -> impl Iterator<Item = (&str, f64)> {
        let responses = self.active.iter().zip(&self.responses[lead]);
        responses.filter_map(|((variable, place, sd), response)| {
            Some((variable.name.as_str(), response * state.features?[*place]? / sd))
        })
    }
}

impl Model<State> for Oscillator<'_> {
    fn predict(&self, state: &InitialState<State>, lead: Lead) -> Option<f64> {
        Some(self.terms(state, lead).map(|(_, term)| term).sum())
    }

    fn explain(&self, state: &InitialState<State>, lead: Lead) -> Vec<Contribution> {
        self.terms(state, lead).map(Contribution::from).collect()
    }
}
