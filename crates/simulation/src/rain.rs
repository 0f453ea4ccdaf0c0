//! Rain that follows the simulated dipole of the same month: total = median × exp(0.5 z), where z is
//! standard normal and has a known correlation with the DMI.

use std::collections::BTreeMap;

use climate::{Field, LatLonBox, Location, Month, Position, RainRecord};

use crate::ocean::{DMI_SPREAD, Ocean};

/// The standard deviation of the logarithm of a month's total.
const LOG_SPREAD: f64 = 0.5;
/// The ocean's own noise has the streams well below this one.
const FIRST_STREAM: u64 = 1000;

/// The rain maps have no values here, as a product of gauges has none at sea.
const OPEN_SEA: [LatLonBox; 2] =
    [LatLonBox::new(-90.0, -40.0, 0.0, 360.0), LatLonBox::new(-90.0, 60.0, 160.0, 280.0)];

/// The recipe of one place's rain.
#[derive(Debug, Clone, Copy)]
pub struct RainyPlace {
    pub name: &'static str,
    pub area: LatLonBox,
    /// The correlation of a month's log total with that month's DMI.
    pub correlation: f64,
    /// The median total of each calendar month, in mm.
    pub medians: [f64; 12],
}

impl RainyPlace {
    /// Wet in a positive dipole, with two rainy seasons.
    pub const WEST_COAST: Self = Self {
        name: "West Coast",
        area: LatLonBox::new(-10.0, 10.0, 30.0, 50.0),
        correlation: 0.8,
        medians: [30., 30., 70., 130., 90., 40., 35., 35., 40., 80., 110., 60.],
    };
    /// Dry in a positive dipole.
    pub const ISLANDS: Self = Self {
        name: "Islands",
        area: LatLonBox::new(-10.0, 10.0, 90.0, 150.0),
        correlation: -0.8,
        medians: [280., 250., 250., 220., 190., 160., 140., 130., 140., 180., 230., 270.],
    };
    /// Has no rain at all from May to September.
    pub const SAVANNA: Self = Self {
        name: "Savanna",
        area: LatLonBox::new(-40.0, -10.0, 110.0, 160.0),
        correlation: -0.6,
        medians: [200., 180., 120., 30., 0., 0., 0., 0., 0., 30., 80., 150.],
    };
    /// Has nothing to do with the ocean.
    pub const FAR_NORTH: Self = Self {
        name: "Far North",
        area: LatLonBox::new(40.0, 60.0, 0.0, 20.0),
        correlation: 0.0,
        medians: [60.0; 12],
    };
    pub const ALL: [Self; 4] = [Self::WEST_COAST, Self::ISLANDS, Self::SAVANNA, Self::FAR_NORTH];
}

impl Ocean {
    /// The regions of [`RainyPlace::ALL`], for `Inputs::rain`.
    pub fn rain(&self) -> BTreeMap<String, RainRecord> {
        let region = |(place, stream): (RainyPlace, u64)| {
            let location = Location::Region(place.area.into());
            (place.name.to_owned(), self.rain_record(place, location, stream))
        };
        RainyPlace::ALL.into_iter().zip(FIRST_STREAM..).map(region).collect()
    }

    /// Maps in mm per day. Every cell of a place has its rain, and other land has rain of its own.
    pub fn rain_maps(&self) -> Field {
        let (grid, rain, mut noise) = (self.grid(), self.rain(), self.noise(FIRST_STREAM - 1));
        let mut field = Field::new("simulated rain", grid.clone());
        for month in self.years.months() {
            let days = ((month + 1).first_day() - month.first_day()).num_days() as f64;
            let value = |cell| {
                let centre = grid.centre(cell);
                let place = RainyPlace::ALL.into_iter().find(|place| place.area.contains(centre));
                match place.and_then(|place| rain[place.name].months.get(month)) {
                    Some(total) => (total / days) as f32,
                    None if OPEN_SEA.iter().any(|sea| sea.contains(centre)) => f32::NAN,
                    None => {
                        (3.0 * centre.0.to_radians().cos() * (LOG_SPREAD * noise()).exp()) as f32
                    }
                }
            };
            field.insert(month, (0..grid.cells()).map(value).collect());
        }
        field
    }

    /// `Station 001` and so on, spread over one place. They share its recipe, each with its own weather.
    pub fn stations(&self, place: RainyPlace, count: usize) -> BTreeMap<String, RainRecord> {
        let LatLonBox { south, north, west, .. } = place.area;
        let station = |number: usize| {
            // Multiples of two irrational numbers fill a square evenly.
            let [up, along] = [0.754_877, 0.569_840].map(|step| (number as f64 * step).fract());
            let position =
                Position::new(south + up * (north - south), west + along * place.area.width());
            let stream = 2 * FIRST_STREAM + number as u64;
            let record = self.rain_record(place, Location::Station(position), stream);
            (format!("Station {number:03}"), record)
        };
        (1..=count).map(station).collect()
    }

    fn rain_record(&self, place: RainyPlace, location: Location, stream: u64) -> RainRecord {
        let mut noise = self.noise(stream);
        let weather = (1.0 - place.correlation.powi(2)).sqrt();
        let total = |(month, dmi): (Month, f64)| {
            let z = place.correlation * dmi / DMI_SPREAD + weather * noise();
            (month, place.medians[month.calendar().index()] * (LOG_SPREAD * z).exp())
        };
        RainRecord {
            product: "simulated rain".to_owned(),
            location: Some(location),
            months: self.hidden_dmi().iter().map(total).collect(),
            ..RainRecord::default()
        }
    }
}
