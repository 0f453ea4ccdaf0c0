//! The index format of IRI's Climate Predictability Tool, version 10.

use std::collections::BTreeMap;

use climate::{Target, Years};
use pipeline::Forecast;

use super::{Error, ForecastFile};

pub(super) const NAMESPACE: &str = "xmlns:cpt=http://iri.columbia.edu/CPT/v10/";
const MISSING: f64 = -999.0;

impl ForecastFile {
    /// The forecast means, as predictors for CPT: a field per predictand, method, init month and target,
    /// and a row per year. The format has no comments, so a field's name carries the warnings.
    ///
    /// PyCPT's reader refuses fields whose rows are different seasons. So rows are dated by their
    /// target only where all fields have the same ones, and otherwise by their init.
    pub(super) fn cpt_means(files: &[Self]) -> Result<Vec<u8>, Error> {
        let all = || {
            files
                .iter()
                .enumerate()
                .flat_map(|(at, own)| own.forecasts.iter().map(move |f| (at, f)))
        };
        let years = Years::spanning(all().map(|(_, f)| f.init)).ok_or(Error::Empty)?;
        let mut fields: BTreeMap<_, Vec<&Forecast>> = BTreeMap::new();
        for (file, f) in all() {
            let cell = (f.init.calendar(), f.target.calendar().is_season(), f.lead());
            fields.entry((file, &f.method, f.protocol, cell)).or_default().push(f);
        }
        let targets_of = |forecast: &Forecast| {
            let Forecast { init, target, .. } = *forecast;
            let offset = target.first().year() - init.year();
            Vec::from_iter(
                (years.first..=years.last).map(|year| target.calendar().of(year + offset)),
            )
        };
        let targets: Vec<Vec<Target>> = fields.values().map(|field| targets_of(field[0])).collect();
        let by_target = targets.iter().all(|own| *own == targets[0]);

        let mut text = format!("{NAMESPACE}\ncpt:nfields={}\n", fields.len());
        for ((file, ..), field) in &fields {
            let (file, predictand) = (&files[*file], field[0].predictand);
            let column = identifier(&predictand.to_string().to_uppercase());
            let units = match predictand.units() {
                "" => "unitless".to_owned(),
                units => units.replace('°', ""),
            };
            let prefix = if files.len() > 1 { format!("{predictand}_") } else { String::new() };
            let (from, target) =
                (field[0].init.calendar().abbreviation(), field[0].target.calendar().label());
            text += &format!(
                "cpt:field={}, cpt:nrow={}, cpt:ncol=1, cpt:row=T, cpt:col=index, cpt:units={units}, \
                 cpt:missing={MISSING}\n\t{column}\n",
                file.field_name(field, &format!("{prefix}{from}_{target}")),
                years.last - years.first + 1,
            );
            for (year, target) in (years.first..).zip(&targets[0]) {
                let forecast = field.iter().find(|forecast| forecast.init.year() == year);
                let mean = forecast.map_or(MISSING, |forecast| forecast.distribution.mean);
                let init = field[0].init + 12 * (year - field[0].init.year());
                let date = if by_target { period(*target) } else { init.to_string() };
                text += &format!("{date}\t{mean:.6}\n");
            }
        }
        Ok(text.into_bytes())
    }

    pub(super) fn field_name(&self, field: &[&Forecast], subject: &str) -> String {
        let Forecast { method, protocol, .. } = field[0];
        let sample = if self.provenance.sample { "sample_" } else { "" };
        let is_withdrawn = self.attributes.iter().any(|(name, _)| *name == "withdrawal_reason");
        let withdrawn = if is_withdrawn { "withdrawn_" } else { "" };
        let in_sample = if field.iter().any(|f| f.in_sample) { "in_sample_" } else { "" };
        identifier(&format!("{withdrawn}{sample}{in_sample}{subject}_{method}_{protocol}"))
    }
}

pub(super) fn identifier(text: &str) -> String {
    text.replace(|letter: char| !letter.is_alphanumeric(), "_")
}

/// An ISO 8601 month or interval: `2018-10`, `2018-09/11`, `2018-12/2019-02`.
pub(super) fn period(target: Target) -> String {
    let (first, last) = (target.first(), target.last());
    match target {
        Target::Month(month) => month.to_string(),
        _ if first.year() == last.year() => format!("{first}/{:02}", last.calendar().number()),
        _ => format!("{first}/{last}"),
    }
}
