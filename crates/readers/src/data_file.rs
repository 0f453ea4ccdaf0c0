//! Tells what a file is by its first bytes, since names often lie.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::read::{DeflateDecoder, MultiGzDecoder};
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};
use tempfile::{NamedTempFile, TempPath};

use crate::error::{defect, refuse};
use crate::{Defect, limits};

/// Enough of a file to tell its format.
const HEAD_BYTES: u64 = 64;
pub(crate) const GRIDDED_ENDINGS: [&str; 8] =
    ["nc", "nc3", "nc4", "cdf", "grb", "grb2", "grib", "grib2"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    ClassicNetCdf,
    NetCdf4,
    Grib2,
    Text,
    Gzip,
    Zip,
}

impl Format {
    fn most_bytes(self, table_bytes: u64) -> u64 {
        if self == Self::Text { table_bytes } else { limits::FILE_BYTES }
    }

    fn check_size(self, bytes: u64, table_bytes: u64) -> Result<(), Defect> {
        let megabytes = self.most_bytes(table_bytes) / 1_000_000;
        match self {
            _ if bytes <= self.most_bytes(table_bytes) => Ok(()),
            Self::Text => refuse!(
                "is neither NetCDF nor GRIB2, and is larger than the limit of {megabytes} MB for a \
                 table"
            ),
            _ => refuse!("is larger than the limit of {} GB", megabytes / 1_000),
        }
    }
}

/// A file ready to read. A gzipped or zipped one is unpacked to a temporary file that lives as long.
pub(crate) struct DataFile {
    pub format: Format,
    pub bytes: u64,
    pub original: PathBuf,
    unpacked: Option<TempPath>,
}

impl DataFile {
    pub fn open(path: &Path) -> Result<Self, Defect> {
        Self::open_within(path, limits::TABLE_BYTES)
    }

    /// `table_bytes` is the limit for a table that is not packed.
    fn open_within(path: &Path, table_bytes: u64) -> Result<Self, Defect> {
        if !fs::metadata(path)?.is_file() {
            refuse!("is not a regular file");
        }
        let mut file = File::open(path)?;
        let packed_bytes = file.metadata()?.len();
        let unpacked = match format_of(&head_of(&mut file)?)? {
            Format::Gzip => Some(unpack(MultiGzDecoder::new(file), packed_bytes)?),
            Format::Zip => Some(unzip(file, packed_bytes)?),
            _ => None,
        };
        let mut file = File::open(unpacked.as_deref().unwrap_or(path))?;
        let (format, bytes) = (format_of(&head_of(&mut file)?)?, file.metadata()?.len());
        format.check_size(bytes, table_bytes)?;
        Ok(Self { format, bytes, original: path.to_owned(), unpacked })
    }

    pub fn text(&self) -> Result<String, Defect> {
        if self.format != Format::Text {
            refuse!("is NetCDF or GRIB, not a table");
        }
        Ok(tables::decode(&fs::read(self.path())?)?)
    }

    pub fn path(&self) -> &Path {
        self.unpacked.as_deref().unwrap_or(&self.original)
    }
}

/// The text of a table, which may be gzipped.
pub fn read_text(path: &Path) -> Result<String, Defect> {
    DataFile::open(path)?.text()
}

/// The same for a file of hindcasts, which may be larger.
pub fn read_hindcast_text(path: &Path) -> Result<String, Defect> {
    DataFile::open_within(path, limits::HINDCAST_BYTES)?.text()
}

/// Stops as soon as the result is too large, so that a small archive cannot fill the disk.
fn unpack(mut decoder: impl Read, packed_bytes: u64) -> Result<TempPath, Defect> {
    let failed = |error| defect!("cannot be unpacked: {error}");
    let mut head = Vec::new();
    decoder.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(failed)?;
    let format = match format_of(&head)? {
        Format::Gzip | Format::Zip => refuse!("is packed twice; unpack it"),
        format => format,
    };
    let believable = packed_bytes.saturating_mul(limits::UNPACKING_RATIO).max(limits::TABLE_BYTES);
    let mut contents =
        head.chain(decoder).take(format.most_bytes(limits::TABLE_BYTES).min(believable) + 1);
    let mut plain = NamedTempFile::new().map_err(failed)?;
    let bytes = io::copy(&mut contents, &mut plain).map_err(failed)?;
    format.check_size(bytes, limits::TABLE_BYTES)?;
    if bytes > believable {
        refuse!(
            "unpacks to more than the limit of {} times its size; if it is sound, unpack it first",
            limits::UNPACKING_RATIO
        );
    }
    Ok(plain.into_temp_path())
}

/// The Climate Data Store sends some results as a ZIP archive around one file.
fn unzip(file: File, packed_bytes: u64) -> Result<TempPath, Defect> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(file, &mut buffer)?;
    let (mut entries, mut found) = (archive.entries(&mut buffer), None);
    while let Some(entry) = entries.next_entry()? {
        let path = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
        if has_ending(path.rsplit('/').next().unwrap_or_default(), &GRIDDED_ENDINGS)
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
        CompressionMethod::STORE => unpack(entry.verifying_reader(entry.reader()), packed_bytes),
        CompressionMethod::DEFLATE => {
            unpack(entry.verifying_reader(DeflateDecoder::new(entry.reader())), packed_bytes)
        }
        _ => refuse!("is a ZIP archive with an unusual compression; unpack it"),
    }
}

/// Whether a name has one of the endings, and is not that of a hidden file or of Excel's lock.
pub(crate) fn has_ending(name: &str, endings: &[&str]) -> bool {
    let name = name.to_lowercase();
    let ending = name.trim_end_matches(".gz").rsplit('.').next().unwrap_or_default();
    endings.contains(&ending) && !name.starts_with('.') && !name.starts_with("~$")
}

fn head_of(file: &mut File) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut head)?;
    file.rewind()?;
    Ok(head)
}

/// What a gridded file is, for whoever has only its first bytes.
pub fn gridded_format(head: &[u8]) -> Result<&'static str, Defect> {
    Ok(match format_of(head)? {
        Format::Gzip => "gzip",
        Format::Zip => "ZIP",
        Format::ClassicNetCdf | Format::NetCdf4 => "NetCDF",
        Format::Grib2 => "GRIB2",
        Format::Text => refuse!("is neither NetCDF nor GRIB2"),
    })
}

fn format_of(head: &[u8]) -> Result<Format, Defect> {
    Ok(match head {
        [] => refuse!("is empty"),
        [b'C', b'D', b'F', 1 | 2 | 5, ..] => Format::ClassicNetCdf,
        [0x89, b'H', b'D', b'F', ..] => Format::NetCdf4,
        [b'G', b'R', b'I', b'B', _, _, _, 2, ..] => Format::Grib2,
        [b'G', b'R', b'I', b'B', _, _, _, 1, ..] => {
            refuse!("is GRIB1; convert it to NetCDF, as cfgrib does")
        }
        [0x1f, 0x8b, ..] => Format::Gzip,
        [b'P', b'K', 3, 4, ..] => Format::Zip,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => refuse!("is a workbook; save the sheet as CSV"),
        _ if head.trim_ascii_start().starts_with(b"<") => refuse!("is a web page, not data"),
        _ => Format::Text,
    })
}
