//! Storing what each step of a run has computed.

use std::collections::BTreeMap;

use climate::{Month, Predictand};
use pipeline::{Fitted, Publication, Screened, Survey};
use sqlx::types::Json;
use sqlx::{Postgres, Transaction};

use super::jobs::{self, Job, Step};
use super::{Purpose, RunId, RunRecord, RunState, record, retention, schedule};
use crate::error::parse;
use crate::stored::packed::{pack, unpack};
use crate::stored::{self, Format};
use crate::{Result, Store, inputs, results};

/// A job is parked once this many processes have begun it and never come back.
const MAX_LOST_WORKERS: i64 = 4;

/// A run that is under way, and the transaction that keeps it so.
type Running = (Transaction<'static, Postgres>, RunRecord);

impl Store {
    /// Notes that `process` begins a job. Gives the job's run, unless there is nothing to do.
    pub async fn begin_job(&self, job: Job, process: &str) -> Result<Option<RunRecord>> {
        // A start that a crash of the database forgets does no harm, so it need not wait for the disk.
        let begun: Option<(i32, String, i64)> = sqlx::query_as(concat!(
            "with r as (select * from runs where id = $1 and state = 'running'),
                  this as (insert into job_starts select id, $2, $3 from r on conflict do nothing)
             select ",
            record::columns!(),
            ", (select count(*) from job_starts where (run, job) = ($1, $2) and process <> $3)
             from r, set_config('synchronous_commit', 'off', true)"
        ))
        .bind(job.run)
        .bind(job.step.to_string())
        .bind(process)
        .fetch_optional(&self.pool)
        .await?;
        let Some((format, run, lost)) = begun else { return Ok(None) };
        if job.step != Step::Split && self.restart_after_upgrade(job.run).await? {
            return Ok(None);
        }
        if lost < MAX_LOST_WORKERS {
            return RunRecord::read(format, &run).map(Some);
        }
        let Some((mut transaction, _)) = self.while_running(job.run).await? else {
            return Ok(None);
        };
        let error = format!("{lost} workers died during the job `{}`; out of memory?", job.step);
        schedule::end(&mut transaction, job.run, RunState::Parked, Some(&error)).await?;
        schedule::advance(transaction).await?;
        tracing::error!(run = job.run, error, "Parked the run; `iod retry` resumes it");
        Ok(None)
    }

    /// Starts a run again if another release began it, whose results this one cannot read.
    /// Answers whether it did.
    async fn restart_after_upgrade(&self, run: RunId) -> Result<bool> {
        let query =
            sqlx::query_scalar("select exists (select from folds where run = $1 and format <> $2)");
        let foreign = query.bind(run).bind(Format::FOLD.0).fetch_one(&self.pool).await?;
        if foreign && let Some((mut transaction, run)) = self.while_running(run).await? {
            jobs::enqueue(&mut transaction, &run, Step::Split).await?;
            transaction.commit().await?;
        }
        Ok(foreign)
    }

    /// A process that stops in good order was not killed by its jobs.
    pub async fn forget_starts(&self, process: &str) -> Result<()> {
        let query = sqlx::query("delete from job_starts where process = $1");
        query.bind(process).execute(&self.pool).await?;
        Ok(())
    }

    /// Records the folds, and enqueues whatever each still lacks.
    pub async fn save_folds(&self, run: RunId, inits: &[Month]) -> Result<()> {
        let Some((mut transaction, run)) = self.while_running(run).await? else { return Ok(()) };
        sqlx::query(
            "insert into folds (run, init, format) select $1, unnest($2), $3
             on conflict (run, init) do update set (screened, fitted, format) = (null, null, $3)
             where folds.format <> $3",
        )
        .bind(run.id)
        .bind(inits.iter().map(Month::to_string).collect::<Vec<_>>())
        .bind(Format::FOLD.0)
        .execute(&mut *transaction)
        .await?;
        let lacking: Vec<(String, bool)> = sqlx::query_as(
            "select init, screened is not null from folds where run = $1 and fitted is null",
        )
        .bind(run.id)
        .fetch_all(&mut *transaction)
        .await?;
        for (init, screened) in lacking {
            let step = if screened { Step::Fit } else { Step::Screen };
            jobs::enqueue(&mut transaction, &run, step(parse(&init)?)).await?;
        }
        count_progress(transaction, &run).await
    }

    pub async fn save_screened(&self, run: RunId, screened: &Screened) -> Result<()> {
        let update =
            "update folds set screened = $3 where (run, init) = ($1, $2) and screened is null";
        let saved = self.save_once(update, run, screened.init, pack(screened)?);
        let Some((mut transaction, run)) = saved.await? else { return Ok(()) };
        jobs::enqueue(&mut transaction, &run, Step::Fit(screened.init)).await?;
        count_progress(transaction, &run).await
    }

    /// `None` once the fold has been fitted, or its run has ended.
    pub async fn fold_to_fit(&self, run: RunId, init: Month) -> Result<Option<Screened>> {
        let bytes: Option<Vec<u8>> = sqlx::query_scalar(
            "select screened from folds
             where (run, init) = ($1, $2) and screened is not null and fitted is null",
        )
        .bind(run)
        .bind(init.to_string())
        .fetch_optional(&self.pool)
        .await?;
        bytes.map(|bytes| unpack(&bytes)).transpose()
    }

    pub async fn save_fitted(&self, run: RunId, fitted: &Fitted) -> Result<()> {
        let update = "update folds set fitted = $3 where (run, init) = ($1, $2) and fitted is null";
        let saved = self.save_once(update, run, fitted.init, pack(fitted)?);
        let Some((transaction, run)) = saved.await? else { return Ok(()) };
        count_progress(transaction, &run).await
    }

    /// `None` if the run has ended, or another worker stored this result first.
    async fn save_once(
        &self,
        update: &'static str,
        run: RunId,
        init: Month,
        result: Vec<u8>,
    ) -> Result<Option<Running>> {
        let Some((mut transaction, run)) = self.while_running(run).await? else { return Ok(None) };
        let update = sqlx::query(update).bind(run.id).bind(init.to_string()).bind(result);
        let saved = update.execute(&mut *transaction).await?.rows_affected() > 0;
        Ok(saved.then_some((transaction, run)))
    }

    /// Both steps' results for every fitted fold, by init. It is empty once the run is done.
    pub async fn fitted_folds(&self, run: RunId) -> Result<(Vec<Screened>, Vec<Fitted>)> {
        let rows: Vec<(Vec<u8>, Vec<u8>)> = sqlx::query_as(
            "select screened, fitted from folds where run = $1 and fitted is not null order by init",
        )
        .bind(run)
        .fetch_all(&self.pool)
        .await?;
        let decode = |(screened, fitted): &(Vec<u8>, Vec<u8>)| {
            Ok((unpack::<Screened>(screened)?, unpack::<Fitted>(fitted)?))
        };
        rows.iter().map(decode).collect()
    }

    /// Makes all of a run's results visible at once. Gives the revision of each outlook that was news.
    pub async fn publish(
        &self,
        run: RunId,
        publication: &Publication,
        fitted: &[Fitted],
        surveys: &[Survey],
    ) -> Result<BTreeMap<Predictand, u32>> {
        let mut revisions = BTreeMap::new();
        let Some((mut transaction, run)) = self.while_running(run).await? else {
            return Ok(revisions);
        };
        for outlook in &publication.outlooks {
            let outlook =
                &inputs::list_missing(&mut *transaction, run.snapshot, outlook.clone()).await?;
            let main_is_news = revisions.contains_key(&run.plan.main());
            let revision = results::archive(&mut transaction, &run, outlook, main_is_news).await?;
            revisions.extend(revision.map(|revision| (outlook.index.predictand, revision)));
            if run.purpose == Purpose::Request {
                let keep = sqlx::query("update runs set outlook = $2 where id = $1").bind(run.id);
                keep.bind(stored::to_json::<stored::Outlook, _>(outlook)?)
                    .execute(&mut *transaction)
                    .await?;
            }
        }
        let left_out = publication.left_out.iter().map(|out| (out.predictand, &out.reason));
        let keep = sqlx::query("update runs set left_out = $2 where id = $1").bind(run.id);
        keep.bind(Json(BTreeMap::from_iter(left_out))).execute(&mut *transaction).await?;
        results::insert_forecasts(&mut transaction, run.id, fitted).await?;
        results::insert_surveys(&mut transaction, run.id, surveys).await?;
        results::make_current(&mut transaction, run.id).await?;
        schedule::end(&mut transaction, run.id, RunState::Done, None).await?;
        retention::prune(&mut transaction).await?;
        schedule::advance(transaction).await?;
        Ok(revisions)
    }

    /// Ends a run with its error, and lets the others go on. False if it had ended already.
    pub async fn fail_run(&self, run: RunId, error: &str) -> Result<bool> {
        let Some((mut transaction, _)) = self.while_running(run).await? else { return Ok(false) };
        schedule::end(&mut transaction, run, RunState::Failed, Some(error)).await?;
        schedule::advance(transaction).await?;
        Ok(true)
    }

    async fn while_running(&self, run: RunId) -> Result<Option<Running>> {
        let mut transaction = self.begin_exclusive().await?;
        let run = record::find(&mut *transaction, run).await?;
        Ok(run.filter(|run| run.state == RunState::Running).map(|run| (transaction, run)))
    }
}

/// Updates a run's counts, enqueues its last step once every fold is fitted, and commits.
async fn count_progress(mut transaction: Transaction<'_, Postgres>, run: &RunRecord) -> Result<()> {
    let complete = sqlx::query_scalar(
        "update runs set (folds, screened, fitted) = (
             select count(*), count(f.screened), count(f.fitted) from folds f where run = $1
         ) where id = $1 returning fitted = folds",
    )
    .bind(run.id)
    .fetch_one(&mut *transaction)
    .await?;
    if complete {
        jobs::enqueue(&mut transaction, run, Step::Publish).await?;
    }
    Ok(transaction.commit().await?)
}
