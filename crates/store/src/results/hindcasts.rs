use std::collections::BTreeMap;

use climate::{CalendarMonth, Predictand};
use pipeline::{Fitted, Forecast, Method, Protocol};
use sqlx::{PgConnection, PgExecutor};

use crate::error::parse;
use crate::stored::{self, Format};
use crate::{Result, RunId, Store, unreadable};

/// The run whose hindcasts are served for one predictand, method, protocol and init month.
#[derive(Debug, Clone, PartialEq)]
pub struct HindcastSet {
    pub predictand: Predictand,
    pub method: Method,
    pub protocol: Protocol,
    pub init_month: CalendarMonth,
    pub run: RunId,
}

pub(crate) async fn sets(executor: impl PgExecutor<'_>) -> Result<Vec<HindcastSet>> {
    let query = "select predictand, method, protocol, init_month, run from hindcast_sets
        order by 1, 2, 3, 4";
    let rows: Vec<(String, String, String, i32, RunId)> =
        sqlx::query_as(query).fetch_all(executor).await?;
    let readable = rows.iter().filter_map(|(predictand, method, protocol, month, run)| {
        let read = || {
            Ok(HindcastSet {
                predictand: parse(predictand)?,
                method: parse(method)?,
                protocol: parse(protocol)?,
                init_month: parse(&month.to_string())?,
                run: *run,
            })
        };
        let key = format_args!("{predictand} {method} {protocol} {month}");
        unreadable::skip("hindcast_sets", key, read())
    });
    Ok(readable.collect())
}

pub(crate) async fn stop_serving(connection: &mut PgConnection, set: &HindcastSet) -> Result<()> {
    sqlx::query(
        "delete from hindcast_sets
         where (predictand, method, protocol, init_month) = ($1, $2, $3, $4)",
    )
    .bind(set.predictand.to_string())
    .bind(set.method.to_string())
    .bind(set.protocol.to_string())
    .bind(set.init_month.number() as i32)
    .execute(connection)
    .await?;
    Ok(())
}

impl Store {
    /// In order of predictand. Only finished runs appear here; [`Store::unfinished_runs`] tells
    /// what is still to come.
    pub async fn hindcast_sets(&self) -> Result<Vec<HindcastSet>> {
        sets(&self.pool).await
    }

    /// A finished run's forecasts of one predictand by one method, by init and target. They never
    /// change. Those whose target had not been observed, such as the outlook's own, are among them.
    pub async fn hindcasts(
        &self,
        run: RunId,
        predictand: Predictand,
        method: &Method,
    ) -> Result<Vec<Forecast>> {
        let lists: Vec<(i32, i32, String)> = sqlx::query_as(
            "select init_month, format, forecasts from hindcasts
             where (run, predictand, method) = ($1, $2, $3)",
        )
        .bind(run)
        .bind(predictand.to_string())
        .bind(method.to_string())
        .fetch_all(&self.pool)
        .await?;
        let read = |(month, format, json): (i32, i32, String)| {
            let known = Format::HINDCASTS.check(format);
            let list = known.and_then(|()| stored::from_json::<Vec<stored::Forecast>, _>(&json));
            let key = format_args!("{run} {predictand} {method} {month}");
            unreadable::skip::<Vec<_>>("hindcasts", key, list)
        };
        let mut forecasts: Vec<Forecast> = lists.into_iter().filter_map(read).flatten().collect();
        forecasts.sort_by_key(|forecast| (forecast.init, forecast.target));
        Ok(forecasts)
    }
}

pub(crate) async fn insert_forecasts(
    connection: &mut PgConnection,
    run: RunId,
    fitted: &[Fitted],
) -> Result<()> {
    let mut lists: BTreeMap<_, Vec<stored::Forecast>> = BTreeMap::new();
    for forecast in fitted.iter().flat_map(|fold| &fold.forecasts) {
        let key = (forecast.predictand, &forecast.method, forecast.init.calendar());
        lists.entry(key).or_default().push(stored::form(forecast));
    }
    for ((predictand, method, init), forecasts) in lists {
        sqlx::query("insert into hindcasts values ($1, $2, $3, $4, $5, $6)")
            .bind(run)
            .bind(method.to_string())
            .bind(init.number() as i32)
            .bind(serde_json::to_string(&forecasts)?)
            .bind(Format::HINDCASTS.0)
            .bind(predictand.to_string())
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

/// Serves a run's hindcasts in place of those of earlier runs. A request's stay its own.
pub(crate) async fn make_current(connection: &mut PgConnection, run: RunId) -> Result<()> {
    sqlx::query(
        "insert into hindcast_sets
         select method, plan ->> 'protocol', init_month, run, predictand
         from hindcasts join runs on id = run where run = $1 and purpose <> 'request'
         on conflict (predictand, method, protocol, init_month)
         do update set run = greatest(excluded.run, hindcast_sets.run)",
    )
    .bind(run)
    .execute(connection)
    .await?;
    Ok(())
}
