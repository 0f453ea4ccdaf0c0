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

    /// The turn lasts for as long as the result is kept.
    pub async fn take(
        &self,
        effort: Effort,
        client: Client,
    ) -> Result<Vec<OwnedSemaphorePermit>, Problem> {
        let queues = match effort {
            Effort::Light => vec![&self.light],
            Effort::Heavy => vec![self.line_of(client), &self.heavy],
        };
        let waiting = async {
            let mut turn = Vec::new();
            for queue in queues {
                turn.push(queue.clone().acquire_owned().await.expect("no queue is ever closed"));
            }
            turn
        };
        let turn = tokio::time::timeout(PATIENCE, waiting).await;
        turn.map_err(|_| Problem::unavailable("Too many replies are being computed."))
    }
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
            pin!(turns.take(effort, client)).poll(context).is_ready()
        };
        let held = turns.take(Effort::Heavy, greedy).await.unwrap();
        assert!(!is_ready(Effort::Heavy, greedy));
        assert!(is_ready(Effort::Heavy, other.unwrap()) && is_ready(Effort::Light, greedy));
        drop(held);
        assert!(is_ready(Effort::Heavy, greedy));
    }
}
