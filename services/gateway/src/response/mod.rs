//! What handlers answer with: a document, which is prepared once and cached, or a problem.

mod cache;
mod prepared;
mod problem;

pub use self::cache::ResponseCache;
pub use self::prepared::{Document, Prepared};
pub use self::problem::Problem;
