//! The game without the monitors of large leaves that one player decides alone. It gives a verdict, never a circuit.

use super::{Lane, Racer, Setback};
use crate::Method;

pub static RACER: Racer = Racer { name: "abstraction", method: Method::Symbolic, run };

fn run(lane: &Lane) -> Result<(), Setback> {
    let winner = lane.job.portfolio.tactics.winner_of_abstraction(&lane.job.problem, &lane.budget)?;
    lane.found_winner(winner.ok_or_else(|| Setback::GaveUp("no abstraction decides it".into()))?);
    Ok(())
}
