//! A deterministic machine as BDDs, and its simplification by the states that it can reach.

mod choose;
mod reach;

pub use choose::determinise;
use choose::simplest;
use ltlsp_bdd::{Bdd, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;

#[derive(Clone)]
pub struct Machine {
    pub inputs: Vec<Var>,
    /// Each latch with its next value. All start low.
    pub latches: Vec<(Var, Bdd)>,
    pub outputs: Vec<Bdd>,
    /// The steps on which the outputs matter.
    pub matters: Bdd,
    /// The steps after which the next state matters.
    pub continues: Bdd,
}

impl Machine {
    /// Drops the latches that no output depends on.
    pub fn trim(&mut self) -> Result<()> {
        let next: FxHashMap<Var, &Bdd> = self.latches.iter().map(|(var, next)| (*var, next)).collect();
        let mut todo: Vec<Var> = self.outputs.iter().flat_map(Bdd::support).collect();
        let mut read = FxHashSet::default();
        while let Some(var) = todo.pop() {
            if read.insert(var) {
                todo.extend(next.get(&var).into_iter().flat_map(|next| next.support()));
            }
        }
        let unread = self.latches.extract_if(.., |(var, _)| !read.contains(var)).map(|(var, _)| var);
        let unread = self.matters.manager().var_set(unread);
        self.matters = self.matters.exists(&unread)?;
        self.continues = self.continues.exists(&unread)?;
        Ok(())
    }

    /// Uses the freedom outside `states`, a set that the machine never leaves while that matters.
    pub fn confine(&mut self, states: &Bdd) -> Result<()> {
        let (matters, continues) = (self.matters.and(states)?, self.continues.and(states)?);
        let costly: Vec<Var> = self.latches.iter().map(|(var, _)| *var).collect();
        for output in &mut self.outputs {
            *output = simplest(output, &matters, &costly)?;
        }
        // Only the latches that are still read are worth simplifying.
        let mut todo: Vec<Var> = self.outputs.iter().flat_map(Bdd::support).collect();
        let mut waiting: FxHashMap<Var, &mut Bdd> = self.latches.iter_mut().map(|(var, next)| (*var, next)).collect();
        while let Some(var) = todo.pop() {
            if let Some(next) = waiting.remove(&var) {
                *next = simplest(next, &continues, &costly)?;
                todo.extend(next.support());
            }
        }
        (self.matters, self.continues) = (matters, continues);
        self.trim()
    }
}
