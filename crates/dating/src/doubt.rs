/// Why a file's months cannot be told, and how to settle that. It follows the file's name.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Doubt(pub(crate) String);

macro_rules! doubt {
    ($($message:tt)*) => { $crate::Doubt(format!($($message)*)) };
}

macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::doubt::doubt!($($message)*)) };
}

pub(crate) use {doubt, refuse};
