//! Holding a whole process under a memory cap, as the commands and the worker do.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::Thread;
use std::time::Duration;

use ltlsp_budget::Budget;
use ltlsp_neural::Network;

const POLL: Duration = Duration::from_millis(10);
/// Upper bound on the bytes that are exempt from the cap, so that a back end that leaks is still stopped.
const MAX_NETWORK_BYTES: usize = 4095 << 20;

static USAGE: Mutex<Usage> = Mutex::new(Usage { solver_bytes: 0, network_bytes: 0, was_loading: false });
/// Unlike [`Network::is_loading`], this also covers the loading of ONNX Runtime's library.
static IS_PRELOADING: AtomicBool = AtomicBool::new(false);

/// The process's resident memory, split by owner.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// What counts against the cap.
    pub solver_bytes: usize,
    /// What the network's back end has made resident. CUDA takes over 1 GB.
    pub network_bytes: usize,
    /// Whether the network was being loaded at the previous sample.
    was_loading: bool,
}

impl Usage {
    /// Attributes growth to the network if it was being loaded at either end of the interval since the previous sample.
    fn record_sample(&mut self, resident_bytes: usize, is_loading: bool) {
        if std::mem::replace(&mut self.was_loading, is_loading) || is_loading {
            self.network_bytes = self.network_bytes.max(resident_bytes.saturating_sub(self.solver_bytes));
        }
        self.network_bytes = self.network_bytes.min(resident_bytes).min(MAX_NETWORK_BYTES);
        self.solver_bytes = resident_bytes - self.network_bytes;
    }
}

fn lock_usage() -> MutexGuard<'static, Usage> {
    USAGE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Samples the resident memory. `None` where the system does not report it.
pub fn measure_usage() -> Option<Usage> {
    let mut usage = lock_usage();
    let is_loading = IS_PRELOADING.load(Ordering::Relaxed) || Network::is_loading();
    usage.record_sample(ltlsp_platform::resident_bytes()?, is_loading);
    Some(*usage)
}

/// Runs `load`, and exempts the memory that it makes resident from the cap.
pub fn exempt_load<T>(load: impl FnOnce() -> T) -> T {
    measure_usage();
    IS_PRELOADING.store(true, Ordering::Relaxed);
    let result = load();
    measure_usage();
    IS_PRELOADING.store(false, Ordering::Relaxed);
    measure_usage();
    result
}

/// Exempts what is resident beyond `solver_bytes` from the cap, such as the arena that a back end keeps after a search.
pub fn exempt_growth_since(solver_bytes: usize) {
    ltlsp_platform::release_freed_memory();
    let growth = held().saturating_sub(solver_bytes);
    lock_usage().network_bytes += growth;
}

/// A budget for work under a cap of `cap` bytes. The engines stop themselves short of the cap, which leaves room for
/// what they do not count.
pub fn budget(time: Option<Duration>, cap: usize) -> Budget {
    Budget::new(time, cap / 4 * 3)
}

/// The bytes that count against the cap; none where the system does not tell.
pub fn held() -> usize {
    measure_usage().map_or(0, |usage| usage.solver_bytes)
}

/// Hands `look` the bytes [`held`], every few milliseconds and on a thread of its own, until it breaks.
pub fn watch(mut look: impl FnMut(usize) -> ControlFlow<()> + Send + 'static) -> std::io::Result<Thread> {
    let poll = move || {
        std::iter::repeat(POLL).try_for_each(|pause| {
            std::thread::sleep(pause);
            look(held())
        })
    };
    std::thread::Builder::new().name("memory".into()).spawn(poll).map(|handle| handle.thread().clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_bounded_growth_during_a_load_is_attributed_to_the_network() {
        let mut usage = Usage { solver_bytes: 0, network_bytes: 0, was_loading: false };
        let mut sample = |resident_bytes, is_loading| {
            usage.record_sample(resident_bytes, is_loading);
            (usage.solver_bytes, usage.network_bytes)
        };
        assert_eq!([sample(10, false), sample(50, true), sample(110, false)], [(10, 0), (10, 40), (10, 100)]);
        assert_eq!([sample(300, false), sample(90, false)], [(200, 100), (0, 90)]);
        assert_eq!(sample(MAX_NETWORK_BYTES + 7, true), (7, MAX_NETWORK_BYTES));
    }
}
