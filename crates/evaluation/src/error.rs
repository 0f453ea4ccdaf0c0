use climate::{CalendarMonth, CalendarTarget};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("\"{given}\" is not a number from {low} to {high}")]
    Range { given: String, low: f64, high: f64 },
    #[error("no forecast from {init} reaches {}: a target must end 1 to 9 months after the init", target.label())]
    OutOfReach { init: CalendarMonth, target: CalendarTarget },
}
