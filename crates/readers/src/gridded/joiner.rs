//! Joins the files of a source, and hands on their maps. Only a block of them is held at full size.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use chrono::{DateTime, Utc};
use climate::{Grid, Month};

use super::layout::{Coordinates, Layout};
use super::map_file::{Header, MapFile};
use super::source::MapSource;
use super::{grib_maps, netcdf_maps};
use crate::data_file::{DataFile, Format};
use crate::error::{Defect, refuse};
use crate::{Notice, notice, product};

/// Values read at once: few enough to stay in the processor's cache.
const BLOCK: usize = 1 << 20;
/// More are read where months are compressed together, so that a chunk is unpacked fewer times.
const LARGEST_BLOCK: usize = 24 << 20;

/// From the layout of a whole file to that of the part that is read.
pub(crate) type Cut<'a> = &'a dyn Fn(Layout) -> Result<Layout, Defect>;

/// The first file sets what the others must match.
pub(crate) struct Joiner<'a> {
    source: &'a MapSource,
    cut: Cut<'a>,
    first_file: &'a Path,
    /// Those of the latest file. Most files repeat them, and so share the layout.
    coordinates: Coordinates,
    layout: Layout,
    /// The file that each month came from.
    seen: BTreeMap<Month, &'a Path>,
    pub native_grid: Grid,
    pub known_product: Option<&'static str>,
    pub anomalies: bool,
    pub notices: Vec<Notice>,
}

impl<'a> Joiner<'a> {
    pub fn new(
        source: &'a MapSource,
        cut: Cut<'a>,
        first_file: &'a Path,
        header: &Header,
    ) -> Result<Self, Defect> {
        let whole = Layout::new(&header.coordinates)?;
        Ok(Self {
            source,
            cut,
            first_file,
            coordinates: header.coordinates.clone(),
            native_grid: whole.grid.clone(),
            layout: cut(whole)?,
            seen: BTreeMap::new(),
            known_product: header.product,
            anomalies: header.cleaner.anomaly,
            notices: Vec::new(),
        })
    }

    /// The grid of the maps that are handed on.
    pub fn grid(&self) -> &Grid {
        &self.layout.grid
    }

    pub fn product(&self) -> String {
        let unknown = || product::named_after(self.source.location.path());
        self.known_product.map_or_else(unknown, str::to_owned)
    }

    /// Gives `take` the file's months that are wanted and whole, with their maps in its own units.
    pub fn add(
        &mut self,
        path: &'a Path,
        header: &Header,
        file: &dyn MapFile,
        mut take: impl FnMut(&[Month], Vec<Vec<f32>>) -> Result<(), Defect>,
    ) -> Result<(), Defect> {
        self.check_continues(path, header)?;
        for steps in self.blocks(path, header) {
            take(&header.steps.months[steps.clone()], file.read(steps, &self.layout)?)?;
        }
        Ok(())
    }

    fn check_continues(&mut self, path: &'a Path, header: &Header) -> Result<(), Defect> {
        let first = self.first_file.file_name().unwrap_or_default().display();
        if header.coordinates != self.coordinates {
            let whole = Layout::new(&header.coordinates)?;
            if whole.grid != self.native_grid {
                refuse!("its grid differs from that of {first}");
            }
            (self.coordinates, self.layout) = (header.coordinates.clone(), (self.cut)(whole)?);
        }
        if let Some((own, other)) = header.product.zip(self.known_product).filter(|(a, b)| a != b) {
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
        if header.cleaner.anomaly != self.anomalies {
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
                self.notices.push(notice::incomplete(path, month));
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

pub(crate) fn open_file(
    path: &Path,
    source: &MapSource,
) -> Result<(Header, Box<dyn MapFile>), Defect> {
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
