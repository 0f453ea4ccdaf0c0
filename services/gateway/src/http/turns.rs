//! Who may compute a reply now.

use std::hash::{BuildHasher, RandomState};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Problem;

const LIGHT_AT_ONCE: usize = 4;
pub const HEAVY_AT_ONCE: usize = 2;
/// Clients are dealt to this many lines, so that their number costs no memory.
const LINES: usize = 256;
/// How long a request waits for its turn before it is turned away.
const PATIENCE: Duration = Duration::from_secs(15);

/// It lasts for as long as it is kept.
type Turn = OwnedSemaphorePermit;

#[derive(Clone, Copy)]
pub enum Effort {
    Light,
    /// Goes through many hindcasts.
    Heavy,
}

/// The address that the rate limit counts a request under.
#[derive(Clone, Copy, Hash)]
pub struct Client(pub IpAddr);

/// Heavy replies have a queue of their own, so that they cannot hold up the others. Each client's
/// enter it one at a time, so that no client can fill it.
pub struct Turns {
    light: Arc<Semaphore>,
    heavy: Arc<Semaphore>,
    lines: Vec<Arc<Semaphore>>,
    dealer: RandomState,
}

impl Turns {
    pub fn new() -> Self {
        let queue = |places| Arc::new(Semaphore::new(places));
        Self {
            light: queue(LIGHT_AT_ONCE),
            heavy: queue(HEAVY_AT_ONCE),
            lines: (0..LINES).map(|_| queue(1)).collect(),
            dealer: RandomState::new(),
        }
    }

    fn line_of(&self, client: Client) -> &Arc<Semaphore> {
        &self.lines[self.dealer.hash_one(client) as usize % LINES]
    }

    /// Waits for the client's other heavy replies. This comes before the request joins any other for
    /// the same address, whose client must not wait in this line.
    pub async fn line_up(&self, effort: Effort, client: Client) -> Result<Option<Turn>, Problem> {
        match effort {
            Effort::Light => Ok(None),
            Effort::Heavy => wait_in(self.line_of(client)).await.map(Some),
        }
    }

    pub async fn take(&self, effort: Effort) -> Result<Turn, Problem> {
        match effort {
            Effort::Light => wait_in(&self.light).await,
            Effort::Heavy => wait_in(&self.heavy).await,
        }
    }
}

async fn wait_in(queue: &Arc<Semaphore>) -> Result<Turn, Problem> {
    let turn = tokio::time::timeout(PATIENCE, queue.clone().acquire_owned()).await;
    let turn = turn.map_err(|_| Problem::unavailable("Too many replies are being computed."))?;
    Ok(turn.expect("no queue is ever closed"))
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::task::{Context, Waker};

    use super::*;

    #[tokio::test]
    async fn one_client_cannot_take_every_heavy_turn() {
        let turns = Turns::new();
        let mut clients = (0..=255).map(|host| Client([192, 0, 2, host].into()));
        let greedy = clients.next().unwrap();
        let other = clients.find(|c| !Arc::ptr_eq(turns.line_of(*c), turns.line_of(greedy)));
        let is_ready = |effort, client| {
            let context = &mut Context::from_waker(Waker::noop());
            pin!(turns.line_up(effort, client)).poll(context).is_ready()
        };
        let held = turns.line_up(Effort::Heavy, greedy).await.unwrap();
        assert!(!is_ready(Effort::Heavy, greedy));
        assert!(is_ready(Effort::Heavy, other.unwrap()) && is_ready(Effort::Light, greedy));
        drop(held);
        assert!(is_ready(Effort::Heavy, greedy));
    }
}
