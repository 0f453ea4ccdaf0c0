use std::net::SocketAddr;

use climate::Predictand;
use runtime::{Logging, Shutdown, Task};
use store::Store;
use tokio::task::JoinSet;

use crate::database::{Database, Opened};

/// Run all four services in one process. Without --live or data it serves the bundled sample
#[derive(clap::Args)]
pub struct Serve {
    #[command(flatten, next_help_heading = "Data")]
    ingest: ingest::Settings,
    #[command(flatten, next_help_heading = "Forecast")]
    predictor: predictor::Settings,
    #[command(flatten, next_help_heading = "Serving")]
    gateway: gateway::Settings,
    /// Also serve /healthz, /readyz and /metrics at this address
    #[arg(long, env = "IOD_OPERATIONS_LISTEN", value_name = "ADDRESS")]
    operations_listen: Option<SocketAddr>,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    logging: Logging,
}

impl Serve {
    pub fn run(self) -> anyhow::Result<()> {
        self.predictor.forecast.settings().check()?;
        self.logging.install();
        let mut database = self.database.open_to_serve(self.ingest.kind())?;
        runtime::run(|shutdown| self.services(&mut database, shutdown))
    }

    async fn services(self, database: &mut Opened, shutdown: Shutdown) -> anyhow::Result<()> {
        let url = &database.url.clone();
        let Some(store) = runtime::connect(url, &shutdown).await? else { return Ok(()) };
        if let Some(address) = self.operations_listen {
            runtime::serve_operations(address, &store).await?;
        }
        let postgres = Task::new(&store, "private Postgres");
        tokio::spawn(announce_outlooks(store, self.gateway.listen));

        // Each has its own connections, so that none can starve another.
        let mut services = JoinSet::new();
        let worker = self.predictor.worker;
        services.spawn(gateway::run(Store::connect(url)?, self.gateway, shutdown.clone()));
        services.spawn(ingest::run(Store::connect(url)?, self.ingest, shutdown.clone()));
        services.spawn(predictor::run(Store::connect(url)?, self.predictor, shutdown.clone()));
        services.spawn(trainer::run(Store::connect(url)?, worker, shutdown.clone()));

        tokio::select! {
            outcome = join_all(services, shutdown) => outcome,
            Err(error) = database.keep_running(postgres) => Err(error),
        }
    }
}

/// If one service fails, the others are stopped.
async fn join_all(
    mut services: JoinSet<anyhow::Result<()>>,
    shutdown: Shutdown,
) -> anyhow::Result<()> {
    let mut outcome = Ok(());
    while let Some(ended) = services.join_next().await {
        outcome = outcome.and(ended.unwrap_or_else(|panic| Err(panic.into())));
        if outcome.is_err() {
            shutdown.cancel();
        }
    }
    outcome
}

/// Tells the person at the terminal where to look, now and after each new outlook.
async fn announce_outlooks(store: Store, address: SocketAddr) {
    let (mut changes, mut announced) = (store.watch_changes(), None);
    while changes.changed().await.is_ok() {
        let Ok(Some(newest)) = store.newest_outlook(Predictand::default()).await else { continue };
        if announced.replace(newest.issue.id) != Some(newest.issue.id) {
            let kind = if newest.issue.sample { "sample outlook" } else { "outlook" };
            // Only the gateway knows which port 0 became, and it has said so.
            let site =
                if address.port() == 0 { String::new() } else { format!("http://{address}") };
            let init = newest.issue.init;
            tracing::info!("The {kind} from {init} is ready: see {site}/ or {site}/v1/outlook");
        }
    }
}
