//! Games on a few of the properties. A conflict seldom involves many, and a strategy often meets more than it was
//! built for. The run on which a strategy loses the whole problem shows which properties to add.

use std::cmp::Reverse;

use ltlsp_logic::Signal;
use ltlsp_verify::{Conclusion, Verifier, Violation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lane, Racer, Setback};
use crate::pieces::{Piece, Pieces};
use crate::{Error, Method};

pub static RACER: Racer = Racer { name: "subsets", method: Method::Symbolic, run };

/// Each round adds one piece, and one more for each this many that are in the game.
const GROWTH_DIVISOR: usize = 4;

fn run(lane: &Lane) -> Result<(), Setback> {
    let (problem, budget) = (&*lane.job.problem, &lane.budget);
    let mut pieces = Pieces::new(problem);
    let listed = pieces.listed();
    let mut left_out: FxHashMap<Piece, (usize, Vec<Signal>)> = FxHashMap::default();
    for piece in pieces.all() {
        budget.check()?;
        left_out.insert(piece, pieces.measure(piece));
    }
    let (total, mut verifier, mut in_play) = (left_out.len(), Verifier::new(problem), FxHashSet::default());
    loop {
        if left_out.is_empty() && lane.job.portfolio.only.is_none() {
            return Err(Setback::GaveUp("no proper subset of the properties decides it".into()));
        }
        let part = pieces.keeping(&|piece| !left_out.contains_key(&piece));
        let solution = lane.job.portfolio.tactics.solve(&part, budget)?;
        let winner = solution.winner();
        tracing::debug!(pieces = total - left_out.len(), total, ?winner, "solved a subset");
        if left_out.keys().all(|piece| piece.debtor != winner) {
            // The winner had all their duties and the loser was spared some, so this settles the whole problem.
            return lane.found_solution(&mut verifier, solution);
        }
        let aig = solution.circuit()?;
        let mut broken: Vec<Piece> = match verifier.check(&aig, winner, budget)? {
            Conclusion::Holds => {
                lane.found_checked(&mut verifier, winner, aig);
                return Ok(());
            }
            Conclusion::Violated(Violation::Run(run)) => {
                let truth = run.truths(&listed, budget)?.unwrap_or_default();
                let is_broken =
                    |piece: &Piece| piece.debtor == winner && truth.get(piece.formula.index()) == Some(&false);
                left_out.keys().copied().filter(is_broken).collect()
            }
            Conclusion::Violated(_) => Vec::new(),
        };
        if broken.is_empty() {
            let what = "the checker rejects a strategy for properties that it was built to meet".into();
            return Err(Setback::Fatal(Error::Disagreement(what)));
        }
        // A piece about signals that are already bound is the likeliest to conflict.
        broken.sort_by_cached_key(|piece| {
            let (size, driven) = &left_out[piece];
            (Reverse(driven.iter().filter(|signal| in_play.contains(*signal)).count()), *size, piece.formula)
        });
        for piece in broken.into_iter().take(1 + (total - left_out.len()) / GROWTH_DIVISOR) {
            in_play.extend(left_out.remove(&piece).into_iter().flat_map(|(_, driven)| driven));
        }
    }
}
