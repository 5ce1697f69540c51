//! Work beside the thread that answers messages: how much runs at once, and that a panic costs only its own request.

use std::any::Any;
use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinError;
use tower_lsp_server::jsonrpc::{Error, Result};

use super::memory;
use super::transport::wait_for_capacity;

/// Opening hundreds of files at once must not start hundreds of threads.
static THREADS: Semaphore = Semaphore::const_new(8);

/// Runs `work` off the thread that answers messages.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let permit = THREADS.acquire().await;
    wait_for_capacity().await;
    // The work goes on if the request is cancelled, so it keeps its place.
    tokio::task::spawn_blocking(move || (work(), permit).0).await.map_err(failure)
}

/// Runs `work` as a task of its own, which goes on if the request is cancelled.
pub async fn own_task<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> Result<T> {
    tokio::spawn(work).await.map_err(failure)
}

fn failure(error: JoinError) -> Error {
    error.try_into_panic().map_or_else(|_| Error::request_cancelled(), |panic| report(&*panic))
}

/// Logs a `panic`, and words it for the user.
pub fn report(panic: &(dyn Any + Send)) -> Error {
    let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    let message = format!("internal error: {}. Please report this with the specification", words.unwrap_or("a panic"));
    tracing::error!("{message}");
    Error { message: message.into(), ..Error::internal_error() }
}

/// One document's share of the threads, so that a huge one neither takes them all nor keeps many old versions alive.
#[derive(Clone)]
pub struct Lanes(Arc<Semaphore>);

/// The right to one thread.
pub struct Lane(Option<OwnedSemaphorePermit>);

impl Default for Lanes {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(3)))
    }
}

impl Lanes {
    pub async fn enter(&self) -> Lane {
        Lane(Arc::clone(&self.0).acquire_owned().await.ok())
    }
}

impl Lane {
    /// As [`off_thread`]. The lane is free again when `work` has ended.
    pub async fn run<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        off_thread(move || {
            let result = work();
            // The work may have held the last of an old version.
            memory::note_freed();
            drop(self.0);
            result
        })
        .await
    }
}
