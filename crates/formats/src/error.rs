use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Once;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: Problem },
    #[error("{0}")]
    Options(String),
}

impl Error {
    /// The message with the file's name in place of its path, for replies that anyone may read.
    pub fn public(&self) -> String {
        match self {
            Self::File { path, problem } => {
                format!("{}: {problem}", path.file_name().unwrap_or_default().display())
            }
            Self::Options(message) => message.clone(),
        }
    }
}

/// What is wrong with a file, and where possible what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Problem(String);

impl Problem {
    /// A message may quote a file, so it is made one printable line, and a long one loses its middle.
    pub(crate) fn new(message: &str) -> Self {
        const KEPT_AT_EACH_END: usize = 300;
        let mut characters = message.chars().map(|c| if c.is_control() { ' ' } else { c });
        let start: String = characters.by_ref().take(KEPT_AT_EACH_END).collect();
        let mut end: Vec<char> = characters.by_ref().rev().take(KEPT_AT_EACH_END).collect();
        end.extend(characters.next().map(|_| '…'));
        Self(start.chars().chain(end.into_iter().rev()).collect())
    }

    pub fn at(self, path: &Path) -> Error {
        Error::File { path: path.to_owned(), problem: self }
    }
}

macro_rules! problem_from {
    ($($source:ty => $message:literal,)*) => {$(
        impl From<$source> for Problem {
            fn from(error: $source) -> Self {
                Self::new(&format!($message, error))
            }
        }
    )*};
}

problem_from! {
    climate::Error => "{}",
    csv::Error => "is not a readable table: {}",
    grib::GribError => "is truncated or damaged GRIB2: {}",
    netcdf::Error => "is truncated or damaged NetCDF: {}",
    netcdf_reader::Error => "is truncated or damaged NetCDF: {}",
    rawzip::Error => "is a ZIP archive that is truncated or damaged: {}",
    std::io::Error => "cannot be read: {}",
}

macro_rules! problem {
    ($($message:tt)*) => { $crate::Problem::new(&format!($($message)*)) };
}

macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::error::problem!($($message)*)) };
}

pub(crate) use {problem, refuse};

thread_local! {
    /// Whether a panic here becomes an error, and so is not to be printed as well.
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// The NetCDF and GRIB libraries panic on some damaged files.
pub(crate) fn guarded<T>(read: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !GUARDED.get() {
                print(panic);
            }
        }));
    });
    catch(true, read).unwrap_or_else(|_| Err(problem!("is too damaged to read")))
}

/// Makes work for another thread as guarded as this one is.
pub(crate) fn guarded_alike<T>(work: impl FnOnce() -> T + Send) -> impl FnOnce() -> T + Send {
    let guarded = GUARDED.get();
    move || catch(guarded, work).unwrap_or_else(|panic| panic::resume_unwind(panic))
}

fn catch<T>(guarded: bool, work: impl FnOnce() -> T) -> std::thread::Result<T> {
    let before = GUARDED.replace(guarded);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(before);
    outcome
}
