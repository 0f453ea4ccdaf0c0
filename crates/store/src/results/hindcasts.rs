use std::collections::BTreeMap;

use climate::{CalendarMonth, Predictand};
use pipeline::{Fitted, Forecast, Method, Protocol};
use sqlx::{PgConnection, PgExecutor};

use crate::error::parse;
use crate::stored::{self, Format};
use crate::{Result, RunId, Store, unreadable};

/// The run whose hindcasts are served for one method, protocol and init month.
#[derive(Debug, Clone, PartialEq)]
pub struct HindcastSet {
    pub method: Method,
    pub protocol: Protocol,
    pub init_month: CalendarMonth,
    pub run: RunId,
}

pub(crate) async fn sets(
    executor: impl PgExecutor<'_>,
    predictand: Predictand,
) -> Result<Vec<HindcastSet>> {
    let query = "select method, protocol, init_month, run from hindcast_sets where predictand = $1 order by 1, 2, 3";
    let rows: Vec<(String, String, i32, RunId)> =
        sqlx::query_as(query).bind(predictand.to_string()).fetch_all(executor).await?;
    let set = |(method, protocol, month, run): (String, String, i32, RunId)| {
        let read = || {
            let (method, protocol) = (parse(&method)?, parse(&protocol)?);
            Ok(HindcastSet { method, protocol, init_month: parse(&month.to_string())?, run })
        };
        unreadable::skip("hindcast_sets", format_args!("{method} {protocol} {month}"), read())
    };
    Ok(rows.into_iter().filter_map(set).collect())
}

impl Store {
    /// Only finished runs appear here; [`Store::unfinished_runs`] tells what is still to come.
    pub async fn hindcast_sets(&self, predictand: Predictand) -> Result<Vec<HindcastSet>> {
        sets(&self.pool, predictand).await
    }

    /// A finished run's forecasts by one method, by init and target. They never change.
    /// Those whose target had not been observed, such as the outlook's own, are among them.
    pub async fn hindcasts(&self, run: RunId, method: &Method) -> Result<Vec<Forecast>> {
        let lists: Vec<(i32, i32, String)> = sqlx::query_as(
            "select init_month, format, forecasts from hindcasts where (run, method) = ($1, $2)",
        )
        .bind(run)
        .bind(method.to_string())
        .fetch_all(&self.pool)
        .await?;
        let read = |(month, format, json): (i32, i32, String)| {
            let known = Format::HINDCASTS.check(format);
            let list = known.and_then(|()| stored::from_json::<Vec<stored::Forecast>, _>(&json));
            unreadable::skip::<Vec<_>>("hindcasts", format_args!("{run} {method} {month}"), list)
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
        let list = lists.entry((&forecast.method, forecast.init.calendar())).or_default();
        list.push(stored::form(forecast));
    }
    for ((method, init), forecasts) in lists {
        sqlx::query("insert into hindcasts values ($1, $2, $3, $4, $5)")
            .bind(run)
            .bind(method.to_string())
            .bind(init.number() as i32)
            .bind(serde_json::to_string(&forecasts)?)
            .bind(Format::HINDCASTS.0)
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
