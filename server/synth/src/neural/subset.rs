//! A growing subset of a problem's properties, which is easier for the network than the whole.

use std::hash::{Hash, Hasher};

use fastrand::Rng;
use ltlsp_logic::{Node, Player, Problem, Property};
use rustc_hash::FxHasher;

use super::rewrite::list_signals;
use super::tuning::{MAX_SUBSET_CANDIDATES, SUBSET_GROWTH_DIVISOR};

pub struct Subset<'a> {
    problem: &'a Problem,
    /// For each property, a hash that ignores which signals of a side it mentions.
    shapes: Vec<u64>,
    /// The indices of its properties, oldest first.
    indices: Vec<usize>,
    /// The number of times that it was empty and grew.
    start_count: usize,
}

impl<'a> Subset<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let formulas = problem.formulas();
        let mut hashes = vec![0; formulas.count()];
        for formula in formulas.subformulas(problem.goal()) {
            let (node, mut hasher) = (&formulas[formula], FxHasher::default());
            match node {
                Node::Signal(signal) => problem.signals()[signal.index()].driver.hash(&mut hasher),
                Node::Unary(operator, _) => operator.hash(&mut hasher),
                Node::Binary(operator, _) => operator.hash(&mut hasher),
                _ => {}
            }
            std::mem::discriminant(node).hash(&mut hasher);
            node.operands().iter().for_each(|operand| hashes[operand.index()].hash(&mut hasher));
            hashes[formula.index()] = hasher.finish();
        }
        let shapes = problem.properties().iter().map(|property| hashes[property.formula.index()]).collect();
        Self { problem, shapes, indices: Vec::new(), start_count: 0 }
    }

    pub fn contains(&self, index: usize) -> bool {
        self.indices.contains(&index)
    }

    pub fn clear(&mut self) {
        self.indices.clear();
    }

    /// Its properties, in the problem's order.
    pub fn list_properties(&self) -> Vec<Property> {
        let mut indices = self.indices.clone();
        indices.sort_unstable();
        indices.into_iter().map(|index| self.problem.properties()[index]).collect()
    }

    /// Adds some of the `violated` properties, each with all others of its shape, such as a rule for every
    /// client of a bus. It drops the oldest unless it `fits` the network, and starts again once it holds everything.
    ///
    /// Returns whether it has anything to search for.
    pub fn grow(&mut self, mut violated: Vec<usize>, random: &mut Rng, fits: impl Fn(&[Property]) -> bool) -> bool {
        let all = 0..self.shapes.len();
        let is_assumption = |&index: &usize| self.problem.properties()[index].section.debtor() == Player::Environment;
        // Without the assumptions, more signals have one polarity. With them, the system wins more often.
        self.start_count += usize::from(self.indices.is_empty());
        if self.indices.is_empty() && self.start_count.is_multiple_of(2) {
            self.add_properties(all.clone().filter(is_assumption).collect(), &fits);
        }
        random.shuffle(&mut violated);
        if self.start_count % 4 == 1 {
            violated.sort_by_cached_key(|&index| self.count_opponent_signals(index));
        }
        let mut missing_count = 1 + self.indices.len() / SUBSET_GROWTH_DIVISOR;
        for index in violated.into_iter().take(MAX_SUBSET_CANDIDATES) {
            if missing_count == 0 || self.contains(index) {
                continue;
            }
            let similar = all.clone().filter(|&other| self.shapes[other] == self.shapes[index] && other != index);
            let added: Vec<_> = similar.filter(|&other| !self.contains(other)).chain([index]).collect();
            missing_count = missing_count.saturating_sub(self.add_properties(added, &fits));
        }
        if self.indices.len() == all.len() {
            self.indices.clear();
        }
        !self.indices.is_empty()
    }

    /// The signals in the property at `index` that its player does not drive. With fewer, more signals keep one polarity.
    fn count_opponent_signals(&self, index: usize) -> usize {
        let Property { section, formula } = self.problem.properties()[index];
        let signals = list_signals(self.problem.formulas(), formula).into_iter();
        signals.filter(|signal| self.problem.signals()[signal.index()].driver != section.debtor()).count()
    }

    /// Keeps the longest suffix that fits, unless not even the last of `added` does. Returns how many it added.
    fn add_properties(&mut self, added: Vec<usize>, fits: impl Fn(&[Property]) -> bool) -> usize {
        let all: Vec<_> = self.indices.iter().chain(&added).copied().collect();
        let properties: Vec<_> = all.iter().map(|&index| self.problem.properties()[index]).collect();
        let starts: Vec<_> = (0..all.len()).collect();
        let start = if fits(&properties) { 0 } else { starts.partition_point(|&start| !fits(&properties[start..])) };
        if start < all.len() {
            self.indices = all[start..].to_vec();
        }
        added.len().min(all.len() - start)
    }
}
