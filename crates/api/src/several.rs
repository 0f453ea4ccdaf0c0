use crate::write::ForecastFile;
use crate::{Error, Format, Reply};

/// One reply per predictand, as one file. A single reply is written as it is.
#[derive(Debug, Clone)]
pub struct Several<R> {
    pub replies: Vec<R>,
    /// Whether several were asked for. Their JSON is then a list, however few are left.
    pub is_list: bool,
}

impl<R: Reply> Several<R> {
    /// JSON is a list of the replies, and the text gives them one after another.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>, Error> {
        let replies = match &self.replies[..] {
            [only] if !(self.is_list && format == Format::Json) => return only.encode(format),
            replies => replies,
        };
        let files = || Vec::from_iter(replies.iter().filter_map(R::forecast_file));
        Ok(match Format::among(format.name(), R::FORMATS)? {
            Format::Table => R::text_of_several(replies).into_bytes(),
            Format::Csv => R::table_of_several(replies).csv(),
            Format::Json => (serde_json::to_string(replies)? + "\n").into_bytes(),
            Format::Netcdf => ForecastFile::netcdf(files())?,
            Format::Cpt => ForecastFile::cpt(&files())?,
            Format::Svg => {
                let charts = Vec::from_iter(replies.iter().filter_map(|own| Some([own.chart()?])));
                let heading = charts::Heading::new(
                    "Several predictands",
                    "A chart for each, from top to bottom.",
                );
                charts::Chart::sheet(&heading, &charts).into_string().into_bytes()
            }
        })
    }
}
