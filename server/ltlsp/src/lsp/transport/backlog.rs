//! Back-pressure: while the client does not read its replies, no further ones are computed.

use std::sync::LazyLock;

use tokio::sync::watch;

/// A reply may take tens of megabytes.
const MAX_UNSENT_REPLIES: usize = 4;

static UNSENT_COUNT: LazyLock<watch::Sender<usize>> = LazyLock::new(watch::Sender::default);

/// Counts one reply as unsent until it is dropped.
pub struct UnsentReply(());

impl UnsentReply {
    pub fn register() -> Self {
        UNSENT_COUNT.send_modify(|count| *count += 1);
        Self(())
    }
}

impl Drop for UnsentReply {
    fn drop(&mut self) {
        UNSENT_COUNT.send_modify(|count| *count -= 1);
    }
}

/// Returns once fewer than [`MAX_UNSENT_REPLIES`] replies wait to be written.
pub async fn wait_for_capacity() {
    _ = UNSENT_COUNT.subscribe().wait_for(|count| *count < MAX_UNSENT_REPLIES).await;
}
