mod against_numpy;
mod inner_splits;
mod rain;

use climate::{Field, Grid, Inputs, Lead, Month, NamedSeries, Series, Sst};
use screening::Significance;

use crate::{Fit, FitSettings, Fold, Method, Protocol};

const MONTHS: usize = 34 * 12;

/// Counts from January 1981.
fn month(number: usize) -> Month {
    Month::new(1981, 1).unwrap() + number as i32
}

/// The same hash as in `reference.py`, from −0.5 to 0.5.
fn noise(stream: usize, month: usize, cell: usize) -> f64 {
    let modulus = 2_147_483_647;
    let key = (stream * 7919 + month * 104_729 + cell * 1_299_709) % modulus;
    (0..3).fold(key, |key, _| (key * key + 12345) % modulus) as f64 / modulus as f64 - 0.5
}

fn signal(stream: usize) -> Vec<f64> {
    let step = |last: &mut f64, month| {
        *last = 0.85 * *last + noise(stream, month, 0);
        Some(*last)
    };
    (0..MONTHS).scan(0.0, step).collect()
}

fn field(stream: usize, first_month: usize) -> Field {
    let axis = |first: f64, count| (0..count).map(|at| first + 10.0 * f64::from(at)).collect();
    let mut field = Field::new("test", Grid::new(axis(-35.0, 8), axis(5.0, 36)).unwrap());
    let (first, second) = (signal(1), signal(2));
    for at in first_month..MONTHS {
        let value = |cell: usize| {
            let patterns = first[at] * ((cell % 36) as f64 - 18.0) / 4.0
                + second[at] * ((cell % 5) as f64 - 2.0) / 2.0;
            (patterns + at as f64 / 500.0 + noise(stream, at, cell)) as f32
        };
        field.insert(month(at), (0..8 * 36).map(value).collect());
    }
    field
}

/// The inputs of `reference.py`: SST, sea level, a series, a published index and three systems.
fn inputs() -> Inputs {
    let mut inputs = Inputs::new(Sst::from_field(field(3, 0)).unwrap());
    inputs.fields.insert("ssh".to_owned(), field(4, 60));
    let named = |values: Series| NamedSeries { product: "test".to_owned(), values };
    let (first, fifth, sixth, own) = (signal(1), signal(5), signal(6), inputs.sst_index());
    let series = (96..MONTHS).map(|at| (month(at), first[at] + fifth[at]));
    inputs.series.insert("heat".to_owned(), named(series.collect()));
    let published = own.iter().zip(sixth).map(|((month, own), gap)| (month, 0.8 * own + 0.5 * gap));
    inputs.observed = Some(named(published.collect()));
    for (name, stream, units, skill) in
        [("A", 7, 1.0, 1.0), ("B", 8, 30.0, 1.0), ("C", 9, 1.0, 0.0)]
    {
        let start = |at: usize| {
            let value = |lead| {
                units
                    * (lead as f64 / 4.0 + at as f64 / 500.0 - skill * first[at]
                        + noise(stream, at, lead))
            };
            (month(at), (1..=9).map(|lead| (month(at + lead), value(lead))).collect())
        };
        inputs.coupled.insert(name.to_owned(), (120..MONTHS).map(start).collect());
    }
    inputs
}

fn fold(inputs: &Inputs) -> Fold {
    Fold::new(inputs, Protocol::Nested, month(19 * 12 + 4)).unwrap()
}

fn fit_all<'a>(fold: &'a Fold, methods: &[Method]) -> Fit<'a> {
    let leads: Vec<Lead> = Lead::all().collect();
    let predictors = crate::screen(fold, &leads, Significance::default());
    crate::fit(fold, &predictors, methods, &leads, FitSettings { members: 4, seed: 1 }).unwrap()
}
