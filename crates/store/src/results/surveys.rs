use climate::CalendarMonth;
use pipeline::Survey;
use sqlx::PgConnection;

use crate::packed::{pack, unpack};
use crate::{Result, RunId, Store};

impl Store {
    /// The init and target months that have a survey, each with the newest served run that has it.
    pub async fn survey_list(&self) -> Result<Vec<(CalendarMonth, CalendarMonth, RunId)>> {
        let rows: Vec<(i32, i32, RunId)> = sqlx::query_as(
            "select init_month, target_month, max(run) from surveys
             where run in (select run from hindcast_sets where protocol = 'nested')
             group by 1, 2 order by 1, 2",
        )
        .fetch_all(&self.pool)
        .await?;
        let month = |number: i32| CalendarMonth::new(number.unsigned_abs());
        let entry = |(init, target, run)| Some((month(init)?, month(target)?, run));
        Ok(rows.into_iter().filter_map(entry).collect())
    }

    pub async fn survey(
        &self,
        run: RunId,
        init: CalendarMonth,
        target: CalendarMonth,
    ) -> Result<Option<Survey>> {
        let bytes: Option<Vec<u8>> = sqlx::query_scalar(
            "select survey from surveys where (run, init_month, target_month) = ($1, $2, $3)",
        )
        .bind(run)
        .bind(init.number() as i32)
        .bind(target.number() as i32)
        .fetch_optional(&self.pool)
        .await?;
        bytes.map(|bytes| unpack(&bytes)).transpose()
    }
}

pub(crate) async fn insert_surveys(
    connection: &mut PgConnection,
    run: RunId,
    surveys: &[Survey],
) -> Result<()> {
    for survey in surveys {
        sqlx::query("insert into surveys values ($1, $2, $3, $4)")
            .bind(run)
            .bind(survey.init.number() as i32)
            .bind(survey.target.number() as i32)
            .bind(pack(survey)?)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}
