//! Asks the network for circuits: for a whole problem, or for a growing subset of its properties.

use fastrand::Rng;
use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem, Property};
use ltlsp_neural::{Candidate, Effort, Error, Limit, Network, Source, Wanted};

use super::checker::CandidateChecker;
use super::compose::compose_circuit;
use super::monitors::Monitored;
use super::simplify::{Simplified, simplify_problem};
use super::subset::Subset;
use super::tuning::MAX_SUBSET_ATTEMPTS;
use crate::net::Net;

/// The end of one search.
pub enum Proposal {
    /// The model checker has proved it.
    Solved(Candidate),
    /// The circuits that lose, and the index of one that satisfies the subset that was searched.
    NearMisses(Vec<(Player, Net)>, Option<usize>),
}

/// Some of a problem's properties, as the network reads them.
pub struct Query {
    simplified: Simplified,
    monitored: Monitored,
    source: Source,
    is_subset: bool,
}

impl Query {
    fn new(problem: &Problem, properties: &[Property], spells_out_weak: bool) -> Result<Self, Limit> {
        let simplified = simplify_problem(problem, properties);
        let monitored = Monitored::new(&simplified.problem)?;
        let spelt_out = spells_out_weak.then(|| Source::without_weak_until(&monitored.problem).ok()).flatten();
        let source = spelt_out.map_or_else(|| Source::new(&monitored.problem), Ok)?;
        Ok(Self { simplified, monitored, source, is_subset: properties.len() < problem.properties().len() })
    }

    /// The number of distinct subformulas, which the time of a search grows with.
    pub fn count_formulas(&self) -> usize {
        self.monitored.problem.formulas().count()
    }

    /// The controller with the ports of `problem` that satisfies it, if simplifying has left no property.
    fn find_constant_controller(&self, problem: &Problem) -> Option<(Player, Net)> {
        let empty = Candidate { player: Player::System, aig: Aig::default() };
        self.simplified.problem.properties().is_empty().then(|| self.lift_candidate(problem, empty))
    }

    /// The network's `candidate` as a circuit with the ports of `problem`.
    fn lift_candidate(&self, problem: &Problem, candidate: Candidate) -> (Player, Net) {
        let Candidate { player, aig } = self.monitored.attach_monitors(candidate);
        (player, Net::of(&compose_circuit(problem, player, &[self.simplified.add_constants(player, aig)])))
    }
}

/// The searches for one problem.
pub struct Proposer<'a> {
    checker: CandidateChecker<'a>,
    /// What keeps the whole problem from the network, if anything.
    pub limit: Option<Limit>,
    subset: Subset<'a>,
    /// The circuit whose violations the subset grows by.
    last: (Player, Net),
    search_count: usize,
    random: Rng,
}

impl<'a> Proposer<'a> {
    pub fn new(problem: &'a Problem, seed: u64) -> Self {
        let (checker, limit) = (CandidateChecker::new(problem), Query::new(problem, problem.properties(), false).err());
        let last = (Player::System, checker.build_low_circuit(Player::System));
        Self { checker, limit, subset: Subset::new(problem), last, search_count: 0, random: Rng::with_seed(seed) }
    }

    /// Whether the network has read any part of the problem.
    pub fn has_searched(&self) -> bool {
        self.search_count > 0
    }

    /// What to search next. The whole problem, if it fits, alternates with a subset.
    pub fn choose_query(&mut self, budget: &Budget) -> Result<Result<Query, Limit>, Exhausted> {
        let (problem, spells_out_weak) = (self.checker.problem(), self.search_count % 4 >= 2);
        let searches_subset = self.limit.is_some() || self.search_count % 2 == 1;
        for _ in (0..MAX_SUBSET_ATTEMPTS).filter(|_| searches_subset) {
            let (player, net) = &self.last;
            self.checker.compute_cost(*player, net, 0, budget)?;
            let violated = self.checker.list_violated_properties(*player, net);
            let fits =
                |properties: &[Property]| budget.check().is_ok() && Query::new(problem, properties, false).is_ok();
            let has_grown = self.subset.grow(violated, &mut self.random, fits);
            let query = has_grown.then(|| Query::new(problem, &self.subset.list_properties(), spells_out_weak).ok());
            let Some(query) = query.flatten() else {
                self.last = (Player::System, self.checker.build_low_circuit(Player::System));
                continue;
            };
            // If constants satisfy the subset and not the problem, it grows again before the network reads it.
            match query.find_constant_controller(problem) {
                Some((player, net)) if self.checker.compute_cost(player, &net, 0, budget)? > 0 => {
                    self.last = (player, net)
                }
                _ => return Ok(Ok(query)),
            }
        }
        Ok(Query::new(problem, problem.properties(), spells_out_weak))
    }

    pub fn run_search(
        &mut self,
        network: &Network,
        query: &Query,
        config: &Effort,
        winner: Option<Player>,
        budget: &Budget,
    ) -> Result<Proposal, Error> {
        self.search_count += 1;
        let (problem, span) = (self.checker.problem(), tracing::debug_span!("beam search"));
        if let Some((player, net)) = query.find_constant_controller(problem)
            && let Some(found) = self.check_circuit(player, &net, budget)?
        {
            return Ok(Proposal::Solved(found));
        }
        let mut search = span.in_scope(|| network.search(&query.source, config))?;
        // The winner of the problem may lose a subset of it.
        let filter = Wanted { player: winner.filter(|_| !query.is_subset), smaller_than: None };
        let (mut near_misses, mut fewest_violations) = (Vec::new(), (usize::MAX, 0));
        // The search on a subset ends once a circuit satisfies that.
        while fewest_violations.0 > 0 {
            let candidates = span.in_scope(|| search.advance(|| filter, budget))?;
            if candidates.is_empty() {
                break;
            }
            for (player, net) in candidates.into_iter().map(|candidate| query.lift_candidate(problem, candidate)) {
                if let Some(candidate) = self.check_circuit(player, &net, budget)? {
                    return Ok(Proposal::Solved(candidate));
                }
                if query.is_subset
                    && let Some(counts) = self.count_violations(player, &net)
                    && counts < fewest_violations
                {
                    (self.last, fewest_violations) = ((player, net.clone()), counts);
                }
                near_misses.push((player, net));
            }
        }
        let satisfying = near_misses.iter().position(|it| fewest_violations.0 == 0 && *it == self.last);
        if query.is_subset && satisfying.is_none() {
            self.subset.clear();
        }
        Ok(Proposal::NearMisses(near_misses, satisfying))
    }

    /// Returns `net` with the problem's ports, if the model checker proves it.
    pub fn check_circuit(
        &mut self,
        player: Player,
        net: &Net,
        budget: &Budget,
    ) -> Result<Option<Candidate>, Exhausted> {
        Ok((self.checker.compute_cost(player, net, 0, budget)? == 0).then(|| self.checker.build_candidate(player, net)))
    }

    /// The numbers of properties that `net` violates, in the subset and in all. None if it loses without violating any.
    fn count_violations(&mut self, player: Player, net: &Net) -> Option<(usize, usize)> {
        let violated = self.checker.list_violated_properties(player, net);
        (!violated.is_empty())
            .then(|| (violated.iter().filter(|&&index| self.subset.contains(index)).count(), violated.len()))
    }
}
