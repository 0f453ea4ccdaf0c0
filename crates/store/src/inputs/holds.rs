//! The changes to the inputs that ingest holds back until they are corrected or accepted.

use chrono::{DateTime, Utc};
use climate::Month;
use sqlx::Row;
use sqlx::postgres::PgRow;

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
    /// Set if it is an operator who holds it back, and not the gate.
    pub rejected_at: Option<DateTime<Utc>>,
}

impl Store {
    pub async fn holds(&self) -> Result<Vec<Hold>> {
        let rows = sqlx::query("select * from holds order by month, input").fetch_all(&self.pool);
        let hold = |row: PgRow| {
            Ok(Hold {
                input: parse(row.try_get("input")?)?,
                month: parse(row.try_get("month")?)?,
                change: row.try_get("change")?,
                reason: row.try_get("reason")?,
                accepted_at: row.try_get("accepted_at")?,
                rejected_at: row.try_get("rejected_at")?,
            })
        };
        rows.await?.into_iter().map(hold).collect()
    }

    /// Replaces the whole list. One that stays keeps the operator's decision, and a rejection stays
    /// even while no source offers what it names.
    pub async fn set_holds(&self, holds: &[Hold]) -> Result<()> {
        let column = |text: fn(&Hold) -> String| holds.iter().map(text).collect::<Vec<_>>();
        sqlx::query(
            "with now as (select * from unnest($1, $2, $3, $4) as _ (input, month, change, reason)),
                  ended as (
                      delete from holds
                      where (input, month, change) not in (select input, month, change from now)
                        and rejected_at is null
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

    /// Stores an operator's decision on each: `accepted_at` or `rejected_at`.
    pub async fn decide(&self, holds: &[Hold]) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        for hold in holds {
            sqlx::query(
            "insert into holds values ($1, $2, $3, $4, $5, $6)
             on conflict (input, month, change) do update set (accepted_at, rejected_at) = ($5, $6)",
        )
        .bind(hold.input.to_string())
        .bind(hold.month.to_string())
        .bind(&hold.change)
        .bind(&hold.reason)
        .bind(hold.accepted_at)
        .bind(hold.rejected_at)
        .execute(&mut *transaction)
        .await?;
        }
        Ok(transaction.commit().await?)
    }
}
