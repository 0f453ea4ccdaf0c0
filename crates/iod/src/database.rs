//! Where the services' database is: at `DATABASE_URL`, or else private, in a folder.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use local_postgres::Cluster;
use runtime::Task;
use store::Store;

const CHECK_EVERY: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Database {
    /// A Postgres database to use in place of a private one
    #[arg(long, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
    /// The folder of the private database [default: sample, live or files in ~/.local/share/iod;
    /// as root, in /var/lib/iod]
    #[arg(long, env = "IOD_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

/// A database that answers for as long as this is kept.
pub struct Opened {
    pub url: String,
    cluster: Option<Cluster>,
}

impl Opened {
    fn at(url: String) -> Self {
        Self { url, cluster: None }
    }

    fn start(folder: &Path) -> anyhow::Result<Self> {
        let cluster = Cluster::start(folder)?;
        Ok(Self { url: cluster.url(), cluster: Some(cluster) })
    }

    /// Starts a private Postgres again whenever it has died. It ends only if that fails.
    pub async fn keep_running(&mut self, task: Task) -> anyhow::Result<Infallible> {
        let Some(cluster) = &mut self.cluster else { return std::future::pending().await };
        loop {
            tokio::time::sleep(CHECK_EVERY).await;
            if !cluster.is_running() {
                tokio::task::block_in_place(|| cluster.restart())?;
                task.failed("it had stopped, and was started again").await;
                task.succeeded().await;
            }
        }
    }
}

impl Database {
    /// Creates the private database if need be. By default each kind of data has its own.
    pub fn open_to_serve(&self, kind: &str) -> anyhow::Result<Opened> {
        let folder = match (&self.database_url, &self.data_dir) {
            (Some(url), _) => return Ok(Opened::at(url.clone())),
            (None, Some(folder)) => folder.clone(),
            (None, None) => home()?.join(kind),
        };
        tracing::info!("The database is in {}", folder.display());
        Opened::start(&folder)
    }

    /// Runs an operator's command on a database that exists, whether or not it is being served.
    pub fn operate<T>(
        &self,
        command: impl AsyncFnOnce(&Store) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let opened = self.open_existing()?;
        tokio::runtime::Runtime::new()?
            .block_on(async { command(&Store::connect(&opened.url)?).await })
    }

    fn open_existing(&self) -> anyhow::Result<Opened> {
        let folder = match (&self.database_url, &self.data_dir) {
            (Some(url), _) => return Ok(Opened::at(url.clone())),
            (None, Some(folder)) if Cluster::exists_in(folder) => folder.clone(),
            (None, Some(folder)) => bail!("there is no database in {}", folder.display()),
            (None, None) => default_folder()?,
        };
        Cluster::running_in(&folder)
            .map_or_else(|| Opened::start(&folder), |url| Ok(Opened::at(url)))
    }
}

/// The only default database that is running, or else the only one that there is.
fn default_folder() -> anyhow::Result<PathBuf> {
    let home = home()?;
    let entries = std::fs::read_dir(&home).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).collect();
    folders.retain(|folder| Cluster::exists_in(folder));
    if folders.iter().any(|folder| Cluster::running_in(folder).is_some()) {
        folders.retain(|folder| Cluster::running_in(folder).is_some());
    }
    match &folders[..] {
        [only] => Ok(only.clone()),
        [] => bail!("there is no database in {}: give --data-dir or DATABASE_URL", home.display()),
        _ => bail!("there are several databases in {}: choose one with --data-dir", home.display()),
    }
}

fn home() -> anyhow::Result<PathBuf> {
    // Under root, Postgres runs as another user, who may not enter root's home.
    if nix::unistd::Uid::effective().is_root() {
        return Ok("/var/lib/iod".into());
    }
    let data = std::env::var_os("XDG_DATA_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let data = data.or_else(|| Some(std::env::home_dir()?.join(".local/share")));
    Ok(data.context("there is no home folder: give --data-dir")?.join("iod"))
}
