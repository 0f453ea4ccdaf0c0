//! The memory of replies that clients have yet to read.

use std::sync::Arc;

use axum::body::HttpBody;
use axum::http::StatusCode;
use axum::response::Response;
use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::client::PerClient;
use super::{Client, Connection};
use crate::response::Problem;

const BUDGET_BYTES: usize = 64 << 20;
const CLIENT_BYTES: usize = 48 << 20;
/// A reply this small goes straight into the socket's buffer. The outlook is one, so no download
/// can keep anyone from it.
const UNCOUNTED_BYTES: usize = 128 << 10;

pub struct InFlightLimiter {
    total: Arc<Semaphore>,
    per_client: PerClient,
}

/// A body that gives its share of the budget back when it has been sent or abandoned.
struct CountedBody {
    bytes: Bytes,
    _permits: [OwnedSemaphorePermit; 2],
    /// Marks the connection as busy.
    _connection: Arc<Connection>,
}

impl AsRef<[u8]> for CountedBody {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl InFlightLimiter {
    pub fn new() -> Self {
        let total = Arc::new(Semaphore::new(BUDGET_BYTES));
        Self { total, per_client: PerClient::new(CLIENT_BYTES) }
    }

    /// It refuses and never waits, since a waiting reply would hold its memory too.
    pub async fn admit(
        &self,
        response: Response,
        client: Client,
        connection: Arc<Connection>,
    ) -> Result<Response, Problem> {
        let size = response.body().size_hint().lower() as usize;
        if size <= UNCOUNTED_BYTES {
            return Ok(response);
        }
        let share = size.min(CLIENT_BYTES) as u32;
        let own = self.per_client.of(client).try_acquire_many_owned(share).map_err(|_| {
            let detail =
                format!("One address may have {} MiB of replies unread.", CLIENT_BYTES >> 20);
            Problem::new(StatusCode::TOO_MANY_REQUESTS, detail).retry_after(5)
        })?;
        let total = (self.total.clone().try_acquire_many_owned(share))
            .map_err(|_| Problem::unavailable("Too many large replies are being sent."))?;
        // hyper drops a body as soon as it has queued its bytes, so the bytes carry the permits.
        let (parts, body) = response.into_parts();
        let bytes = axum::body::to_bytes(body, size).await.map_err(Problem::internal)?;
        let counted = CountedBody { bytes, _permits: [own, total], _connection: connection };
        Ok(Response::from_parts(parts, Bytes::from_owner(counted).into()))
    }
}
