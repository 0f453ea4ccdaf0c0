use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::Semaphore;

/// The address that a request or a connection is counted under.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Client(pub IpAddr);

impl Client {
    pub fn at(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

/// A semaphore for each client, which is forgotten once nobody holds it or waits for it.
pub struct PerClient {
    permits: usize,
    semaphores: Mutex<HashMap<Client, Weak<Semaphore>>>,
}

impl PerClient {
    pub fn new(permits: usize) -> Self {
        Self { permits, semaphores: Mutex::default() }
    }

    pub fn of(&self, client: Client) -> Arc<Semaphore> {
        let mut semaphores = self.semaphores.lock().unwrap_or_else(PoisonError::into_inner);
        semaphores.get(&client).and_then(Weak::upgrade).unwrap_or_else(|| {
            let semaphore = Arc::new(Semaphore::new(self.permits));
            semaphores.retain(|_, other| other.strong_count() > 0);
            semaphores.insert(client, Arc::downgrade(&semaphore));
            semaphore
        })
    }
}
