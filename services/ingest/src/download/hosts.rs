//! Keeps the load on each host small, and respects its requests for a pause.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::Url;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;

use crate::failure::Failure;

pub(crate) const REQUESTS_PER_HOST: usize = 4;
/// A mistaken `Retry-After` must not silence a feed for good.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 3600);

#[derive(Default)]
pub(super) struct Hosts(Mutex<HashMap<String, Host>>);

struct Host {
    turns: Arc<Semaphore>,
    paused_until: Instant,
}

impl Hosts {
    fn with<T>(&self, url: &Url, use_host: impl FnOnce(&mut Host) -> T) -> T {
        let mut hosts = self.0.lock().expect("nothing panics while it holds the lock");
        let new = || Host {
            turns: Arc::new(Semaphore::new(REQUESTS_PER_HOST)),
            paused_until: Instant::now(),
        };
        use_host(hosts.entry(url.origin().ascii_serialization()).or_insert_with(new))
    }

    /// Waits until a request may be made, unless the host's pause is longer than `longest_wait`.
    pub async fn turn(
        &self,
        url: &Url,
        longest_wait: Duration,
    ) -> Result<OwnedSemaphorePermit, Failure> {
        let turns = self.with(url, |host| host.turns.clone());
        let turn = turns.acquire_owned().await.expect("it is never closed");
        let pause = self.with(url, |host| host.paused_until).duration_since(Instant::now());
        if pause > longest_wait {
            let minutes = pause.as_secs().div_ceil(60);
            return Err(Failure::Denied(format!(
                "the server asks for a pause of {minutes} minutes"
            )));
        }
        if !pause.is_zero() {
            tokio::time::sleep(pause).await;
        }
        Ok(turn)
    }

    pub fn pause(&self, url: &Url, pause: Duration) {
        let until = Instant::now() + pause.min(LONGEST_PAUSE);
        self.with(url, |host| host.paused_until = host.paused_until.max(until));
    }
}
