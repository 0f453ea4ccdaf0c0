//! Three hidden signals each show in one box of one field. The dipole follows their sum of the
//! month before, so its predictability is known exactly.

use climate::{
    CoupledForecasts, EAST_BOX, Field, Grid, Inputs, LEADS, LatLonBox, Month, NamedSeries, SST,
    Series, Sst, WEST_BOX, Years,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

/// Each hidden signal's correlation from one month to the next.
const MEMORY: f64 = 0.93;
/// The DMI's standard deviation in °C.
pub(crate) const DMI_SPREAD: f64 = 0.5;
const CONTINENT: LatLonBox = LatLonBox::new(10.0, 50.0, 60.0, 120.0);

/// Where a hidden signal shows.
#[derive(Debug, Clone, Copy)]
pub struct Planted {
    pub field: &'static str,
    pub area: LatLonBox,
    /// Which hidden signal it is.
    signal: usize,
    /// The sign of its correlation with the later DMI.
    pub sign: f64,
}

impl Planted {
    pub const PACIFIC: Self = Self::new(SST, LatLonBox::new(-10.0, 10.0, 190.0, 240.0), 0, 1.0);
    /// Crosses the grid's seam.
    pub const ATLANTIC: Self = Self::new(SST, LatLonBox::new(-50.0, -30.0, 330.0, 20.0), 1, -1.0);
    pub const LOW_LEVEL: Self = Self::new("z850", LatLonBox::new(40.0, 60.0, 180.0, 230.0), 2, 1.0);
    /// Repeats [`Self::LOW_LEVEL`] aloft, outside the tropics.
    pub const BAROTROPIC: Self = Self { field: "z200", ..Self::LOW_LEVEL };
    pub const ALOFT: Self = Self::new("z200", LatLonBox::new(-10.0, 10.0, 280.0, 340.0), 0, -1.0);
    const ALL: [Self; 5] =
        [Self::PACIFIC, Self::ATLANTIC, Self::LOW_LEVEL, Self::BAROTROPIC, Self::ALOFT];

    const fn new(field: &'static str, area: LatLonBox, signal: usize, sign: f64) -> Self {
        Self { field, area, signal, sign }
    }
}

/// The recipe of a simulated ocean and atmosphere.
#[derive(Debug, Clone, Copy)]
pub struct Ocean {
    pub seed: u64,
    pub years: Years,
    /// The cells' size in degrees; a divisor of 10.
    pub spacing: f64,
    /// The DMI's correlation with the hidden signals of the month before, from 0 to 1.
    pub predictability: f64,
}

impl Default for Ocean {
    fn default() -> Self {
        Self { seed: 1, years: Years::new(1981, 2020), spacing: 10.0, predictability: 0.9 }
    }
}

/// The hidden state of one month.
struct State {
    month: Month,
    signals: [f64; 3],
    dmi: f64,
}

impl State {
    /// The sum that drives the dipole, with unit variance.
    fn driver(&self) -> f64 {
        self.signals.iter().sum::<f64>() / 3f64.sqrt()
    }
}

impl Ocean {
    /// The correlation that a perfect forecast from all three fields would reach.
    pub fn best_correlation(&self, lead: usize) -> f64 {
        self.predictability * MEMORY.powi(lead as i32 - 1)
    }

    /// The SST alone.
    pub fn sst_only(&self) -> Inputs {
        Inputs::new(self.sst("simulated ocean", 1))
    }

    /// The SST, a second SST product, `z850`, `z200`, the series `wwv` and two coupled systems.
    pub fn everything(&self) -> Inputs {
        let mut inputs = self.sst_only();
        inputs.sst_check = Some(self.sst("simulated check", 2));
        for (name, stream, mean) in [("z850", 3, 1500.0), ("z200", 4, 12000.0)] {
            let field = self.field("simulated air", name, stream, |_, _, _| mean, 20.0);
            inputs.fields.insert(name.to_owned(), field);
        }
        let values = self.states().iter().map(|state| (state.month, state.signals[2])).collect();
        let wwv = NamedSeries { product: "simulated volume".to_owned(), values };
        inputs.series.insert("wwv".to_owned(), wwv);
        inputs.coupled.insert("Alpha".to_owned(), self.coupled(5, 1.0));
        inputs.coupled.insert("Beta".to_owned(), self.coupled(6, 30.0));
        inputs
    }

    pub(crate) fn hidden_dmi(&self) -> Series {
        self.states().iter().map(|state| (state.month, state.dmi)).collect()
    }

    pub(crate) fn noise(&self, stream: u64) -> impl FnMut() -> f64 + use<> {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(stream);
        move || random.sample(StandardNormal)
    }

    fn states(&self) -> Vec<State> {
        let mut noise = self.noise(0);
        let mix = |share: f64, of: f64, new: f64| share * of + (1.0 - share * share).sqrt() * new;
        let mut signals = [noise(), noise(), noise()];
        let mut driver = 0.0;
        let step = |month| {
            let dmi = DMI_SPREAD * mix(self.predictability, driver, noise());
            signals = signals.map(|signal| mix(MEMORY, signal, noise()));
            let state = State { month, signals, dmi };
            driver = state.driver();
            state
        };
        self.years.months().map(step).collect()
    }

    pub(crate) fn grid(&self) -> Grid {
        let axis = |from: f64, to: f64| {
            let cells = ((to - from) / self.spacing).round() as usize;
            (0..cells).map(|cell| from + (cell as f64 + 0.5) * self.spacing).collect()
        };
        Grid::new(axis(-90.0, 90.0), axis(0.0, 360.0)).expect("a regular grid is valid")
    }

    fn sst(&self, product: &str, stream: u64) -> Sst {
        let climate = |state: &State, lat: f64, lon: f64| {
            let inside = |area: &LatLonBox| f64::from(contains(area, lat, lon));
            let season = (f64::from(state.month.calendar().number()) * 30.0).to_radians().sin();
            let warming = 0.01 * f64::from(state.month.year() - 2000) * (1.0 + inside(&WEST_BOX));
            let dipole = state.dmi * (0.4 * inside(&WEST_BOX) - 0.6 * inside(&EAST_BOX));
            let land = if contains(&CONTINENT, lat, lon) { f64::NAN } else { 0.0 };
            let zonal = 4.0 + 24.0 * lat.to_radians().cos() + season * lat / 45.0;
            zonal + warming + dipole + land
        };
        let field = self.field(product, SST, stream, climate, 0.5);
        Sst::from_field(field).expect("the grid is global")
    }

    fn field(
        &self,
        product: &str,
        name: &str,
        stream: u64,
        climate: impl Fn(&State, f64, f64) -> f64,
        scale: f64,
    ) -> Field {
        let grid = self.grid();
        let mut field = Field::new(product, grid.clone());
        let mut noise = self.noise(stream);
        for state in self.states() {
            let value = |cell| {
                let (lat, lon) = grid.centre(cell);
                let planted: f64 = Planted::ALL
                    .iter()
                    .filter(|planted| planted.field == name && contains(&planted.area, lat, lon))
                    .map(|planted| planted.sign * state.signals[planted.signal])
                    .sum();
                // The poles are left free of noise, so that the DMI is exactly the hidden one.
                let pole =
                    name == SST && [WEST_BOX, EAST_BOX].iter().any(|b| contains(b, lat, lon));
                let weather = if pole { 0.0 } else { 0.4 * noise() };
                (climate(&state, lat, lon) + scale * (planted + weather)) as f32
            };
            field.insert(state.month, (0..grid.cells()).map(value).collect::<Vec<_>>());
        }
        field
    }

    /// A system that knows the hidden signals roughly, drifts with lead and has its own units.
    fn coupled(&self, stream: u64, units: f64) -> CoupledForecasts {
        let mut noise = self.noise(stream);
        let forecast = |state: &State| {
            let value = |lead: usize| {
                let signal = self.best_correlation(lead) * state.driver();
                (state.month + lead as i32, units * (signal + 0.3 * noise() + 0.5 * lead as f64))
            };
            (state.month, (1..=LEADS).map(value).collect::<Series>())
        };
        self.states().iter().map(forecast).collect()
    }
}

fn contains(area: &LatLonBox, lat: f64, lon: f64) -> bool {
    (area.south..area.north).contains(&lat) && (lon - area.west).rem_euclid(360.0) < area.width()
}
