//! The words that head a rain table's columns, or label the rows above its values.

use climate::{CalendarMonth, CalendarTarget};

use super::units::RainUnits;

/// What a heading says of its column. Where several columns could name the place, the first kind does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Heading {
    Name,
    Station,
    Identifier,
    Area,
    Latitude,
    Longitude,
    Elevation,
    Units,
    Rain,
}

const WORDS: [(Heading, &str); 9] = [
    (Heading::Name, "name,station name,site name,stn name,place,nom,nombre,nama"),
    (Heading::Station, "station,stations,stn,site,location,gauge,estacion,stasiun"),
    (Heading::Identifier, "id,station id,stationid,site id,stn id,code,wmo,wmo id,station number"),
    (Heading::Area, "district,county,zone,basin,subdivision,province,region,state,country"),
    (Heading::Latitude, "lat,latitude,y,cpt y,lintang,latitud"),
    (Heading::Longitude, "lon,long,lng,longitude,x,cpt x,bujur,longitud"),
    (Heading::Elevation, "elev,elevation,alt,altitude,height,monthly elev"),
    (Heading::Units, "unit,units"),
    (Heading::Rain, "rain,rainfall,precip,precipitation,prcp,prec,pr,ppt,rr,mm,total,value"),
];

impl Heading {
    pub fn of(text: &str) -> Option<Self> {
        let words = without_units(text).split(['(', '[']).next()?.to_lowercase();
        let words = words.replace(['_', ':', '.'], " ");
        let says = |(_, all): &&(Self, &str)| all.split(',').any(|known| known == words.trim());
        WORDS.iter().find(says).map(|(heading, _)| *heading)
    }

    pub fn names_place(self) -> bool {
        self <= Self::Area
    }
}

/// `Kenya` of `Kenya (mm)` or `Kenya_mm_per_day`. Other words in brackets are part of a name.
pub(super) fn without_units(heading: &str) -> &str {
    let is_units = |at: &usize| {
        let rest = heading[at + 1..].trim_end_matches([')', ']']);
        rest.parse::<RainUnits>().is_ok()
            && (rest.starts_with("mm") || heading.ends_with([')', ']']))
    };
    let start = heading.match_indices(['(', '[', '_', ' ', '\n']).map(|(at, _)| at).find(is_units);
    start.map_or(heading, |at| heading[..at].trim())
}

/// The month or the season that a heading names in letters.
pub(super) fn period(heading: &str) -> Option<CalendarTarget> {
    let word = Some(without_units(heading)).filter(|word| word.starts_with(char::is_alphabetic))?;
    let month = word.trim_end_matches('.').parse::<CalendarMonth>();
    month.map(CalendarTarget::Month).or_else(|_| word.parse()).ok()
}
