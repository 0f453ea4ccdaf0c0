//! The files of a source as one record of checked maps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use climate::{BoxMeans, Field, Grid, Month, Predictand, Sst};
use rayon::prelude::*;

use super::joiner::{Joiner, open_file};
use super::layout::{Layout, box_weights};
use super::map_file::{Header, MapFile};
use super::mask::Mask;
use super::reduce::Reducer;
use super::source::{Extent, MapSource};
use crate::Notice;
use crate::error::{Defect, Error, catch_panic, defect};
use crate::netcdf_cf::on_netcdf_thread;

/// A record of monthly maps.
#[derive(Debug)]
pub struct Maps {
    /// On the working grid, in standard units.
    pub field: Field,
    /// Taken on the files' own grid.
    pub boxes: BTreeMap<Month, BoxMeans>,
    /// The grid of the files, before any coarsening.
    pub native_grid: Grid,
    /// The well-known product that the files say they are.
    pub known_product: Option<&'static str>,
    pub anomalies: bool,
    pub notices: Vec<Notice>,
}

impl From<Maps> for Sst {
    fn from(maps: Maps) -> Self {
        Self { field: maps.field, boxes: maps.boxes }
    }
}

impl MapSource {
    /// The record, which may be empty.
    pub fn read(&self, extent: Extent) -> Result<Maps, Error> {
        let cut = |whole: Layout| match extent {
            Extent::AroundBoxes(predictand) => {
                whole.around(box_weights(&whole.grid, predictand)?.cells_of(predictand))
            }
            _ => Ok(whole),
        };
        let read = || {
            let (files, mut record) = (self.files()?, None);
            let mask = self
                .mask
                .as_ref()
                .map(|at| catch_panic(|| Mask::read(at)).map_err(|p| p.at(at.path())));
            let mask = mask.transpose()?;
            for path in &files {
                let add = || {
                    let (header, file) = open_file(path, self)?;
                    let record = match &mut record {
                        Some(record) => record,
                        none => {
                            let joiner = Joiner::new(self, &cut, path, &header)?;
                            none.insert(Record::new(joiner, extent, mask.as_ref())?)
                        }
                    };
                    record.add(path, &header, &*file)
                };
                catch_panic(add).map_err(|defect| defect.at(path))?;
            }
            let only_masks = || defect!("holds only the mask").at(self.location.path());
            record.map(Record::finish).ok_or_else(only_masks)
        };
        match extent {
            // So little is done per month that changing threads would cost more.
            Extent::AroundBoxes(_) => on_netcdf_thread(read),
            _ => read(),
        }
    }

    /// As [`Self::read`], but refuses a record that has no month of use.
    pub fn read_some(&self, extent: Extent) -> Result<Maps, Error> {
        let maps = self.read(extent)?;
        let place = match extent.predictand() {
            None if maps.field.months().next().is_none() => String::new(),
            Some(index) if !maps.boxes.values().any(|means| index.has_means(means)) => {
                format!(" in the {}'s boxes", index.to_string().to_uppercase())
            }
            _ => return Ok(maps),
        };
        let when = match self.months.as_ref().map(|months| (months.start(), months.end())) {
            Some((first, last)) if first.year() > 0 => format!(" from {first} to {last}"),
            Some((_, last)) => format!(" up to {last}"),
            None => String::new(),
        };
        Err(defect!("has no values{place}{when}").at(self.location.path()))
    }

    pub fn field(&self) -> Result<Field, Error> {
        Ok(self.read_some(Extent::Maps)?.field)
    }

    pub fn sst(&self) -> Result<Sst, Error> {
        Ok(self.read_some(Extent::MapsAndBoxes(Predictand::default()))?.into())
    }

    /// A mask may lie in the folder of the maps that it belongs to.
    fn files(&self) -> Result<Vec<PathBuf>, Error> {
        let mut files = self.location.gridded_files()?;
        if let Some(mask) = self.mask.as_ref().and_then(|mask| mask.path().canonicalize().ok())
            && files.len() > 1
        {
            files.retain(|file| file.canonicalize().ok().as_ref() != Some(&mask));
        }
        Ok(files)
    }
}

/// A record while it is read.
struct Record<'a> {
    joiner: Joiner<'a>,
    reducer: Reducer,
    field: Field,
    boxes: BTreeMap<Month, BoxMeans>,
}

impl<'a> Record<'a> {
    fn new(joiner: Joiner<'a>, extent: Extent, mask: Option<&Mask>) -> Result<Self, Defect> {
        let reducer = Reducer::new(joiner.grid(), extent.predictand(), mask)?;
        let field = Field::new(joiner.product(), reducer.grid.clone());
        Ok(Self { joiner, reducer, field, boxes: BTreeMap::new() })
    }

    fn add(&mut self, path: &'a Path, header: &Header, file: &dyn MapFile) -> Result<(), Defect> {
        self.joiner.add(path, header, file, |months, maps| {
            let reduce =
                |(map, month): (_, &Month)| self.reducer.reduce(*month, map, &header.cleaner);
            let reduced: Vec<_> = maps.into_par_iter().zip(months).map(reduce).collect();
            for (month, reduced) in months.iter().zip(reduced) {
                let Some((map, means)) = reduced? else { continue };
                self.field.insert(*month, map);
                self.boxes.extend((!means.is_empty()).then_some((*month, means)));
            }
            Ok(())
        })
    }

    fn finish(self) -> Maps {
        let Joiner { native_grid, known_product, anomalies, notices, .. } = self.joiner;
        Maps {
            field: self.field,
            boxes: self.boxes,
            native_grid,
            known_product,
            anomalies,
            notices,
        }
    }
}
