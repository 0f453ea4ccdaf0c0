//! How a reader learns, cheaply, that what it has cached is out of date.

use std::time::Duration;

use sqlx::PgExecutor;
use sqlx::postgres::PgListener;
use tokio::sync::watch;

use crate::{Result, Store};

/// Notifications are lost while a connection is down, so the counter is read this often too.
const POLL: Duration = Duration::from_secs(2);

/// Raises the counter. It locks one row, so call it last in a transaction.
pub(crate) async fn announce(executor: impl PgExecutor<'_>) -> Result<()> {
    sqlx::query("select announce_change()").execute(executor).await?;
    Ok(())
}

impl Store {
    /// Changes with every snapshot, cycle, and end of a run; not with a run's progress.
    pub async fn change_counter(&self) -> Result<i64> {
        Ok(sqlx::query_scalar("select counter from changes").fetch_one(&self.pool).await?)
    }

    /// Follows the counter through outages, until the last receiver is dropped. It starts at -1.
    pub fn watch_changes(&self) -> watch::Receiver<i64> {
        let (sender, receiver) = watch::channel(-1);
        let store = self.clone();
        tokio::spawn(async move {
            let following = async {
                loop {
                    let Err(error) = store.follow(&sender).await;
                    tracing::debug!(%error, "Not following changes");
                    tokio::time::sleep(POLL).await;
                }
            };
            tokio::select! { () = sender.closed() => {}, () = following => {} }
        });
        receiver
    }

    async fn follow(&self, sender: &watch::Sender<i64>) -> Result<std::convert::Infallible> {
        let mut listener = PgListener::connect_with(&self.pool).await?;
        listener.listen("iod_changes").await?;
        loop {
            let counter = self.change_counter().await?;
            sender.send_if_modified(|seen| std::mem::replace(seen, counter) != counter);
            if let Ok(notification) = tokio::time::timeout(POLL, listener.recv()).await {
                notification?;
            }
        }
    }
}
