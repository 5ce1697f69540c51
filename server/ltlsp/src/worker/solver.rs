//! How the rest of the server submits jobs and hears of them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ltlsp_logic::Problem;
use ltlsp_synth::Device;
use tokio::sync::{mpsc, oneshot, watch};

use super::logging::LogLevel;
use super::protocol::{Ending, News, Task};
use super::queue::Rank;
use super::refutations::Refutations;
use super::scheduler::Scheduler;

/// The settings that belong to the worker rather than to one task.
#[derive(Clone, Debug)]
pub struct Environment {
    /// ONNX Runtime's library. A process loads it once, so a change takes a new worker.
    pub runtime_path: Option<PathBuf>,
    /// The cap on resident memory, in bytes.
    pub memory: usize,
    pub log_level: LogLevel,
    /// The device on which an idle worker loads the network ahead of its first use, if any.
    pub preload_device: Option<Device>,
}

/// News of a [`Job`].
#[derive(Debug)]
pub enum Update {
    News(News),
    /// How it ended, and how long its last run took.
    Ended(Ending, Duration),
}

pub(super) enum Message {
    Submit(Task, Rank, mpsc::UnboundedSender<Update>),
    /// The job with these updates counts as the latest.
    Promote(mpsc::WeakUnboundedSender<Update>),
    /// A [`Job`] was dropped.
    Abandoned,
    Configure(Environment),
    /// The verdict on this problem is refuted, with this internal error.
    Refute(Arc<Problem>, String),
    Stop(oneshot::Sender<()>),
}

/// The way to the scheduler.
#[derive(Clone)]
pub struct Solver {
    messages: mpsc::UnboundedSender<Message>,
    refutations: watch::Receiver<String>,
}

impl Solver {
    /// Starts the scheduler. It starts `program worker` once there is a job.
    pub fn new(program: PathBuf, environment: Environment) -> Self {
        let ((messages, inbox), (latest, refutations)) = (mpsc::unbounded_channel(), watch::channel(String::new()));
        tokio::spawn(Scheduler::new(program, environment, Refutations::new(latest)).run(inbox));
        Self { messages, refutations }
    }

    /// Gives the internal error each time that a verdict is refuted. Every result from before must then be discarded.
    pub fn subscribe_to_refutations(&self) -> watch::Receiver<String> {
        self.refutations.clone()
    }

    /// Treats `problem` as if a job on it had ended with [`Ending::Refuted`].
    pub fn refute(&self, problem: Arc<Problem>, error: String) {
        self.send(Message::Refute(problem, error));
    }

    pub fn submit(&self, task: Task, rank: Rank) -> Job {
        let (sender, updates) = mpsc::unbounded_channel();
        let name = sender.downgrade();
        self.send(Message::Submit(task, rank, sender));
        Job { updates, name, solver: self.clone() }
    }

    pub fn configure(&self, environment: Environment) {
        self.send(Message::Configure(environment));
    }

    /// Returns once the worker is gone.
    pub async fn stop(&self) {
        let (sender, stopped) = oneshot::channel();
        self.send(Message::Stop(sender));
        let _ = stopped.await;
    }

    /// Once the scheduler has stopped, jobs end as "unknown" and the other messages have no use.
    fn send(&self, message: Message) {
        let _ = self.messages.send(message);
    }
}

/// A submitted task. Dropping it cancels the task.
pub struct Job {
    updates: mpsc::UnboundedReceiver<Update>,
    /// Tells the scheduler which entry is this job's.
    name: mpsc::WeakUnboundedSender<Update>,
    solver: Solver,
}

impl Job {
    /// The next update. Dropping the future loses nothing.
    pub async fn update(&mut self) -> Update {
        let stopped = || Update::Ended(Ending::unknown("the server is shutting down"), Duration::ZERO);
        self.updates.recv().await.unwrap_or_else(stopped)
    }

    /// How it ends, and how long its last run takes. Dropping the future loses only news.
    pub async fn end(&mut self) -> (Ending, Duration) {
        loop {
            if let Update::Ended(ending, took) = self.update().await {
                return (ending, took);
            }
        }
    }

    /// Puts the job before the others of its rank, as if it had just come.
    pub fn promote(&self) {
        self.solver.send(Message::Promote(self.name.clone()));
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.updates.close();
        self.solver.send(Message::Abandoned);
    }
}
