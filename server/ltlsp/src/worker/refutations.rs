//! The problems whose verdict was refuted. Solving one again would only repeat the refuted verdict.

use std::collections::VecDeque;
use std::sync::Arc;

use ltlsp_logic::Problem;
use tokio::sync::watch;

use super::protocol::{Task, Work};

const CACHE_CAPACITY: usize = 16;

pub struct Refutations {
    /// Each problem with its internal error, the latest first.
    entries: VecDeque<(Arc<Problem>, String)>,
    /// Publishes the latest error.
    latest: watch::Sender<String>,
}

impl Refutations {
    pub fn new(latest: watch::Sender<String>) -> Self {
        Self { entries: VecDeque::new(), latest }
    }

    pub fn insert(&mut self, problem: Arc<Problem>, error: String) {
        self.remove(&problem);
        self.entries.push_front((problem, error.clone()));
        self.entries.truncate(CACHE_CAPACITY);
        self.latest.send_replace(error);
    }

    pub fn remove(&mut self, problem: &Problem) {
        self.entries.retain(|(refuted, _)| **refuted != *problem);
    }

    /// The error that stands in for the result of `task`. A task whose result is model-checked has none.
    pub fn find_error(&self, task: &Task) -> Option<&str> {
        let is_checked = matches!(task.work, Work::Verify { .. }) || task.options.circuit;
        self.entries.iter().find(|(refuted, _)| !is_checked && *refuted == task.problem).map(|(_, error)| &**error)
    }
}
