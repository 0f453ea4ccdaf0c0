use pipeline::IndexValue;
use serde::Serialize;
use utoipa::ToSchema;

use super::Portion;
use crate::row;
use crate::write::{Cell, Provenance, Table};
use crate::{Reply, words};

/// The observed Dipole Mode Index and its two poles, oldest month first.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct IndexReply {
    #[serde(flatten)]
    pub provenance: Provenance,
    #[serde(flatten)]
    pub page: Portion,
    pub months: Vec<IndexValue>,
}

impl IndexReply {
    fn values(&self) -> Table {
        let row =
            |value: &IndexValue| row![Cell::text(value.month), value.dmi, value.west, value.east];
        Table::new("month,dmi,west,east", self.months.iter().map(row))
    }
}

impl Reply for IndexReply {
    fn table(&self) -> Table {
        self.provenance.mark_sample(self.values())
    }

    fn text(&self) -> String {
        words::heading("Dipole Mode Index", &self.provenance, false) + &self.values().text()
    }
}
