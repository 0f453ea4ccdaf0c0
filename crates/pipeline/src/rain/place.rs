//! One place's record, as far as a run may use it.

use std::collections::BTreeSet;

use climate::{CalendarTarget, Inputs, Month, Name, RainRecord, Target};
use forecast::{Protocol, RainFold, RainSeason};

use crate::index::rain_record;
use crate::{Error, ObservedIndex, Plan};

#[derive(Debug, Clone)]
pub(super) struct PlaceRun {
    pub record: RainRecord,
    /// The record's first and last month.
    pub span: (Month, Month),
    pub observed: ObservedIndex,
    /// Which of the seasons asked for are dry in the record as a whole.
    pub dry_seasons: Vec<CalendarTarget>,
}

impl PlaceRun {
    pub fn new(inputs: &Inputs, plan: &Plan, place: Name) -> Result<Self, Error> {
        let options = plan.settings.index;
        let mut record = rain_record(&inputs.rain, place, options)?;
        record.retain(|month| plan.issue.is_none_or(|issue| month <= issue));
        let asked = plan.inits.iter().flat_map(|init| plan.seasons_from(init.of(0)));
        let asked = BTreeSet::from_iter(asked.map(Target::calendar));
        if asked.is_empty() {
            return Err(Error::NoSeason);
        }
        let span = record.span().ok_or(Error::ShortRain(place))?;
        let whole = RainFold::new(&record, Protocol::Retroactive, span.1, options.base);
        let after_the_record =
            |season: &CalendarTarget| whole.season(season.of(span.1.year() + 1), |_| false);
        let seasons = Vec::from_iter(asked.iter().filter_map(after_the_record));
        if seasons.is_empty() {
            return Err(Error::ShortRain(place));
        }
        let dry = seasons.iter().filter(|season| season.is_dry);
        Ok(Self {
            dry_seasons: dry.map(|season| season.target.calendar()).collect(),
            observed: ObservedIndex::of_rain(&record, place, options)?,
            span,
            record,
        })
    }

    /// The seasons asked for from `init` of which the fold has enough years.
    pub fn seasons(&self, plan: &Plan, init: Month) -> Vec<RainSeason> {
        let fold = RainFold::new(&self.record, plan.protocol, init, plan.settings.index.base);
        // Hindcasts that knew months which the outlook lacks would overstate its skill.
        let outlook_has = |month: Month| {
            plan.issue.is_none_or(|issue| self.record.months.get(issue + (month - init)).is_some())
        };
        let begun = plan.seasons_from(init).filter(|season| season.first() >= self.span.0);
        begun.filter_map(|season| fold.season(season, outlook_has)).collect()
    }
}
