//! The rate limit, per client address.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;

use axum::http::HeaderMap;
use governor::{DefaultKeyedRateLimiter, Quota};
use ipnet::IpNet;

use super::Client;
use crate::Settings;

const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(2).unwrap();

pub struct RateLimiter {
    clients: DefaultKeyedRateLimiter<Client>,
    proxies: Vec<IpNet>,
}

impl RateLimiter {
    pub fn new(settings: &Settings) -> Self {
        let rate = settings.rate_limit;
        let quota = Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS));
        Self {
            clients: DefaultKeyedRateLimiter::keyed(quota),
            proxies: settings.trusted_proxy.clone(),
        }
    }

    pub fn allows(&self, client: Client) -> bool {
        self.clients.check_key(&client).is_ok()
    }

    pub fn forget_idle_clients(&self) {
        self.clients.retain_recent();
        self.clients.shrink_to_fit();
    }

    /// Each proxy appends the address that called it, so the list is read from its end, and only
    /// for as long as a trusted proxy vouches for it.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> Client {
        let lists = std::iter::once_with(|| headers.get_all("x-forwarded-for").into_iter().rev());
        let mut hops =
            lists.flatten().flat_map(|list| list.as_bytes().rsplit(|byte| *byte == b','));
        let mut client = peer;
        while self.is_trusted_proxy(client) {
            let Some(caller) = hops.next().and_then(address) else { break };
            client = caller;
        }
        Client::at(client)
    }

    pub fn is_trusted_proxy(&self, address: IpAddr) -> bool {
        self.proxies.iter().any(|proxy| proxy.contains(&address.to_canonical()))
    }
}

/// Some proxies add the port.
fn address(hop: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(hop).ok()?.trim();
    text.parse().or_else(|_| text.parse().map(|socket: SocketAddr| socket.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_trusted_proxies_name_the_client() {
        let trusted_proxy = vec!["10.0.0.0/8".parse().unwrap()];
        let limit = RateLimiter::new(&Settings { trusted_proxy, ..Settings::default() });
        for (peer, forwarded, client) in [
            ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
            ("10.0.0.1", "203.0.113.9, 198.51.100.7, 10.0.0.2", "198.51.100.7"),
            ("::ffff:10.0.0.1", "198.51.100.7:4711", "198.51.100.7"),
            ("10.0.0.1", "203.0.113.9, unknown", "10.0.0.1"),
            ("10.0.0.1", "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", forwarded.parse().unwrap());
            assert_eq!(limit.client(peer.parse().unwrap(), &headers).0.to_string(), client);
        }
    }
}
