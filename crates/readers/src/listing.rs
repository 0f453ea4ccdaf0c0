//! The files that a location names.

use std::fs;
use std::path::{Path, PathBuf};

use crate::data_file::{GRIDDED_ENDINGS, has_ending};
use crate::error::{defect, refuse};
use crate::{Defect, Error, Location, limits};

const TABLE_ENDINGS: [&str; 2] = ["csv", "tsv"];
/// These count only in a folder with nothing else, since they are as often notes.
const TEXT_ENDINGS: [&str; 3] = ["txt", "dat", "data"];
const ZARR_FILES: [&str; 3] = ["zarr.json", ".zgroup", ".zarray"];

impl Location {
    /// Every file that it names now, with a folder's tables.
    pub fn files(&self) -> Result<Vec<PathBuf>, Error> {
        self.files_ending(&[&[&GRIDDED_ENDINGS[..], &TABLE_ENDINGS].concat(), &TEXT_ENDINGS])
    }

    pub(crate) fn gridded_files(&self) -> Result<Vec<PathBuf>, Error> {
        self.files_ending(&[&GRIDDED_ENDINGS])
    }

    fn files_ending(&self, endings: &[&[&str]]) -> Result<Vec<PathBuf>, Error> {
        let mut files = Vec::new();
        for path in &self.paths {
            files.extend(files_at(path, endings).map_err(|defect| defect.at(path))?);
        }
        Ok(files)
    }
}

/// A file, the matches of a pattern, or those files of a folder that have the first of the sets of
/// `endings` that any has. They are in order of name.
fn files_at(path: &Path, endings: &[&[&str]]) -> Result<Vec<PathBuf>, Defect> {
    if let Some(pattern) = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists())
    {
        let options =
            glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let matches = glob::glob_with(pattern, options)
            .map_err(|error| defect!("is not a pattern such as sst.*.nc: {error}"))?;
        let files =
            at_most_the_limit(matches.map(|found| Ok(found.map_err(std::io::Error::from)?)))?;
        return if files.is_empty() { refuse!("matches no file") } else { Ok(files) };
    }
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    if ZARR_FILES.iter().any(|name| path.join(name).exists()) {
        refuse!("is a Zarr store; write it as NetCDF, as xarray's to_netcdf does");
    }
    for endings in endings {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let is_data = |file: &PathBuf| {
            has_ending(&file.file_name().unwrap_or_default().to_string_lossy(), endings)
        };
        let mut files =
            at_most_the_limit(entries.filter(|file| file.as_ref().map_or(true, is_data)))?;
        if !files.is_empty() {
            files.sort();
            return Ok(files);
        }
    }
    refuse!("holds no file ending in .{}", endings.concat().join(", ."))
}

fn at_most_the_limit(
    files: impl Iterator<Item = Result<PathBuf, Defect>>,
) -> Result<Vec<PathBuf>, Defect> {
    let files: Vec<PathBuf> = files.take(limits::AXIS + 1).collect::<Result<_, _>>()?;
    if files.len() > limits::AXIS {
        refuse!("holds more than the limit of {} files", limits::AXIS);
    }
    Ok(files)
}
