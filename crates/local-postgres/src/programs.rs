//! Finding Postgres's server programs, and the user who may run them.

use std::path::PathBuf;

use nix::unistd::{Uid, User};

use super::ClusterError;

/// Debian and Ubuntu keep the server off `PATH`, in a folder per major version.
const DEBIAN_VERSIONS: &str = "/usr/lib/postgresql";

/// The programs of `version` if they are installed, or else the newest, or else those on `PATH`.
pub(super) fn folder(version: Option<u32>) -> Result<PathBuf, ClusterError> {
    let mut installed: Vec<u32> = std::fs::read_dir(DEBIAN_VERSIONS)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .collect();
    installed.sort_unstable();
    let versions = version.into_iter().chain(installed.into_iter().rev());
    let path = std::env::var_os("PATH").unwrap_or_default();
    versions
        .map(|version| PathBuf::from(format!("{DEBIAN_VERSIONS}/{version}/bin")))
        .chain(std::env::split_paths(&path))
        .find(|folder| folder.join("initdb").is_file())
        .ok_or(ClusterError::NotInstalled)
}

/// Postgres refuses to run as root, so root lends the cluster to the `postgres` user.
pub(super) fn other_user() -> Result<Option<User>, ClusterError> {
    if !Uid::effective().is_root() {
        return Ok(None);
    }
    User::from_name("postgres").ok().flatten().map(Some).ok_or(ClusterError::NoUser)
}
