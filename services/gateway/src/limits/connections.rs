//! How many connections are open.
//!
//! At a limit, a new connection is not refused: it displaces the one that has been idle longest.
//! So clients that share an address, as behind Docker's published port, cannot shut each other out
//! by holding connections.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::task::{AbortHandle, Id, JoinSet};

use super::Client;

const MOST_CONNECTIONS: u64 = 8192;
const MOST_PER_ADDRESS: usize = 1024;
/// macOS refuses a higher limit on open files.
const MOST_FILES: u64 = 10_240;

pub struct Connection {
    pub peer: IpAddr,
    last_request: Mutex<Instant>,
}

impl Connection {
    pub fn note_request(&self) {
        *self.last_request.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
    }

    /// The lowest is closed first.
    fn priority(self: &Arc<Self>) -> (bool, Instant) {
        // Beside its task and the list of connections, a request or a reply holds it.
        let is_busy = Arc::strong_count(self) > 2;
        (is_busy, *self.last_request.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The tasks that serve connections.
pub struct Connections {
    tasks: JoinSet<()>,
    open: HashMap<Id, (Arc<Connection>, AbortHandle)>,
    per_address: HashMap<Client, usize>,
    limit: usize,
}

impl Connections {
    /// Raises the process's limit on open files. A fifth of them, or half of a low limit, are left
    /// for the database and for the other services of `iod serve`.
    pub fn new() -> std::io::Result<Self> {
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let [soft, hard] = [current, maximum].map(|limit| limit.unwrap_or(u64::MAX));
        let files = soft.max(hard.min(MOST_FILES));
        setrlimit(Resource::Nofile, Rlimit { current: Some(files), maximum })?;
        let limit = if files < MOST_FILES { files / 2 } else { MOST_CONNECTIONS } as usize;
        Ok(Self { tasks: JoinSet::new(), open: HashMap::new(), per_address: HashMap::new(), limit })
    }

    /// A trusted proxy speaks for many clients, so only the overall limit applies to it.
    pub async fn open<F: Future<Output = ()> + Send + 'static>(
        &mut self,
        peer: IpAddr,
        is_trusted_proxy: bool,
        serve: impl FnOnce(Arc<Connection>) -> F,
    ) {
        let address = Client::at(peer);
        if !is_trusted_proxy && self.per_address.get(&address) >= Some(&MOST_PER_ADDRESS) {
            self.close_one_of(address).await;
        } else if self.open.len() >= self.limit
            && let Some((&greediest, _)) = self.per_address.iter().max_by_key(|(_, count)| **count)
        {
            self.close_one_of(greediest).await;
        }
        let connection = Arc::new(Connection { peer, last_request: Mutex::new(Instant::now()) });
        let task = self.tasks.spawn(serve(connection.clone()));
        self.open.insert(task.id(), (connection, task));
        *self.per_address.entry(address).or_default() += 1;
    }

    /// Waits until a connection has closed, and names its task. `None` if none is open.
    pub async fn next_closed(&mut self) -> Option<Id> {
        let ended = self.tasks.join_next_with_id().await?;
        let id = ended.map_or_else(|error| error.id(), |(id, ())| id);
        let address = Client::at(self.open.remove(&id)?.0.peer);
        let count = self.per_address.remove(&address)? - 1;
        self.per_address.extend((count > 0).then_some((address, count)));
        Some(id)
    }

    async fn close_one_of(&mut self, address: Client) {
        let own = self.open.values().filter(|(open, _)| Client::at(open.peer) == address);
        let Some((_, task)) = own.min_by_key(|(open, _)| open.priority()) else { return };
        let displaced = task.id();
        task.abort();
        metrics::counter!("iod_http_connections_displaced_total").increment(1);
        while self.next_closed().await.is_some_and(|id| id != displaced) {}
    }
}
