//! Running a circuit step by step.

use crate::{Aig, Lit, Node};

/// One run of a circuit, from its initial state.
pub struct Simulator<'a> {
    aig: &'a Aig,
    state: Vec<bool>,
    values: Vec<bool>,
}

impl<'a> Simulator<'a> {
    /// A run that has taken no step.
    pub fn new(aig: &'a Aig) -> Self {
        Self { aig, state: vec![false; aig.latches().len()], values: vec![false; aig.nodes().len()] }
    }

    /// Takes one step, with `inputs` in the order of [`Aig::inputs`].
    pub fn step(&mut self, inputs: &[bool]) {
        for (index, &node) in self.aig.nodes().iter().enumerate() {
            self.values[index] = match node {
                Node::False => false,
                Node::Input(input) => inputs[input],
                Node::Latch(latch) => self.state[latch],
                Node::And(a, b) => self.value(a) & self.value(b),
            };
        }
        for (index, latch) in self.aig.latches().iter().enumerate() {
            self.state[index] = self.value(latch.next);
        }
    }

    /// The value that `literal` had during the last step.
    pub fn value(&self, literal: Lit) -> bool {
        self.values[literal.node()] != literal.is_negated()
    }

    /// The outputs during the last step, in the order of [`Aig::outputs`].
    pub fn outputs(&self) -> Vec<bool> {
        self.aig.outputs().iter().map(|output| self.value(output.value)).collect()
    }

    /// The indices in [`Aig::nodes`] of those that were 1 during the last step.
    pub fn high_nodes(&self) -> Vec<usize> {
        (0..self.values.len()).filter(|&node| self.values[node]).collect()
    }

    /// The latches as the next step will find them.
    pub fn state(&self) -> &[bool] {
        &self.state
    }
}
