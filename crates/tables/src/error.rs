/// Each message follows the name of the file.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Dates(#[from] dating::Doubt),
    #[error("is not a readable table: {0}")]
    Csv(#[from] csv::Error),
}

macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}

macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::error::invalid!($($message)*)) };
}

pub(crate) use {invalid, refuse};
