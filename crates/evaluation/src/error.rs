use climate::{CalendarMonth, CalendarTarget};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("\"{given}\" is not a number from {low} to {high}")]
    Range { given: String, low: f64, high: f64 },
    #[error("\"{0}\" is not a number")]
    Number(String),
    #[error("\"{0}\" is no side: give below or above")]
    Side(String),
    #[error("rain is never negative; for {0} mm or less, give {0} and the side \"below\"")]
    NegativeRain(f64),
    #[error("no forecast from {init} reaches {}: a target must end 1 to 9 months after the init", target.label())]
    OutOfReach { init: CalendarMonth, target: CalendarTarget },
}
