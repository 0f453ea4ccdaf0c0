use api::Reply;
use api::reply::{IndexReply, Pagination};
use pipeline::ObservedIndex;

use crate::output::Output;
use crate::source::Source;

/// Print an observed index, and the boxes that it is made of
#[derive(clap::Args)]
pub struct Index {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    index: runtime::IndexArgs,
    #[command(flatten)]
    output: Output,
}

impl Index {
    pub fn run(self) -> anyhow::Result<()> {
        let destination = self.output.check(IndexReply::FORMATS)?;
        let inputs = self.source.load_index(self.index.years)?;
        let ObservedIndex { index, months } = self
            .source
            .name_files(ObservedIndex::new(&inputs, self.index.options(self.source.predictand)))?;
        let provenance = self.source.provenance(&index);
        destination.write(&IndexReply { provenance, page: Pagination::whole(months.len()), months })
    }
}
