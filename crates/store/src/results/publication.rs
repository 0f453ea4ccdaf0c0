//! Whether a run's outlook enters the archive.

use climate::{Month, Predictand};
use pipeline::{Outlook, Protocol};
use sqlx::PgConnection;

use super::outlooks::{Row, select_outlooks, served};
use crate::error::parse;
use crate::stored::{self, Format};
use crate::{Purpose, Result, RunRecord, runs};

/// Publishes a run's outlook if it is news, and gives its revision.
pub(crate) async fn archive(
    connection: &mut PgConnection,
    run: &RunRecord,
    outlook: &Outlook,
) -> Result<Option<u32>> {
    let (method, init) = (outlook.method.to_string(), outlook.init.to_string());
    let predictand = run.plan.settings.index.predictand;
    let (sample, newest_ever, earlier): (bool, String, i64) = sqlx::query_as(
        "select bool_or(sample), max(newest_init),
             (select count(*) from outlooks where (method, init, predictand) = ($1, $2, $3))
         from snapshots",
    )
    .bind(&method)
    .bind(&init)
    .bind(predictand.name)
    .fetch_one(&mut *connection)
    .await?;
    let retrospective = outlook.is_retrospective(Some(parse::<Month>(&newest_ever)?));
    let is_news = match run.purpose {
        // It enters only as the first of an earlier init, so that it never displaces an issue.
        Purpose::Request => {
            retrospective && earlier == 0 && has_the_usual_settings(connection, run).await?
        }
        purpose => !repeats(connection, purpose, predictand, outlook).await?,
    };
    if !is_news {
        return Ok(None);
    }
    let revision = earlier as u32 + 1;
    sqlx::query(
        "insert into outlooks
             (method, init, revision, run, main, sample, retrospective, outlook, format, predictand)
         values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
    )
    .bind(method)
    .bind(init)
    .bind(revision as i32)
    .bind(run.id)
    .bind(run.purpose == Purpose::Outlook)
    .bind(sample)
    .bind(retrospective)
    .bind(stored::to_json::<stored::Outlook, _>(outlook)?)
    .bind(Format::OUTLOOK.0)
    .bind(predictand.name)
    .execute(connection)
    .await?;
    Ok(Some(revision))
}

async fn has_the_usual_settings(connection: &mut PgConnection, run: &RunRecord) -> Result<bool> {
    let usual =
        runs::cycles(connection).await?.iter().any(|cycle| cycle.settings == run.plan.settings);
    Ok(usual && run.plan.protocol == Protocol::Nested)
}

/// Whether it is the same as the last outlook of its kind, even a withdrawn one, or as the one
/// that is served in place of a later month that was withdrawn.
async fn repeats(
    connection: &mut PgConnection,
    purpose: Purpose,
    predictand: Predictand,
    new: &Outlook,
) -> Result<bool> {
    let query = select_outlooks!(
        "where (main, predictand) = ($1, $4) and (main or (method, init) = ($2, $3))
         order by id desc limit 1"
    );
    let query = query.bind(purpose == Purpose::Outlook).bind(new.method.to_string());
    let last = query
        .bind(new.init.to_string())
        .bind(predictand.name)
        .fetch_optional(&mut *connection)
        .await?;
    let last = match last.and_then(Row::read_or_skip) {
        Some(last) if last.issue.withdrawn && last.issue.init > new.init => {
            served(connection, predictand).await?
        }
        last => last,
    };
    Ok(last.is_some_and(|last| last.outlook == *new))
}
