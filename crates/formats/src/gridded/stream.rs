//! Walks through the files of a source, holding only a block of maps at a time.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use climate::{Grid, Month};
use rayon::prelude::*;

use super::reducer::Reducer;
use super::standardise::Standardiser;
use super::{
    Coordinates, Frame, Header, Layout, MapFile, MapSource, Mask, Part, grib_maps, netcdf_maps,
};
use crate::container::{Container, Format};
use crate::error::{guarded, refuse};
use crate::time::StepMonths;
use crate::{Error, Notice, Problem, product};

/// Values read at once: few enough to stay in the processor's cache.
const BLOCK: usize = 1 << 20;
/// More are read where months are compressed together, so that a chunk is unpacked fewer times.
const LARGEST_BLOCK: usize = 24 << 20;

/// The frames of a source, in the order of its files. It ends after an error.
pub struct Frames {
    source: MapSource,
    part: Part,
    product: String,
    known_product: Option<&'static str>,
    /// Whether the files hold anomalies, as the first of them says.
    anomalies: bool,
    reducer: Reducer,
    /// Those of the open file. Most files repeat them, and so share the layout.
    coordinates: Coordinates,
    layout: Layout,
    files: Vec<PathBuf>,
    /// Which of the files each month came from.
    seen: BTreeMap<Month, usize>,
    open: Option<OpenFile>,
    ready: VecDeque<Frame>,
    notices: Vec<Notice>,
}

struct OpenFile {
    number: usize,
    maps: Box<dyn MapFile>,
    months: Vec<Month>,
    standardiser: Standardiser,
    blocks: VecDeque<Range<usize>>,
}

impl Frames {
    pub(super) fn open(source: &MapSource, part: Part) -> Result<Self, Error> {
        let mask = source.mask.as_ref();
        let mut files = source.location.gridded_files()?;
        // A mask may lie in the folder of the maps that it belongs to.
        if let Some(mask) = mask.and_then(|mask| mask.path().canonicalize().ok())
            && files.len() > 1
        {
            files.retain(|file| file.canonicalize().ok().as_ref() != Some(&mask));
        }
        let mask = mask.map(|mask| guarded(|| Mask::read(mask)).map_err(|p| p.at(mask.path())));
        let (mask, path) = (mask.transpose()?, source.location.path());
        let first = files.first().map_or(path, PathBuf::as_path).to_owned();
        let start = || {
            let (header, maps) = open_file(&first, source)?;
            let layout = Layout::new(&header.coordinates)?;
            let mut stream = Self {
                source: source.clone(),
                part,
                product: header.product.map_or_else(|| product::named_after(path), str::to_owned),
                known_product: header.product,
                anomalies: header.standardiser.anomaly,
                reducer: Reducer::new(&layout, part, mask.as_ref())?,
                coordinates: header.coordinates.clone(),
                layout: part.of(&layout)?,
                files,
                seen: BTreeMap::new(),
                open: None,
                ready: VecDeque::new(),
                notices: Vec::new(),
            };
            stream.open = Some(stream.admit(0, header, maps)?);
            Ok(stream)
        };
        start().map_err(|problem: Problem| problem.at(&first))
    }

    /// What was left out of the files that have been opened.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    pub fn product_name(&self) -> &str {
        &self.product
    }

    /// The well-known product that the files say they are.
    pub fn known_product(&self) -> Option<&'static str> {
        self.known_product
    }

    pub fn are_anomalies(&self) -> bool {
        self.anomalies
    }

    /// The grid of the frames.
    pub fn grid(&self) -> &Grid {
        self.reducer.grid()
    }

    /// The grid of the files, before any coarsening.
    pub fn native_grid(&self) -> &Grid {
        &self.reducer.native
    }

    /// Checks that a file continues the record, and plans what to read of it.
    fn admit(
        &mut self,
        number: usize,
        header: Header,
        maps: Box<dyn MapFile>,
    ) -> Result<OpenFile, Problem> {
        let Header { coordinates, steps: StepMonths { months, incomplete }, standardiser, .. } =
            header;
        let name_of = |number: usize| self.files[number].file_name().unwrap_or_default().display();
        if coordinates != self.coordinates {
            let layout = Layout::new(&coordinates)?;
            if layout.grid != self.reducer.native {
                refuse!("its grid differs from that of {}", name_of(0));
            }
            (self.coordinates, self.layout) = (coordinates, self.part.of(&layout)?);
        }
        if let Some((own, other)) = header.product.zip(self.known_product).filter(|(a, b)| a != b) {
            refuse!("is {own} and {} is {other}; two products are never joined", name_of(0));
        }
        for month in &months {
            if let Some(other) = self.seen.insert(*month, number) {
                refuse!("holds {month}, and so does {}", name_of(other));
            }
        }
        if standardiser.anomaly != self.anomalies {
            refuse!("only one of it and {} holds anomalies; give only one kind", name_of(0));
        }
        let path = &self.files[number];
        let asked = |month: &Month| self.source.months.as_ref().is_none_or(|m| m.contains(month));
        let stopped = header.product.and_then(product::partial_month);
        let (written, mut wanted) = (month_written(path), Vec::new());
        for (step, month) in months.iter().copied().enumerate().filter(|(_, month)| asked(month)) {
            if incomplete.contains(&month) || stopped == Some(month) {
                self.notices.push(Notice::incomplete(path, month));
            } else if written == Some(month) {
                self.notices.push(Notice::left_out(
                    path,
                    month,
                    "the file was written before it ended",
                ));
            } else {
                wanted.push(step);
            }
        }
        let cells = self.layout.cells_read().max(self.layout.grid.cells());
        let longest = (BLOCK / cells).max(header.months_per_chunk.min(LARGEST_BLOCK / cells));
        let mut blocks: VecDeque<Range<usize>> = VecDeque::new();
        for step in wanted {
            match blocks.back_mut() {
                Some(block) if block.end == step && block.len() < longest => block.end += 1,
                _ => blocks.push_back(step..step + 1),
            }
        }
        Ok(OpenFile { number, maps, months, standardiser, blocks })
    }

    /// Reads the next block, or else opens the next file.
    fn advance(&mut self, mut file: OpenFile) -> Result<Option<OpenFile>, Error> {
        let Some(steps) = file.blocks.pop_front() else {
            let number = file.number + 1;
            drop(file);
            let Some(path) = self.files.get(number).cloned() else { return Ok(None) };
            let next = open_file(&path, &self.source).and_then(|(h, m)| self.admit(number, h, m));
            return next.map(Some).map_err(|problem| problem.at(&path));
        };
        let at = |problem: Problem| problem.at(&self.files[file.number]);
        let maps = guarded(|| file.maps.read(steps.clone(), &self.layout)).map_err(at)?;
        let (reducer, standardiser) = (&self.reducer, &file.standardiser);
        let reduce = |(map, month): (_, &Month)| reducer.frame(*month, map, standardiser);
        let frames: Vec<_> = maps.into_par_iter().zip(&file.months[steps]).map(reduce).collect();
        let frames: Vec<_> = frames.into_iter().collect::<Result<_, _>>().map_err(at)?;
        self.ready.extend(frames.into_iter().flatten());
        Ok(Some(file))
    }
}

impl Iterator for Frames {
    type Item = Result<Frame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let file = self.open.take()?;
            match self.advance(file) {
                Ok(open) => self.open = open,
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

fn open_file(path: &Path, source: &MapSource) -> Result<(Header, Box<dyn MapFile>), Problem> {
    let container = Container::open(path)?;
    guarded(|| match container.format {
        Format::ClassicNetCdf | Format::NetCdf4 => netcdf_maps::open(container, source),
        Format::Grib2 => grib_maps::open(container, source),
        Format::Text => refuse!("is neither NetCDF nor GRIB2"),
    })
}

/// The month that a file of this date cannot hold the whole of. Some archives, mirrors and build tools
/// date every file 1970 or 1980.
pub fn unfinished_month(written: DateTime<Utc>) -> Option<Month> {
    Some(Month::containing(written)).filter(|month| month.year() > 2000)
}

fn month_written(path: &Path) -> Option<Month> {
    unfinished_month(path.metadata().and_then(|file| file.modified()).ok()?.into())
}
