use climate::Predictand;
use evaluation::IssuedOutlook;
use pipeline::IndexDefinition;
use serde::Serialize;
use utoipa::ToSchema;

use crate::schema;
use crate::table::Table;

/// What every result says about the data behind it.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Provenance {
    #[schema(value_type = schema::IndexDefinition)]
    pub index: IndexDefinition,
    /// True for results from the bundled sample, which are a demonstration and no forecast.
    pub sample: bool,
}

impl Provenance {
    pub fn of(issue: &IssuedOutlook) -> Self {
        Self { index: issue.outlook.index.clone(), sample: issue.sample }
    }

    pub fn predictand(&self) -> Predictand {
        self.index.predictand
    }

    /// Adds the columns that name the index, and marks the sample.
    pub fn label(&self, table: Table) -> Table {
        self.mark_sample(self.name_index(table))
    }

    pub fn name_index(&self, table: Table) -> Table {
        (table.with("product", self.index.product.as_str()))
            .with("base", self.index.base)
            .with("detrended", self.index.detrended)
            .with("predictand", self.predictand())
    }

    pub fn mark_sample(&self, table: Table) -> Table {
        if self.sample { table.with("status", "sample") } else { table }
    }
}
