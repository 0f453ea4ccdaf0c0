use climate::CalendarMonth;
use pipeline::Survey;
use sqlx::PgConnection;

use crate::stored::{self, Format};
use crate::{Result, RunId, Store, unreadable};

impl Store {
    /// The init and target months that have a survey of the DMI, each with the newest served run that has it.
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
        let row: Option<(i32, Vec<u8>)> = sqlx::query_as(
            "select format, survey from surveys where (run, init_month, target_month) = ($1, $2, $3)",
        )
        .bind(run)
        .bind(init.number() as i32)
        .bind(target.number() as i32)
        .fetch_optional(&self.pool)
        .await?;
        let Some((format, bytes)) = row else { return Ok(None) };
        let survey = stored::Survey::read(format, &bytes);
        Ok(unreadable::skip("surveys", format_args!("{run} {init} {target}"), survey))
    }
}

pub(crate) async fn insert_surveys(
    connection: &mut PgConnection,
    run: RunId,
    surveys: &[Survey],
) -> Result<()> {
    for survey in surveys {
        sqlx::query("insert into surveys values ($1, $2, $3, $4, $5)")
            .bind(run)
            .bind(survey.init.number() as i32)
            .bind(survey.target.number() as i32)
            .bind(stored::Survey::write(survey)?)
            .bind(Format::SURVEY.0)
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}
