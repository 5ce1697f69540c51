//! `ltlsp worker`: runs each task on a thread of its own and watches its own memory.

use std::io::{BufRead, Write};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use dashmap::DashMap;
use ltlsp_budget::{Budget, DEFAULT_MEMORY};
use ltlsp_neural::Network;
use ltlsp_synth::{Device, Engine, Stage};

use super::protocol::{Ending, News, Reply, Request, RunId, Task, Work, encode};
use super::{logging, work};
use crate::memory_cap;

/// As much as the main thread has, where the command line solves.
const STACK: usize = 8 << 20;
/// The first interval between two samples of an idle worker's memory. It doubles while that stays the same.
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long the worker is idle before it gives memory back.
const SETTLE: Duration = Duration::from_millis(500);
/// How long cancelled runs get to stop their outside checkers and remove their files.
const WIND_DOWN: Duration = Duration::from_millis(500);

static RUNS: LazyLock<DashMap<RunId, Budget>> = LazyLock::new(DashMap::new);
/// Whether a run has started since the last look at the memory.
static HAS_RUN: AtomicBool = AtomicBool::new(false);
static MEMORY_CAP: AtomicUsize = AtomicUsize::new(DEFAULT_MEMORY);

#[derive(clap::Args)]
pub struct Args {}

/// Serves requests until standard input ends, which it does when the server ends, however it ends.
pub fn run(_args: Args) -> anyhow::Result<u8> {
    let monitor = watch_memory()?;
    ltlsp_platform::give_way();
    for line in std::io::stdin().lock().lines() {
        match serde_json::from_str(&line?)? {
            Request::Configure { memory, log_level } => {
                MEMORY_CAP.store(memory, Ordering::Relaxed);
                logging::set_level(log_level);
            }
            Request::Start(id, task) => start(id, task)?,
            Request::Cancel(id) => RUNS.get(&id).iter().for_each(|budget| budget.cancel()),
            Request::Preload { device, runtime_path } => preload_network(device, runtime_path)?,
            Request::Weigh => {
                ltlsp_platform::release_freed_memory();
                send(&Reply::Holding(memory_cap::measure_usage().map(|it| (it.solver_bytes, it.network_bytes))));
            }
        }
        monitor.unpark();
    }
    RUNS.iter().for_each(|budget| budget.cancel());
    let began = Instant::now();
    while !RUNS.is_empty() && began.elapsed() < WIND_DOWN {
        thread::sleep(WIND_DOWN / 50);
    }
    end()
}

fn start(id: RunId, task: Task) -> std::io::Result<()> {
    let budget = memory_cap::budget(Some(task.time), MEMORY_CAP.load(Ordering::Relaxed));
    RUNS.insert(id, budget.clone());
    HAS_RUN.store(true, Ordering::Relaxed);
    send(&Reply::News(id, News::Stage(Stage::Solving)));
    // The problem itself may be too large.
    let initial_bytes = memory_cap::held();
    enforce_cap(initial_bytes);
    thread::Builder::new().name(format!("run {id}")).stack_size(STACK).spawn(move || {
        let perform = || work::perform(&task, &budget, &|news| send(&Reply::News(id, news)));
        let ending = catch_unwind(AssertUnwindSafe(perform)).unwrap_or_else(|_| {
            Ending::Failed("internal error: the solver panicked. Please report this with the server's log".into())
        });
        send(&Reply::Ended(id, ending));
        if matches!(task.work, Work::Solve) && task.options.engine == Engine::Neural {
            drop(task);
            memory_cap::exempt_growth_since(initial_bytes);
        }
        RUNS.remove(&id);
    })?;
    Ok(())
}

/// The thread is never joined, so a load that hangs does not delay [`end`].
fn preload_network(device: Device, runtime_path: Option<PathBuf>) -> std::io::Result<()> {
    HAS_RUN.store(true, Ordering::Relaxed);
    thread::Builder::new().name("preload".into()).stack_size(STACK).spawn(move || {
        let load = || match Network::get(device, runtime_path.as_deref()) {
            Ok(network) => tracing::info!(backend = %network.backend(), "preloaded the network"),
            Err(error) => tracing::info!("cannot preload the network: {error}"),
        };
        let _ = memory_cap::exempt_load(|| catch_unwind(AssertUnwindSafe(load)));
        HAS_RUN.store(true, Ordering::Relaxed);
        send(&Reply::Preloaded);
    })?;
    Ok(())
}

fn send(reply: &Reply) {
    // If the server is gone, so is standard input, and that ends the worker.
    if let Ok(line) = encode(reply) {
        let _ = std::io::stdout().write_all(&line);
    }
}

/// Polls even without work, because a racer that lost may still be running.
fn watch_memory() -> std::io::Result<Thread> {
    let (mut last_busy, mut idle_bytes, mut idle_interval) = (None, None, IDLE_POLL_INTERVAL);
    memory_cap::watch(move |held| {
        enforce_cap(held);
        if HAS_RUN.swap(false, Ordering::Relaxed) || !RUNS.is_empty() {
            (last_busy, idle_bytes) = (Some(Instant::now()), None);
        } else if last_busy.take_if(|busy| busy.elapsed() > SETTLE).is_some() {
            ltlsp_platform::release_freed_memory();
        } else if last_busy.is_none() {
            let is_unchanged = idle_bytes.replace(held) == Some(held);
            idle_interval = if is_unchanged { idle_interval.saturating_mul(2) } else { IDLE_POLL_INTERVAL };
            thread::park_timeout(idle_interval);
        }
        ControlFlow::Continue(())
    })
}

fn enforce_cap(held: usize) {
    if held > MEMORY_CAP.load(Ordering::Relaxed) {
        send(&Reply::OverCap);
        end();
    }
}

/// Ends this process and the programs that it started, without waiting for a thread or a library's clean-up.
fn end() -> ! {
    ltlsp_platform::kill_group(std::process::id());
    std::process::exit(0)
}
