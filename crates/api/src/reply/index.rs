use std::collections::BTreeSet;

use pipeline::IndexValue;
use serde::Serialize;
use utoipa::ToSchema;

use super::Pagination;
use crate::table::Table;
use crate::{Provenance, Reply, schema, words};

/// The observed index and the boxes that it is made of, oldest month first.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct IndexReply {
    #[serde(flatten)]
    pub provenance: Provenance,
    #[serde(flatten)]
    pub page: Pagination,
    #[schema(value_type = Vec<schema::IndexValue>)]
    pub months: Vec<IndexValue>,
}

/// A row per month, and a column per predictand and box. A predictand's own values stand before
/// those of a box of the same name, which a published index lacks.
fn values(replies: &[IndexReply]) -> Table {
    let months = replies.iter().flat_map(|reply| &reply.months).map(|value| value.month);
    let mut table = Table::of(BTreeSet::from_iter(months)).column("month", |month| month);
    let mut seen = BTreeSet::new();
    for reply in replies {
        let names = IndexValue::column_names(reply.provenance.predictand());
        for name in names.filter(|name| seen.insert(name.clone())) {
            let own = replies.iter().find(|own| own.provenance.predictand().to_string() == name);
            let months = &own.unwrap_or(reply).months;
            table = table.column(&name, |month| {
                months[months.binary_search_by_key(&month, |value| value.month).ok()?].get(&name)
            });
        }
    }
    table.build()
}

impl Reply for IndexReply {
    fn table(&self) -> Table {
        Self::table_of_several(std::slice::from_ref(self))
    }

    fn text(&self) -> String {
        Self::text_of_several(std::slice::from_ref(self))
    }

    fn table_of_several(replies: &[Self]) -> Table {
        let first = replies.iter().take(1);
        first.fold(values(replies), |table, reply| reply.provenance.mark_sample(table))
    }

    fn text_of_several(replies: &[Self]) -> String {
        let Some((last, others)) = replies.split_last() else { return String::new() };
        let label = |reply: &Self| reply.provenance.predictand().label();
        words::lines(others.iter().map(|reply| words::title(&label(reply), &reply.provenance)))
            + &words::heading(&label(last), &last.provenance, false)
            + &values(replies).text()
    }
}
