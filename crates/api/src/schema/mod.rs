//! How the OpenAPI description shows the types of the science crates, which know nothing of it.
//!
//! The JSON comes from those types' own `Serialize`. A reply names the schema of such a field with
//! `#[schema(value_type = schema::NAME)]`.

mod declare;
mod evaluation;
mod forecast;
mod outlook;
mod scores;

pub use self::evaluation::*;
pub use self::forecast::*;
pub use self::outlook::*;
pub use self::scores::*;
