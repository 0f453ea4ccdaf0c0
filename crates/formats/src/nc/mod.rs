//! NetCDF as the CF conventions describe it, and as providers bend them.

mod axis;
mod cube;
mod forecast_time;
mod select;
mod time;

use std::path::Path;
use std::sync::LazyLock;

use netcdf::{AttributeValue, Extents, NcTypeDescriptor, Variable};

pub(crate) use self::axis::{Axis, Role};
pub(crate) use self::cube::{Cube, Slab};
pub(crate) use self::forecast_time::ForecastAxes;
pub(crate) use self::select::Level;
use crate::container::{Container, Format};
use crate::error::{guarded_alike, problem, refuse};
use crate::{Problem, limits};

/// Runs libnetcdf calls on the one thread that makes them all.
///
/// The library takes a global lock anyway, and HDF5 silences its diagnostics only on the thread
/// that used it first.
pub fn on_netcdf_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static THREAD: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(1);
        builder.thread_name(|_| "netcdf".to_owned()).build().expect("a thread can be started")
    });
    THREAD.install(guarded_alike(work))
}

/// An open file that is known to be whole.
pub(crate) struct Dataset {
    file: netcdf::File,
    container: Container,
}

impl Dataset {
    pub fn open(container: Container) -> Result<Self, Problem> {
        match container.format {
            Format::ClassicNetCdf => check_length(&container)?,
            Format::NetCdf4 => {}
            Format::Grib2 | Format::Text => {
                refuse!("is not a NetCDF file; convert it, as cfgrib does for GRIB")
            }
        }
        // libnetcdf would take a relative path that looks like an address for one.
        let file = netcdf::open(std::path::absolute(container.path())?)?;
        Ok(Self { file, container })
    }

    /// The path that the user gave, before any unpacking.
    fn original_path(&self) -> &Path {
        &self.container.original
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
fn check_length(container: &Container) -> Result<(), Problem> {
    // Opening checks the record variables, which leaves the fixed ones.
    let header = netcdf_reader::NcFile::open(container.path())?;
    for variable in header.variables()?.iter().filter(|variable| !variable.is_record_var) {
        let value_size = variable.dtype.size().map_err(netcdf_reader::Error::from)? as u64;
        let size = variable.shape().into_iter().fold(value_size, u64::saturating_mul);
        let needed = variable.data_offset.saturating_add(size);
        if needed > container.bytes {
            refuse!("is truncated: it has {} bytes of at least {needed}", container.bytes);
        }
    }
    Ok(())
}

/// Reads part of a variable, unless that would take too much memory.
fn read_values<T: NcTypeDescriptor + Copy>(
    variable: &Variable,
    part: Extents,
) -> Result<Vec<T>, Problem> {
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
        _ => problem!("is damaged, or memory ran out on its chunks of {megabytes} MB: {error}"),
    })
}

fn as_text(value: AttributeValue) -> Option<String> {
    match value {
        AttributeValue::Str(text) => Some(text.trim().to_owned()),
        AttributeValue::Strs(texts) => Some(texts.join(" ")),
        _ => None,
    }
}

/// A text attribute in lower case; empty where there is none.
fn word(variable: &Variable, attribute: &str) -> String {
    attribute_text(variable, attribute).unwrap_or_default().to_lowercase()
}

fn attribute_text(variable: &Variable, attribute: &str) -> Option<String> {
    as_text(variable.attribute_value(attribute)?.ok()?)
}

fn numbers(variable: &Variable, attribute: &str) -> Vec<f64> {
    match variable.attribute_value(attribute).and_then(Result::ok) {
        Some(AttributeValue::Doubles(values)) => values,
        Some(AttributeValue::Floats(values)) => values.into_iter().map(f64::from).collect(),
        Some(AttributeValue::Ints(values)) => values.into_iter().map(f64::from).collect(),
        Some(AttributeValue::Shorts(values)) => values.into_iter().map(f64::from).collect(),
        Some(AttributeValue::Str(text)) => text.trim().parse().into_iter().collect(),
        value => value.and_then(|value| f64::try_from(value).ok()).into_iter().collect(),
    }
}
