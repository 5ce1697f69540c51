//! The engines that prove findings, and what happens when one of them fails.

use std::cell::OnceCell;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_games::Solution;
use ltlsp_logic::{Player, Problem};
use ltlsp_synth::{Answer, Checker, Engine, Error, Options, Outcome};

/// Solves the problems that an explanation derives. The default methods use the real engines.
pub trait Solver {
    /// The outcome of the symbolic portfolio, with a model-checked circuit if `needs_circuit`.
    fn synthesize(&self, problem: &Problem, needs_circuit: bool, budget: &Budget) -> Result<Outcome, Error> {
        let options = Options {
            circuit: needs_circuit,
            engine: Engine::Symbolic,
            checker: Checker::Builtin,
            ..Options::default()
        };
        ltlsp_synth::synthesize(problem, &options, budget, &|_| {})
    }

    /// The winner of one game, solved on the calling thread.
    fn compute_winner(&self, problem: &Problem, budget: &Budget) -> Result<Player, Exhausted> {
        ltlsp_games::winner(problem, budget)
    }

    /// As [`Solver::compute_winner`], with what the winner's strategy needs.
    fn solve_game<'a>(&self, problem: &'a Problem, budget: &'a Budget) -> Result<Solution<'a>, Exhausted> {
        ltlsp_games::solve(problem, budget)
    }
}

/// The real engines.
pub struct PortfolioSolver;

impl Solver for PortfolioSolver {}

/// An engine panicked or failed, or two results contradict each other. The verdict and all findings are then unproved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InternalError {
    /// The portfolio failed on a derived problem.
    #[error(transparent)]
    Portfolio(#[from] Error),
    /// A derived problem has a winner that an earlier result excludes.
    #[error(
        "internal error: {0} was proved unrealizable and also realizable. Please report this with the specification"
    )]
    Disagreement(&'static str),
    /// A panic on the explaining thread, with its message.
    #[error("internal error: the explanation panicked: {0}. Please report this with the specification")]
    Panic(String),
}

/// A solver, and the first internal error of one explanation.
///
/// Each step treats [`Exhausted`] as "not proved" and lets the next step run. An internal error is therefore stored
/// here, where no step can discard it, and cancels the budget of all steps.
pub struct MonitoredSolver<'a> {
    pub inner: &'a dyn Solver,
    /// The ancestor of the budgets of all steps.
    pub budget: Budget,
    pub error: OnceCell<InternalError>,
}

impl<'a> MonitoredSolver<'a> {
    pub fn new(inner: &'a dyn Solver, budget: &Budget) -> Self {
        Self { inner, budget: budget.child(), error: OnceCell::new() }
    }

    /// Records `error` and stops the explanation. Returns the value with which the current step ends.
    pub fn abort(&self, error: InternalError) -> Exhausted {
        self.error.get_or_init(|| error);
        self.budget.cancel();
        Exhausted::Cancelled
    }

    pub fn synthesize(&self, problem: &Problem, needs_circuit: bool, budget: &Budget) -> Result<Answer, Exhausted> {
        budget.check()?;
        match self.inner.synthesize(problem, needs_circuit, budget) {
            Ok(Outcome::Solved(answer)) => Ok(*answer),
            Ok(Outcome::Unknown { .. }) => budget.check().and(Err(Exhausted::Memory)),
            Err(error) => Err(self.abort(error.into())),
        }
    }

    /// A counted budget is reproducible only on one thread, so under one the portfolio is not started.
    pub fn is_realizable(&self, problem: &Problem, budget: &Budget) -> Result<bool, Exhausted> {
        let winner = match budget.is_counted() {
            true => budget.check().and_then(|()| self.inner.compute_winner(problem, budget))?,
            false => self.synthesize(problem, false, budget)?.verdict.winner(),
        };
        Ok(winner == Player::System)
    }
}
