//! The methods that race, and the one interface through which they report.

pub mod abstraction;
pub mod game;
pub mod network;
pub mod previous;
pub mod subsets;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_games::Solution;
use ltlsp_logic::{Player, Problem};
use ltlsp_verify::{Conclusion, Verifier};

use crate::history::{Precedent, SavedStrategy};
use crate::shrink::shrink;
use crate::{Error, Method, Options, Portfolio};

pub const CPU: &str = "CPU";
/// How long a strategy is shrunk.
const SHRINK_LIMIT: Duration = Duration::from_millis(400);
/// A game that is solved sooner than this is not worth a strategy for the next job.
const WORTH_REMEMBERING: Duration = Duration::from_millis(5);
/// Such a strategy may take twice as long as its game, and at most this long.
const SAVING_LIMIT: Duration = Duration::from_secs(1);

/// A way to solve a problem. It runs on a thread of its own, and returns when it has nothing more to offer.
pub struct Racer {
    pub name: &'static str,
    pub method: Method,
    pub run: fn(&Lane) -> Result<(), Setback>,
}

/// Why a racer ended without an answer.
#[derive(Debug)]
pub enum Setback {
    Exhausted(Exhausted),
    /// It cannot solve this problem, for the given reason.
    GaveUp(String),
    /// Its set-up is broken, which the user should hear even if another racer answers.
    Broken(String),
    /// No answer may be given.
    Fatal(Error),
}

impl From<Exhausted> for Setback {
    fn from(reason: Exhausted) -> Self {
        Self::Exhausted(reason)
    }
}

/// A proven winner.
pub struct Finding {
    pub winner: Player,
    pub device: String,
    /// The winner's circuit, if there is one yet. The built-in checker has accepted it.
    pub circuit: Option<Aig>,
}

pub enum Report {
    Found(Finding),
    Ended(Result<(), Setback>),
}

/// What all racers of one job share.
pub struct Job {
    pub problem: Arc<Problem>,
    pub options: Options,
    pub portfolio: Portfolio,
    /// The earlier answers that may help.
    pub precedents: Vec<Precedent>,
    pub saved_strategy: SavedStrategy,
    pub started: Instant,
    /// The caller's budget, which outlasts the race.
    pub afterwards: Budget,
    /// Who wins, once a racer has shown it.
    pub winner: OnceLock<Player>,
    /// The size of the smallest checked circuit so far.
    pub smallest: AtomicUsize,
}

/// One racer's view of the race.
pub struct Lane {
    pub job: Arc<Job>,
    pub budget: Budget,
    pub racer: &'static Racer,
    pub reports: Sender<(&'static Racer, Report)>,
}

impl Lane {
    pub fn report(&self, report: Report) {
        // Nobody listens once the race is decided.
        let _ = self.reports.send((self.racer, report));
    }

    pub fn smallest(&self) -> Option<usize> {
        Some(self.job.smallest.load(Ordering::Relaxed)).filter(|&size| size != usize::MAX)
    }

    /// Reports the winner of a solved game.
    fn found_winner(&self, winner: Player) {
        self.report(Report::Found(Finding { winner, device: CPU.into(), circuit: None }));
    }

    /// Reports the winner of a solved game, and builds their strategy if this job or the next has a use for it.
    fn found_solution(&self, verifier: &mut Verifier<'_>, solution: Solution<'_>) -> Result<(), Setback> {
        let (job, winner, took) = (&self.job, solution.winner(), self.job.started.elapsed());
        self.found_winner(winner);
        if job.options.circuit {
            return self.found_strategy(verifier, winner, solution.circuit()?);
        }
        if job.portfolio.history.is_some() && took > WORTH_REMEMBERING {
            _ = job.saved_strategy.set(solution.circuit_within(&job.afterwards.at_most(SAVING_LIMIT.min(2 * took)))?);
        }
        Ok(())
    }

    /// Checks the strategy of a solved game, and reports it. If it is wrong, the solver or the checker has a bug.
    pub fn found_strategy(&self, verifier: &mut Verifier<'_>, winner: Player, aig: Aig) -> Result<(), Setback> {
        tracing::debug!(size = aig.size(), "checking a circuit");
        if let Conclusion::Violated(why) = verifier.check(&aig, winner, &self.budget)? {
            let what = format!("the checker rejects the symbolic solver's circuit, because {why}");
            return Err(Setback::Fatal(Error::Disagreement(what)));
        }
        self.found_checked(verifier, winner, aig);
        Ok(())
    }

    /// Reports a game's strategy that the checker has accepted, and then a smaller one if it can.
    fn found_checked(&self, verifier: &mut Verifier<'_>, winner: Player, aig: Aig) {
        let found = |aig| self.report(Report::Found(Finding { winner, device: CPU.into(), circuit: Some(aig) }));
        found(aig.clone());
        if let Some(smaller) = shrink(verifier, &aig, winner, &self.budget.at_most(SHRINK_LIMIT)) {
            found(smaller);
        }
    }
}
