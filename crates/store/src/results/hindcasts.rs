use std::collections::BTreeMap;

use climate::CalendarMonth;
use pipeline::{Fitted, Forecast, Method, Protocol};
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
        let lists: Vec<String> =
            sqlx::query_scalar("select forecasts from hindcasts where (run, method) = ($1, $2)")
                .bind(run)
                .bind(method.to_string())
                .fetch_all(&self.pool)
                .await?;
        let mut forecasts: Vec<Forecast> = Vec::new();
        for list in lists {
            forecasts.extend(serde_json::from_str::<Vec<Forecast>>(&list)?);
        }
        forecasts.sort_by_key(|forecast| (forecast.init, forecast.target));
        Ok(forecasts)
    }
}

pub(crate) async fn insert_forecasts(
    connection: &mut PgConnection,
    run: RunId,
    fitted: &[Fitted],
) -> Result<()> {
    let mut lists: BTreeMap<_, Vec<&Forecast>> = BTreeMap::new();
    for forecast in fitted.iter().flat_map(|fold| &fold.forecasts) {
        lists.entry((&forecast.method, forecast.init.calendar())).or_default().push(forecast);
    }
    for ((method, init), forecasts) in lists {
        sqlx::query("insert into hindcasts values ($1, $2, $3, $4)")
            .bind(run)
            .bind(method.to_string())
            .bind(init.number() as i32)
            .bind(serde_json::to_string(&forecasts)?)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

/// Serves a run's hindcasts in place of those of earlier runs. A request's stay its own.
pub(crate) async fn make_current(connection: &mut PgConnection, run: RunId) -> Result<()> {
    sqlx::query(
        "insert into hindcast_sets
         select method, plan ->> 'protocol', init_month, run
         from hindcasts join runs on id = run where run = $1 and purpose <> 'request'
         on conflict (method, protocol, init_month)
         do update set run = greatest(excluded.run, hindcast_sets.run)",
    )
    .bind(run)
    .execute(connection)
    .await?;
    Ok(())
}
