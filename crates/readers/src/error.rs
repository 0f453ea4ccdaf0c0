use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {defect}", path.display())]
    File { path: PathBuf, defect: Defect },
    #[error("{0}")]
    Options(String),
}

impl Error {
    /// The message with the file's name in place of its path, for replies that anyone may read.
    pub fn public(&self) -> String {
        match self {
            Self::File { path, defect } => {
                format!("{}: {defect}", path.file_name().unwrap_or_default().display())
            }
            Self::Options(message) => message.clone(),
        }
    }
}

/// What is wrong with a file, and where possible what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Defect(String);

impl Defect {
    /// A message may quote a file, so it is made one printable line, and a long one loses its middle.
    pub fn new(message: &str) -> Self {
        const KEPT_AT_EACH_END: usize = 300;
        let mut characters = message.chars().map(|c| if c.is_control() { ' ' } else { c });
        let start: String = characters.by_ref().take(KEPT_AT_EACH_END).collect();
        let mut end: Vec<char> = characters.by_ref().rev().take(KEPT_AT_EACH_END).collect();
        end.extend(characters.next().map(|_| '…'));
        Self(start.chars().chain(end.into_iter().rev()).collect())
    }

    pub fn at(self, path: &Path) -> Error {
        Error::File { path: path.to_owned(), defect: self }
    }
}

macro_rules! defect_from {
    ($($source:ty => $message:literal,)*) => {$(
        impl From<$source> for Defect {
            fn from(error: $source) -> Self {
                Self::new(&format!($message, error))
            }
        }
    )*};
}

defect_from! {
    climate::Error => "{}",
    dating::Doubt => "{}",
    tables::Error => "{}",
    grib::GribError => "is truncated or damaged GRIB2: {}",
    netcdf::Error => "is truncated or damaged NetCDF: {}",
    netcdf_reader::Error => "is truncated or damaged NetCDF: {}",
    rawzip::Error => "is a ZIP archive that is truncated or damaged: {}",
    std::io::Error => "cannot be read: {}",
}

/// A [`Defect`], from the arguments of `format!`.
#[macro_export]
macro_rules! defect {
    ($($message:tt)*) => { $crate::Defect::new(&format!($($message)*)) };
}

/// Returns a [`Defect`] as the error.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::defect!($($message)*)) };
}

pub(crate) use {defect, refuse};

/// The NetCDF and GRIB libraries panic on some damaged files.
pub(crate) fn catch_panic<T>(read: impl FnOnce() -> Result<T, Defect>) -> Result<T, Defect> {
    panic::catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(defect!("is too damaged to read")))
}
