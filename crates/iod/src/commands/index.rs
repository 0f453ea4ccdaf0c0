use api::Reply;
use api::reply::{IndexReply, Pagination};
use climate::Predictand;
use inputs::Need;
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
        let (source, years, options) = (&self.source, self.index.years, self.index.options());
        let observed: Vec<_> = if source.asks_only_for_rain() {
            let rain = source.rain(years, Need::Index)?;
            if rain.values().any(|record| !record.seasons.is_empty()) {
                eprintln!(
                    "warning: three-month totals are read, but only single months are printed"
                );
            }
            let places = source.predictands_with(&rain).into_iter().filter_map(Predictand::place);
            places.map(|place| ObservedIndex::of_place(&rain, place, options)).collect()
        } else {
            let inputs = source.load_index(years)?;
            let predictands = source.predictands(&inputs).into_iter();
            predictands.map(|predictand| ObservedIndex::new(&inputs, predictand, options)).collect()
        };
        let reply = |observed| {
            let ObservedIndex { index, months } = source.name_files(observed)?;
            let provenance = source.provenance(&index);
            Ok(IndexReply { provenance, page: Pagination::whole(months.len()), months })
        };
        destination
            .write_all(1, observed.into_iter().map(reply).collect::<anyhow::Result<Vec<_>>>()?)
    }
}
