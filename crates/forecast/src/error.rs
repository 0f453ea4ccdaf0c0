#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("\"{given}\" is not a {kind}; choose from {allowed}")]
    Unknown { kind: &'static str, given: String, allowed: String },
    #[error(transparent)]
    Network(#[from] ann::Error),
}
