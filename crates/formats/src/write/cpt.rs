//! The index format of IRI's Climate Predictability Tool, version 10.

use std::collections::BTreeMap;

use climate::{Target, Years};
use pipeline::Forecast;

use super::{Error, ForecastFile};

const MISSING: f64 = -999.0;

impl ForecastFile {
    /// The forecast means, as predictors for CPT: a field per method, init month and target, and a
    /// row per year. The format has no comments, so a field's name carries the warnings.
    pub fn cpt(&self) -> Result<Vec<u8>, Error> {
        let years = Years::spanning(self.forecasts.iter().map(|f| f.init)).ok_or(Error::Empty)?;
        let mut fields: BTreeMap<_, Vec<&Forecast>> = BTreeMap::new();
        for f in &self.forecasts {
            let cell = (f.init.calendar(), f.target.calendar().is_season(), f.lead());
            fields.entry((&f.method, f.protocol, cell)).or_default().push(f);
        }
        let mut text = "xmlns:cpt=http://iri.columbia.edu/CPT/v10/\n".to_owned();
        text += &format!("cpt:nfields={}\n", fields.len());
        for field in fields.values() {
            text += &format!(
                "cpt:field={}, cpt:nrow={}, cpt:ncol=1, cpt:row=T, cpt:col=index, cpt:units=C, \
                 cpt:missing={MISSING}\n\tDMI\n",
                self.field_name(field),
                years.last - years.first + 1,
            );
            let Forecast { init, target, .. } = *field[0];
            for year in years.first..=years.last {
                let forecast = field.iter().find(|forecast| forecast.init.year() == year);
                let mean = forecast.map_or(MISSING, |forecast| forecast.distribution.mean);
                let target = target.calendar().of(target.first().year() + year - init.year());
                text += &format!("{}\t{mean:.6}\n", period(target));
            }
        }
        Ok(text.into_bytes())
    }

    fn field_name(&self, field: &[&Forecast]) -> String {
        let Forecast { method, protocol, init, target, .. } = field[0];
        let sample = if self.provenance.sample { "sample_" } else { "" };
        let in_sample = if field.iter().any(|f| f.in_sample) { "in_sample_" } else { "" };
        let (init, target) = (init.calendar().abbreviation(), target.calendar().label());
        format!("{sample}{in_sample}{init}_{target}_{method}_{protocol}")
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
    }
}

/// An ISO 8601 month or interval: `2018-10`, `2018-09/11`, `2018-12/2019-02`.
fn period(target: Target) -> String {
    let (first, last) = (target.first(), target.last());
    match target {
        Target::Month(month) => month.to_string(),
        _ if first.year() == last.year() => format!("{first}/{:02}", last.calendar().number()),
        _ => format!("{first}/{last}"),
    }
}
