//! What `iod fetch` and `iod sources check` do with the feeds. Neither needs a database.

pub(crate) mod check;
pub(crate) mod fetch;
