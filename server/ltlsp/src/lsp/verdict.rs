//! The background jobs that decide a document's problem and then explain the verdict.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use ltlsp_budget::Exhausted;
use ltlsp_explain::Explanation;
use ltlsp_ide::Status;
use ltlsp_logic::Problem;
use ltlsp_synth::{Method, Verdict};

use super::settings::Settings;
use crate::worker::{Ending, Job, News, Rank, Solver, Task, Update, Work};

/// One problem under one choice of settings. Dropping it cancels its job.
pub struct Question {
    problem: Arc<Problem>,
    settings: Settings,
    /// What the last job for the verdict was given.
    time: Duration,
    /// Whether that job was started by "Keep solving".
    is_extended: bool,
    state: State,
}

/// A proved verdict.
#[derive(Clone, Copy)]
pub struct Decision {
    pub verdict: Verdict,
    pub method: Method,
    pub took: Duration,
}

enum State {
    Running(Job),
    Unknown(String, Duration),
    Decided(Decision, Explaining),
}

#[derive(Default)]
struct Explaining {
    shown: Option<Arc<Explanation>>,
    /// The findings of the current run. A job that gave way to a verdict starts afresh, and has to catch up.
    latest: Box<Explanation>,
    /// How many findings went into `shown` and into `latest`.
    counts: (usize, usize),
    job: Option<Job>,
    /// The time of the job that is running or has run to its end.
    time: Option<Duration>,
}

impl Question {
    pub fn ask(solver: &Solver, problem: Arc<Problem>, settings: Settings) -> Self {
        let time = settings.verdict_time;
        let job = solver.submit(task(&problem, Work::Solve, &settings, time), Rank::Verdict);
        Self { problem, settings, time, is_extended: false, state: State::Running(job) }
    }

    /// Asks again, with more time, if the answer was "unknown".
    pub fn keep_solving(&mut self, solver: &Solver) {
        if let State::Unknown(..) = self.state {
            self.time = self.settings.circuit_time.max(self.time.saturating_mul(2));
            let task = task(&self.problem, Work::Solve, &self.settings, self.time);
            (self.state, self.is_extended) = (State::Running(solver.submit(task, Rank::Verdict)), true);
        }
    }

    /// Cancels the job for the verdict, if it is running.
    pub fn stop_solving(&mut self) {
        if let State::Running(_) = self.state {
            self.state = State::Unknown(Exhausted::Cancelled.to_string(), Duration::ZERO);
        }
    }

    /// Whether it is kept while the text has errors: it has an answer, or the user has asked for its job.
    pub fn outlives_errors(&self) -> bool {
        self.is_extended || self.took().is_some()
    }

    /// Takes the verdict that a command has found. The opposite of a known one is a bug, and neither is kept.
    pub fn settle(&mut self, solver: &Solver, decision: Decision) {
        match &self.state {
            State::Decided(known, _) if known.verdict == decision.verdict => {}
            State::Decided(..) => {
                let bug = ltlsp_synth::Error::Disagreement("the circuit contradicts the verdict".into()).to_string();
                self.state = State::Unknown(bug.clone(), decision.took);
                solver.refute(Arc::clone(&self.problem), bug);
            }
            State::Running(_) | State::Unknown(..) => self.state = State::Decided(decision, Explaining::default()),
        }
    }

    /// Explains the verdict for `time`, unless that is done or under way. Without a time, it stops explaining.
    pub fn explain(&mut self, solver: &Solver, time: Option<Duration>) {
        let State::Decided(decision, explaining) = &mut self.state else { return };
        match time {
            None if explaining.job.is_some() => (explaining.job, explaining.time) = (None, None),
            Some(time) if explaining.time < Some(time) => {
                let task = task(&self.problem, Work::Explain(decision.verdict.winner()), &self.settings, time);
                (explaining.job, explaining.time) = (Some(solver.submit(task, Rank::Explanation)), Some(time));
            }
            _ => {}
        }
    }

    /// Puts its job before those of the other files.
    pub fn promote(&self) {
        if let State::Running(job) | State::Decided(_, Explaining { job: Some(job), .. }) = &self.state {
            job.promote();
        }
    }

    pub fn is_about(&self, problem: &Arc<Problem>) -> bool {
        Arc::ptr_eq(&self.problem, problem)
    }

    /// Takes over `settings`, unless they could change the answer. Budgets do not change a verdict that has been found.
    pub fn holds_under(&mut self, settings: &Settings) -> bool {
        let budgets = |settings: &Settings| (settings.verdict_time, settings.memory);
        let holds = self.settings.options(false) == settings.options(false)
            && (self.method().is_some() || budgets(&self.settings) == budgets(settings));
        self.settings.clone_from(settings);
        holds
    }

    /// Waits until there is more to show, which may be never. An error is a bug. Dropping the future loses nothing.
    pub async fn advance(&mut self) -> Result<(), String> {
        match &mut self.state {
            State::Running(job) => {
                let (ending, took) = job.end().await;
                let bug = if let Ending::Failed(bug) = &ending { Err(bug.clone()) } else { Ok(()) };
                self.state = match ending.decision(took) {
                    Ok(decision) => State::Decided(decision, Explaining::default()),
                    Err(reason) => State::Unknown(reason, took),
                };
                bug
            }
            State::Decided(decision, explaining) => match explaining.advance().await {
                Some(Ending::Refuted(error)) => {
                    self.state = State::Unknown(error, decision.took);
                    Ok(())
                }
                Some(Ending::Failed(bug)) => Err(bug),
                _ => Ok(()),
            },
            State::Unknown(..) => pending().await,
        }
    }

    pub fn status(&self) -> Status {
        match &self.state {
            State::Running(_) if self.is_extended => Status::SolvingLonger,
            State::Running(_) => Status::Solving,
            State::Unknown(reason, _) => Status::Unknown(reason.clone()),
            State::Decided(decision, _) => Status::Won(decision.verdict.winner()),
        }
    }

    /// The engine that found the verdict.
    pub fn method(&self) -> Option<Method> {
        if let State::Decided(decision, _) = &self.state { Some(decision.method) } else { None }
    }

    /// How long the job for the verdict took, once it has ended.
    pub fn took(&self) -> Option<Duration> {
        match self.state {
            State::Running(_) => None,
            State::Unknown(_, took) | State::Decided(Decision { took, .. }, _) => Some(took),
        }
    }

    /// The findings so far, unless the settings turn them off.
    pub fn explanation(&self) -> Option<Arc<Explanation>> {
        let State::Decided(_, explaining) = &self.state else { return None };
        self.settings.explain_time.and(explaining.shown.clone())
    }
}

impl Explaining {
    /// Waits for a further finding, or for the job to end with the error that it returns.
    async fn advance(&mut self) -> Option<Ending> {
        while let Some(job) = &mut self.job {
            match job.update().await {
                Update::News(News::Stage(_)) => (self.latest, self.counts.1) = Default::default(),
                Update::News(News::Found(finding)) => {
                    self.latest.record(*finding);
                    self.counts.1 += 1;
                    if self.counts.1 > self.counts.0 {
                        (self.shown, self.counts.0) = (Some(Arc::new(*self.latest.clone())), self.counts.1);
                        return None;
                    }
                }
                Update::Ended(ending, took) => {
                    tracing::debug!("an explanation ended after {took:?}");
                    self.job = None;
                    if let Ending::Failed(_) | Ending::Refuted(_) = ending {
                        return Some(ending);
                    }
                }
            }
        }
        pending().await
    }
}

impl Ending {
    /// The verdict that a job for one has proved, or why there is none.
    pub fn decision(&self, took: Duration) -> Result<Decision, String> {
        match self {
            Self::Solved(solution) => Ok(Decision { verdict: solution.verdict, method: solution.method, took }),
            Self::Unknown { unconfirmed: Some(verdict), .. } => {
                Ok(Decision { verdict: *verdict, method: Method::Symbolic, took })
            }
            Self::Unknown { reason, .. } | Self::Failed(reason) | Self::Refuted(reason) => Err(reason.clone()),
            Self::Explained | Self::Checked(_) => unreachable!("the job was not for a verdict"),
        }
    }
}

/// A task that needs no circuit.
pub fn task(problem: &Arc<Problem>, work: Work, settings: &Settings, time: Duration) -> Task {
    Task { problem: Arc::clone(problem), work, options: settings.options(false), time }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use ltlsp_ide::Snapshot;
    use ltlsp_logic::Player;
    use ltlsp_syntax::Language;

    use super::*;

    /// A worker whose first run gives a verdict, and whose second refutes it.
    const FAULTY_WORKER: &str = r#"#!/bin/sh
        read -r configure; read -r solve
        echo '{"Ended": [1, {"Unknown": {"reason": "", "unconfirmed": "realizable"}}]}'
        read -r explain
        echo '{"Ended": [2, {"Refuted": "injected"}]}'
    "#;

    #[tokio::test]
    async fn a_verdict_that_its_explanation_refutes_is_withdrawn_and_not_solved_again() {
        let directory = tempfile::tempdir().unwrap();
        let program = directory.path().join("worker");
        std::fs::write(&program, FAULTY_WORKER).unwrap();
        std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();
        let settings = Settings { engine: ltlsp_synth::Engine::Symbolic, ..Settings::default() };
        let solver = Solver::new(program, settings.environment());
        let snapshot = Snapshot::new(Language::Ltl, ".outputs a\nG a\n", &Default::default());
        let problem = Arc::new(snapshot.specification.unwrap().problem);

        let mut question = Question::ask(&solver, Arc::clone(&problem), settings.clone());
        question.advance().await.unwrap();
        assert_eq!(question.status(), Status::Won(Player::System));
        question.explain(&solver, settings.explain_time);
        for mut question in [Some(question), None] {
            let question =
                question.get_or_insert_with(|| Question::ask(&solver, Arc::clone(&problem), settings.clone()));
            question.advance().await.unwrap();
            assert_eq!(question.status(), Status::Unknown("injected".into()));
        }
        assert_eq!(*solver.subscribe_to_refutations().borrow(), "injected");
    }
}
