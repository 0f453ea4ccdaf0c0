//! Joins the files of a source into one record. Only a block of their maps is held at full size.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use climate::{BoxMeans, Field, Grid, Month, Predictand, Sst};
use rayon::prelude::*;

use super::layout::{Coordinates, Layout, box_weights};
use super::map_file::{Header, MapFile};
use super::mask::Mask;
use super::reduce::Reducer;
use super::source::{Extent, MapSource};
use super::{grib_maps, netcdf_maps};
use crate::data_file::{DataFile, Format};
use crate::error::{Defect, Error, catch_panic, defect, refuse};
use crate::netcdf_cf::on_netcdf_thread;
use crate::{Notice, notice, product};

/// Values read at once: few enough to stay in the processor's cache.
const BLOCK: usize = 1 << 20;
/// More are read where months are compressed together, so that a chunk is unpacked fewer times.
const LARGEST_BLOCK: usize = 24 << 20;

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
                            none.insert(Record::new(self, extent, path, &header, mask.as_ref())?)
                        }
                    };
                    record.add(path, header, &*file)
                };
                catch_panic(add).map_err(|defect| defect.at(path))?;
            }
            let only_masks = || defect!("holds only the mask").at(self.location.path());
            record.map(|record| record.maps).ok_or_else(only_masks)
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

/// A record while it is read. The first file sets what the others must match.
struct Record<'a> {
    source: &'a MapSource,
    extent: Extent,
    first_file: &'a Path,
    /// Those of the latest file. Most files repeat them, and so share the layout.
    coordinates: Coordinates,
    layout: Layout,
    reducer: Reducer,
    /// The file that each month came from.
    seen: BTreeMap<Month, &'a Path>,
    maps: Maps,
}

impl<'a> Record<'a> {
    fn new(
        source: &'a MapSource,
        extent: Extent,
        first_file: &'a Path,
        header: &Header,
        mask: Option<&Mask>,
    ) -> Result<Self, Defect> {
        let (native_grid, layout) = lay_out(&header.coordinates, extent)?;
        let reducer = Reducer::new(&layout.grid, extent.predictand(), mask)?;
        let product = header
            .product
            .map_or_else(|| product::named_after(source.location.path()), str::to_owned);
        let maps = Maps {
            field: Field::new(product, reducer.grid.clone()),
            boxes: BTreeMap::new(),
            native_grid,
            known_product: header.product,
            anomalies: header.cleaner.anomaly,
            notices: Vec::new(),
        };
        let (coordinates, seen) = (header.coordinates.clone(), BTreeMap::new());
        Ok(Self { source, extent, first_file, coordinates, layout, reducer, seen, maps })
    }

    fn add(&mut self, path: &'a Path, header: Header, file: &dyn MapFile) -> Result<(), Defect> {
        self.check_continues(path, &header)?;
        for steps in self.blocks(path, &header) {
            let (maps, months) =
                (file.read(steps.clone(), &self.layout)?, &header.steps.months[steps]);
            let reduce =
                |(map, month): (_, &Month)| self.reducer.reduce(*month, map, &header.cleaner);
            let reduced: Vec<_> = maps.into_par_iter().zip(months).map(reduce).collect();
            for (month, reduced) in months.iter().zip(reduced) {
                let Some((map, means)) = reduced? else { continue };
                self.maps.field.insert(*month, map);
                self.maps.boxes.extend((!means.is_empty()).then_some((*month, means)));
            }
        }
        Ok(())
    }

    fn check_continues(&mut self, path: &'a Path, header: &Header) -> Result<(), Defect> {
        let first = self.first_file.file_name().unwrap_or_default().display();
        if header.coordinates != self.coordinates {
            let (grid, layout) = lay_out(&header.coordinates, self.extent)?;
            if grid != self.maps.native_grid {
                refuse!("its grid differs from that of {first}");
            }
            (self.coordinates, self.layout) = (header.coordinates.clone(), layout);
        }
        if let Some((own, other)) =
            header.product.zip(self.maps.known_product).filter(|(a, b)| a != b)
        {
            refuse!("is {own} and {first} is {other}; two products are never joined");
        }
        for month in &header.steps.months {
            if let Some(other) = self.seen.insert(*month, path) {
                refuse!(
                    "holds {month}, and so does {}",
                    other.file_name().unwrap_or_default().display()
                );
            }
        }
        if header.cleaner.anomaly != self.maps.anomalies {
            refuse!("only one of it and {first} holds anomalies; give only one kind");
        }
        Ok(())
    }

    /// The steps of a file that are wanted and whole, in runs that are read at once.
    fn blocks(&mut self, path: &Path, header: &Header) -> Vec<Range<usize>> {
        let cells = self.layout.cells_read().max(self.layout.grid.cells());
        let longest = (BLOCK / cells).max(header.months_per_chunk.min(LARGEST_BLOCK / cells));
        let (stopped, written) =
            (header.product.and_then(product::partial_month), month_written(path));
        let mut blocks: Vec<Range<usize>> = Vec::new();
        for (step, month) in header.steps.months.iter().copied().enumerate() {
            if self.source.months.as_ref().is_some_and(|wanted| !wanted.contains(&month)) {
                continue;
            }
            if header.steps.incomplete.contains(&month) || [stopped, written].contains(&Some(month))
            {
                self.maps.notices.push(notice::incomplete(path, month));
                continue;
            }
            match blocks.last_mut() {
                Some(block) if block.end == step && block.len() < longest => block.end += 1,
                _ => blocks.push(step..step + 1),
            }
        }
        blocks
    }
}

/// A file's whole grid, and the layout of the part that is read.
fn lay_out(coordinates: &Coordinates, extent: Extent) -> Result<(Grid, Layout), Defect> {
    let whole = Layout::new(coordinates)?;
    Ok((
        whole.grid.clone(),
        match extent {
            Extent::AroundBoxes(predictand) => {
                let boxes = box_weights(&whole.grid, predictand)?;
                whole.around(boxes.cells_of(predictand))?
            }
            _ => whole,
        },
    ))
}

fn open_file(path: &Path, source: &MapSource) -> Result<(Header, Box<dyn MapFile>), Defect> {
    let data_file = DataFile::open(path)?;
    match data_file.format {
        Format::ClassicNetCdf | Format::NetCdf4 => netcdf_maps::open(data_file, source),
        Format::Grib2 => grib_maps::open(data_file, source),
        _ => refuse!("is neither NetCDF nor GRIB2"),
    }
}

/// The month that a file of this date cannot hold the whole of. Some archives, mirrors and build tools
/// date every file 1970 or 1980.
pub fn unfinished_month(written: DateTime<Utc>) -> Option<Month> {
    Some(Month::containing(written)).filter(|month| month.year() > 2000)
}

fn month_written(path: &Path) -> Option<Month> {
    unfinished_month(path.metadata().and_then(|file| file.modified()).ok()?.into())
}
