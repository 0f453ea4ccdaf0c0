const LONGEST_MESSAGE: usize = 600;

/// Why a file was not stored. The messages are public, so they hold no address and no key.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("is not at the provider")]
    Absent,
    /// It may work if tried again.
    #[error("{0}")]
    Transient(String),
    /// Asking again now would get the same.
    #[error("{0}")]
    Permanent(String),
    /// Nothing else of the feed will work either.
    #[error("{0}")]
    Denied(String),
    #[error(transparent)]
    Store(#[from] store::Error),
}

impl From<readers::Error> for Failure {
    fn from(error: readers::Error) -> Self {
        Self::Permanent(match error {
            readers::Error::File { defect, .. } => defect.to_string(),
            options => options.to_string(),
        })
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Permanent(format!("cannot be written to disk: {error}"))
    }
}

impl From<reqwest::Error> for Failure {
    /// Only the innermost cause is shown, as the others repeat the address.
    fn from(error: reqwest::Error) -> Self {
        let (connecting, error) = (error.is_connect(), anyhow::Error::new(error.without_url()));
        let what = if connecting { "cannot be reached" } else { "did not arrive whole" };
        Self::Transient(format!("{what}: {}", error.root_cause()))
    }
}

/// A message may quote a file, which can hold anything and be of any length.
pub(crate) fn printable(message: &str) -> String {
    message.chars().filter(|c| !c.is_control()).take(LONGEST_MESSAGE).collect()
}

/// The first of several messages, with the count of the others.
pub(crate) fn first_of(mut messages: impl Iterator<Item = String>) -> Option<String> {
    let first = messages.next()?;
    Some(match messages.count() {
        0 => first,
        others => format!("{first} (and {others} more)"),
    })
}

/// What no later pass can cure, such as a setting that does not suit the database.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Refusal {
    pub message: String,
    /// The same without any path.
    pub public: String,
}

impl Refusal {
    pub fn public(message: String) -> Self {
        Self { public: message.clone(), message }
    }
}
