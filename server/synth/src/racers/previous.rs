//! Model-checks the strategies that won before the last edits against the whole new problem.

use ltlsp_verify::Verifier;

use super::{CPU, Finding, Lane, Racer, Report, Setback};
use crate::Method;

pub static RACER: Racer = Racer { name: "previous", method: Method::Symbolic, run };

const MOST_TRIED: usize = 2;

fn run(lane: &Lane) -> Result<(), Setback> {
    let mut precedents: Vec<_> =
        lane.job.precedents.iter().filter(|precedent| precedent.strategy.get().is_some()).collect();
    precedents.dedup_by(|a, b| a.strategy.get() == b.strategy.get());
    let mut verifier = Verifier::new(&lane.job.problem);
    for precedent in precedents.into_iter().take(MOST_TRIED) {
        if let Some(aig) = precedent.strategy.get()
            && verifier.check(aig, precedent.winner, &lane.budget)?.holds()
        {
            lane.report(Report::Found(Finding {
                winner: precedent.winner,
                device: CPU.into(),
                circuit: Some(aig.clone()),
            }));
            return Ok(());
        }
    }
    Err(Setback::GaveUp("no earlier strategy still wins".into()))
}
