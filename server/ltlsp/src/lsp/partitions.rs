//! Notices changes of `.part` files. Many clients watch no files, and none does outside the opened directory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use dashmap::DashMap;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::watch;
use tokio::time::sleep;

/// For a `.part` file whose changes the operating system does not report.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A save may truncate the file first, and write it in several calls.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(50);

/// One channel for each watched directory, notified when a `.part` file in it changes. It is closed if the watch ends.
static CHANNELS: LazyLock<DashMap<PathBuf, watch::Sender<()>>> = LazyLock::new(DashMap::new);
/// The event handler must not take this lock, since `Watcher::watch` waits for the handler's thread.
static WATCHER: LazyLock<Mutex<Directories>> = LazyLock::new(|| {
    Mutex::new(Directories { watcher: notify::recommended_watcher(handle_event).ok(), user_counts: HashMap::new() })
});

struct Directories {
    watcher: Option<RecommendedWatcher>,
    user_counts: HashMap<PathBuf, usize>,
}

fn lock_watcher() -> MutexGuard<'static, Directories> {
    WATCHER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn handle_event(event: notify::Result<Event>) {
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
        return CHANNELS.iter().for_each(|channel| channel.send_replace(()));
    };
    for path in event.paths.iter().filter(|_| !event.kind.is_access()) {
        if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(notify::event::ModifyKind::Name(_))) {
            CHANNELS.remove(path);
        }
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("part")) {
            path.parent().and_then(|directory| CHANNELS.get(directory)).inspect(|channel| channel.send_replace(()));
        }
    }
}

/// A subscription to the `.part` file of one specification.
pub struct PartitionWatch {
    path: PathBuf,
    /// The canonical directory and its channel. `None` if it cannot be watched, as when it does not exist.
    subscription: Option<(PathBuf, watch::Receiver<()>)>,
    /// Whether a change has been reported, and `wait_for_change` has not returned for it yet.
    is_changed: bool,
}

impl PartitionWatch {
    pub fn new(specification: &Path) -> Self {
        let subscribe = |directory: PathBuf| {
            let Directories { watcher, user_counts } = &mut *lock_watcher();
            if !CHANNELS.contains_key(&directory) {
                watcher.as_mut()?.watch(&directory, RecursiveMode::NonRecursive).ok()?;
            }
            *user_counts.entry(directory.clone()).or_default() += 1;
            let changes = CHANNELS.entry(directory.clone()).or_default().subscribe();
            Some((directory, changes))
        };
        let subscription = specification.parent().and_then(|it| it.canonicalize().ok()).and_then(subscribe);
        Self { path: specification.with_extension("part"), subscription, is_changed: false }
    }

    /// Returns when the file may have changed. Dropping the future loses nothing.
    pub async fn wait_for_change(&mut self) {
        // The target of a symbolic link may be in any directory.
        if let Some((_, changes)) = self.subscription.as_mut().filter(|_| !self.is_changed && !self.path.is_symlink()) {
            self.is_changed = changes.changed().await.is_ok();
        }
        sleep(if self.is_changed { DEBOUNCE_DELAY } else { POLL_INTERVAL }).await;
        self.is_changed = false;
    }
}

impl Drop for PartitionWatch {
    fn drop(&mut self) {
        let Some((directory, _)) = &self.subscription else { return };
        let Directories { watcher, user_counts } = &mut *lock_watcher();
        user_counts.entry(directory.clone()).and_modify(|count| *count -= 1);
        if user_counts.get(directory) == Some(&0) {
            user_counts.remove(directory);
            CHANNELS.remove(directory);
            // This fails if the directory is gone, and the watch with it.
            _ = watcher.as_mut().map(|watcher| watcher.unwatch(directory));
        }
    }
}
