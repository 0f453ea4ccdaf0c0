//! Where results go, and in what format.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use api::{Format, Reply, Several};
use tempfile::NamedTempFile;

#[derive(clap::Args)]
pub struct Output {
    /// table, csv or json; netcdf or cpt for forecasts and hindcasts; svg for a forecast or scores [default: table]
    #[arg(long)]
    format: Option<String>,
    /// Write to this file, in the format of its ending: .txt, .csv, .json, .nc, .tsv (CPT) or .svg
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

/// An output that has been checked, so that long work is not done in vain.
pub struct Destination {
    format: Format,
    out: Option<PathBuf>,
}

impl Output {
    pub fn check(self, allowed: &[Format]) -> anyhow::Result<Destination> {
        let by_ending = |path: &Path| {
            let ending = path.extension().unwrap_or_default().to_string_lossy();
            let endings: Vec<String> = allowed.iter().map(|f| format!(".{}", f.ending())).collect();
            Format::among(&ending, allowed).ok().with_context(|| {
                format!(
                    "{}: end its name in {}, or give --format",
                    path.display(),
                    endings.join(", ")
                )
            })
        };
        let format = match (self.format, &self.out) {
            (Some(name), _) => Format::among(&name, allowed)?,
            (None, Some(path)) => by_ending(path)?,
            (None, None) => Format::Table,
        };
        match &self.out {
            Some(path) => check_writable(path)?,
            None if format == Format::Netcdf && io::stdout().is_terminal() => {
                bail!("NetCDF is not text; give --out NAME.nc")
            }
            None => {}
        }
        Ok(Destination { format, out: self.out })
    }
}

impl Destination {
    /// One reply for each of the `asked` predictands that was not left out.
    pub fn write_all(
        &self,
        asked: usize,
        replies: impl IntoIterator<Item = impl Reply>,
    ) -> anyhow::Result<()> {
        deliver(
            self.out.as_deref(),
            &Several { replies: Vec::from_iter(replies), is_list: asked > 1 }
                .encode(self.format)?,
        )
    }
}

pub fn check_writable(path: &Path) -> anyhow::Result<()> {
    draft(path).map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// A file is replaced whole or not at all. A reader that has closed its pipe is no error.
pub fn deliver(out: Option<&Path>, bytes: &[u8]) -> anyhow::Result<()> {
    let written = match out {
        Some(path) => replace(path, bytes),
        None => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
    };
    let name = out.map_or("the output".to_owned(), |path| path.display().to_string());
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.with_context(|| format!("cannot write {name}")),
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Some((mut file, place)) = draft(path)? else { return fs::write(path, bytes) };
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(place)?;
    Ok(())
}

/// An empty file, and the place behind any links that it will take. `None` for a device or a pipe,
/// which is written directly.
fn draft(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let (place, permissions) = match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => return Ok(None),
        Ok(found) => (path.canonicalize()?, found.permissions()),
        Err(_) => (std::path::absolute(path)?, Permissions::from_mode(0o666)),
    };
    let folder = place.parent().ok_or(ErrorKind::IsADirectory)?;
    let file =
        tempfile::Builder::new().prefix(".iod-").permissions(permissions).tempfile_in(folder);
    // The error would name the temporary file, which the user never asked for.
    Ok(Some((file.map_err(|error| error.kind())?, place)))
}
