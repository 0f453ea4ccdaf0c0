const LONGEST_MESSAGE: usize = 600;

/// Why a file was not stored. The messages are public, so they hold no address and no key.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("is not at the provider")]
    Absent,
    /// It may work if tried again.
    #[error("{0}")]
    Passing(String),
    /// Asking again now would get the same.
    #[error("{0}")]
    Lasting(String),
    /// Nothing else of the feed will work either.
    #[error("{0}")]
    Denied(String),
    #[error(transparent)]
    Store(#[from] store::Error),
}

impl From<formats::Error> for Failure {
    fn from(error: formats::Error) -> Self {
        Self::Lasting(match error {
            formats::Error::File { problem, .. } => problem.to_string(),
            options => options.to_string(),
        })
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Lasting(format!("cannot be written to disk: {error}"))
    }
}

impl From<reqwest::Error> for Failure {
    /// Only the innermost cause is shown, as the others repeat the address.
    fn from(error: reqwest::Error) -> Self {
        let (connecting, error) = (error.is_connect(), anyhow::Error::new(error.without_url()));
        let what = if connecting { "cannot be reached" } else { "did not arrive whole" };
        Self::Passing(format!("{what}: {}", error.root_cause()))
    }
}

/// A message may quote a file, which can hold anything and be of any length.
pub(crate) fn printable(message: &str) -> String {
    message.chars().filter(|c| !c.is_control()).take(LONGEST_MESSAGE).collect()
}
