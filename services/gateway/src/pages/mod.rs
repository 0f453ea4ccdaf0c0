//! The gateway's pages. They need no script, and load only the style sheet and icon beside them.

mod archive;
mod feed;
mod layout;
mod outlook;
mod parts;
mod rain;
mod skill;
mod status;
mod triggers;
mod why;

use api::figure::Figure;
use api::reply::{OutlookReply, summary};
use api::{Format, address, words};
use climate::Predictand;
use evaluation::Status;
use maud::{Html, html};

pub use self::archive::archive;
pub use self::feed::feed;
use self::layout::Section;
pub use self::outlook::outlook;
pub use self::rain::{RainQuery, rain};
pub use self::skill::skill;
pub use self::status::{notice, status};
pub use self::triggers::triggers;
pub use self::why::why;
use crate::catalogue::Catalogue;

pub const STYLE: &str = include_str!("style.css");
pub const ICON: &str = include_str!("icon.svg");

/// A page, with the figures that it offers for download.
pub struct Page {
    section: Section,
    predictand: Predictand,
    title: String,
    /// Its own address, to which the name of a figure can be appended.
    address: String,
    /// The sample, stale or withdrawn outlook that the page shows, and what to say about it.
    caution: Option<(Status, String)>,
    body: Html,
    figures: Vec<(String, Figure)>,
}

impl Page {
    fn new(section: Section, title: impl Into<String>, address: impl Into<String>) -> Self {
        let (title, address) = (title.into(), address.into());
        let (predictand, caution, body, figures) = Default::default();
        Self { section, predictand, title, address, caution, body, figures }
    }

    fn about_outlook(self, reply: &OutlookReply) -> Self {
        let caution = summary::caution(reply.issue, reply.status, reply.superseded);
        let predictand = reply.provenance().predictand();
        Self { predictand, caution: caution.map(|text| (reply.status, text)), ..self }
    }

    fn about(self, catalogue: &Catalogue) -> Self {
        match catalogue.outlook() {
            Some(reply) => self.about_outlook(&reply),
            None => Self {
                predictand: catalogue.predictand(),
                caution: catalogue.sample.then(|| (Status::Sample, words::SAMPLE.to_owned())),
                ..self
            },
        }
    }

    /// An address of the site or the API, for the same predictand.
    fn link(&self, address: &str) -> String {
        address::for_predictand(address, self.predictand)
    }

    fn with_body(self, body: Html) -> Self {
        Self { body, ..self }
    }

    /// The figure as it stands in the page, with links to its picture and its numbers.
    fn show(&mut self, name: &str, figure: Figure) -> Html {
        let link = |ending| address::with(&self.address, "figure", format!("{name}.{ending}"));
        let markup = html! {
            figure #(name) {
                (figure.chart)
                figcaption.downloads { a href=(link("svg")) { "SVG" } a href=(link("csv")) { "Data (CSV)" } }
            }
        };
        self.figures.push((name.to_owned(), figure));
        markup
    }

    /// With several `predictands`, the reader can choose among them.
    pub fn html(&self, predictands: &[Predictand]) -> String {
        layout::document(self, predictands).into_string()
    }

    /// One of [`Self::figure_files`].
    pub fn figure_file(&self, file: &str) -> Option<(Format, Vec<u8>)> {
        let (name, ending) = file.rsplit_once('.')?;
        let (_, Figure { chart, data }) = self.figures.iter().find(|(own, _)| own == name)?;
        match ending {
            "svg" => Some((Format::Svg, chart.clone().into_string().into_bytes())),
            "csv" => Some((Format::Csv, data.csv())),
            _ => None,
        }
    }

    pub fn figure_files(&self) -> Vec<String> {
        self.figures
            .iter()
            .flat_map(|(name, _)| ["svg", "csv"].map(|ending| format!("{name}.{ending}")))
            .collect()
    }
}
