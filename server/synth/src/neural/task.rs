//! One problem's searches and repairs, in rounds whose result does not depend on which thread ends first.

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem};
use ltlsp_neural::{Candidate, Effort, Network};

use super::SearchFailure;
use super::propose::{Proposal, Proposer};
use super::repair::RepairChain;
use super::tuning::{REPAIR_WORK, REPAIR_WORK_PER_FORMULA};
use crate::net::Net;

pub struct Task<'a> {
    problem: &'a Problem,
    proposer: Proposer<'a>,
    /// They are made with the first near misses.
    chains: Vec<RepairChain<'a>>,
    chain_count: u64,
    seed: u64,
}

impl<'a> Task<'a> {
    pub fn new(problem: &'a Problem, chain_count: u64, seed: u64) -> Self {
        Self { problem, proposer: Proposer::new(problem, seed), chains: Vec::new(), chain_count, seed }
    }

    /// Whether the network can read the whole problem.
    pub fn fits_network(&self) -> bool {
        self.proposer.limit.is_none()
    }

    pub fn has_searched(&self) -> bool {
        self.proposer.has_searched()
    }

    /// Runs one search, and beside it each repair chain. The search's circuit counts first, then the chains' in order.
    pub fn run_round(
        &mut self,
        network: &Network,
        mut config: Effort,
        winner: Option<Player>,
        budget: &Budget,
    ) -> Result<Option<Candidate>, SearchFailure> {
        let query = match self.proposer.choose_query(budget)? {
            Ok(query) => query,
            Err(limit) if !self.has_searched() => return Err(SearchFailure::Limit(limit)),
            Err(_) => return Ok(None),
        };
        let work = REPAIR_WORK + REPAIR_WORK_PER_FORMULA * query.count_formulas() as u32;
        let budget = &budget.share(1 + self.chain_count as usize);
        let (repair_budget, is_parallel) = (&budget.child(), config.threads > 1);
        config.threads = config.threads.saturating_sub(self.chains.len()).max(1);
        let repair = |chain: &mut RepairChain<'_>| {
            tracing::debug_span!("repairing").in_scope(|| chain.repair_near_misses(winner, work, repair_budget))
        };
        let (proposal, repairs) = std::thread::scope(|scope| {
            let parallel_count = if is_parallel { self.chains.len() } else { 0 };
            let (parallel, sequential) = self.chains.split_at_mut(parallel_count);
            let threads: Vec<_> = parallel.iter_mut().map(|chain| scope.spawn(move || repair(chain))).collect();
            let proposal = self.proposer.run_search(network, &query, &config, winner, budget);
            if !matches!(proposal, Ok(Proposal::NearMisses(..))) {
                repair_budget.cancel();
            }
            let joined =
                threads.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            (proposal, joined.chain(sequential.iter_mut().map(repair)).collect::<Result<Vec<_>, _>>())
        });
        match proposal? {
            Proposal::Solved(candidate) => return Ok(Some(candidate)),
            Proposal::NearMisses(near_misses, satisfying_index) => self.distribute(near_misses, satisfying_index),
        }
        Ok(repairs?.into_iter().flatten().next())
    }

    /// Returns `aig`, which has the problem's ports, if it wins. Otherwise it becomes a near miss.
    pub fn check_or_keep(
        &mut self,
        player: Player,
        aig: &Aig,
        budget: &Budget,
    ) -> Result<Option<Candidate>, Exhausted> {
        let net = Net::of(aig);
        let candidate = self.proposer.check_circuit(player, &net, budget)?;
        self.distribute(vec![(player, net)], Some(0));
        Ok(candidate)
    }

    fn distribute(&mut self, near_misses: Vec<(Player, Net)>, satisfying_index: Option<usize>) {
        if self.chains.is_empty() {
            self.chains.extend((0..self.chain_count).map(|index| RepairChain::new(self.problem, self.seed + index)));
        }
        let chain_count = self.chains.len();
        for (index, (player, net)) in near_misses.into_iter().enumerate() {
            match satisfying_index == Some(index) {
                true => self.chains.iter_mut().for_each(|chain| chain.add_near_miss(player, net.clone(), true)),
                false => self.chains[index % chain_count].add_near_miss(player, net, false),
            }
        }
    }
}
