//! The changes to the inputs that ingest holds back until they are corrected or accepted.

use chrono::{DateTime, Utc};
use climate::Month;

use super::InputKey;
use crate::error::parse;
use crate::{Result, Store};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hold {
    pub input: InputKey,
    /// The month of a suspect value, or the first of those that a source has lost.
    pub month: Month,
    /// Names the change, so that accepting it accepts no later one.
    pub change: String,
    pub reason: String,
    pub accepted_at: Option<DateTime<Utc>>,
}

impl Store {
    pub async fn holds(&self) -> Result<Vec<Hold>> {
        let query =
            "select input, month, change, reason, accepted_at from holds order by month, input";
        let rows: Vec<(String, String, _, _, _)> =
            sqlx::query_as(query).fetch_all(&self.pool).await?;
        let hold = |(input, month, change, reason, accepted_at): (String, String, _, _, _)| {
            Ok(Hold { input: parse(&input)?, month: parse(&month)?, change, reason, accepted_at })
        };
        rows.into_iter().map(hold).collect()
    }

    /// Replaces the whole list. One that stays keeps its acceptance.
    pub async fn set_holds(&self, holds: &[Hold]) -> Result<()> {
        let column = |text: fn(&Hold) -> String| holds.iter().map(text).collect::<Vec<_>>();
        sqlx::query(
            "with now as (select * from unnest($1, $2, $3, $4) as _ (input, month, change, reason)),
                  ended as (
                      delete from holds
                      where (input, month, change) not in (select input, month, change from now)
                  )
             insert into holds select * from now
             on conflict (input, month, change) do update set reason = excluded.reason",
        )
        .bind(column(|hold| hold.input.to_string()))
        .bind(column(|hold| hold.month.to_string()))
        .bind(column(|hold| hold.change.clone()))
        .bind(column(|hold| hold.reason.clone()))
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn accept_hold(&self, hold: &Hold) -> Result<()> {
        sqlx::query(
            "update holds set accepted_at = now() where (input, month, change) = ($1, $2, $3)",
        )
        .bind(hold.input.to_string())
        .bind(hold.month.to_string())
        .bind(&hold.change)
        .execute(&self.pool)
        .await?;
        Ok(())
    }
}
