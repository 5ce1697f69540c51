//! `--verbose`: a log of each step as it ends, and then where each racer's time went.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use tracing::span::{Attributes, Id};
use tracing::{Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

/// The time that each thread has spent in each outermost span.
#[derive(Clone, Default)]
pub struct Timesheet(Arc<Mutex<IndexMap<String, Worker>>>);

#[derive(Default)]
struct Worker {
    spent: IndexMap<&'static str, Duration>,
    open: Option<(Id, &'static str, Instant)>,
}

impl Timesheet {
    /// Starts the log, and fills this sheet from now on.
    pub fn start(&self) -> anyhow::Result<()> {
        let log = tracing_subscriber::fmt().with_timer(tracing_subscriber::fmt::time::uptime()).with_ansi(false);
        // Its report of a failed write would panic on the same full standard error.
        let log = log.log_internal_errors(false);
        let log = log.with_writer(std::io::stderr).with_thread_names(true).with_target(false).with_level(false);
        // Unlike `init`, this leaves out the thousands of lines that the inference back end sends to `log`.
        Ok(tracing::subscriber::set_global_default(log.with_max_level(Level::DEBUG).finish().with(self.clone()))?)
    }

    /// Prints a line for each thread that has worked. A step that is still running counts until now.
    pub fn print(&self) {
        for (name, worker) in self.workers().iter_mut() {
            worker.close();
            let steps = worker.spent.iter().map(|(step, time)| format!("{step} {:.1} ms", time.as_secs_f64() * 1e3));
            super::print_message(format_args!("{name}: {}", steps.collect::<Vec<_>>().join(", ")));
        }
    }

    fn workers(&self) -> MutexGuard<'_, IndexMap<String, Worker>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Worker {
    fn close(&mut self) {
        if let Some((_, step, since)) = self.open.take() {
            *self.spent.entry(step).or_default() += since.elapsed();
        }
    }
}

impl<S: Subscriber> Layer<S> for Timesheet {
    fn on_new_span(&self, span: &Attributes<'_>, id: &Id, _: Context<'_, S>) {
        let thread = std::thread::current().name().unwrap_or_default().to_owned();
        let step = (id.clone(), span.metadata().name(), Instant::now());
        self.workers().entry(thread).or_default().open.get_or_insert(step);
    }

    fn on_close(&self, id: Id, _: Context<'_, S>) {
        let is_its = |worker: &&mut Worker| worker.open.as_ref().is_some_and(|(open, ..)| *open == id);
        self.workers().values_mut().filter(is_its).for_each(Worker::close);
    }
}
