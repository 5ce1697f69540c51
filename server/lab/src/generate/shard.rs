//! One shard, and the quotas that keep it balanced.

use ltlsp_logic::{Player, Problem};
use ltlsp_neural::{Candidate, Pair};
use rustc_hash::FxHashMap;

use super::sources::Source;
use super::spec::Spec;
use super::tally::Tally;

/// No circuit size takes more than one in so many pairs.
pub const FEWEST_SIZES: usize = 5;

/// The composition of a shard.
#[derive(Clone, Copy, clap::Args)]
pub struct Quotas {
    /// The pairs in each shard
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(FEWEST_SIZES as i64..))]
    pub pairs: u32,
    /// The percentage of each shard that is unrealizable
    #[arg(long, value_name = "PERCENT", default_value_t = 50, value_parser = clap::value_parser!(u32).range(..=100))]
    pub unrealizable: u32,
    /// Writes only pairs whose circuit has at least this many gates
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub min_gates: usize,
}

pub struct Shard {
    pub pairs: Vec<String>,
    /// The specifications that got no label, as lines and as they were made.
    pub open: Vec<String>,
    pub unsolved: Vec<Spec>,
    pub tally: Tally,
    /// The pairs that are still due, by winner.
    due: [usize; 2],
    sizes: FxHashMap<usize, usize>,
    most_of_a_size: usize,
    min_gates: usize,
}

impl Shard {
    pub fn new(Quotas { pairs, unrealizable, min_gates }: Quotas) -> Self {
        let (pairs, unrealizable_count) = (pairs as usize, pairs as usize * unrealizable as usize / 100);
        let (due, most_of_a_size) = ([unrealizable_count, pairs - unrealizable_count], pairs / FEWEST_SIZES);
        let (pairs, open, unsolved, tally, sizes) = Default::default();
        Self { pairs, open, unsolved, tally, due, sizes, most_of_a_size, min_gates }
    }

    /// The winner whose quota is further from full, unless both are full.
    pub fn wanted(&self) -> Option<Player> {
        let behind = if self.due[0] > self.due[1] { Player::Environment } else { Player::System };
        self.takes(behind).then_some(behind)
    }

    pub fn takes(&self, winner: Player) -> bool {
        self.due[winner as usize] > 0
    }

    pub fn has_room(&self, label: &Candidate) -> bool {
        self.takes(label.player)
            && label.aig.gate_count() >= self.min_gates
            && self.sizes.get(&label.aig.size()).is_none_or(|&count| count < self.most_of_a_size)
    }

    /// Adds a pair for which it [has room](Self::has_room). Fails if that is too large for the network.
    pub fn add(&mut self, source: Source, problem: Problem, label: &Candidate) -> Option<()> {
        let pair = Pair { problem, label: Some(label.clone()) };
        self.pairs.push(pair.line().ok()?);
        self.due[label.player as usize] -= 1;
        *self.sizes.entry(label.aig.size()).or_default() += 1;
        self.tally.count(source, &pair.problem, label);
        Some(())
    }

    pub fn add_open(&mut self, source: Source, spec: &Spec, spells_out_weak: bool) {
        if let Ok(line) = (Pair { problem: spec.problem(spells_out_weak), label: None }).line() {
            self.open.push(line);
            self.unsolved.push(spec.clone());
            self.tally.row(source).open += 1;
        }
    }
}
