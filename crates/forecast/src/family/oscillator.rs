//! A seasonal linear inverse model of the two poles, ENSO and the other basin modes.
//!
//! One month's state gives the next through a matrix that follows the annual cycle, as in the
//! extended recharge oscillator of Zhao et al. (2024). All months are fitted together. An index
//! such as warm water volume joins the state and counts as normal where it is absent, so a short
//! one does not shorten the record.

use std::f64::consts::TAU;

use climate::{CalendarMonth, Departures, LEADS, LatLonBox, Month, NINO_34, Series};
use ndarray::{Array1, Array2, Axis, s};

use super::bridge::Bridge;
use super::{Family, Job, Needs, SEA_LEVEL};
use crate::algebra::{magnitude, solve};
use crate::fold::{Fold, Training};
use crate::trial::Trial;
use crate::{Driver, Error, Method};

/// The fit is shrunk towards every variable keeping this much of itself from month to month.
const PRIOR_MEMORY: f64 = 0.7;
/// Ridge penalties, in months of data, on couplings that theory expects and on all the others.
const EXPECTED: f64 = 30.0;
const REMOTE: f64 = 500.0;
/// A mean, and the annual cycle's cosine and sine.
const HARMONICS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Acts on every other variable.
    Core,
    /// Acts on every other variable, and is charged by the heat content.
    Enso,
    Remote,
    HeatContent,
}

/// Standard indices: each is its first box, minus its second if it has one.
const MODES: [(&str, Role, &[LatLonBox]); 8] = [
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

/// The box of warm water volume (Meinen and McPhaden 2000), and the dipole's eastern pole.
const SEA_LEVELS: [(&str, Role, LatLonBox); 2] = [
    ("equatorial Pacific sea level", Role::HeatContent, LatLonBox::new(-5.0, 5.0, 120.0, 280.0)),
    ("sea level off Sumatra", Role::Core, climate::EAST_BOX),
];

pub(crate) struct Oscillator;

impl Family for Oscillator {
    fn method(&self) -> Method {
        Method::OSCILLATOR
    }

    fn needs(&self) -> Needs {
        Needs { series: true, fields: &[SEA_LEVEL], ..Needs::default() }
    }

    fn forecast(&self, job: &Job) -> Result<Trial, Error> {
        let variables = variables(job.fold);
        Ok(Trial::by_training(job.fold, |training| {
            let (model, bridge) = (Model::fit(&variables, training), Bridge::fit(training));
            move |origin, lead| bridge.cross(origin, lead, model.as_ref()?.parts(origin, lead))
        }))
    }
}

struct Variable {
    name: String,
    role: Role,
    /// Its part in the DMI.
    sign: f64,
    values: Departures,
}

/// The poles, and whichever other variables the inputs cover.
fn variables(fold: &Fold) -> Vec<Variable> {
    let variable = |name: &str, role, sign, raw: &Series| Variable {
        name: name.to_owned(),
        role,
        sign,
        values: Departures::fit(raw),
    };
    let (sst, inputs) = (&fold.inputs.sst, &fold.inputs);
    let mode = |(name, role, boxes): &(&str, Role, &[LatLonBox])| {
        let mut means = boxes.iter().map(|area| sst.field.box_means(area));
        let minus = |a: Series, b: Option<Series>| {
            let b = b?;
            Some(
                a.iter()
                    .filter_map(|(month, value)| Some((month, value - b.get(month)?)))
                    .collect(),
            )
        };
        let first = means.next()??;
        Some(variable(name, *role, 0.0, &means.try_fold(first, minus)?))
    };
    let sea_level = |(name, role, area): &(&str, Role, LatLonBox)| {
        Some(variable(name, *role, 0.0, &inputs.fields.get(SEA_LEVEL)?.box_means(area)?))
    };
    [
        variable("western pole", Role::Core, 1.0, &sst.box_means(&inputs.predictand.boxes[0])),
        variable("eastern pole", Role::Core, -1.0, &sst.box_means(&inputs.predictand.boxes[1])),
    ]
    .into_iter()
    .chain(MODES.iter().filter_map(mode))
    .chain(SEA_LEVELS.iter().filter_map(sea_level))
    .chain(inputs.series.iter().map(|(name, s)| variable(name, Role::HeatContent, 0.0, &s.values)))
    .collect()
}

fn harmonics(month: CalendarMonth) -> [f64; HARMONICS] {
    let angle = TAU * month.index() as f64 / 12.0;
    [1.0, angle.cos(), angle.sin()]
}

fn penalty(equation: &Variable, predictor: &Variable) -> f64 {
    match (equation.role, predictor.role) {
        _ if std::ptr::eq(equation, predictor) => EXPECTED,
        (_, Role::Core | Role::Enso) | (Role::Enso, Role::HeatContent) => EXPECTED,
        _ => REMOTE,
    }
}

struct Model<'a> {
    /// Each variable that varies, with its standard deviation.
    state: Vec<(&'a Variable, f64)>,
    /// For each lead, the DMI's response to one standard deviation of each variable at the init.
    responses: Vec<Array1<f64>>,
}

impl<'a> Model<'a> {
    fn fit(variables: &'a [Variable], training: Training) -> Option<Self> {
        let months: Vec<Month> = training.fold.own_dmi.iter().map(|(month, _)| month).collect();
        let scaled = |variable: &'a Variable| {
            Some((
                variable,
                magnitude(months.iter().filter_map(|m| training.seen(&variable.values, *m)))?,
            ))
        };
        let state: Vec<_> = variables.iter().filter_map(scaled).collect();
        let value =
            |at: usize, month| Some(training.seen(&state[at].0.values, month)? / state[at].1);

        let mut inputs = Array2::zeros((months.len(), state.len() * HARMONICS));
        for (month, mut row) in months.iter().zip(inputs.rows_mut()) {
            let season = harmonics(month.calendar());
            let values = (0..state.len()).map(|at| value(at, *month).unwrap_or(0.0));
            row.iter_mut()
                .zip(values.flat_map(|x| season.map(|h| x * h)))
                .for_each(|(to, x)| *to = x);
        }

        // Variables of one span share their rows, and so the costly product of the inputs.
        let mut shared: Option<(Vec<usize>, Array2<f64>, Array2<f64>)> = None;
        let mut couplings = Array2::zeros((state.len(), state.len() * HARMONICS));
        for (at, mut coupling) in couplings.rows_mut().into_iter().enumerate() {
            let step =
                |month: Month| Some(value(at, month + 1)? - PRIOR_MEMORY * value(at, month)?);
            let (rows, steps): (Vec<usize>, Vec<f64>) =
                months.iter().enumerate().filter_map(|(row, m)| Some((row, step(*m)?))).unzip();
            shared.take_if(|(known, ..)| *known != rows);
            let (_, chosen, product) = shared.get_or_insert_with(|| {
                let chosen = inputs.select(Axis(0), &rows);
                let product = chosen.t().dot(&chosen);
                (rows, chosen, product)
            });
            let mut system = product.clone();
            for (column, entry) in system.diag_mut().iter_mut().enumerate() {
                *entry += penalty(state[at].0, state[column / HARMONICS].0);
            }
            let right = chosen.t().dot(&Array1::from(steps).insert_axis(Axis(1)));
            coupling.assign(&solve(system.view(), right.view())?.column(0));
        }

        let dmi: Array1<f64> = state.iter().map(|(variable, size)| variable.sign * size).collect();
        let mut propagator = Array2::eye(state.len());
        let responses = (0..LEADS as i32).map(|step| {
            let mut matrix = Array2::eye(state.len()) * PRIOR_MEMORY;
            for (at, weight) in
                harmonics(training.fold.init.calendar() + step).into_iter().enumerate()
            {
                matrix.scaled_add(weight, &couplings.slice(s![.., at..;HARMONICS]));
            }
            propagator = matrix.dot(&propagator);
            dmi.dot(&propagator)
        });
        Some(Self { responses: responses.collect(), state })
    }

    fn parts(&self, origin: Month, lead: usize) -> Vec<Driver> {
        let part = |((variable, size), response): (&(&Variable, f64), &f64)| {
            Some(Driver {
                name: variable.name.clone(),
                push: response * variable.values.get(origin)? / size,
            })
        };
        self.state.iter().zip(&self.responses[lead - 1]).filter_map(part).collect()
    }
}
