//! Opens a NetCDF file, and reads from it within the limits.

use std::path::Path;
use std::sync::LazyLock;

use netcdf::{Extents, NcTypeDescriptor, Variable};

use super::attributes::as_text;
use crate::data_file::{DataFile, Format};
use crate::error::{Defect, defect, refuse};
use crate::limits;

/// Runs libnetcdf calls on the one thread that makes them all.
///
/// The library takes a global lock anyway, and HDF5 silences its diagnostics only on the thread
/// that used it first.
pub fn on_netcdf_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static THREAD: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(1);
        builder.thread_name(|_| "netcdf".to_owned()).build().expect("a thread can be started")
    });
    THREAD.install(work)
}

/// An open file that is known to be whole.
pub(crate) struct Dataset {
    pub(super) file: netcdf::File,
    data_file: DataFile,
}

impl Dataset {
    pub fn open(data_file: DataFile) -> Result<Self, Defect> {
        match data_file.format {
            Format::ClassicNetCdf => check_length(&data_file)?,
            Format::NetCdf4 => {}
            _ => {
                refuse!("is not a NetCDF file; convert it, as cfgrib does for GRIB")
            }
        }
        // libnetcdf would take a relative path that looks like an address for one.
        let file = netcdf::open(std::path::absolute(data_file.path())?)?;
        Ok(Self { file, data_file })
    }

    /// The path that the user gave, before any unpacking.
    pub(super) fn original_path(&self) -> &Path {
        &self.data_file.original
    }

    pub fn text(&self, attribute: &str) -> Option<String> {
        as_text(self.file.attribute(attribute)?.value().ok()?)
    }

    /// What the file says that it is.
    pub fn titles(&self) -> String {
        ["title", "Title", "dataset_title"]
            .map(|name| self.text(name).unwrap_or_default())
            .join(" ")
    }
}

/// libnetcdf reads a truncated classic file without complaint, with zeros for what is missing.
fn check_length(data_file: &DataFile) -> Result<(), Defect> {
    // Opening checks the record variables, which leaves the fixed ones.
    let header = netcdf_reader::NcFile::open(data_file.path())?;
    for variable in header.variables()?.iter().filter(|variable| !variable.is_record_var) {
        let value_size = variable.dtype.size().map_err(netcdf_reader::Error::from)? as u64;
        let size = variable.shape().into_iter().fold(value_size, u64::saturating_mul);
        let needed = variable.data_offset.saturating_add(size);
        if needed > data_file.bytes {
            refuse!("is truncated: it has {} bytes of at least {needed}", data_file.bytes);
        }
    }
    Ok(())
}

/// Reads part of a variable, unless that would take too much memory.
pub(super) fn read_values<T: NcTypeDescriptor + Copy>(
    variable: &Variable,
    part: Extents,
) -> Result<Vec<T>, Defect> {
    let chunk = variable.chunking().ok().flatten().unwrap_or_default();
    let chunk_bytes = chunk.into_iter().fold(variable.vartype().size(), usize::saturating_mul);
    let (name, megabytes) = (variable.name(), chunk_bytes / 1_000_000);
    if chunk_bytes > limits::CHUNK_BYTES {
        refuse!(
            "its variable {name} is stored in chunks of {megabytes} MB, and the limit is {} MB; \
             rewrite it with `nccopy -c time/1 IN.nc OUT.nc`",
            limits::CHUNK_BYTES / 1_000_000
        );
    }
    // HDF5 gives the same error whether a chunk is damaged or cannot be allocated.
    variable.get_values(part).map_err(|error| match megabytes {
        0 => error.into(),
        _ => defect!("is damaged, or memory ran out on its chunks of {megabytes} MB: {error}"),
    })
}
