//! A short play in which the environment wins.

use ltlsp_budget::Budget;
use ltlsp_synth::Verdict;
use ltlsp_verify::Lasso;

use crate::conflict::properties;
use crate::workbench::{Result, Workbench, lost_run};
use crate::{Breach, Ending, InternalError, Member, Play, breaches};

/// How many guarantees are tried as the one that breaks.
const TRIES: usize = 3;

/// A play of the counter-strategy for a minimal conflict. Without any one member the system could win, so it has a
/// play against this strategy in which it keeps all the others.
pub fn play(bench: &mut Workbench, members: &[Member], budget: &Budget) -> Result<Option<Play>> {
    let guarantees = properties(bench, members);
    let answer = bench.solver.synthesize(&bench.assuming(&guarantees), true, budget)?;
    if answer.verdict == Verdict::Realizable {
        return Err(bench.solver.abort(InternalError::Disagreement("a conflict")));
    }
    let Some(strategy) = answer.circuit else { return Ok(None) };
    let all = bench.all_of(&guarantees);
    let mut shown = bench.signals(all);
    shown.sort_by_key(|&signal| !bench.is_input(signal));
    // A play says most if the system fails to answer the environment, and keeps its own house in order.
    let mut order: Vec<usize> = (0..members.len()).rev().collect();
    order.sort_by_cached_key(|&at| !bench.signals(guarantees[at].formula).iter().any(|&signal| bench.is_input(signal)));

    let mut best: Option<Play> = None;
    for victim in order.into_iter().take(TRIES) {
        let mut others = guarantees.clone();
        let broken = bench.variant(&[others.remove(victim)]);
        let run = match lost_run(&bench.assuming(&others), &strategy.aig, budget) {
            Ok(Some(run)) => run,
            Err(reason) if best.is_none() => return Err(reason),
            _ => continue,
        };
        let (mut steps, mut ending) = word(run, broken.is_finite());
        let Some(&Breach { step, .. }) = breaches(&broken, &steps, ending, budget)?.first() else { continue };
        while let Ending::Loop(start) = ending
            && step.is_some_and(|step| step >= steps.len())
        {
            steps.push(steps[start].clone());
            ending = Ending::Loop(start + 1);
        }
        if best.as_ref().is_none_or(|best| 2 * steps.len() < best.steps.len()) {
            let breach = Breach { property: members[victim].property, step };
            best = Some(Play { steps, ending, shown: shown.clone(), breach });
        }
    }
    Ok(best)
}

fn word(mut run: Lasso, is_finite: bool) -> (Vec<Vec<bool>>, Ending) {
    let Some(length) = run.word_length().filter(|_| is_finite) else {
        return (run.steps, Ending::Loop(run.loop_start));
    };
    run.steps.truncate(length);
    run.steps.iter_mut().for_each(|step| _ = step.pop());
    (run.steps, Ending::Stop)
}
