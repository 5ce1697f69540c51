//! The deadline, memory cap and stop flag of one job.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// The memory that a job may use unless the user says otherwise, in bytes.
pub const DEFAULT_MEMORY: usize = 2 << 30;

/// What one look at a [counted](Budget::counted) budget costs, so that every loop that checks it comes to an end.
const COST_OF_A_CHECK: Duration = Duration::from_micros(1);

/// Why a job stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Exhausted {
    /// The deadline passed.
    #[error("out of time")]
    Time,
    /// The memory cap was reached.
    #[error("out of memory")]
    Memory,
    /// The job was cancelled.
    #[error("cancelled")]
    Cancelled,
}

/// A sum of [charged](Budget::charge) work. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct WorkMeter(Arc<AtomicU64>);

impl WorkMeter {
    /// The work so far, as the time that it takes on a typical machine.
    pub fn total(&self) -> Duration {
        Duration::from_nanos(self.0.load(Ordering::Relaxed))
    }

    fn add(&self, work: Duration) {
        self.0.fetch_add(work.as_nanos() as u64, Ordering::Relaxed);
    }
}

/// How a budget tells the time since it began.
#[derive(Clone, Debug)]
enum Clock {
    Wall(Instant),
    Counted(WorkMeter),
}

/// What a job may spend. Every long loop calls [`Budget::check`]. Clones share the stop flag.
#[derive(Clone, Debug)]
pub struct Budget {
    clock: Clock,
    /// A reading of `clock`.
    deadline: Option<Duration>,
    /// The deadline of the wall-clock budget that a [work limit](Self::with_work_limit) was derived from.
    wall_deadline: Option<Instant>,
    /// Receives the work that is charged to this budget, and to its children unless they have another meter.
    meter: Option<WorkMeter>,
    memory: usize,
    /// The number of jobs that share `memory` at present.
    sharers: Arc<AtomicUsize>,
    /// The flags of all enclosing budgets, then this one's own.
    stops: Vec<Arc<AtomicBool>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(None, DEFAULT_MEMORY)
    }
}

impl Budget {
    /// A budget that ends `time` from now, if at all, and allows `memory` bytes.
    pub fn new(time: Option<Duration>, memory: usize) -> Self {
        let (clock, sharers, stops) = (Clock::Wall(Instant::now()), Arc::default(), vec![Arc::default()]);
        Self { clock, deadline: time, wall_deadline: None, meter: None, memory, sharers, stops }
    }

    /// A budget whose time passes only as work is [charged](Self::charge) to it. A job on one thread then stops at
    /// the same point on every machine and under any load.
    pub fn counted(time: Duration, memory: usize) -> Self {
        Self { clock: Clock::Counted(WorkMeter::default()), ..Self::new(Some(time), memory) }
    }

    /// Whether its time is [counted](Self::counted).
    pub fn is_counted(&self) -> bool {
        matches!(self.clock, Clock::Counted(_))
    }

    /// Notes work that takes about `time`. Only a [counted](Self::counted) or [metered](Self::with_meter) budget
    /// records it.
    pub fn charge(&self, time: Duration) {
        if let Clock::Counted(spent) = &self.clock {
            spent.add(time);
        }
        if let Some(meter) = &self.meter {
            meter.add(time);
        }
    }

    /// The time since the clock began that this budget shares with its parents. A work limit starts a new clock.
    pub fn elapsed(&self) -> Duration {
        match &self.clock {
            Clock::Wall(start) => start.elapsed(),
            Clock::Counted(spent) => spent.total(),
        }
    }

    /// A budget that ends with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        let mut child = self.clone();
        child.stops.push(Arc::default());
        child
    }

    /// A [child](Self::child) that ends after `time` at the latest.
    pub fn at_most(&self, time: Duration) -> Self {
        let deadline = [self.deadline, self.elapsed().checked_add(time)].into_iter().flatten().min();
        Self { deadline, ..self.child() }
    }

    /// A [counted](Self::counted) child that ends after `work` at the latest. Unless this budget ends first, it stops
    /// at the same point on every machine.
    pub fn with_work_limit(&self, work: Duration) -> Self {
        let Clock::Wall(start) = self.clock else { return self.at_most(work) };
        let wall_deadline = self.deadline.and_then(|deadline| start.checked_add(deadline));
        Self { clock: Clock::Counted(WorkMeter::default()), deadline: Some(work), wall_deadline, ..self.child() }
    }

    /// A [child](Self::child) that adds its work to `meter`.
    pub fn with_meter(&self, meter: WorkMeter) -> Self {
        Self { meter: Some(meter), ..self.child() }
    }

    /// A [child](Self::child) with an equal share of the memory, for one of `jobs` that run side by side.
    pub fn share(&self, jobs: usize) -> Self {
        Self { memory: self.memory() / jobs, sharers: Arc::default(), ..self.child() }
    }

    /// As [`Budget::share`], for a number of jobs that changes.
    pub fn share_among(&self, jobs: Arc<AtomicUsize>) -> Self {
        Self { memory: self.memory(), sharers: jobs, ..self.child() }
    }

    /// Stops this budget, its clones and its children.
    pub fn cancel(&self) {
        if let Some(own) = self.stops.last() {
            own.store(true, Ordering::Relaxed);
        }
    }

    /// Fails once the job has to stop. It reads the clock, so tight loops call it every few thousand rounds.
    pub fn check(&self) -> Result<(), Exhausted> {
        self.charge(COST_OF_A_CHECK);
        if self.stops.iter().any(|stop| stop.load(Ordering::Relaxed)) {
            Err(Exhausted::Cancelled)
        } else if self.remaining() == Some(Duration::ZERO) || self.wall_deadline.is_some_and(|at| at <= Instant::now())
        {
            Err(Exhausted::Time)
        } else {
            Ok(())
        }
    }

    /// As [`Budget::check`], for a job that holds about `bytes` in one structure.
    pub fn check_size(&self, bytes: usize) -> Result<(), Exhausted> {
        if bytes > self.memory() { Err(Exhausted::Memory) } else { self.check() }
    }

    /// The time left, if there is a deadline.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_sub(self.elapsed()))
    }

    /// The bytes that the job may hold.
    pub fn memory(&self) -> usize {
        self.memory / self.sharers.load(Ordering::Relaxed).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_reaches_children_but_not_parents() {
        let parent = Budget::default();
        let (first, second) = (parent.child(), parent.child());
        first.cancel();
        assert_eq!((parent.check(), first.check(), second.check()), (Ok(()), Err(Exhausted::Cancelled), Ok(())));
        parent.cancel();
        assert_eq!(second.check(), Err(Exhausted::Cancelled));
    }

    #[test]
    fn a_share_grows_when_another_job_ends() {
        let jobs = Arc::new(AtomicUsize::new(3));
        let share = Budget::new(None, 600).share_among(jobs.clone()).child();
        assert_eq!(share.check_size(300), Err(Exhausted::Memory));
        jobs.store(2, Ordering::Relaxed);
        assert_eq!(share.check_size(300), Ok(()));
    }

    #[test]
    fn counted_time_passes_only_with_work() {
        let budget = Budget::counted(100 * COST_OF_A_CHECK, DEFAULT_MEMORY);
        let checks = |budget: &Budget| std::iter::from_fn(|| budget.check().ok()).count();
        budget.charge(50 * COST_OF_A_CHECK);
        assert_eq!((checks(&budget.at_most(10 * COST_OF_A_CHECK)), checks(&budget)), (9, 39));
    }

    #[test]
    fn a_work_limit_counts_work_and_ends_with_its_parent() {
        let (meter, parent) = (WorkMeter::default(), Budget::default());
        let limited = parent.with_meter(meter.clone()).with_work_limit(10 * COST_OF_A_CHECK);
        assert_eq!(std::iter::from_fn(|| limited.check().ok()).count(), 9);
        assert_eq!((meter.total(), parent.check()), (10 * COST_OF_A_CHECK, Ok(())));
        assert_eq!(parent.at_most(Duration::ZERO).with_work_limit(Duration::MAX).check(), Err(Exhausted::Time));
        parent.cancel();
        assert_eq!(parent.with_work_limit(Duration::MAX).check(), Err(Exhausted::Cancelled));
    }

    #[test]
    fn a_child_never_outlasts_its_parent() {
        let spent = Budget::new(Some(Duration::ZERO), DEFAULT_MEMORY);
        assert_eq!(spent.at_most(Duration::MAX).check(), Err(Exhausted::Time));
        assert_eq!(Budget::default().at_most(Duration::ZERO).check(), Err(Exhausted::Time));
    }
}
