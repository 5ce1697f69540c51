//! Keeps the network's near misses, and chooses the one that the next [walk](super::walk) starts from.

use std::time::Duration;

use fastrand::Rng;
use ltlsp_budget::{Budget, Exhausted, WorkMeter};
use ltlsp_logic::{Player, Problem};
use ltlsp_neural::Candidate;

use super::checker::CandidateChecker;
use super::tuning::{
    ATTEMPT_ENERGY, CONTROLLER_WEIGHT, INITIAL_VOTES, INITIAL_WORK, MAX_CHECK_WORK, POOL_SIZE, PRIORITY_WALKS,
};
use super::walk::{Scored, Walk, compute_energy};
use crate::net::Net;

/// A circuit that loses.
struct NearMiss {
    net: Net,
    /// The walks that started from it or from its ancestors.
    attempt_count: u32,
    /// The number of walks that start from it next, whatever its cost.
    priority_walk_count: u32,
}

/// The near misses of one player.
#[derive(Default)]
struct Pool {
    near_misses: Vec<NearMiss>,
    /// The number that the network proposed. Its verdict is mostly right.
    vote_count: u32,
    work: WorkMeter,
}

/// One thread's repairs for one problem. Its seed and the near misses that it is given decide its results.
pub struct RepairChain<'a> {
    checker: CandidateChecker<'a>,
    /// By player.
    pools: [Pool; 2],
    random: Rng,
}

impl<'a> RepairChain<'a> {
    pub fn new(problem: &'a Problem, seed: u64) -> Self {
        Self { checker: CandidateChecker::new(problem), pools: Default::default(), random: Rng::with_seed(seed) }
    }

    pub fn add_near_miss(&mut self, player: Player, net: Net, has_priority: bool) {
        let pool = &mut self.pools[player as usize];
        pool.vote_count += 1;
        if pool.near_misses.iter().all(|known| known.net != net) {
            pool.near_misses.push(NearMiss {
                net,
                attempt_count: 0,
                priority_walk_count: u32::from(has_priority) * PRIORITY_WALKS,
            });
        }
    }

    /// Walks for `work`, and returns the first circuit that the model checker proves.
    pub fn repair_near_misses(
        &mut self,
        winner: Option<Player>,
        work: Duration,
        budget: &Budget,
    ) -> Result<Option<Candidate>, Exhausted> {
        let meters = self.pools.each_ref().map(|pool| pool.work.clone());
        let sum_work = || meters.iter().map(WorkMeter::total).sum::<Duration>();
        let work_limit = sum_work() + work;
        let has_work_left = || sum_work() < work_limit;
        while has_work_left()
            && let Some(player) = self.choose_player(winner)
        {
            let budget = &budget.with_meter(meters[player as usize].clone());
            budget.check()?;
            // The wrong player's circuits are often the hardest to check, so the limit grows with the work so far.
            self.checker.check_limit =
                MAX_CHECK_WORK.min(get_weight(player) * (meters[player as usize].total() + 2 * INITIAL_WORK));
            let (start, attempt_count) = self.choose_start(player, budget)?;
            let end =
                Walk::new(&mut self.checker, player, start.clone(), budget).run(&mut self.random, has_work_left)?;
            if end.cost == 0 {
                return Ok(Some(self.checker.build_candidate(player, &end.net)));
            }
            if end.net != start.net {
                self.pools[player as usize].near_misses.push(NearMiss {
                    net: end.net,
                    attempt_count,
                    priority_walk_count: 0,
                });
            }
        }
        Ok(None)
    }

    /// The player who has had the least work for their votes.
    fn choose_player(&self, winner: Option<Player>) -> Option<Player> {
        let compute_load = |player: Player| {
            let pool = &self.pools[player as usize];
            (pool.work.total() + INITIAL_WORK) / (get_weight(player) * (pool.vote_count + INITIAL_VOTES))
        };
        [Player::System, Player::Environment]
            .into_iter()
            .filter(|&player| {
                winner.is_none_or(|it| it == player) && !self.pools[player as usize].near_misses.is_empty()
            })
            .min_by_key(|&player| compute_load(player))
    }

    /// Ranks the pool by its present costs, and drops its worst. Returns its best, and the attempts on that with this one.
    fn choose_start(&mut self, player: Player, budget: &Budget) -> Result<(Scored, u32), Exhausted> {
        let (near_misses, mut ranked) = (&mut self.pools[player as usize].near_misses, Vec::new());
        for near_miss in near_misses.drain(..) {
            let cost = self.checker.compute_cost(player, &near_miss.net, u32::MAX, budget)?;
            let energy = compute_energy(cost, &near_miss.net) + ATTEMPT_ENERGY * near_miss.attempt_count as f32;
            ranked.push((near_miss, cost, energy));
        }
        ranked.sort_by(|(a, _, a_energy), (b, _, b_energy)| {
            b.priority_walk_count.cmp(&a.priority_walk_count).then(a_energy.total_cmp(b_energy))
        });
        let (best, cost, _) = &mut ranked[0];
        (best.attempt_count, best.priority_walk_count) =
            (best.attempt_count + 1, best.priority_walk_count.saturating_sub(1));
        let start = (Scored { net: best.net.clone(), cost: *cost }, best.attempt_count);
        near_misses.extend(ranked.into_iter().take(POOL_SIZE).map(|(near_miss, ..)| near_miss));
        Ok(start)
    }
}

fn get_weight(player: Player) -> u32 {
    if player == Player::System { CONTROLLER_WEIGHT } else { 1 }
}
