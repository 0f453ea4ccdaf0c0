//! Whether a run's outlook enters the archive. Ingest's `review` decides when revised inputs start a
//! run at all.

use std::cmp::Ordering;

use climate::Month;
use pipeline::{Outlook, Protocol, TargetOutlook};
use sqlx::PgConnection;

use super::outlooks::{Published, Row, select_outlooks, served};
use crate::error::parse;
use crate::stored::{self, Format};
use crate::{Purpose, Result, RunRecord, runs};

/// Forecasts whose means differ by less than this share of the climate's spread say the same.
const SAME_FORECAST: f64 = 0.1;

/// Publishes a run's outlook if it is news, and gives its revision. `main_is_news` says that the
/// run's main predictand has just had an outlook published.
pub(crate) async fn archive(
    connection: &mut PgConnection,
    run: &RunRecord,
    outlook: &Outlook,
    main_is_news: bool,
) -> Result<Option<u32>> {
    let (method, init) = (outlook.method.to_string(), outlook.init.to_string());
    let predictand = outlook.index.predictand;
    let (sample, newest_ever, earlier): (bool, String, i64) = sqlx::query_as(
        "select bool_or(sample), max(newest_init),
             (select count(*) from outlooks where (method, init, predictand) = ($1, $2, $3))
         from snapshots",
    )
    .bind(&method)
    .bind(&init)
    .bind(predictand.to_string())
    .fetch_one(&mut *connection)
    .await?;
    let retrospective = outlook.is_retrospective(Some(parse::<Month>(&newest_ever)?));
    let is_news = match run.purpose {
        // It enters only as the first of an earlier init, so that it never displaces an issue.
        Purpose::Request => {
            retrospective && earlier == 0 && has_the_usual_settings(connection, run).await?
        }
        _ => !repeats(connection, run, outlook, main_is_news).await?,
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
    .bind(predictand.to_string())
    .execute(connection)
    .await?;
    Ok(Some(revision))
}

async fn has_the_usual_settings(connection: &mut PgConnection, run: &RunRecord) -> Result<bool> {
    let usual = runs::last_cycle(connection)
        .await?
        .is_some_and(|cycle| cycle.settings == run.plan.settings);
    Ok(usual && run.plan.protocol == Protocol::Nested)
}

/// Whether `new` says nothing that is not published. It is compared with the last outlook of its
/// predictand; if that is of a later month and withdrawn, with the one that is served instead.
async fn repeats(
    connection: &mut PgConnection,
    run: &RunRecord,
    new: &Outlook,
    main_is_news: bool,
) -> Result<bool> {
    let query = select_outlooks!(
        "where (main, predictand) = ($1, $2) and (main or (method, init) = ($3, $4))
         order by id desc limit 1"
    );
    let query = query.bind(run.purpose == Purpose::Outlook).bind(new.index.predictand.to_string());
    let query = query.bind(new.method.to_string()).bind(new.init.to_string());
    let Some(last) = query.fetch_optional(&mut *connection).await?.and_then(Row::read_or_skip)
    else {
        return Ok(false);
    };
    match last.issue.init.cmp(&new.init) {
        Ordering::Greater if last.issue.withdrawn => Ok(served(connection, new.index.predictand)
            .await?
            .is_some_and(|own| own.outlook == *new)),
        Ordering::Equal if last.issue.withdrawn => {
            // What corrected the main predictand has corrected those withdrawn with it.
            Ok(!main_is_news && has_the_same_fault(connection, &last, run, new).await?)
        }
        _ => Ok(last.outlook == *new),
    }
}

/// A routine revision of some other month must not bring a withdrawn outlook back: the same maps
/// of the init with much the same forecast are the same fault.
async fn has_the_same_fault(
    connection: &mut PgConnection,
    withdrawn: &Published,
    run: &RunRecord,
    new: &Outlook,
) -> Result<bool> {
    let same_maps = sqlx::query_scalar(
        "select not exists (
             select from frames where month = $3
               and id in (select unnest(frames) from snapshots where id = $1)
               and id not in (select unnest(frames) from snapshots where id = $2)
         )",
    );
    let same_maps =
        same_maps.bind(withdrawn.issue.snapshot).bind(run.snapshot).bind(new.init.to_string());
    let old = &withdrawn.outlook;
    let alike = |(old, new): (&TargetOutlook, &TargetOutlook)| {
        (old.mean - new.mean).abs() <= SAME_FORECAST * old.climate_spread
    };
    let same_settings = (&old.method, old.threshold) == (&new.method, new.threshold);
    Ok(same_maps.fetch_one(connection).await?
        && same_settings
        && old.targets.iter().zip(&new.targets).all(alike))
}
