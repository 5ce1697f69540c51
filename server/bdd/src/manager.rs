//! The owner of the variables, and the objects that name several of them.

use std::cell::RefCell;
use std::rc::Rc;

use ltlsp_budget::Budget;

use crate::store::{Edge, FALSE, Store, TRUE};
use crate::{Bdd, Result};

/// A variable of one [`Manager`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub(crate) u32);

impl Var {
    /// Its number in the order of creation, from 0.
    pub fn index(self) -> usize {
        self.0 as usize - 1
    }
}

/// Variables to quantify.
#[derive(Clone, Debug)]
pub struct VarSet(pub(crate) Bdd);

/// Functions to put in place of variables, all at once. Keep it: results are cached under its identity.
#[derive(Clone, Debug)]
pub struct Substitution {
    pub(crate) id: u32,
    pub(crate) pairs: Vec<(Var, Bdd)>,
    pub(crate) images: Vec<Option<Edge>>,
}

/// A store of diagrams. Clones are the same store.
#[derive(Clone)]
pub struct Manager(pub(crate) Rc<RefCell<Store>>);

impl Manager {
    /// An empty manager that spends `budget`, with automatic sifting on.
    pub fn new(budget: &Budget) -> Self {
        Self(Rc::new(RefCell::new(Store::new(budget.clone()))))
    }

    /// Replaces the budget. The diagrams stay valid after a budget has ended.
    pub fn set_budget(&self, budget: &Budget) {
        self.0.borrow_mut().budget = budget.clone();
    }

    /// Runs `work` with operations that end with `trial`, a child of the budget. Sifting is not cut short by it.
    pub fn on_trial<T>(&self, trial: &Budget, work: impl FnOnce() -> T) -> T {
        self.0.borrow_mut().trial = Some(trial.clone());
        let result = work();
        self.0.borrow_mut().trial = None;
        result
    }

    /// Turns automatic sifting on or off. While it is off the order is fixed.
    pub fn set_sifting(&self, automatic: bool) {
        self.0.borrow_mut().sifting = automatic;
    }

    /// Collects garbage and sifts now.
    pub fn sift(&self) {
        let mut store = self.0.borrow_mut();
        store.collect();
        store.sift();
    }

    /// Adds a variable below all others.
    pub fn new_var(&self) -> Var {
        Var(self.0.borrow_mut().add_var(false))
    }

    /// Adds a variable that sifting keeps directly below the one that was added last.
    pub fn new_tied_var(&self) -> Var {
        Var(self.0.borrow_mut().add_var(true))
    }

    /// Adds a variable above all others.
    pub fn new_top_var(&self) -> Var {
        let var = self.new_var();
        let store = &mut *self.0.borrow_mut();
        store.var_at.rotate_right(1);
        for (level, &var) in (0..).zip(&store.var_at) {
            store.level_of[var as usize] = level;
        }
        var
    }

    /// Adds two variables below all others that sifting keeps adjacent, such as a bit and its next value.
    pub fn new_pair(&self) -> (Var, Var) {
        let mut store = self.0.borrow_mut();
        (Var(store.add_var(false)), Var(store.add_var(true)))
    }

    /// The number of variables.
    pub fn var_count(&self) -> usize {
        self.0.borrow().var_at.len()
    }

    /// The number of nodes, uncollected garbage included.
    pub fn node_count(&self) -> usize {
        self.0.borrow().used
    }

    /// A variable's current distance from the top.
    pub fn level(&self, var: Var) -> usize {
        self.0.borrow().level_of[var.0 as usize] as usize
    }

    /// `true` or `false`.
    pub fn constant(&self, value: bool) -> Bdd {
        Bdd::new(self, if value { TRUE } else { FALSE })
    }

    /// The function that is true where `var` is.
    pub fn var(&self, var: Var) -> Bdd {
        self.cube([(var, true)])
    }

    /// The conjunction of literals of distinct variables.
    pub fn cube(&self, literals: impl IntoIterator<Item = (Var, bool)>) -> Bdd {
        let mut literals: Vec<(Var, bool)> = literals.into_iter().collect();
        literals.sort_unstable_by_key(|&(var, _)| std::cmp::Reverse(self.level(var)));
        literals.dedup();
        assert!(literals.windows(2).all(|pair| pair[0].0 != pair[1].0), "a cube gives a variable both values");
        let edge = literals.into_iter().fold(TRUE, |rest, (var, value)| {
            let (low, high) = if value { (FALSE, rest) } else { (rest, FALSE) };
            self.0.borrow_mut().make(var.0, low, high)
        });
        Bdd::new(self, edge)
    }

    /// A set of variables.
    pub fn var_set(&self, vars: impl IntoIterator<Item = Var>) -> VarSet {
        VarSet(self.cube(vars.into_iter().map(|var| (var, true))))
    }

    /// A substitution; variables that it does not list stay as they are.
    pub fn substitution(&self, pairs: impl IntoIterator<Item = (Var, Bdd)>) -> Substitution {
        let pairs: Vec<(Var, Bdd)> = pairs.into_iter().collect();
        let mut images = vec![None; self.var_count() + 1];
        for (var, image) in &pairs {
            images[var.0 as usize] = Some(image.edge_in(self));
        }
        let mut store = self.0.borrow_mut();
        store.substitutions += 1;
        Substitution { id: store.substitutions, pairs, images }
    }

    /// The conjunction of `parts`, joined from the bottom of the order in balanced rounds.
    pub fn all(&self, parts: impl IntoIterator<Item = Bdd>) -> Result<Bdd> {
        let mut parts: Vec<Bdd> = parts.into_iter().collect();
        parts.sort_by_cached_key(|part| std::cmp::Reverse(self.0.borrow().level(part.edge_in(self))));
        while parts.len() > 1 {
            let mut rest = std::mem::take(&mut parts).into_iter();
            while let Some(first) = rest.next() {
                parts.push(if let Some(second) = rest.next() { first.and(&second)? } else { first });
            }
        }
        Ok(parts.pop().unwrap_or_else(|| self.constant(true)))
    }

    /// The disjunction of `parts`.
    pub fn any(&self, parts: impl IntoIterator<Item = Bdd>) -> Result<Bdd> {
        Ok(!self.all(parts.into_iter().map(|part| !part))?)
    }
}
