//! The back-test of a rule such as "act when July's outlook gives OND over a 60% chance of an event".

use climate::{CalendarMonth, CalendarTarget, Month, Target};
use pipeline::{Forecast, Method, Protocol};
use schemars::JsonSchema;
use serde::Serialize;
use verify::{Contingency, Distribution};

use crate::{Error, ForecastSystem, Threshold};

/// With fewer events or actions, the 90% interval of a rate near one half spans over 0.55.
const FEWEST_TO_JUDGE: usize = 10;
const SWEEP_STEPS: u8 = 20;

/// It fires when the chance of reaching `threshold` exceeds `probability`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Rule {
    pub method: Method,
    /// The last observed month, from 1 to 12.
    pub init: CalendarMonth,
    pub target: CalendarTarget,
    #[serde(flatten)]
    pub threshold: Threshold,
    pub probability: f64,
}

impl Rule {
    /// The hindcasts that it is tried on.
    pub fn system(&self) -> ForecastSystem {
        ForecastSystem { method: self.method.clone(), protocol: Protocol::Nested }
    }

    /// The chance of the event, and whether the rule fires on it.
    pub fn apply(&self, forecast: &Distribution) -> (f64, bool) {
        let probability = self.threshold.probability(forecast);
        (probability, probability > self.probability)
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "Occasion")]
pub struct TriggerYear {
    pub init: Month,
    pub target: Target,
    pub probability: f64,
    pub observed: f64,
    pub fired: bool,
    pub event: bool,
}

impl TriggerYear {
    pub fn outcome(&self) -> &'static str {
        match (self.fired, self.event) {
            (true, true) => "hit",
            (true, false) => "false alarm",
            (false, true) => "miss",
            (false, false) => "correct negative",
        }
    }
}

/// The record that the rule would have with another probability.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SweepStep {
    pub probability: f64,
    #[serde(flatten)]
    pub record: Contingency,
}

pub struct BackTest {
    pub in_sample: bool,
    /// Whether there are too few events or firings for the rates to say much.
    pub too_short: bool,
    pub record: Contingency,
    pub years: Vec<TriggerYear>,
    pub sweep: Vec<SweepStep>,
}

impl BackTest {
    pub fn new(rule: &Rule, hindcasts: &[Forecast]) -> Result<Self, Error> {
        let (init, target, system) = (rule.init, rule.target, rule.system());
        target.lead(init).ok_or(Error::OutOfReach { init, target })?;
        let alike = hindcasts.iter().filter(|forecast| {
            (forecast.init.calendar(), forecast.target.calendar()) == (init, target)
                && system.made(forecast)
        });
        let year = |&Forecast { init, target, observed, ref distribution, .. }: &Forecast| {
            let (observed, (probability, fired)) = (observed?, rule.apply(distribution));
            let event = rule.threshold.is_reached_by(observed);
            Some(TriggerYear { init, target, probability, observed, fired, event })
        };
        let mut years: Vec<TriggerYear> = alike.clone().filter_map(year).collect();
        years.sort_by_key(|year| year.init);
        let tally =
            |above: f64| Contingency::tally(years.iter().map(|y| (y.probability > above, y.event)));
        let record = tally(rule.probability);
        let steps = (1..SWEEP_STEPS).map(|step| f64::from(step) / f64::from(SWEEP_STEPS));
        Ok(Self {
            in_sample: alike.clone().any(|forecast| forecast.in_sample),
            too_short: record.hits + record.misses.min(record.false_alarms) < FEWEST_TO_JUDGE,
            sweep: steps
                .map(|probability| SweepStep { probability, record: tally(probability) })
                .collect(),
            record,
            years,
        })
    }
}
