//! Charts of replies, each with the numbers that it shows.

pub mod outlook;
pub mod places;
pub mod rain;
pub mod skill;
pub mod why;

use charts::{Chart, Heading, SAMPLE_STAMP};
use climate::Predictand;
use evaluation::Status;

use crate::Provenance;
use crate::reply::OutlookReply;
use crate::table::{Table, TableBuilder};

pub struct Figure {
    pub chart: Chart,
    pub data: Table,
}

/// What must travel with every copy of a figure: its index, and any warning.
#[derive(Clone)]
pub struct Caption {
    provenance: Provenance,
    source: String,
    /// Stale or withdrawn, if it is either.
    outdated: Option<Status>,
    in_sample: bool,
}

impl Caption {
    /// `source` says what made the numbers, such as a method.
    pub fn new(provenance: Provenance, source: impl ToString, in_sample: bool) -> Self {
        Self { provenance, source: source.to_string(), outdated: None, in_sample }
    }

    pub fn of(reply: &OutlookReply) -> Self {
        let source =
            format!("{} from {}", reply.outlook.method, crate::words::month(reply.outlook.init));
        let caption = Self::new(reply.provenance(), source, reply.outlook.in_sample);
        let outdated = matches!(reply.status, Status::Stale | Status::Withdrawn);
        Self { outdated: outdated.then_some(reply.status), ..caption }
    }

    pub fn predictand(&self) -> Predictand {
        self.provenance.predictand()
    }

    pub fn stamp(&self) -> Option<String> {
        let stamps = [
            (self.provenance.sample, SAMPLE_STAMP),
            (self.outdated == Some(Status::Stale), "stale"),
            (self.outdated == Some(Status::Withdrawn), "withdrawn"),
            (self.in_sample, "in sample"),
        ];
        let stamps: Vec<&str> =
            stamps.into_iter().filter(|stamp| stamp.0).map(|stamp| stamp.1).collect();
        (!stamps.is_empty()).then(|| stamps.join(", "))
    }

    fn heading(&self, title: impl Into<String>, description: impl Into<String>) -> Heading {
        let footnote = format!("{}; {}", self.provenance.index, self.source);
        Heading::new(title, description).stamped(self.stamp().as_deref()).with_footnote(footnote)
    }

    fn figure<T: Copy>(&self, chart: Chart, data: TableBuilder<T>) -> Figure {
        let data = self
            .provenance
            .label(data.build().with("source", &*self.source).with("in_sample", self.in_sample));

        let data =
            self.outdated.iter().fold(data, |data, status| data.with("status", status.to_string()));
        Figure { chart, data }
    }
}
