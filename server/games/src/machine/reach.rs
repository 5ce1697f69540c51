//! The states that a machine can reach.

use ltlsp_bdd::{Bdd, Manager, Var, VarSet};
use ltlsp_budget::Budget;
use ltlsp_logic::deeper;
use rustc_hash::FxHashMap;

use super::Machine;
use crate::Result;

/// Parts of the transition relation are joined up to this many nodes.
const CLUSTER_SIZE: usize = 1000;

impl Machine {
    /// The states that the machine reaches while that matters, in its own manager. The search spends `budget`.
    pub fn reachable_here(&self, budget: &Budget) -> Result<Bdd> {
        let (copy, primed) = self.moved(budget)?;
        let back = copy.latches.iter().zip(&self.latches).map(|((from, _), (to, _))| (*from, (*to, *to))).collect();
        transfer(&copy.reachable(&primed, budget)?, self.matters.manager(), &back, &mut FxHashMap::default())
    }

    /// A copy in a manager of its own with the same order, and for each latch a variable for its next value.
    pub fn moved(&self, budget: &Budget) -> Result<(Self, Vec<Var>)> {
        let (from, to) = (self.matters.manager(), Manager::new(budget));
        let latches = self.latches.iter().map(|(var, _)| (*var, true));
        let mut order: Vec<(Var, bool)> = self.inputs.iter().map(|&var| (var, false)).chain(latches).collect();
        order.sort_by_key(|&(var, _)| from.level(var));
        let fresh = |is_latch: bool| if is_latch { to.new_pair() } else { [to.new_var(); 2].into() };
        let vars: FxHashMap<Var, (Var, Var)> =
            order.into_iter().map(|(var, is_latch)| (var, fresh(is_latch))).collect();
        let mut done = FxHashMap::default();
        let mut copy = |f: &Bdd| transfer(f, &to, &vars, &mut done);
        let machine = Self {
            inputs: self.inputs.iter().map(|var| vars[var].0).collect(),
            latches: self.latches.iter().map(|(var, next)| Ok((vars[var].0, copy(next)?))).collect::<Result<_>>()?,
            outputs: self.outputs.iter().map(&mut copy).collect::<Result<_>>()?,
            matters: copy(&self.matters)?,
            continues: copy(&self.continues)?,
        };
        Ok((machine, self.latches.iter().map(|(var, _)| vars[var].1).collect()))
    }

    /// The states that the machine reaches while that matters. `primed` is as [`Machine::moved`] returns it.
    pub fn reachable(&self, primed: &[Var], budget: &Budget) -> Result<Bdd> {
        let manager = self.matters.manager();
        let steps = self.schedule(primed)?;
        let unprime = self.latches.iter().zip(primed).map(|((var, _), &primed)| (primed, manager.var(*var)));
        let unprime = manager.substitution(unprime);
        let mut reached = manager.cube(self.latches.iter().map(|(var, _)| (*var, false)));
        let mut frontier = reached.clone();
        loop {
            budget.check()?;
            let image = steps.iter().try_fold(frontier, |image, (part, done)| image.and_exists(part, done))?;
            let image = image.compose(&unprime)?;
            if image.is_within(&reached)? {
                return Ok(reached);
            }
            frontier = image.restrict(&!&reached)?;
            reached = reached.or(&image)?;
        }
    }

    /// The transition relation in clusters, each with the variables that no later one reads.
    fn schedule(&self, primed: &[Var]) -> Result<Vec<(Bdd, VarSet)>> {
        let manager = self.matters.manager();
        let mut parts: Vec<(&Bdd, Var)> =
            self.latches.iter().map(|(_, next)| next).zip(primed.iter().copied()).collect();
        parts.sort_by_key(|&(_, var)| std::cmp::Reverse(manager.level(var)));
        let mut clusters = vec![self.continues.clone()];
        for (next, var) in parts {
            let part = next.iff(&manager.var(var))?;
            let last = clusters.len() - 1;
            if clusters[last].size() + part.size() < CLUSTER_SIZE {
                clusters[last] = clusters[last].and(&part)?;
            } else {
                clusters.push(part);
            }
        }
        let mut last_read: FxHashMap<Var, usize> =
            self.inputs.iter().chain(self.latches.iter().map(|(var, _)| var)).map(|&var| (var, 0)).collect();
        for (index, cluster) in clusters.iter().enumerate() {
            for var in cluster.support() {
                last_read.entry(var).and_modify(|last| *last = index);
            }
        }
        let done = |index| manager.var_set(last_read.iter().filter(|(_, last)| **last == index).map(|(var, _)| *var));
        Ok(clusters.into_iter().enumerate().map(|(index, cluster)| (cluster, done(index))).collect())
    }
}

fn transfer(f: &Bdd, to: &Manager, vars: &FxHashMap<Var, (Var, Var)>, done: &mut FxHashMap<u32, Bdd>) -> Result<Bdd> {
    let Some((var, low, high)) = f.branches() else { return Ok(to.constant(f.is_true())) };
    if let Some(known) = done.get(&f.id()) {
        return Ok(known.clone());
    }
    let (low, high) = deeper(|| Ok((transfer(&low, to, vars, done)?, transfer(&high, to, vars, done)?)))?;
    let copy = to.var(vars[&var].0).ite(&high, &low)?;
    done.insert(f.id(), copy.clone());
    Ok(copy)
}
