//! The rainfall that the options name, checked by the gate.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use climate::{Month, RainRecord};
use pipeline::gate::{Suspect, check_rain};
use readers::{Dialect, Error, Location, Notice, Rain, Region, limits, read_rain, read_regions};

/// The regions that the user gives.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Regions {
    pub boxes: Vec<Region>,
    /// Of GeoJSON.
    pub files: Vec<Location>,
}

impl Regions {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn read(&self) -> Result<Vec<Region>, Error> {
        let mut regions = self.boxes.clone();
        for path in self.files.iter().flat_map(|file| &file.paths).map(PathBuf::as_path) {
            regions.extend(read_regions(path)?);
        }
        check_places(regions.iter().map(|region| &region.name))?;
        Ok(regions)
    }
}

#[derive(Debug, Clone)]
pub struct RainFiles {
    /// Each is one product.
    pub locations: Vec<Location>,
    pub regions: Regions,
    pub dialect: Dialect,
}

/// A place's rain, with the months of it that the gate suspects.
#[derive(Debug, Clone)]
pub struct CheckedRain {
    pub name: String,
    pub record: RainRecord,
    pub suspects: Vec<Suspect>,
}

impl CheckedRain {
    pub fn of(rain: &Rain) -> Vec<Self> {
        let mut suspects = check_rain(&rain.places, rain.maps.as_ref().map(|maps| &maps.sample));
        let place = |(name, record): (&String, &RainRecord)| Self {
            suspects: suspects.remove(name).unwrap_or_default(),
            name: name.clone(),
            record: record.clone(),
        };
        rain.places.iter().map(place).collect()
    }
}

impl RainFiles {
    pub fn load(
        &self,
        months: &RangeInclusive<Month>,
    ) -> Result<(Vec<CheckedRain>, Vec<Notice>), Error> {
        let (regions, mut places, mut notices) = (self.regions.read()?, Vec::new(), Vec::new());
        for location in &self.locations {
            let rain = read_rain(location, &regions, months, self.dialect)?;
            places.extend(CheckedRain::of(&rain));
            notices.extend(rain.notices);
            check_places(places.iter().map(|place| &place.name))?;
        }
        Ok((places, notices))
    }
}

fn check_places<'a>(mut names: impl ExactSizeIterator<Item = &'a String>) -> Result<(), Error> {
    if names.len() > limits::PLACES {
        let (count, most) = (names.len(), limits::PLACES);
        return Err(Error::Options(format!("{count} places are given; the limit is {most}")));
    }
    let mut seen = BTreeSet::new();
    match names.find(|name| !seen.insert(*name)) {
        Some(name) => Err(Error::Options(format!("two places are named {name}; name them apart"))),
        None => Ok(()),
    }
}

/// The records without their suspect months, except those `accepted`, and a notice for each month.
pub(crate) fn hold_back(
    places: Vec<CheckedRain>,
    accepted: &[Month],
) -> (BTreeMap<String, RainRecord>, Vec<Notice>) {
    let (mut records, mut held) = (BTreeMap::new(), BTreeMap::<_, Vec<String>>::new());
    for CheckedRain { name, mut record, suspects } in places {
        for Suspect { month, reason } in
            suspects.into_iter().filter(|own| !accepted.contains(&own.month))
        {
            record.retain(|own| own != month);
            held.entry((month, reason)).or_default().push(name.clone());
        }
        records.insert(name, record);
    }
    let notice = |((month, reason), names): ((Month, String), Vec<String>)| {
        let place = match &names[..] {
            [only] => only.clone(),
            _ => format!("{} places", names.len()),
        };
        format!(
            "rain of {month} is held back at {place}: it {reason}. If that is right, give --accept {month}"
        )
    };
    (records, held.into_iter().map(notice).collect())
}
