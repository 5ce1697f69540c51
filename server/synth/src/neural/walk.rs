//! One random walk of single edits, which prefers circuits that lose fewer simulated runs.

use fastrand::Rng;
use ltlsp_budget::{Budget, Exhausted};
use ltlsp_logic::{Player, Problem, Property};

use super::checker::{CandidateChecker, list_ports};
use super::edit::{Neighbourhood, ViolatedProperty};
use super::enforce::Invariant;
use super::rewrite::list_signals;
use super::tuning::{
    ENFORCEMENT_ATTEMPTS, MAX_FORCED_EDITS, MAX_NON_IMPROVING_EDITS, MAX_REPAIRED_SIZE, MAX_WALK_COUNTEREXAMPLES,
    PRUNING_INTERVAL, SIZE_ENERGY, TEMPERATURE,
};
use crate::net::{Editor, Net};
use crate::pieces::find_invariant_body;
use crate::shrink::Site;

/// A circuit with its [cost](CandidateChecker::compute_cost).
#[derive(Clone)]
pub struct Scored {
    pub net: Net,
    pub cost: u32,
}

/// What a walk minimises. Costs count by their ratio, since their scale differs between problems.
pub fn compute_energy(cost: u32, net: &Net) -> f32 {
    (cost as f32).ln() + SIZE_ENERGY * net.size() as f32
}

pub struct Walk<'a, 'p> {
    checker: &'a mut CandidateChecker<'p>,
    budget: &'a Budget,
    player: Player,
    editor: Editor,
    current: Scored,
    /// The cheapest circuit since the last counterexample, which made earlier costs incomparable.
    best: Scored,
    /// The edits that were tried since `best` fell.
    non_improving_count: usize,
    counterexample_count: usize,
}

impl<'a, 'p> Walk<'a, 'p> {
    pub fn new(checker: &'a mut CandidateChecker<'p>, player: Player, start: Scored, budget: &'a Budget) -> Self {
        let (editor, non_improving_count, counterexample_count) = Default::default();
        Self {
            checker,
            budget,
            player,
            editor,
            current: start.clone(),
            best: start,
            non_improving_count,
            counterexample_count,
        }
    }

    /// Walks until the circuit wins, the walk stalls, or `has_work_left` is false. Returns the best circuit.
    pub fn run(mut self, random: &mut Rng, has_work_left: impl Fn() -> bool) -> Result<Scored, Exhausted> {
        let problem = self.checker.problem();
        let ports = list_ports(problem, self.player);
        let violations: Vec<_> =
            problem.properties().iter().map(|it| describe_violation(problem, it, &ports)).collect();
        // One enforcement often uncovers the violations that the next one removes. But they add much logic, which
        // can hide a smaller repair.
        let (mut forced_count, enforcement_count) = match random.u8(..3) {
            0 => (random.usize(..MAX_FORCED_EDITS), ENFORCEMENT_ATTEMPTS),
            1 => (0, ENFORCEMENT_ATTEMPTS),
            _ => (0, 0),
        };
        let mut pruned_size = self.current.net.size();
        let is_active = |walk: &Self| {
            let has_stalled = walk.non_improving_count >= MAX_NON_IMPROVING_EDITS
                || walk.counterexample_count >= MAX_WALK_COUNTEREXAMPLES;
            walk.current.cost > 0 && !has_stalled && has_work_left()
        };
        while is_active(&self) {
            if forced_count == 0 && self.current.net.size() > pruned_size + PRUNING_INTERVAL {
                self.prune_circuit()?;
                pruned_size = self.current.net.size();
            }
            let violated = self.checker.list_violated_properties(self.player, &self.current.net);
            let neighbours =
                Neighbourhood::new(&self.current.net, violated.into_iter().map(|index| &violations[index]));
            let (mut attempt_count, mut has_moved) = (0, false);
            while !has_moved && is_active(&self) {
                self.budget.check()?;
                (self.non_improving_count, attempt_count) = (self.non_improving_count + 1, attempt_count + 1);
                let cost = self.current.cost;
                has_moved = if attempt_count <= enforcement_count {
                    let Some(edited) = neighbours.sample_enforcement(random, &mut self.editor) else { continue };
                    let limit = if forced_count > 0 { u32::MAX } else { cost };
                    self.try_move(edited, limit, |new_cost| new_cost != cost)?
                } else {
                    forced_count = 0;
                    let Some(edited) = neighbours.sample_neighbour(random, &mut self.editor) else { continue };
                    // The Metropolis rule, with the threshold drawn first so that the screen can stop at it.
                    let max_energy = compute_energy(cost, &self.current.net) - TEMPERATURE * random.f32().ln();
                    let limit = (max_energy - compute_energy(1, &edited)).exp() as u32;
                    self.try_move(edited, limit, |_| true)?
                };
            }
            forced_count = forced_count.saturating_sub(1);
        }
        Ok(self.best)
    }

    /// Moves to `net` if its cost is within `limit` and `is_acceptable`, or if it passed the screen and so gave a new
    /// counterexample. Returns whether it moved.
    fn try_move(&mut self, net: Net, limit: u32, is_acceptable: impl Fn(u32) -> bool) -> Result<bool, Exhausted> {
        if net == self.current.net
            || net.size() > MAX_REPAIRED_SIZE.max(self.current.net.size())
            || !self.checker.is_causal(self.player, &net)
        {
            return Ok(false);
        }
        let known_count = self.checker.count_counterexamples(self.player);
        let cost = self.checker.compute_cost(self.player, &net, limit, self.budget)?;
        let has_learnt = self.checker.count_counterexamples(self.player) != known_count;
        if !(has_learnt || cost <= limit && is_acceptable(cost)) {
            return Ok(false);
        }
        self.current = Scored { net, cost };
        self.counterexample_count += usize::from(has_learnt);
        if !has_learnt && cost < self.best.cost {
            self.non_improving_count = 0;
        }
        if has_learnt || (cost, self.current.net.size()) < (self.best.cost, self.best.net.size()) {
            self.best = self.current.clone();
        }
        Ok(true)
    }

    /// Removes each latch and gate without which the cost is no higher.
    fn prune_circuit(&mut self) -> Result<(), Exhausted> {
        let first_site = 2 * self.current.net.outputs.len();
        let mut offset = 0;
        while self.current.cost > 0
            && offset < self.current.net.size()
            && let Site::Cut(changes) = self.current.net.site(first_site + offset)
        {
            offset += 1;
            for change in changes {
                let cut = self.editor.apply(&self.current.net, change);
                if cut.size() < self.current.net.size() && self.try_move(cut, self.current.cost, |_| true)? {
                    offset -= 1;
                    break;
                }
            }
        }
        Ok(())
    }
}

fn describe_violation<'a>(problem: &'a Problem, property: &Property, ports: &'a [usize]) -> ViolatedProperty<'a> {
    let formulas = problem.formulas();
    ViolatedProperty {
        ports: list_signals(formulas, property.formula).into_iter().map(|signal| ports[signal.index()]).collect(),
        invariant: find_invariant_body(formulas, property).map(|body| Invariant { formulas, body, ports }),
    }
}
