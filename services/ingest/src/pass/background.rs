//! A download that may outlast its pass, so that a slow or silent provider of rain holds up nothing.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::download::{Downloader, Version};
use crate::failure::Failure;
use crate::feed::{Feed, Item};
use crate::retrieve::{Retrieved, retrieve};

/// How long a pass waits for it once every other feed is done.
const GRACE: Duration = Duration::from_secs(10);

type Answer = Result<Option<Retrieved>, Failure>;

/// It serves a feed of one file. Only the transfer runs on: the pass that finds it done stores the file.
pub(super) struct BackgroundDownload {
    grace: Duration,
    running: Mutex<Option<JoinHandle<Answer>>>,
}

impl BackgroundDownload {
    pub fn new(poll_every: Duration) -> Self {
        Self { grace: GRACE.min(poll_every), running: Mutex::default() }
    }

    pub fn awaits_pass(&self) -> bool {
        self.running.try_lock().is_ok_and(|task| task.as_ref().is_some_and(JoinHandle::is_finished))
    }

    /// Starts the download unless it is under way. `None` if it is left for a later pass.
    pub async fn retrieve(
        &self,
        downloader: &Arc<Downloader>,
        (feed, item): (&Feed, &Item),
        known: Version,
        others_done: &CancellationToken,
    ) -> Option<Answer> {
        let mut running = self.running.lock().await;
        let task = running.get_or_insert_with(|| {
            let (downloader, feed, item) = (Arc::clone(downloader), feed.clone(), item.clone());
            tokio::spawn(async move {
                retrieve(&downloader, &feed, &item, known, &std::env::temp_dir()).await
            })
        });
        let patience = async {
            others_done.cancelled().await;
            tokio::time::sleep(self.grace).await;
        };
        let answer = tokio::select! {
            answer = task => answer,
            () = patience => return None,
        };
        *running = None;
        Some(answer.unwrap_or_else(|error| Err(Failure::Transient(format!("stopped: {error}")))))
    }
}
