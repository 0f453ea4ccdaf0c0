//! Replies by path and query, within a budget of memory.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

use tokio::sync::OnceCell;

use super::{Prepared, Problem};

const BUDGET_BYTES: usize = 128 << 20;
/// Generous for an address, its reply's headers and the bookkeeping.
const ENTRY_BYTES: usize = 4096;

/// When it is full it starts afresh: any reply can be made again, and editions are short-lived.
#[derive(Default)]
pub struct Cache(RwLock<Entries>);

#[derive(Default)]
struct Entries {
    replies: HashMap<String, Arc<OnceCell<Arc<Prepared>>>>,
    bytes: usize,
}

impl Cache {
    pub fn get(&self, address: &str) -> Option<Arc<Prepared>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).replies.get(address)?.get().cloned()
    }

    /// Callers that come while a reply is being made wait for it. A problem is not kept.
    pub async fn get_or_make(
        &self,
        address: &str,
        making: impl Future<Output = Result<Prepared, Problem>>,
    ) -> Result<Arc<Prepared>, Problem> {
        let cell = self.spend(ENTRY_BYTES).replies.entry(address.to_owned()).or_default().clone();
        let make =
            async || making.await.inspect(|reply| drop(self.spend(reply.size()))).map(Arc::new);
        cell.get_or_try_init(make).await.cloned()
    }

    fn spend(&self, bytes: usize) -> RwLockWriteGuard<'_, Entries> {
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        entries.bytes += bytes;
        if entries.bytes > BUDGET_BYTES {
            *entries = Entries::default();
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::http::Document;

    #[tokio::test]
    async fn it_keeps_replies_but_no_problems_until_it_is_full() {
        let cache = Cache::default();
        cache
            .get_or_make("/kept", async { Ok(Prepared::new(Document::new("text/plain", "a"))) })
            .await
            .unwrap();
        let fail = async |address: String| {
            assert!(
                cache.get_or_make(&address, async { Err(Problem::not_found("")) }).await.is_err()
            );
            assert!(cache.get(&address).is_none());
        };
        fail("/absent".to_owned()).await;
        assert!(cache.get("/kept").is_some());
        for number in 0..BUDGET_BYTES / ENTRY_BYTES {
            fail(format!("/{number}")).await;
        }
        assert!(cache.get("/kept").is_none());
    }
}
