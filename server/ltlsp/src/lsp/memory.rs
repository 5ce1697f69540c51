//! Freeing what a large file took, without holding up the others.

use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio::time::timeout;

/// How long nothing has been freed before the server gives memory back.
const QUIET: Duration = Duration::from_millis(500);

static FREED: Notify = Notify::const_new();

/// Drops `value` off the thread that answers messages.
pub fn discard(value: impl Send + 'static) {
    if let Ok(runtime) = Handle::try_current() {
        runtime.spawn_blocking(move || {
            drop(value);
            note_freed();
        });
    }
}

/// Says that there may be memory to give back.
pub fn note_freed() {
    FREED.notify_one();
}

/// Hands freed memory back to the system whenever the user pauses.
pub async fn release_when_quiet() {
    loop {
        FREED.notified().await;
        while timeout(QUIET, FREED.notified()).await.is_ok() {}
        let _ = tokio::task::spawn_blocking(ltlsp_platform::release_freed_memory).await;
    }
}
