//! Monthly maps from a file or a folder, read a few at a time.

mod grib_maps;
mod layout;
mod mask;
mod netcdf_maps;
mod quantity;
mod reducer;
mod regrid;
mod standardise;
mod stream;

use std::ops::{Range, RangeInclusive};

use climate::{Field, Month, Sst};

pub(crate) use self::layout::{Coordinates, Layout};
pub(crate) use self::mask::Mask;
pub use self::quantity::Quantity;
pub use self::reducer::Frame;
pub(crate) use self::standardise::Standardiser;
pub use self::stream::{Frames, unfinished_month};
use crate::error::problem;
use crate::time::StepMonths;
use crate::{Error, Location, Notice, Problem};

/// A gridded input, and where it is.
#[derive(Debug, Clone)]
pub struct MapSource {
    /// The input's name, such as `sst` or `z850`. It implies the quantity and the level.
    pub name: String,
    pub location: Location,
    pub mask: Option<Location>,
    /// Months outside it are not read.
    pub months: Option<RangeInclusive<Month>>,
}

impl MapSource {
    pub fn new(name: &str, location: impl Into<Location>) -> Self {
        Self { name: name.to_owned(), location: location.into(), mask: None, months: None }
    }

    /// The maps one by one. An SST's come with their poles, so its grid must cover both.
    pub fn frames(&self) -> Result<Frames, Error> {
        let sst = self.quantity() == Quantity::Sst;
        Frames::open(self, if sst { Part::MapsAndPoles } else { Part::Maps })
    }

    /// Every map, wherever its grid lies.
    pub fn field(&self) -> Result<Field, Error> {
        Ok(self.collect(Part::Maps)?.0.field)
    }

    pub fn sst(&self) -> Result<Sst, Error> {
        Ok(self.collect(Part::MapsAndPoles)?.0)
    }

    /// An SST from the cells around the DMI's boxes alone.
    pub fn poles(&self) -> Result<Sst, Error> {
        // So little is done per month that changing threads would cost more.
        Ok(crate::on_netcdf_thread(|| self.collect(Part::Poles))?.0)
    }

    pub(crate) fn collect(&self, part: Part) -> Result<(Sst, Vec<Notice>), Error> {
        let mut maps = Frames::open(self, part)?;
        let field = Field::new(maps.product_name(), maps.grid().clone());
        let mut sst = Sst { field, poles: Default::default() };
        for frame in maps.by_ref() {
            let Frame { month, map, poles } = frame?;
            sst.poles.extend(poles.map(|poles| (month, poles)));
            sst.field.insert(month, map);
        }
        let months = if part == Part::Maps { sst.field.months().count() } else { sst.poles.len() };
        self.check_not_empty(months).map(|()| (sst, maps.notices().to_vec()))
    }

    /// Whether a frame of [`Self::frames`] is of use. An SST's needs its poles.
    pub fn counts(&self, frame: &Frame) -> bool {
        frame.poles.is_some() || self.quantity() != Quantity::Sst
    }

    /// Refuses a source that gave no month of use.
    pub fn check_not_empty(&self, months: usize) -> Result<(), Error> {
        if months > 0 {
            return Ok(());
        }
        let place = if self.quantity() == Quantity::Sst { " in the DMI's boxes" } else { "" };
        let span = self.months.as_ref().map(|months| (months.start(), months.end()));
        let when = match span {
            Some((first, last)) if first.year() > 0 => format!(" from {first} to {last}"),
            Some((_, last)) => format!(" up to {last}"),
            None => String::new(),
        };
        Err(problem!("has no values{place}{when}").at(self.location.path()))
    }

    fn quantity(&self) -> Quantity {
        Quantity::of(&self.name).0
    }

    fn level(&self) -> Option<f64> {
        self.location.level().or(Quantity::of(&self.name).1)
    }
}

/// What is wanted of each month.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Maps,
    MapsAndPoles,
    Poles,
}

impl Part {
    fn of(self, layout: &Layout) -> Result<Layout, Problem> {
        if self == Self::Poles { layout.around_poles() } else { Ok(layout.clone()) }
    }
}

/// What a file says before any map is read.
struct Header {
    coordinates: Coordinates,
    steps: StepMonths,
    product: Option<&'static str>,
    standardiser: Standardiser,
    months_per_chunk: usize,
}

trait MapFile: Send + Sync {
    /// The maps of some steps on the layout's grid, in the file's units.
    fn read(&self, steps: Range<usize>, layout: &Layout) -> Result<Vec<Vec<f32>>, Problem>;
}
