//! Conflicts, repairs and hollow wins.
//!
//! Every finding is proved by a solved game or by a model check. When the budget ends, the rest is left unsaid.
//! A panic or a disagreement is an [`InternalError`], never a missing finding.

mod breach;
mod conflict;
mod conjuncts;
mod finding;
mod hollow;
mod play;
mod repair;
mod shrink;
mod solver;
mod timeline;
mod unrealizable;
mod waiting;
mod workbench;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

pub use breach::breaches;
pub use finding::{Breach, Cause, Conflict, Ending, Explanation, Finding, Hollow, Member, Play, Remark, Repair};
use ltlsp_budget::Budget;
use ltlsp_logic::{Player, Problem};
use solver::MonitoredSolver;
pub use solver::{InternalError, PortfolioSolver, Solver};
use workbench::Workbench;

/// The steps' turns are fractions of this time, or of the budget if that is shorter. So more time adds findings, and
/// does not delay the first ones.
const USUAL_PACE: Duration = Duration::from_secs(10);
/// A budget of more than this many times [`USUAL_PACE`] is meant for hard games, and stretches the turns.
const STRETCH: u32 = 6;

/// Explains why `winner`, who must be the proved winner, wins `problem`. It blocks, reports each finding as it comes,
/// and returns when there is no more to say or soon after `budget` ends.
pub fn explain(
    problem: &Problem,
    winner: Player,
    budget: &Budget,
    report: &mut dyn FnMut(Finding),
) -> Result<(), InternalError> {
    explain_with(&PortfolioSolver, problem, winner, budget, report)
}

/// As [`explain`], with the engines of `solver`.
pub fn explain_with(
    solver: &dyn Solver,
    problem: &Problem,
    winner: Player,
    budget: &Budget,
    report: &mut dyn FnMut(Finding),
) -> Result<(), InternalError> {
    run_monitored(solver, problem, budget, report, |bench, budget, report| match winner {
        Player::Environment => unrealizable::explain(bench, budget, report),
        Player::System => hollow::explain(bench, budget, report),
    })
}

/// The [`Finding::Hollow`] part of [`explain`] for a realizable `problem`. Under a counted `budget` it runs on the
/// calling thread, and its result is reproducible.
pub fn find_vacuity(problem: &Problem, budget: &Budget, report: &mut dyn FnMut(Finding)) -> Result<(), InternalError> {
    run_monitored(&PortfolioSolver, problem, budget, report, |bench, budget, report| {
        hollow::report_vacuity(bench, budget, 1.0, report);
    })
}

/// Runs `steps`, and returns their first internal error. No finding reaches `report` after that error.
fn run_monitored(
    solver: &dyn Solver,
    problem: &Problem,
    budget: &Budget,
    report: &mut dyn FnMut(Finding),
    steps: impl FnOnce(&mut Workbench, &Budget, &mut dyn FnMut(Finding)),
) -> Result<(), InternalError> {
    let solver = MonitoredSolver::new(solver, budget);
    let pace = budget.remaining().map(|left| left.min(USUAL_PACE).max(left / STRETCH));
    let mut bench = Workbench { pace, ..Workbench::new(problem, &solver) };
    let mut report_unless_failed = |finding| {
        if solver.error.get().is_none() {
            report(finding);
        }
    };
    if let Err(payload) =
        catch_unwind(AssertUnwindSafe(|| steps(&mut bench, &solver.budget, &mut report_unless_failed)))
    {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        solver.abort(InternalError::Panic(message.unwrap_or("no message").into()));
    }
    solver.error.into_inner().map_or(Ok(()), Err)
}

/// A budget with this fraction of the time that is left.
fn part_of_remaining(budget: &Budget, fraction: f64) -> Budget {
    budget.remaining().map_or_else(|| budget.child(), |left| budget.at_most(left.mul_f64(fraction)))
}
