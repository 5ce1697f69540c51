//! The symbolic game on the whole problem. Given time, it answers every problem.

use ltlsp_verify::Verifier;

use super::{Lane, Racer, Setback};
use crate::Method;

pub static RACER: Racer = Racer { name: "game", method: Method::Symbolic, run };

fn run(lane: &Lane) -> Result<(), Setback> {
    let (problem, portfolio) = (&*lane.job.problem, &lane.job.portfolio);
    if !lane.job.options.circuit && portfolio.history.is_none() {
        lane.found_winner(portfolio.tactics.winner(problem, &lane.budget)?);
        return Ok(());
    }
    lane.found_solution(&mut Verifier::new(problem), portfolio.tactics.solve(problem, &lane.budget)?)
}
