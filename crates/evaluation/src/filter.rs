//! Choosing forecasts, with one spelling for the command line and the API.

use std::fmt;
use std::str::FromStr;

use climate::{InitSelection, TargetSelection, Years};
use pipeline::{Forecast, Method, Protocol};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::DeserializeFromStr;

/// Values separated by commas, each kept once.
#[derive(Debug, Clone, PartialEq, DeserializeFromStr)]
pub struct List<T>(pub Vec<T>);

impl<T: FromStr + PartialEq> FromStr for List<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        Ok(text.split(',').map(str::parse).collect::<Result<Vec<T>, _>>()?.into_iter().collect())
    }
}

impl<T: PartialEq> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut distinct = Vec::new();
        for item in items {
            if !distinct.contains(&item) {
                distinct.push(item);
            }
        }
        Self(distinct)
    }
}

/// A method under a protocol.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[schemars(rename = "System")]
pub struct ForecastSystem {
    pub method: Method,
    pub protocol: Protocol,
}

impl ForecastSystem {
    /// The systems that made the forecasts, in order of appearance.
    pub fn all_in<'a>(forecasts: impl IntoIterator<Item = &'a Forecast>) -> Vec<Self> {
        let mut systems: Vec<Self> = Vec::new();
        for forecast in forecasts {
            if !systems.iter().rev().any(|system| system.made(forecast)) {
                systems.push(Self { method: forecast.method.clone(), protocol: forecast.protocol });
            }
        }
        systems
    }

    pub fn made(&self, forecast: &Forecast) -> bool {
        self.protocol == forecast.protocol && self.method == forecast.method
    }
}

impl fmt::Display for ForecastSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.method, self.protocol)
    }
}

/// What is left out selects everything.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub methods: Option<List<Method>>,
    pub protocols: Option<List<Protocol>>,
    pub inits: InitSelection,
    pub targets: TargetSelection,
    /// By the year of the init.
    pub years: Option<Years>,
}

impl Filter {
    /// The forecasts that pass: by system in the order asked for, then by init and target.
    pub fn select<'a>(&self, forecasts: &'a [Forecast]) -> Vec<&'a Forecast> {
        self.systems(forecasts).iter().flat_map(|system| self.of(system, forecasts)).collect()
    }

    /// Where a system stands among those asked for, if it does.
    pub fn rank(&self, system: &ForecastSystem) -> Option<(usize, usize)> {
        fn rank<T: PartialEq>(asked: &Option<List<T>>, item: &T) -> Option<usize> {
            asked.as_ref().map_or(Some(0), |list| list.0.iter().position(|own| own == item))
        }
        rank(&self.methods, &system.method).zip(rank(&self.protocols, &system.protocol))
    }

    pub(crate) fn systems(&self, forecasts: &[Forecast]) -> Vec<ForecastSystem> {
        let mut systems = ForecastSystem::all_in(forecasts.iter().filter(|f| self.covers(f)));
        systems.retain(|system| self.rank(system).is_some());
        systems.sort_by_key(|system| self.rank(system));
        systems
    }

    pub fn of<'a>(&self, system: &ForecastSystem, forecasts: &'a [Forecast]) -> Vec<&'a Forecast> {
        let mut own: Vec<_> =
            forecasts.iter().filter(|f| system.made(f) && self.covers(f)).collect();
        own.sort_by_key(|forecast| (forecast.init, forecast.target));
        own
    }

    fn covers(&self, forecast: &Forecast) -> bool {
        self.years.is_none_or(|years| years.contains(forecast.init))
            && self.inits.contains(forecast.init.calendar())
            && self.targets.contains(forecast.target.calendar())
    }
}
