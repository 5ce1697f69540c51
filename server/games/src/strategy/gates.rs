//! From BDDs to and gates.

use ltlsp_bdd::{Bdd, Var};
use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::deeper;
use rustc_hash::FxHashMap;

use crate::Result;

pub struct Gates<'a> {
    pub aig: &'a mut Aig,
    wires: FxHashMap<Var, Lit>,
    done: FxHashMap<Bdd, Lit>,
}

impl<'a> Gates<'a> {
    pub fn new(aig: &'a mut Aig, wires: FxHashMap<Var, Lit>) -> Self {
        Self { aig, wires, done: FxHashMap::default() }
    }

    /// One multiplexer for each node, or two gates where one branch implies the other.
    pub fn build(&mut self, f: &Bdd) -> Result<Lit> {
        let Some((var, low, high)) = f.branches() else { return Ok(Lit::TRUE.negated_if(f.is_false())) };
        if let Some(&known) = self.done.get(f) {
            return Ok(known);
        }
        let (test, [otherwise, then]) = (self.wires[&var], deeper(|| Ok([self.build(&low)?, self.build(&high)?]))?);
        let built = if low.is_within(&high)? {
            let raised = self.aig.and(test, then);
            self.aig.or(otherwise, raised)
        } else if high.is_within(&low)? {
            let raised = self.aig.and(!test, otherwise);
            self.aig.or(then, raised)
        } else {
            self.aig.ite(test, then, otherwise)
        };
        self.done.extend([(f.clone(), built), (!f, !built)]);
        Ok(built)
    }
}
