//! The changes that are worth trying at each place of a circuit.

use ltlsp_circuit::Lit;

use crate::net::{Change, Net};
use crate::screen::{SAMPLES, Sample};

/// The most literals that are tried in place of a node of a tiny circuit.
const MOST_IF_TINY: usize = 48;
/// The most literals, and the most new gates of each kind, that are tried in place of one node.
const MOST_LITERALS: usize = 4;
const MOST_GATES: usize = 2;
/// The operands of a new gate are picked from this many.
const MOST_OPERANDS: usize = 16;

/// Where, and how, a circuit may be changed.
pub enum Site {
    /// By one of these changes, which only remove logic.
    Cut(Vec<Change>),
    /// By computing this node from others.
    Rewire(usize),
}

fn wire(node: usize, value: Lit) -> Change {
    Change::Node(Lit::of_node(node), [value, Lit::TRUE])
}

impl Net {
    pub fn site_count(&self) -> usize {
        2 * self.outputs.len() + 2 * self.size()
    }

    /// Outputs come first, low before high. Then come latches, and gates from the last, which take the most with them.
    pub fn site(&self, index: usize) -> Site {
        let (outputs, latches) = (self.outputs.len(), self.latches.len());
        let Some(index) = index.checked_sub(2 * outputs) else {
            let (output, value) = (index % outputs, Lit::FALSE.negated_if(index >= outputs));
            return Site::Cut(Vec::from_iter((self.outputs[output] > value).then_some(Change::Output(output, value))));
        };
        let place = index % self.size();
        let node = if place < latches { self.first_latch() + place } else { self.node_count() - 1 - (place - latches) };
        if index >= self.size() {
            Site::Rewire(node)
        } else if place < latches {
            let started = (self.latches[place] != Lit::TRUE).then_some(Change::Next(place, Lit::TRUE));
            Site::Cut([wire(node, Lit::FALSE), wire(node, Lit::TRUE)].into_iter().chain(started).collect())
        } else {
            let [a, b] = self.gates[node - self.first_gate()];
            Site::Cut(
                [Lit::FALSE, Lit::TRUE, a, b]
                    .map(|value| wire(node, value))
                    .into_iter()
                    .chain(self.factored(node, [a, b]))
                    .collect(),
            )
        }
    }

    /// `c && (a || b)`, if the gate `node` with these `operands` is the negation of `c && a || c && b`.
    fn factored(&self, node: usize, operands: [Lit; 2]) -> Option<Change> {
        let inner = |operand: Lit| {
            self.gates.get(operand.node().checked_sub(self.first_gate())?).filter(|_| operand.is_negated())
        };
        let (left, right) = (inner(operands[0])?, inner(operands[1])?);
        let common = *left.iter().find(|literal| right.contains(literal))?;
        let rest = [left, right].map(|&[a, b]| if a == common { b } else { a });
        Some(Change::Factor(!Lit::of_node(node), common, rest))
    }

    /// Literals, then new gates, that agree with `node` at the sampled steps at which it `cares`. If the circuit
    /// `is_tiny`, the literals need not agree.
    pub fn rewirings(&self, node: usize, samples: &[Sample], cares: Sample, is_tiny: bool) -> Vec<Change> {
        let fed = self.fed_by(node..node + 1);
        let sample = |literal: Lit| samples[literal.node()].map(|word| if literal.is_negated() { !word } else { word });
        let literals =
            || (1..self.node_count()).filter(|&other| !fed[other]).map(Lit::of_node).flat_map(|it| [it, !it]);
        let differs = |a: Sample, b: Sample| -> Sample { std::array::from_fn(|round| a[round] ^ b[round]) };
        let both = |a: Sample, b: Sample| -> Sample { std::array::from_fn(|round| a[round] & b[round]) };
        let count = |sample: Sample| sample.iter().map(|word| word.count_ones()).sum::<u32>();
        let is_empty = |sample: Sample| sample == [0; SAMPLES];
        // The nearest come first: they are the likeliest to agree at the steps that were not sampled.
        let nearest = |mut found: Vec<(Sample, Change)>, most: usize| {
            found.sort_by_key(|&(misses, _)| count(misses));
            found.into_iter().take(most).map(|(_, change)| change)
        };

        let wires = literals().map(|literal| (differs(sample(literal), samples[node]), wire(node, literal)));
        let wires = wires.filter(|&(misses, _)| is_tiny || is_empty(both(misses, cares))).collect();
        let mut changes: Vec<Change> = nearest(wires, if is_tiny { MOST_IF_TINY } else { MOST_LITERALS }).collect();
        for target in [Lit::of_node(node), !Lit::of_node(node)] {
            let high = both(sample(target), cares);
            let covers = |&literal: &Lit| is_empty(both(high, sample(!literal)));
            let mut operands: Vec<Lit> = literals().filter(covers).collect();
            operands.sort_by_key(|&literal| count(both(sample(target), sample(!literal))));
            operands.truncate(MOST_OPERANDS);
            let mut gates = Vec::new();
            for (index, &a) in operands.iter().enumerate() {
                for &b in operands[..index].iter().filter(|&&b| b != !a) {
                    let misses = differs(both(sample(a), sample(b)), sample(target));
                    if is_empty(both(misses, cares)) && self.frees(node, [a, b]) {
                        gates.push((misses, Change::Node(target, [a, b])));
                    }
                }
            }
            changes.extend(nearest(gates, MOST_GATES));
        }
        changes
    }

    /// Whether a gate of `operands` in place of `node` may leave a latch or gate that `node` reads without readers.
    fn frees(&self, node: usize, operands: [Lit; 2]) -> bool {
        let read = match node.checked_sub(self.first_gate()) {
            Some(gate) => self.gates[gate],
            None => [self.latches[node - self.first_latch()]; 2],
        };
        read.iter().any(|old| old.node() >= self.first_latch() && operands.iter().all(|new| new.node() != old.node()))
    }
}
