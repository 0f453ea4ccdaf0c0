//! A private Postgres for `iod serve`, reachable only through a Unix socket in a private folder.

mod programs;

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use nix::unistd::{Uid, User};
use sha2::{Digest, Sha256};

/// How long a previous owner's server may take to stop.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);
const RESTART_PATIENCE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(25);

#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error("Postgres is not installed: install it (apt install postgresql), or set DATABASE_URL")]
    NotInstalled,
    #[error("Postgres will not run as root, and there is no user `postgres` to run it as")]
    NoUser,
    #[error("{0} is in use by another iod; stop that one, or choose another --data-dir")]
    InUse(PathBuf),
    #[error(
        "as root, Postgres runs as the user `postgres`, who may not enter {0}; \
         choose a --data-dir elsewhere, such as /var/lib/iod"
    )]
    Unreachable(PathBuf),
    #[error("{0} is not a folder of the user who runs Postgres")]
    NotOurs(PathBuf),
    #[error("Postgres did not start in {folder}:\n{log}")]
    DidNotStart { folder: PathBuf, log: String },
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> ClusterError {
    move |cause| ClusterError::Io { path: path.to_owned(), cause }
}

/// A running cluster. It stops when this is dropped, or when the process ends in any way.
#[derive(Debug)]
pub struct Cluster {
    supervisor: Child,
    folder: PathBuf,
    socket: PathBuf,
}

impl Cluster {
    /// Starts the cluster in `folder`, creating it if need be. Blocks until it answers.
    pub fn start(folder: &Path) -> Result<Self, ClusterError> {
        Self::launch(folder, false)
    }

    pub fn is_running(&self) -> bool {
        Self::running_in(&self.folder).is_some()
    }

    /// Starts the server again after it has died. Its last processes may take a moment to end.
    pub fn restart(&mut self) -> Result<(), ClusterError> {
        self.supervisor.wait().map_err(at(&self.folder))?;
        let asked = Instant::now();
        *self = loop {
            match Self::start(&self.folder) {
                Err(ClusterError::DidNotStart { .. }) if asked.elapsed() < RESTART_PATIENCE => {
                    std::thread::sleep(20 * POLL);
                }
                started => break started?,
            }
        };
        Ok(())
    }

    pub fn exists_in(folder: &Path) -> bool {
        folder.join("postgres").is_dir()
    }

    /// The address of the cluster in `folder`, if one is running.
    pub fn running_in(folder: &Path) -> Option<String> {
        let socket = socket_folder(&folder.canonicalize().ok()?);
        let owner = fs::metadata(folder.join("postgres")).ok()?.uid();
        let ours = fs::symlink_metadata(&socket).ok()?.uid() == owner;
        std::os::unix::net::UnixStream::connect(socket.join(".s.PGSQL.5432")).ok()?;
        ours.then(|| url(&socket, "postgres"))
    }

    pub fn url(&self) -> String {
        self.url_of("postgres")
    }

    pub fn url_of(&self, database: &str) -> String {
        url(&self.socket, database)
    }

    /// A `disposable` cluster gives up durability for speed, and deletes `folder` when it stops.
    pub fn launch(folder: &Path, disposable: bool) -> Result<Self, ClusterError> {
        fs::create_dir_all(folder).map_err(at(folder))?;
        let folder = &folder.canonicalize().map_err(at(folder))?;
        let lock = lock(folder)?;
        let (home, socket) = (folder.join("postgres"), socket_folder(folder));
        let data = home.join("data");
        let version = fs::read_to_string(data.join("PG_VERSION")).ok();
        let programs = programs::folder(version.and_then(|text| text.trim().parse().ok()))?;
        let user = programs::other_user()?;
        if let Some(user) = &user {
            let_through(folder, user, disposable)?;
        }
        private_folder(&home, user.as_ref())?;
        private_folder(&socket, user.as_ref())?;

        let log = folder.join("postgres.log");
        let mut command = command_as("sh", user.as_ref());
        command
            .args(["-c", include_str!("supervise.sh"), "iod-postgres"])
            .args([
                &programs,
                &data,
                &socket,
                &if disposable { folder.clone() } else { PathBuf::new() },
            ])
            .arg(if disposable { "-c fsync=off -c max_connections=300" } else { "" })
            // Ctrl-C must reach the services first, so that they can hand back their jobs.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(lock)
            .stderr(File::create(&log).map_err(at(&log))?);
        let mut cluster = Self {
            supervisor: command.spawn().map_err(at(folder))?,
            folder: folder.clone(),
            socket,
        };

        let mut probe = command_as(programs.join("pg_isready"), None);
        probe
            .args(["--quiet", "--username=iod", "--dbname=postgres", "--host"])
            .arg(&cluster.socket);
        while !probe.status().map_err(at(&programs))?.success() {
            if cluster.supervisor.try_wait().map_err(at(folder))?.is_some() {
                let log = fs::read_to_string(&log).map_err(at(&log))?.trim().to_owned();
                return Err(ClusterError::DidNotStart { folder: folder.clone(), log });
            }
            std::thread::sleep(4 * POLL);
        }
        Ok(cluster)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Waiting closes the supervisor's input, which is its sign to stop the server.
        if let Err(error) = self.supervisor.wait() {
            tracing::warn!(%error, "Could not wait for Postgres to stop");
        }
    }
}

fn url(socket: &Path, database: &str) -> String {
    format!("postgres:///{database}?host={}&port=5432&user=iod", socket.display())
}

/// Not inside `folder`, because a socket's path may have only about a hundred bytes.
fn socket_folder(folder: &Path) -> PathBuf {
    let hash = Sha256::digest(folder.as_os_str().as_encoded_bytes());
    PathBuf::from(format!("/tmp/iod-{}", hex::encode(&hash[..8])))
}

/// The environment is emptied, since `PGPORT` and the like are meant for some other server.
fn command_as(program: impl AsRef<std::ffi::OsStr>, user: Option<&User>) -> Command {
    let mut command = Command::new(program);
    command.current_dir("/").env_clear().env("LC_ALL", "C");
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    if let Some(user) = user {
        command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
    }
    command
}

fn lock(folder: &Path) -> Result<File, ClusterError> {
    let path = folder.join("lock");
    let file = File::create(&path).map_err(at(&path))?;
    let asked = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(fs::TryLockError::Error(cause)) => return Err(at(&path)(cause)),
            Err(_) if asked.elapsed() > LOCK_PATIENCE => {
                return Err(ClusterError::InUse(folder.to_owned()));
            }
            Err(_) => std::thread::sleep(POLL),
        }
    }
}

/// Lets `user` pass through our own folder. The folders above it are not ours to change.
fn let_through(folder: &Path, user: &User, give: bool) -> Result<(), ClusterError> {
    let enters = |folder: &Path| {
        let status = command_as("test", Some(user)).arg("-x").arg(folder).status();
        status.is_ok_and(|status| status.success())
    };
    if let Some(closed) = folder.ancestors().skip(1).filter(|above| !enters(above)).last() {
        return Err(ClusterError::Unreachable(closed.to_owned()));
    }
    if give {
        std::os::unix::fs::chown(folder, Some(user.uid.as_raw()), None).map_err(at(folder))?;
    }
    let mode = fs::metadata(folder).map_err(at(folder))?.mode();
    fs::set_permissions(folder, Permissions::from_mode(mode | 0o001)).map_err(at(folder))
}

/// Whoever can enter the socket's folder is trusted, so another user's folder is refused.
fn private_folder(path: &Path, user: Option<&User>) -> Result<(), ClusterError> {
    let owner = user.map_or_else(Uid::effective, |user| user.uid).as_raw();
    match DirBuilder::new().mode(0o700).create(path) {
        Ok(()) => std::os::unix::fs::chown(path, Some(owner), None).map_err(at(path)),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            let found = fs::symlink_metadata(path).map_err(at(path))?;
            let ours = found.is_dir() && found.uid() == owner;
            ours.then_some(()).ok_or_else(|| ClusterError::NotOurs(path.to_owned()))
        }
        Err(cause) => Err(at(path)(cause)),
    }
}
