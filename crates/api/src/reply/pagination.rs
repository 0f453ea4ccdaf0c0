use serde::Serialize;
use utoipa::ToSchema;

/// Which part of a long list a reply holds.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = Portion)]
pub struct Pagination {
    /// The length of the whole list.
    pub total: usize,
    /// How many items come before this page.
    pub offset: usize,
    /// The address of the next page, or null on the last.
    pub next: Option<String>,
}

impl Pagination {
    pub fn whole(total: usize) -> Self {
        Self { total, offset: 0, next: None }
    }
}
