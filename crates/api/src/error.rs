#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the format is \"{given}\", and must be one of {allowed}")]
    Format { given: String, allowed: String },
    #[error(transparent)]
    Write(#[from] crate::write::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}
