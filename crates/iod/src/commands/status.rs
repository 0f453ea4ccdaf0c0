use api::table::Table;
use chrono::{DateTime, Utc};
use climate::Predictand;
use pipeline::Plan;
use store::{Hold, Store};

use crate::database::Database;
use crate::output;

/// Show the outlook, the sources, what is held back, the background tasks, the queue and the latest runs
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
                holds(store).await?,
                tasks(store).await?,
                queue(store).await?,
                runs(store, self.runs).await?,
                unreadable_rows(store).await?,
            ])
        })?;
        let sections: Vec<_> = sections.into_iter().filter(|section| !section.is_empty()).collect();
        output::deliver(None, sections.join("\n").as_bytes())
    }
}

async fn outlook(store: &Store) -> anyhow::Result<String> {
    let Some(issue) = store.newest_outlook(Predictand::default()).await?.map(|newest| newest.issue)
    else {
        return Ok("No outlook has been published yet.\n".to_owned());
    };
    let kind = if issue.sample { "Sample outlook" } else { "Outlook" };
    let (init, revision, method, issued) =
        (issue.init, issue.revision, issue.method, time(issue.issued_at));
    let withdrawn = match (issue.withdrawn, store.last_outlook_is_withdrawn().await?) {
        (true, _) => ", and withdrawn",
        (_, true) => "; a later one was withdrawn",
        _ => "",
    };
    Ok(format!("{kind} from {init} by {method}, revision {revision}, issued {issued}{withdrawn}\n"))
}

async fn sources(store: &Store) -> anyhow::Result<String> {
    let sources = store.sources().await?;
    let table = Table::of(&sources)
        .column("source", |source| &source.name)
        .column("newest", |source| source.newest.map(|month| month.to_string()).unwrap_or_default())
        .column("checked", |source| time(source.last_attempt))
        .column("error", |source| source.error.as_deref().unwrap_or_default());
    Ok(table.build().text())
}

async fn holds(store: &Store) -> anyhow::Result<String> {
    let line = |hold: Hold| {
        let state = match (hold.accepted_at, hold.rejected_at) {
            (Some(_), _) => "Accepted",
            (_, Some(_)) => "Rejected",
            _ => "Awaits a correction or `iod accept`",
        };
        format!("{state}, {}: {}\n", hold.month, hold.reason)
    };
    Ok(store.holds().await?.into_iter().map(line).collect())
}

async fn tasks(store: &Store) -> anyhow::Result<String> {
    let tasks = store.tasks().await?;
    let table = Table::of(&tasks)
        .columns(["task", "state"], |task| [&task.name, task.state()])
        .column("failures", |task| task.failures.to_string())
        .column("last failure", |task| task.last_failure.map(time).unwrap_or_default())
        .column("error", |task| task.last_error.as_deref().unwrap_or_default());
    Ok(table.build().text())
}

/// Of the archive, and of whatever the sections before have read.
async fn unreadable_rows(store: &Store) -> anyhow::Result<String> {
    store.outlooks_after(0).await?;
    Ok(store::unreadable_rows()
        .iter()
        .map(|row| format!("Unreadable, and skipped: {row}\n"))
        .collect())
}

async fn queue(store: &Store) -> anyhow::Result<String> {
    let queues = store.queue_depths().await?;
    let table = Table::of(&queues)
        .column("jobs for", |queue| &*queue.worker)
        .columns(["waiting", "running"], |q| [q.waiting.to_string(), q.running.to_string()]);
    Ok(table.build().text())
}

async fn runs(store: &Store, ended: u32) -> anyhow::Result<String> {
    let mut runs = store.unfinished_runs().await?;
    runs.extend(store.ended_runs(ended).await?);
    let init = |plan: &Plan| plan.issue.map_or(plan.inits.to_string(), |init| init.to_string());
    let table = Table::of(&runs)
        .columns(["run", "purpose"], |run| [run.id.to_string(), run.purpose.to_string()])
        .column("method", |run| {
            format!("{} ({}) of {}", run.plan.method, run.plan.protocol, run.plan.main())
        })
        .columns(["init", "state"], |run| [init(&run.plan), run.state.to_string()])
        .column("folds", |run| {
            run.folds.map(|all| format!("{}/{all}", run.fitted)).unwrap_or_default()
        })
        .column("error", |run| run.error.as_deref().unwrap_or_default());
    Ok(table.build().text())
}

fn time(time: DateTime<Utc>) -> String {
    time.format("%F %R UTC").to_string()
}
