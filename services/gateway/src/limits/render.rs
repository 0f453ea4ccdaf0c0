//! How many replies are rendered at once.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Client;
use super::client::PerClient;
use crate::response::Problem;

const LIGHT_AT_ONCE: usize = 4;
pub const HEAVY_AT_ONCE: usize = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(15);

/// What a reply takes to render.
#[derive(Clone, Copy)]
pub enum Cost {
    Light,
    /// Goes through many hindcasts.
    Heavy,
    /// A heavy reply without pages, which may take over 100 MB to make. One is made at a time.
    WholeFile,
}

/// Heavy replies have permits of their own, so that they cannot hold up the light ones.
pub struct RenderLimiter {
    light: Arc<Semaphore>,
    heavy: Arc<Semaphore>,
    whole_file: Arc<Semaphore>,
    heavy_per_client: PerClient,
}

impl RenderLimiter {
    pub fn new() -> Self {
        let [light, heavy, whole_file] =
            [LIGHT_AT_ONCE, HEAVY_AT_ONCE, 1].map(Semaphore::new).map(Arc::new);
        Self { light, heavy, whole_file, heavy_per_client: PerClient::new(1) }
    }

    /// Waits for the client's other heavy replies, so that one client cannot take every permit.
    pub async fn client_permit(
        &self,
        cost: Cost,
        client: Client,
    ) -> Result<Option<OwnedSemaphorePermit>, Problem> {
        match cost {
            Cost::Light => Ok(None),
            Cost::Heavy | Cost::WholeFile => {
                acquire(self.heavy_per_client.of(client)).await.map(Some)
            }
        }
    }

    pub async fn permits(&self, cost: Cost) -> Result<Vec<OwnedSemaphorePermit>, Problem> {
        let take = |semaphore: &Arc<Semaphore>| acquire(semaphore.clone());
        Ok(match cost {
            Cost::Light => vec![take(&self.light).await?],
            Cost::Heavy => vec![take(&self.heavy).await?],
            Cost::WholeFile => vec![take(&self.whole_file).await?, take(&self.heavy).await?],
        })
    }
}

async fn acquire(semaphore: Arc<Semaphore>) -> Result<OwnedSemaphorePermit, Problem> {
    let permit = tokio::time::timeout(LONGEST_WAIT, semaphore.acquire_owned()).await;
    let permit =
        permit.map_err(|_| Problem::unavailable("Too many replies are being computed."))?;
    Ok(permit.expect("the semaphore is never closed"))
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::task::{Context, Waker};

    use super::*;

    #[tokio::test]
    async fn one_client_cannot_take_every_heavy_permit() {
        let limiter = RenderLimiter::new();
        let [greedy, other] = [1, 2].map(|host| Client([192, 0, 2, host].into()));
        let is_ready = |cost, client| {
            let context = &mut Context::from_waker(Waker::noop());
            pin!(limiter.client_permit(cost, client)).poll(context).is_ready()
        };
        let held = limiter.client_permit(Cost::Heavy, greedy).await.unwrap();
        assert!(!is_ready(Cost::Heavy, greedy));
        assert!(is_ready(Cost::Heavy, other) && is_ready(Cost::Light, greedy));
        drop(held);
        assert!(is_ready(Cost::Heavy, greedy));
    }
}
