use climate::Month;

use crate::RunId;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", describe(.0))]
    Database(sqlx::Error),
    #[error("cannot bring the database's schema up to date: {0}")]
    Migration(String),
    #[error("a stored value cannot be read or written: {0}")]
    Encoding(String),
    #[error(
        "this database holds the index of {held}, and cannot also hold that of {given}; \
         use another --data-dir or database"
    )]
    SecondIndex { held: String, given: String },
    #[error("a snapshot needs at least one month of SST")]
    NoSst,
    #[error("no data have been ingested yet")]
    NoSnapshot,
    #[error("{0} requested runs are unfinished, which is the limit")]
    TooManyRuns(i64),
    #[error("there is no run {0}")]
    NoRun(RunId),
    #[error("run {run} is {state}, so it cannot be {action}")]
    WrongState { run: RunId, state: String, action: &'static str },
    #[error(
        "run {run} is of method version {version}, which this release cannot compute; \
         the predictor plans its own runs when it starts"
    )]
    OtherMethodVersion { run: RunId, version: u32 },
    #[error("revision {revision} of {init} has been withdrawn already")]
    AlreadyWithdrawn { init: Month, revision: u32 },
}

impl Error {
    pub(crate) fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }

    /// Whether the same call may succeed later: the server is away, full, or gave up on us.
    pub fn is_outage(&self) -> bool {
        // SQLSTATE classes: connection, transaction state, rollback, resources, operator, system.
        const PASSING: [&str; 6] = ["08", "25", "40", "53", "57", "58"];
        match self {
            Self::Database(sqlx::Error::Database(error)) => {
                error.code().is_some_and(|code| PASSING.iter().any(|class| code.starts_with(class)))
            }
            Self::Database(error) => matches!(
                error,
                sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::Protocol(_)
            ),
            _ => false,
        }
    }
}

fn describe(error: &sqlx::Error) -> String {
    const DISK_FULL: &str = "53100";
    match error {
        sqlx::Error::Database(error) if error.code().as_deref() == Some(DISK_FULL) => {
            format!("the database's disk is full: {}", error.message())
        }
        sqlx::Error::Database(error) => format!("the database says: {}", error.message()),
        sqlx::Error::PoolTimedOut => "the database does not answer".to_owned(),
        error => error.to_string(),
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

macro_rules! encoding_errors {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self::Encoding(error.to_string())
            }
        }
    )*};
}

encoding_errors!(serde_json::Error, rmp_serde::encode::Error, rmp_serde::decode::Error);

/// Reads a value that is stored as its text.
pub(crate) fn parse<T: std::str::FromStr<Err: ToString>>(text: &str) -> Result<T> {
    text.parse().map_err(Error::encoding)
}
