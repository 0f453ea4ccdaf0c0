use climate::CalendarMonth;
use pipeline::{Forecast, Method, Protocol};
use serde::Deserialize;
use sqlx::PgConnection;
use sqlx::types::Json;

use crate::{Result, RunId, Store};

/// The run whose hindcasts are served for one method, protocol and init month.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct HindcastSet {
    pub method: Method,
    pub protocol: Protocol,
    pub init_month: CalendarMonth,
    pub run: RunId,
}

impl Store {
    /// Only finished runs appear here; [`Store::unfinished_runs`] tells what is still to come.
    pub async fn hindcast_sets(&self) -> Result<Vec<HindcastSet>> {
        let Json(sets) = sqlx::query_scalar(
            "select coalesce(json_agg(s order by method, protocol, init_month), '[]')
             from hindcast_sets s",
        )
        .fetch_one(&self.pool)
        .await?;
        Ok(sets)
    }

    /// A finished run's forecasts by one method, by init and target. They never change.
    /// Those whose target had not been observed, such as the outlook's own, are among them.
    pub async fn hindcasts(&self, run: RunId, method: &Method) -> Result<Vec<Forecast>> {
        let rows: Vec<Json<Forecast>> = sqlx::query_scalar(
            "select forecast from hindcasts where (run, method) = ($1, $2)
             and (select state from runs where id = $1) = 'done'",
        )
        .bind(run)
        .bind(method.to_string())
        .fetch_all(&self.pool)
        .await?;
        let mut forecasts: Vec<Forecast> = rows.into_iter().map(|row| row.0).collect();
        forecasts.sort_by_key(|forecast| (forecast.init, forecast.target));
        Ok(forecasts)
    }
}

pub(crate) async fn insert_forecasts(
    connection: &mut PgConnection,
    run: RunId,
    forecasts: &[Forecast],
) -> Result<()> {
    sqlx::query(
        "insert into hindcasts
         select $1, f ->> 'method', f ->> 'init', f ->> 'target', f
         from json_array_elements($2::json) f",
    )
    .bind(run)
    .bind(serde_json::to_string(forecasts)?)
    .execute(connection)
    .await?;
    Ok(())
}

/// Serves a run's hindcasts in place of those of earlier runs. A request's stay its own.
pub(crate) async fn make_current(connection: &mut PgConnection, run: RunId) -> Result<()> {
    sqlx::query(
        "insert into hindcast_sets
         select distinct method, plan ->> 'protocol', right(init, 2)::int, run
         from hindcasts join runs on id = run where run = $1 and purpose <> 'request'
         on conflict (method, protocol, init_month)
         do update set run = greatest(excluded.run, hindcast_sets.run)",
    )
    .bind(run)
    .execute(connection)
    .await?;
    Ok(())
}
