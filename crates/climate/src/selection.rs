//! Lists and ranges of calendar months and seasons, as users type them: `2-4`, `11-2,SON`.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{CalendarMonth, CalendarTarget, Error};

/// A set of target months and seasons.
pub type TargetSelection = Selection<CalendarTarget>;
/// A set of init months, in which a season stands for its three months.
pub type InitSelection = Selection<CalendarMonth>;

/// The default selects everything.
#[derive(Debug, Clone, PartialEq, Eq, Hash, SerializeDisplay, DeserializeFromStr)]
pub struct Selection<T>(BTreeSet<T>);

impl<T: Ord + Copy> Selection<T> {
    pub fn contains(&self, item: T) -> bool {
        self.0.contains(&item)
    }

    pub fn iter(&self) -> impl Iterator<Item = T> + '_ {
        self.0.iter().copied()
    }
}

impl<T: Ord> FromIterator<T> for Selection<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl Default for TargetSelection {
    fn default() -> Self {
        CalendarTarget::all().collect()
    }
}

impl FromStr for TargetSelection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut targets = BTreeSet::new();
        for item in text.split(',') {
            let (from, to) = item.split_once(['-', '–']).unwrap_or((item, item));
            let (from, to): (CalendarTarget, CalendarTarget) = (from.parse()?, to.parse()?);
            if from.is_season() != to.is_season() {
                return Err(Error::spelling(item, "a range of months alone or of seasons alone"));
            }
            let kind = if to.is_season() { CalendarTarget::Season } else { CalendarTarget::Month };
            let steps = 0..=to.first().since(from.first());
            targets.extend(steps.map(|step| kind(from.first() + step)));
        }
        Ok(Self(targets))
    }
}

impl fmt::Display for TargetSelection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(|target| target.to_string()).collect::<Vec<_>>().join(","))
    }
}

impl Default for InitSelection {
    fn default() -> Self {
        CalendarMonth::all().collect()
    }
}

impl FromStr for InitSelection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let targets: TargetSelection = text.parse()?;
        Ok(targets.iter().flat_map(|target| target.of(0).months()).map(|m| m.calendar()).collect())
    }
}

impl fmt::Display for InitSelection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().map(CalendarTarget::Month).collect::<TargetSelection>().fmt(f)
    }
}
