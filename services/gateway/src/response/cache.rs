//! Replies by path and query, within a budget of memory.

use std::sync::Arc;

use moka::future::Cache;
use moka::policy::EvictionPolicy;

use super::{Prepared, Problem};

const BUDGET_BYTES: u64 = 64 << 20;
/// A larger reply would push out too many others, so it is sent and dropped.
const LARGEST_BYTES: usize = 8 << 20;
/// Generous for an address, its reply's headers and the bookkeeping.
const ENTRY_BYTES: usize = 4096;

pub struct ResponseCache(Cache<String, Arc<Prepared>>);

impl ResponseCache {
    pub fn new() -> Self {
        let cache = Cache::builder()
            .max_capacity(BUDGET_BYTES)
            .eviction_policy(EvictionPolicy::lru())
            .weigher(|_, reply: &Arc<Prepared>| (ENTRY_BYTES + reply.size()) as u32);
        Self(cache.build())
    }

    pub async fn get(&self, address: &str) -> Option<Arc<Prepared>> {
        self.0.get(address).await
    }

    /// Callers that come while a reply is being rendered share it. A problem is not kept.
    pub async fn get_or_render(
        &self,
        address: &str,
        rendering: impl Future<Output = Result<Arc<Prepared>, Problem>>,
    ) -> Result<Arc<Prepared>, Problem> {
        // moka hands an `Err` to every waiting caller without keeping it.
        let cacheable = async {
            match rendering.await {
                Ok(reply) if reply.size() <= LARGEST_BYTES => Ok(reply),
                not_cached => Err(not_cached),
            }
        };
        self.0.try_get_with_by_ref(address, cacheable).await.or_else(Arc::unwrap_or_clone)
    }
}
