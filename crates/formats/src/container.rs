//! Finds files, and tells what they are by their first bytes, since names often lie.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::read::{DeflateDecoder, MultiGzDecoder};
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};
use tempfile::{NamedTempFile, TempPath};

use crate::error::{problem, refuse};
use crate::{Problem, limits};

const ENDINGS: [&str; 8] = ["nc", "nc3", "nc4", "cdf", "grb", "grb2", "grib", "grib2"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    ClassicNetCdf,
    NetCdf4,
    Grib2,
    Text,
}

enum Packing {
    Gzip,
    Zip,
}

/// A file ready to read. A gzipped or zipped one is unpacked to a temporary file that lives as long.
pub(crate) struct Container {
    pub format: Format,
    pub bytes: u64,
    original: PathBuf,
    unpacked: Option<TempPath>,
}

impl Container {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        if !fs::metadata(path)?.is_file() {
            refuse!("is not a regular file");
        }
        let mut file = File::open(path)?;
        let (mut file, unpacked) = match packing_of(&head_of(&mut file)?) {
            Some(Packing::Gzip) => unpack(MultiGzDecoder::new(file))?,
            Some(Packing::Zip) => unzip(file)?,
            None => (file, None),
        };
        let (format, bytes) = (format_of(&head_of(&mut file)?)?, file.metadata()?.len());
        if bytes > limits::FILE_BYTES {
            refuse!("is larger than the limit of {} GB", limits::FILE_BYTES / 1_000_000_000);
        }
        Ok(Self { format, bytes, original: path.to_owned(), unpacked })
    }

    pub fn path(&self) -> &Path {
        self.unpacked.as_deref().unwrap_or(&self.original)
    }
}

fn unpack(decoder: impl Read) -> Result<(File, Option<TempPath>), Problem> {
    let (mut plain, path) = NamedTempFile::new()?.into_parts();
    io::copy(&mut decoder.take(limits::FILE_BYTES + 1), &mut plain)
        .map_err(|error| problem!("cannot be unpacked: {error}"))?;
    plain.rewind()?;
    Ok((plain, Some(path)))
}

/// The Climate Data Store sends some results as a ZIP archive around one file.
fn unzip(file: File) -> Result<(File, Option<TempPath>), Problem> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(file, &mut buffer)?;
    let (mut entries, mut found) = (archive.entries(&mut buffer), None);
    while let Some(entry) = entries.next_entry()? {
        let path = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
        if names_data(path.rsplit('/').next().unwrap_or_default())
            && found.replace((entry.wayfinder(), entry.compression_method())).is_some()
        {
            refuse!("is a ZIP archive of several files; unpack it into a folder");
        }
    }
    let Some((place, method)) = found else {
        refuse!(
            "is a workbook, or a ZIP archive without NetCDF or GRIB; save the sheet as CSV, or \
             unpack it"
        );
    };
    let entry = archive.get_entry(place)?;
    match method {
        CompressionMethod::STORE => unpack(entry.verifying_reader(entry.reader())),
        CompressionMethod::DEFLATE => {
            unpack(entry.verifying_reader(DeflateDecoder::new(entry.reader())))
        }
        _ => refuse!("is a ZIP archive with an unusual compression; unpack it"),
    }
}

/// Whether a name is that of a NetCDF or GRIB file that is not hidden.
fn names_data(name: &str) -> bool {
    let name = name.to_lowercase();
    let ending = name.trim_end_matches(".gz").rsplit('.').next().unwrap_or_default();
    ENDINGS.contains(&ending) && !name.starts_with('.')
}

fn head_of(file: &mut File) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(64);
    file.take(64).read_to_end(&mut head)?;
    file.rewind()?;
    Ok(head)
}

/// What a gridded file is, for whoever has only its first bytes.
pub fn gridded_format(head: &[u8]) -> Result<&'static str, Problem> {
    Ok(match packing_of(head) {
        Some(Packing::Gzip) => "gzip",
        Some(Packing::Zip) => "ZIP",
        None => match format_of(head)? {
            Format::ClassicNetCdf | Format::NetCdf4 => "NetCDF",
            Format::Grib2 => "GRIB2",
            Format::Text => refuse!("is neither NetCDF nor GRIB2"),
        },
    })
}

fn packing_of(head: &[u8]) -> Option<Packing> {
    match head {
        [0x1f, 0x8b, ..] => Some(Packing::Gzip),
        [b'P', b'K', 3, 4, ..] => Some(Packing::Zip),
        _ => None,
    }
}

fn format_of(head: &[u8]) -> Result<Format, Problem> {
    Ok(match head {
        [] => refuse!("is empty"),
        [b'C', b'D', b'F', 1 | 2 | 5, ..] => Format::ClassicNetCdf,
        [0x89, b'H', b'D', b'F', ..] => Format::NetCdf4,
        [b'G', b'R', b'I', b'B', _, _, _, 2, ..] => Format::Grib2,
        [b'G', b'R', b'I', b'B', _, _, _, 1, ..] => refuse!("is GRIB1; convert it to NetCDF"),
        _ if packing_of(head).is_some() => refuse!("is packed twice; unpack it"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => refuse!("is a workbook; save the sheet as CSV"),
        _ if head.trim_ascii_start().starts_with(b"<") => refuse!("is a web page, not data"),
        _ => Format::Text,
    })
}

/// The path itself, or a folder's NetCDF and GRIB files in order of name.
pub(crate) fn files_at(path: &Path) -> Result<Vec<PathBuf>, Problem> {
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        if names_data(&entry.file_name().to_string_lossy()) {
            files.push(entry.path());
        }
        if files.len() > limits::AXIS {
            refuse!("holds more than the limit of {} files", limits::AXIS);
        }
    }
    if files.is_empty() {
        refuse!("holds no file ending in .{}", ENDINGS.join(", ."));
    }
    files.sort();
    Ok(files)
}
