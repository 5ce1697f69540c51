//! The one owner of the worker and of all jobs. Everyone else sends it messages.

use std::collections::HashMap;
use std::future::pending;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use ltlsp_budget::Exhausted;
use ltlsp_logic::Problem;
use ltlsp_synth::Engine;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};

use super::preload::Preload;
use super::process::Process;
use super::protocol::{Ending, News, Reply, Request, RunId, Task, Work};
use super::queue::{Claim, Rank, choose};
use super::refutations::Refutations;
use super::solver::{Environment, Message, Update};

/// How long a run may outlast its cancellation or its time before the worker is killed.
const GRACE: Duration = Duration::from_secs(3);
/// How long a worker without work is kept if its solvers hold more than [`LIGHT`].
const IDLE: Duration = Duration::from_secs(15);
/// The bytes that an idle worker may hold for the sake of its earlier answers and automata, beyond the network's.
const LIGHT: usize = 32 << 20;
/// Each run races several engines, and all runs share one memory cap.
const MOST_RUNS: usize = 4;
const ADVICE: &str = "`ltlsp doctor` tries ONNX Runtime and the GPU";

/// A job that has not ended.
struct Entry {
    task: Task,
    rank: Rank,
    updates: mpsc::UnboundedSender<Update>,
    run: Option<Run>,
    /// Whether it was running when an earlier worker died.
    suspect: bool,
    /// Why it now runs without the network.
    warning: Option<String>,
}

#[derive(Clone, Copy)]
struct Run {
    id: RunId,
    sent: Instant,
    /// Whether the worker has confirmed the start.
    begun: bool,
}

impl Entry {
    fn runs_as(&self, id: RunId) -> bool {
        self.run.is_some_and(|run| run.id == id)
    }

    /// When its run will have ignored its budget for too long.
    fn overdue(&self) -> Option<Instant> {
        self.run?.sent.checked_add(self.task.time.saturating_add(GRACE))
    }

    fn end(self, mut ending: Ending) {
        match &mut ending {
            Ending::Solved(solution) => {
                solution.warnings.extend(self.warning);
                solution.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
            }
            Ending::Unknown { reason, .. } => reason.extend(self.warning.map(|warning| format!("; {warning}"))),
            Ending::Explained | Ending::Checked(_) | Ending::Failed(_) | Ending::Refuted(_) => {}
        }
        let took = self.run.map_or(Duration::ZERO, |run| run.sent.elapsed());
        let _ = self.updates.send(Update::Ended(ending, took));
    }
}

pub struct Scheduler {
    program: PathBuf,
    environment: Environment,
    slots: usize,
    worker: Option<Process>,
    /// In order of arrival.
    entries: Vec<Entry>,
    /// Cancelled runs that have not stopped yet, and when they will be overdue.
    dying: HashMap<RunId, (Rank, Instant)>,
    runs: RunId,
    /// Whether the worker has been asked for its size since its last run.
    weighed: bool,
    preload: Preload,
    refutations: Refutations,
}

impl Scheduler {
    pub fn new(program: PathBuf, environment: Environment, refutations: Refutations) -> Self {
        let slots = std::thread::available_parallelism().map_or(0, usize::from).clamp(2, MOST_RUNS);
        let (worker, entries, dying, runs, weighed, preload) = Default::default();
        Self { program, environment, slots, worker, entries, dying, runs, weighed, preload, refutations }
    }

    pub async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Message>) {
        let _stopped = loop {
            let overdue = self.entries.iter().filter_map(Entry::overdue).chain(self.dying.values().map(|run| run.1));
            let alarm = overdue.chain(self.preload.deadline()).min();
            tokio::select! {
                biased;
                reply = next_reply(&mut self.worker) => self.receive(reply).await,
                message = inbox.recv() => match message {
                    Some(Message::Submit(task, rank, updates)) => {
                        self.entries.push(Entry { task, rank, updates, run: None, suspect: false, warning: None });
                    }
                    Some(Message::Promote(name)) => {
                        let name = name.upgrade();
                        self.entries.sort_by_key(|it| name.as_ref().is_some_and(|name| name.same_channel(&it.updates)));
                    }
                    Some(Message::Abandoned) => {}
                    Some(Message::Configure(environment)) => self.configure(environment).await,
                    Some(Message::Refute(problem, error)) => self.refute(problem, error).await,
                    Some(Message::Stop(stopped)) => break Some(stopped),
                    None => break None,
                },
                () = sleep_until(alarm.unwrap_or_else(Instant::now)), if alarm.is_some() => self.enforce().await,
                () = sleep(IDLE), if self.is_idle() && !self.weighed => {
                    self.weighed = true;
                    self.worker.iter().for_each(|worker| worker.send(Request::Weigh));
                }
            }
            if inbox.is_empty() {
                self.dispatch();
                self.preload_network();
            }
        };
        self.retire().await;
    }

    fn is_idle(&self) -> bool {
        self.worker.is_some() && self.entries.is_empty() && self.dying.is_empty() && self.preload.deadline().is_none()
    }

    /// Has the worker load the network once no verdict and no command is pending.
    fn preload_network(&mut self) {
        if let (Some(worker), Some(device)) = (&self.worker, self.environment.preload_device)
            && self.entries.iter().all(|entry| entry.rank == Rank::Explanation)
            && self.preload.try_start(device)
        {
            tracing::debug!(?device, "preloading the network");
            self.weighed = false;
            worker.send(Request::Preload { device, runtime_path: self.environment.runtime_path.clone() });
        }
    }

    /// Cancels the runs that are not wanted now, and starts those that are.
    fn dispatch(&mut self) {
        self.end_refuted_jobs();
        let abandoned = self.entries.extract_if(.., |entry| entry.updates.is_closed());
        let mut unwanted: Vec<_> = abandoned.filter_map(|entry| Some((entry.run?, entry.rank))).collect();
        let claim = |entry: &Entry| Claim { rank: entry.rank, suspect: entry.suspect };
        let chosen = choose(&self.entries.iter().map(claim).collect::<Vec<_>>(), self.slots);
        let displaced = self.entries.iter_mut().zip(&chosen).filter(|(_, chosen)| !**chosen);
        unwanted.extend(displaced.filter_map(|(entry, _)| Some((entry.run.take()?, entry.rank))));
        for (Run { id, .. }, rank) in unwanted {
            tracing::debug!(id, "cancelling a run");
            self.dying.insert(id, (rank, Instant::now() + GRACE));
            self.worker.iter().for_each(|worker| worker.send(Request::Cancel(id)));
        }
        // A new run does not wait for the one that it replaces, but a burst of edits must not pile them up.
        if self.dying.values().filter(|(rank, _)| *rank != Rank::Explanation).count() > self.slots {
            return;
        }
        for index in (0..chosen.len()).rev() {
            if chosen[index]
                && self.entries[index].run.is_none()
                && (self.entries[index].rank != Rank::Explanation || self.dying.is_empty())
                && let Err(error) = self.start(index)
            {
                let reason = format!("cannot start the solver process {}: {error}", self.program.display());
                self.entries.drain(..).for_each(|entry| entry.end(Ending::Failed(reason.clone())));
                return;
            }
        }
    }

    fn end_refuted_jobs(&mut self) {
        for index in (0..self.entries.len()).rev() {
            let entry = &self.entries[index];
            if let Some(error) = entry.run.is_none().then(|| self.refutations.find_error(&entry.task)).flatten() {
                self.entries.remove(index).end(Ending::unknown(error));
            }
        }
    }

    /// The worker is replaced, since its cached answers and automata may be the cause or may derive from the verdict.
    async fn refute(&mut self, problem: Arc<Problem>, error: String) {
        tracing::error!("{error}");
        self.refutations.insert(problem, error);
        self.retire().await;
    }

    fn start(&mut self, index: usize) -> std::io::Result<()> {
        if self.worker.is_none() {
            self.worker = Some(Process::spawn(&self.program)?);
            self.send_environment();
        }
        self.runs += 1;
        self.weighed = false;
        let (id, entry) = (self.runs, &mut self.entries[index]);
        tracing::debug!(id, rank = ?entry.rank, "starting a run");
        entry.run = Some(Run { id, sent: Instant::now(), begun: false });
        entry.task.options.runtime_path.clone_from(&self.environment.runtime_path);
        self.worker.iter().for_each(|worker| worker.send(Request::Start(id, entry.task.clone())));
        Ok(())
    }

    fn send_environment(&self) {
        let Environment { memory, log_level, .. } = self.environment;
        self.worker.iter().for_each(|worker| worker.send(Request::Configure { memory, log_level }));
    }

    async fn configure(&mut self, environment: Environment) {
        if environment.runtime_path != self.environment.runtime_path {
            self.retire().await;
            self.preload = Preload::default();
        }
        self.environment = environment;
        self.send_environment();
    }

    async fn receive(&mut self, reply: Option<Reply>) {
        match reply {
            Some(Reply::News(id, news)) => {
                if let News::Stage(stage) = news {
                    tracing::debug!(id, "a run is {stage}");
                }
                if let Some(entry) = self.entries.iter_mut().find(|entry| entry.runs_as(id)) {
                    entry.run = entry.run.map(|run| Run { begun: true, ..run });
                    let _ = entry.updates.send(Update::News(news));
                }
            }
            Some(Reply::Ended(id, ending)) => {
                tracing::debug!(id, "a run ended");
                self.dying.remove(&id);
                self.preload.record_job_end();
                if let Some(index) = self.entries.iter().position(|entry| entry.runs_as(id)) {
                    let entry = self.entries.remove(index);
                    let problem = Arc::clone(&entry.task.problem);
                    let error = if let Ending::Refuted(error) = &ending { Some(error.clone()) } else { None };
                    if matches!(&ending, Ending::Solved(solution) if solution.circuit.is_some()) {
                        self.refutations.remove(&problem);
                    }
                    entry.end(ending);
                    if let Some(error) = error {
                        self.refute(problem, error).await;
                    }
                }
            }
            Some(Reply::Preloaded) => self.preload.record_load_end(),
            Some(Reply::Holding(bytes)) => {
                tracing::debug!(?bytes, "the worker is idle");
                // A back end also grows in the searches that run beside the symbolic solvers, which count as theirs.
                if self.is_idle() && bytes.is_none_or(|(solvers, network)| solvers > LIGHT + network / 4) {
                    self.retire().await;
                }
            }
            Some(Reply::OverCap) => {
                self.kill().await;
                let (memory, megabytes) = (Exhausted::Memory, self.environment.memory >> 20);
                self.blame(&format!("{memory}: the solver passed {megabytes} MB (ltlsp.memoryMegabytes)"), false);
            }
            None => {
                let status = self.kill().await;
                let how = status.map_or("no status".into(), |status| status.to_string());
                self.blame(
                    &format!("the solver process died ({how})"),
                    status.is_some_and(ltlsp_platform::has_crashed),
                );
            }
        }
    }

    /// Ends the job that killed the worker. If that could have been any of several, each gets another try.
    fn blame(&mut self, reason: &str, has_crashed: bool) {
        if self.preload.take_blame() {
            tracing::warn!("{reason} while it loaded the network in the background. {ADVICE}");
            return self.forget_runs();
        }
        tracing::warn!("{reason}");
        let alone = self.dying.len() + self.entries.iter().filter(|entry| entry.run.is_some()).count() == 1;
        let guilty = |entry: &mut Entry| entry.run.is_some_and(|run| entry.suspect || (alone && run.begun));
        for mut entry in self.entries.extract_if(.., guilty).collect::<Vec<_>>() {
            // ONNX Runtime and a GPU's driver are the only code in the worker that is known to crash it.
            match (&entry.task.work, entry.task.options.engine) {
                (Work::Solve, Engine::Auto) if has_crashed => {
                    entry.task.options.engine = Engine::Symbolic;
                    entry.warning = Some(format!("{reason}, so the network was left out. {ADVICE}"));
                    self.entries.push(entry);
                }
                (Work::Solve, Engine::Neural) if has_crashed => {
                    entry.end(Ending::unknown(format!("{reason}. {ADVICE}")))
                }
                _ => entry.end(Ending::unknown(reason)),
            }
        }
        self.entries.iter_mut().for_each(|entry| entry.suspect |= entry.run.is_some());
        self.forget_runs();
    }

    /// The backstop for a run or a load that does not stop. The other jobs start again in a new worker.
    async fn enforce(&mut self) {
        self.kill().await;
        // A library that hangs while it is loaded holds the dynamic loader's lock, which blocks new threads.
        if self.preload.take_blame() {
            tracing::warn!("killing the worker, because loading the network in the background hangs. {ADVICE}");
            return self.forget_runs();
        }
        tracing::warn!("killing the worker, because a run did not stop when it should have");
        let late = self.entries.extract_if(.., |entry| entry.overdue().is_some_and(|due| due <= Instant::now()));
        late.for_each(|entry| entry.end(Ending::unknown(Exhausted::Time.to_string())));
        self.forget_runs();
    }

    async fn kill(&mut self) -> Option<ExitStatus> {
        self.worker.take()?.kill().await.ok()
    }

    async fn retire(&mut self) {
        if let Some(worker) = self.worker.take() {
            worker.stop().await;
        }
        self.forget_runs();
    }

    fn forget_runs(&mut self) {
        self.dying.clear();
        self.preload.forget_worker();
        self.entries.iter_mut().for_each(|entry| entry.run = None);
    }
}

async fn next_reply(worker: &mut Option<Process>) -> Option<Reply> {
    match worker {
        Some(worker) => worker.reply().await,
        None => pending().await,
    }
}
