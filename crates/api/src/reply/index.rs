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

impl IndexReply {
    fn values(&self) -> Table {
        let table = Table::of(&self.months).column("month", |value| value.month);
        let names = IndexValue::column_names(self.provenance.predictand());
        names.fold(table, |table, name| table.column(name, |value| value.get(name))).build()
    }
}

impl Reply for IndexReply {
    fn table(&self) -> Table {
        self.provenance.mark_sample(self.values())
    }

    fn text(&self) -> String {
        words::heading(self.provenance.predictand().label, &self.provenance, false)
            + &self.values().text()
    }
}
