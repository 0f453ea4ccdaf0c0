use std::time::Duration;

use climate::Inputs;
use pipeline::Method;
use runtime::Shutdown;
use store::Store;
use store::testing::TestDatabase;
use tokio::task::JoinSet;

pub fn settings(method: Method) -> predictor::Settings {
    let forecast = runtime::ForecastArgs { members: 8, ..Default::default() };
    let predictand = Some(Default::default());
    predictor::Settings {
        predictand,
        method,
        forecast,
        no_backfill: true,
        worker: Default::default(),
    }
}

/// A predictor and some trainers.
pub struct Workers {
    tasks: JoinSet<anyhow::Result<()>>,
    shutdown: Shutdown,
}

impl Workers {
    pub fn start(database: &TestDatabase, settings: &predictor::Settings, trainers: usize) -> Self {
        let store = || Store::connect(&database.url).unwrap();
        let (mut tasks, shutdown) = (JoinSet::new(), Shutdown::new());
        tasks.spawn(predictor::run(store(), settings.clone(), shutdown.clone()));
        for _ in 0..trainers {
            tasks.spawn(iod_trainer::run(store(), settings.worker, shutdown.clone()));
        }
        Self { tasks, shutdown }
    }

    pub async fn stop(self) {
        self.shutdown.cancel();
        self.tasks.join_all().await.into_iter().for_each(Result::unwrap);
    }
}

pub async fn ingest(store: &Store, inputs: &Inputs) {
    store.start_cycle(&store.put_inputs(inputs).await.unwrap(), false).await.unwrap();
}

/// The limit only keeps a broken test from hanging.
pub async fn until<T>(look: impl AsyncFn() -> Option<T>) -> T {
    for _ in 0..6000 {
        if let Some(found) = look().await {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("it never happened");
}
