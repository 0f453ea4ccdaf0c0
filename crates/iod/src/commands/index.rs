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

        let reply = |predictand| {
            let observed = ObservedIndex::new(&inputs, predictand, self.index.options());
            let ObservedIndex { index, months } = self.source.name_files(observed)?;
            let provenance = self.source.provenance(&index);
            Ok(IndexReply { provenance, page: Pagination::whole(months.len()), months })
        };
        let replies = self.source.predictands(&inputs).into_iter().map(reply);
        destination.write_all(1, replies.collect::<anyhow::Result<Vec<_>>>()?)
    }
}
