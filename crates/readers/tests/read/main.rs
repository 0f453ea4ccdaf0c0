mod bad_files;
mod coupled;
mod layouts;
mod months;
mod rain_grids;
mod rain_tables;
mod real_files;
mod tables;

use std::fmt::Debug;

use climate::{Field, Month, Predictand, Sst, Years};
use iod_readers::{Error, Extent, MapSource};
use simulation::Ocean;

fn month(text: &str) -> Month {
    text.parse().unwrap()
}

/// Asserts that reading fails with a message that holds every one of `words`.
#[track_caller]
fn refused<T: Debug>(result: Result<T, Error>, words: &[&str]) {
    let message = result.map(drop).expect_err("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}\nlacks one of {words:?}");
}

/// Two years of SST on cells of this size.
fn sst(spacing: f64) -> Field {
    Ocean { years: Years::new(2007, 2008), spacing, ..Ocean::default() }.sst_only().sst.field
}

fn scratch() -> tempfile::NamedTempFile {
    tempfile::NamedTempFile::new().unwrap()
}

trait AroundBoxes {
    fn around_boxes(&self) -> Result<Sst, Error>;
}

impl AroundBoxes for MapSource {
    fn around_boxes(&self) -> Result<Sst, Error> {
        Ok(self.read_some(Extent::AroundBoxes(Predictand::DMI))?.into())
    }
}
