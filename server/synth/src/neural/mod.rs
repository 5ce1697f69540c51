//! The guided search, which takes the network to problems that it cannot solve in one piece.
//!
//! It simplifies the problem and splits it into components. In each round the network proposes circuits for one of
//! them, or for a subset of its properties, while other threads repair the near misses of earlier rounds. None of this
//! is trusted: the result is model-checked against the problem as written.

mod checker;
mod components;
mod compose;
mod edit;
mod enforce;
mod monitors;
mod opponent;
mod propose;
mod repair;
mod rewrite;
mod simplify;
mod subset;
mod task;
#[cfg(test)]
mod tests;
pub mod tuning;
mod walk;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_logic::{Player, Problem};
use ltlsp_neural::{Candidate, Effort, Limit, Network};
use ltlsp_verify::Verifier;

use self::components::{ComponentClass, classify_components};
use self::compose::compose_circuit;
use self::simplify::simplify_problem;
use self::task::Task;
use self::tuning::{BEAM_WIDTH, FIRST_BEAM_WIDTH, SearchPlan, WHOLE_PROBLEM_PERIOD};

/// Why the guided search has no circuit.
#[derive(Debug)]
pub enum SearchFailure {
    /// No part that the answer needs fits the network.
    Limit(Limit),
    /// All its searches and repairs are done.
    NoCircuit,
    Network(ltlsp_neural::Error),
}

impl From<ltlsp_neural::Error> for SearchFailure {
    fn from(error: ltlsp_neural::Error) -> Self {
        Self::Network(error)
    }
}

impl From<Exhausted> for SearchFailure {
    fn from(reason: Exhausted) -> Self {
        Self::Network(reason.into())
    }
}

/// The settings of one guided search.
pub struct GuidedSearch<'a> {
    pub network: &'a Network,
    /// Seeds the namings and the edits.
    pub seed: u64,
    pub plan: SearchPlan,
    /// With 1, the repairs run after each search and not beside it. The result does not depend on it.
    pub thread_count: usize,
    /// The winner, once another engine has shown it.
    pub get_winner: &'a dyn Fn() -> Option<Player>,
    pub budget: &'a Budget,
}

impl GuidedSearch<'_> {
    /// A circuit that `verifier` has proved. Its problem must be on infinite words.
    pub fn find_circuit(&self, verifier: &mut Verifier<'_>) -> Result<Candidate, SearchFailure> {
        let problem = verifier.problem();
        let whole = simplify_problem(problem, problem.properties());
        let classes = classify_components(&whole.problem, self.budget)?;
        let Candidate { player, aig } = self.solve_simplified(&whole.problem, &classes)?;
        let aig = compose_circuit(problem, player, &[whole.add_constants(player, aig)]);
        assert!(
            verifier.check(&aig, player, self.budget)?.holds(),
            "a circuit for the parts of the problem loses the whole"
        );
        Ok(Candidate { player, aig })
    }

    /// A circuit for `problem`, from searches on itself or on one component of each of its `classes`.
    fn solve_simplified(&self, problem: &Problem, classes: &[ComponentClass]) -> Result<Candidate, SearchFailure> {
        let SearchPlan { round_count, batch_size, chain_count } = self.plan;
        let mut first_seeds = (0..round_count + classes.len() as u64).map(|round| self.seed + round * batch_size);
        let mut run_round = |task: &mut Task<'_>, winner: Option<Player>| {
            let first_seed = first_seeds.next().ok_or(SearchFailure::NoCircuit)?;
            let width = if task.has_searched() { BEAM_WIDTH } else { FIRST_BEAM_WIDTH };
            let config = Effort { width, seeds: first_seed..first_seed + batch_size, threads: self.thread_count };
            task.run_round(self.network, config, winner, self.budget)
        };
        let create_task = |problem| self.budget.check().map(|()| Task::new(problem, chain_count, self.seed));
        let mut whole = create_task(problem)?;
        let open = classes.iter().map(|class| Ok((class, create_task(class.problem())?)));
        let mut open = open.collect::<Result<Vec<_>, Exhausted>>()?;
        let (mut controllers, mut solved_count, mut cycle_count) = (Vec::new(), 0, 0);
        loop {
            let searches_whole = open.is_empty() || whole.fits_network() && cycle_count % WHOLE_PROBLEM_PERIOD == 0;
            if searches_whole && let Some(candidate) = run_round(&mut whole, (self.get_winner)())? {
                return Ok(candidate);
            }
            cycle_count += 1;
            for (class, mut task) in std::mem::take(&mut open) {
                // The system may win a component of a problem that it loses.
                match run_round(&mut task, (self.get_winner)().filter(|&winner| winner == Player::System)) {
                    Ok(None) => open.push((class, task)),
                    Ok(Some(found)) if found.player == Player::System => {
                        controllers.extend(class.instantiate(&found));
                        solved_count += 1;
                    }
                    Ok(Some(found)) => {
                        let parts: Vec<_> = class.instantiate(&found).take(1).collect();
                        let aig = compose_circuit(problem, found.player, &parts);
                        if let Some(candidate) = whole.check_or_keep(found.player, &aig, self.budget)? {
                            return Ok(candidate);
                        }
                        open.clear();
                        break;
                    }
                    // Another component may still be unrealizable.
                    Err(SearchFailure::Limit(_)) => {}
                    Err(failure) => return Err(failure),
                }
            }
            if solved_count == classes.len() && solved_count > 0 {
                return Ok(Candidate {
                    player: Player::System,
                    aig: compose_circuit(problem, Player::System, &controllers),
                });
            }
        }
    }
}
