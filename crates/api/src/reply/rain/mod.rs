//! What an outlook of rainfall says differently from one of an index.

pub(super) mod columns;
pub mod sentences;
