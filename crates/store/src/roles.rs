//! A database role for each service, with only the rights that it needs.

use sqlx::AssertSqlSafe;

use crate::{Result, Store};

/// Their roles are named `iod_ingest` and so on.
pub const SERVICES: [&str; 4] = ["ingest", "predictor", "trainer", "gateway"];

impl Store {
    /// Creates or updates the roles, with a password for each of [`SERVICES`]. Needs a superuser.
    pub async fn set_roles(&self, passwords: &[String]) -> Result<()> {
        let mut transaction = self.begin_exclusive().await?;
        for (service, password) in SERVICES.iter().zip(passwords) {
            // These statements take no parameters, so the server quotes the values.
            let statement: String = sqlx::query_scalar(
                "select format(
                     '%s role %I login password %L',
                     case when to_regrole($1) is null then 'create' else 'alter' end, $1, $2
                 )",
            )
            .bind(format!("iod_{service}"))
            .bind(password)
            .fetch_one(&mut *transaction)
            .await?;
            sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut *transaction).await?;
        }
        sqlx::raw_sql(include_str!("roles.sql")).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}
