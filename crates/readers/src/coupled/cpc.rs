//! The names of CPC's files, such as `CFSv2.tmpsfc.202610.ENSMEAN.fcst.nc`. Inside, the variable is
//! always `fcst`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+)\.([a-z0-9]+)\.[0-9]{6}\.(ENSMEAN\.)?(fcst|anom)\.nc|^(.+)\.tmpsfc\.")
        .expect("the pattern is valid")
});

#[derive(Clone, Copy)]
pub(super) struct CpcName<'a> {
    pub system: &'a str,
    pub variable: &'a str,
}

impl<'a> CpcName<'a> {
    pub fn of(path: &'a Path) -> Option<Self> {
        let parts = NAME.captures(path.file_name()?.to_str()?)?;
        let system = parts.get(1).or(parts.get(5))?.as_str();
        Some(Self { system, variable: parts.get(2).map_or("tmpsfc", |part| part.as_str()) })
    }

    pub fn is_sst(self) -> bool {
        ["tmpsfc", "sst"].contains(&self.variable)
    }
}

/// CPC keeps all variables in one folder. Beside files of SST, the others are passed over.
pub(super) fn keep_sst_files(files: &mut Vec<PathBuf>) {
    if files.iter().any(|file| CpcName::of(file).is_some_and(CpcName::is_sst)) {
        files.retain(|file| CpcName::of(file).is_none_or(CpcName::is_sst));
    }
}
