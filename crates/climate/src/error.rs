#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("\"{given}\" is not {expected}")]
    Spelling { given: String, expected: &'static str },
    #[error("\"{given}\" is not a predictand; choose from {indices}, rain:PLACE or series:NAME")]
    UnknownPredictand { given: String, indices: String },
    #[error("the name \"{given}\" {problem}")]
    Name { given: String, problem: String },
    #[error("the {axis} axis {problem}")]
    Axis { axis: &'static str, problem: &'static str },
    #[error("the grid covers {grid} and so misses the {label}, {needed}")]
    BoxNotCovered { label: &'static str, needed: String, grid: String },
    #[error(
        "the data have too few years of {month} in the base period {base}; choose a base within {data}"
    )]
    BaseNotCovered { month: &'static str, base: String, data: String },
    #[error("the data of {data} have under three years of {month}, too few to tell what is normal")]
    TooShortForAnomalies { month: &'static str, data: String },
    #[error("the data hold no month")]
    Empty,
}

impl Error {
    pub(crate) fn spelling(given: &str, expected: &'static str) -> Self {
        Self::Spelling { given: given.to_owned(), expected }
    }
}
