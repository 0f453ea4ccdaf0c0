use chrono::{DateTime, Utc};
use formats::row;
use formats::write::Table;
use store::{RunRecord, Store};

use crate::database::Database;
use crate::output;

/// Show the outlook, the sources, the queue and the latest runs
#[derive(clap::Args)]
pub struct Status {
    /// How many of the runs that have ended to list
    #[arg(long, default_value_t = 10)]
    runs: u32,
    #[command(flatten)]
    database: Database,
}

impl Status {
    pub fn run(self) -> anyhow::Result<()> {
        let sections = self.database.operate(async |store| {
            Ok([
                outlook(store).await?,
                sources(store).await?,
                queue(store).await?,
                runs(store, self.runs).await?,
            ])
        })?;
        output::deliver(None, sections.join("\n").as_bytes())
    }
}

async fn outlook(store: &Store) -> anyhow::Result<String> {
    let Some(issue) = store.newest_outlook().await?.map(|newest| newest.issue) else {
        return Ok("No outlook has been published yet.\n".to_owned());
    };
    let kind = if issue.sample { "Sample outlook" } else { "Outlook" };
    let (init, revision, method, issued) =
        (issue.init, issue.revision, issue.method, time(issue.issued_at));
    Ok(format!("{kind} from {init} by {method}, revision {revision}, issued {issued}\n"))
}

async fn sources(store: &Store) -> anyhow::Result<String> {
    let rows = store.sources().await?.into_iter().map(|source| {
        let newest = source.newest.map(|month| month.to_string()).unwrap_or_default();
        row![source.name, newest, time(source.last_attempt), source.error.unwrap_or_default()]
    });
    Ok(Table::new("source,newest,checked,error", rows).text())
}

async fn queue(store: &Store) -> anyhow::Result<String> {
    let queues = store.queue_depths().await?.into_iter();
    let rows = queues
        .map(|queue| row![queue.worker, queue.waiting.to_string(), queue.running.to_string()]);
    Ok(Table::new("jobs for,waiting,running", rows).text())
}

async fn runs(store: &Store, ended: u32) -> anyhow::Result<String> {
    let mut runs = store.unfinished_runs().await?;
    runs.extend(store.ended_runs(ended).await?);
    let line = |run: RunRecord| {
        let progress = run.folds.map(|folds| format!("{}/{folds}", run.fitted)).unwrap_or_default();
        let init =
            run.plan.issue.map_or_else(|| run.plan.inits.to_string(), |init| init.to_string());
        let what = format!("{} ({})", run.plan.method, run.plan.protocol);
        let (id, purpose, state) =
            (run.id.to_string(), run.purpose.to_string(), run.state.to_string());
        row![id, purpose, what, init, state, progress, run.error.unwrap_or_default()]
    };
    Ok(Table::new("run,purpose,method,init,state,folds,error", runs.into_iter().map(line)).text())
}

fn time(time: DateTime<Utc>) -> String {
    time.format("%F %R UTC").to_string()
}
