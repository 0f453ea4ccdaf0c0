//! However a file dates its values, they come out in their own months or the file is refused.
//!
//! Each value is the number of its month, so any shift shows.

use climate::Month;
use fixtures::{NetCdf, Variable};
use iod_readers::{Dialect, Location, Stamp, SystemLocation, read_coupled, read_series};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Counts days from the start of 1950, independently of the readers.
#[derive(Debug, Clone, Copy)]
struct Clock {
    calendar: &'static str,
    /// The unit's name and how many of it a day has; `None` for months.
    unit: (&'static str, Option<f64>),
}

impl Clock {
    fn length(self, month: Month) -> f64 {
        let (year, index) = (month.year(), month.calendar().index());
        let leap = match self.calendar {
            "360_day" => return 30.0,
            "noleap" => false,
            "all_leap" => true,
            _ => year % 4 == 0,
        };
        [31.0, 28.0 + f64::from(leap), 31.0, 30.0, 31.0, 30.0, 31.0, 31.0, 30.0, 31.0, 30.0, 31.0]
            [index]
    }

    fn days(self, month: Month) -> f64 {
        Month::new(1950, 1).unwrap().through(month - 1).map(|month| self.length(month)).sum()
    }

    fn value(self, month: Month, days: f64) -> f64 {
        match self.unit.1 {
            Some(per_day) => (self.days(month) + days) * per_day,
            None => f64::from(month.ordinal() - 12 * 1950) + days / self.length(month),
        }
    }

    fn stamp(self, month: Month, place: Place) -> f64 {
        let length = self.length(month);
        let days = match place {
            Place::First => 0.0,
            Place::Fifteenth => 14.0,
            Place::Middle => length / 2.0,
            Place::LastDay => length - 1.0,
            Place::End => length,
        };
        self.value(month, days)
    }

    fn describe(self, variable: Variable) -> Variable {
        let units = format!("{} since 1950-01-01", self.unit.0);
        variable.with("units", units).with("calendar", self.calendar)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Place {
    First,
    Fifteenth,
    Middle,
    LastDay,
    /// Midnight on the first of the next month.
    End,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Bounds {
    Absent,
    Exact,
    InOtherUnits,
    FirstAndLastDay,
    /// NamedLocation by the axis, and not in the file.
    Dropped,
    /// Half a month to each side of the stamp.
    Guessed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Lead {
    FromZero,
    FromHalf,
    FromOne,
    ForecastMonth,
    StepToEnd,
    /// No leads, only valid times.
    Absent,
}

fn clocks() -> impl Strategy<Value = Clock> {
    let calendars =
        vec!["standard", "proleptic_gregorian", "julian", "noleap", "all_leap", "360_day"];
    let units = vec![
        ("days", Some(1.0)),
        ("hours", Some(24.0)),
        ("seconds", Some(86_400.0)),
        ("nanoseconds", Some(8.64e13)),
        ("months", None),
    ];
    (select(calendars), select(units)).prop_map(|(calendar, unit)| Clock { calendar, unit })
}

fn places() -> impl Strategy<Value = Place> {
    select(vec![Place::First, Place::Fifteenth, Place::Middle, Place::LastDay, Place::End])
}

fn first_months() -> impl Strategy<Value = Month> {
    (0..600).prop_map(|months| Month::new(1955, 1).unwrap() + months)
}

/// Negative, so that it cannot pass for a temperature.
fn number(month: Month) -> f64 {
    f64::from(12 * 1950 - month.ordinal()) - 0.25
}

fn add_bounds(file: &mut NetCdf, clock: Clock, months: &[Month], place: Place, bounds: Bounds) {
    let own = if bounds == Bounds::InOtherUnits {
        Clock { unit: ("minutes", Some(1_440.0)), ..clock }
    } else {
        clock
    };
    let span = |month: &Month| match bounds {
        Bounds::FirstAndLastDay => [Place::First, Place::LastDay].map(|end| own.stamp(*month, end)),
        Bounds::Guessed => {
            [-1, 1].map(|side| own.stamp(*month, place).midpoint(own.stamp(*month + side, place)))
        }
        _ => [Place::First, Place::End].map(|end| own.stamp(*month, end)),
    };
    match bounds {
        Bounds::Absent => {}
        Bounds::Dropped => file.set("time", "bounds", "time_bnds"),
        _ => file.add_bounds("time", months.iter().map(span)),
    }
    if bounds == Bounds::InOtherUnits {
        *file.variable("time_bnds") = own.describe(file.variable("time_bnds").clone());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_record_keeps_its_months(
        clock in clocks(),
        place in places(),
        bounds in select(vec![Bounds::Absent, Bounds::Exact, Bounds::InOtherUnits, Bounds::FirstAndLastDay, Bounds::Dropped, Bounds::Guessed]),
        first in first_months(),
        length in 1..40,
        named: bool,
    ) {
        // End stamps with no trace of bounds are the same bytes as another record's first days.
        // Only a name or whole years can tell, so such a record has one or the other.
        let (first, length) = match (place, bounds, named) {
            (Place::End, Bounds::Absent, false) => (Month::new(first.year(), 1).unwrap(), 12 * (1 + length % 3)),
            _ => (first, length),
        };
        let months: Vec<Month> = first.through(first + length - 1).collect();
        let variables = vec![
            clock.describe(Variable::axis("time", months.iter().map(|month| clock.stamp(*month, place)))),
            Variable::new("index", &["time"], months.iter().copied().map(number)),
        ];
        let mut file = NetCdf { variables, ..NetCdf::default() };
        add_bounds(&mut file, clock, &months, place, bounds);
        let folder = tempfile::tempdir().unwrap();
        let span = [first, first + length - 1].map(|month| month.to_string().replace('-', "")).join("-");
        let path = folder.path().join(if named { format!("index_{span}.nc") } else { "index.nc".to_owned() });
        file.write(&path);

        let read = |stamp| read_series("index", &Location { stamp, ..(&path).into() }, Dialect::default());
        let series = read(None).or_else(|refusal| {
            let at_an_end = matches!(place, Place::First | Place::LastDay | Place::End);
            let in_doubt = at_an_end && matches!(bounds, Bounds::Absent | Bounds::Dropped | Bounds::Guessed);
            assert!(in_doubt && refusal.to_string().contains("PATH#@stamp"), "{refusal}");
            read(Some(if place == Place::End { Stamp::End } else { Stamp::Within }))
        });
        let expected: Vec<_> = months.iter().map(|month| (*month, number(*month))).collect();
        prop_assert_eq!(series.unwrap().0.values.iter().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_forecast_keeps_its_init_and_targets(
        clock in clocks(),
        lead in select(vec![Lead::FromZero, Lead::FromHalf, Lead::FromOne, Lead::ForecastMonth, Lead::StepToEnd, Lead::Absent]),
        valid in proptest::option::of(places()),
        start in first_months(),
        skipped in 0..2,
        length in 1..13,
    ) {
        let leads: Vec<i32> = (skipped..skipped + length).collect();
        let targets: Vec<Month> = leads.iter().map(|lead| start + *lead).collect();
        let valid = valid.or((lead == Lead::Absent).then_some(Place::First));
        let counted = |name, first: f64| Variable::axis(name, leads.iter().map(|lead| f64::from(*lead) + first));
        let hours = targets.iter().map(|target| 24.0 * (clock.days(*target + 1) - clock.days(start)));
        let mut variables = vec![clock.describe(Variable::axis("init", [clock.value(start, 0.0)]))];
        variables.extend(match lead {
            Lead::FromZero => Some(counted("lead", 0.0)),
            Lead::FromHalf => Some(counted("L", 0.5).with("units", "months")),
            Lead::FromOne => Some(counted("lead", 1.0).with("units", "months")),
            Lead::ForecastMonth => Some(counted("forecastMonth", 1.0)),
            Lead::StepToEnd => Some(Variable::axis("step", hours).with("units", "hours")),
            Lead::Absent => None,
        });
        let step = variables.get(1).map_or("valid_time", |axis| &axis.name).to_owned();
        variables.extend(valid.map(|place| {
            let stamps = targets.iter().map(|target| clock.stamp(*target, place));
            clock.describe(Variable::new("valid_time", &[&step], stamps))
        }));
        variables.push(Variable::new("dmi", &["init", &step], targets.iter().copied().map(number)));
        let path = crate::scratch();
        NetCdf { variables, ..NetCdf::default() }.write(path.path());

        let external = SystemLocation { system: Some("m".to_owned()), location: path.path().into() };
        match read_coupled(&[external], Default::default(), Dialect::default()) {
            Ok((systems, _)) => {
                let expected = targets.iter().map(|target| (*target, number(*target))).collect();
                prop_assert_eq!(&systems["m"].index, &[(start - 1, expected)].into());
            }
            Err(refusal) => {
                let counts_plainly = matches!(lead, Lead::FromHalf | Lead::ForecastMonth)
                    || lead == Lead::FromZero && skipped == 0;
                let in_doubt = !counts_plainly || valid == Some(Place::End);
                prop_assert!(in_doubt, "{refusal}");
            }
        }
    }
}
