//! The counted handle through which diagrams are used.

use std::hash::{Hash, Hasher};
use std::ops::Not;
use std::rc::Rc;

use crate::store::{Abort, Edge, FALSE, Store, TRUE};
use crate::{Manager, Result, Substitution, Var, VarSet};

/// A Boolean function. Handles of one manager are equal exactly if their functions are.
pub struct Bdd {
    manager: Manager,
    edge: Edge,
}

impl Bdd {
    #[inline]
    pub(crate) fn new(manager: &Manager, edge: Edge) -> Self {
        manager.0.borrow_mut().counts[(edge >> 1) as usize] += 1;
        Self { manager: manager.clone(), edge }
    }

    #[inline]
    pub(crate) fn edge_in(&self, manager: &Manager) -> Edge {
        assert!(Rc::ptr_eq(&self.manager.0, &manager.0), "an operation mixes diagrams of two managers");
        self.edge
    }

    fn apply(&self, operation: impl Fn(&mut Store) -> std::result::Result<Edge, Abort>) -> Result<Self> {
        let edge = self.manager.0.borrow_mut().run(operation)?;
        Ok(Self::new(&self.manager, edge))
    }

    /// The manager that holds it.
    pub fn manager(&self) -> &Manager {
        &self.manager
    }

    /// A number that identifies the function for as long as a handle on it lives.
    pub fn id(&self) -> u32 {
        self.edge
    }

    /// Whether it is the constant `true`.
    pub fn is_true(&self) -> bool {
        self.edge == TRUE
    }

    /// Whether it is the constant `false`.
    pub fn is_false(&self) -> bool {
        self.edge == FALSE
    }

    /// This function, negated if `negate` is set.
    pub fn negated_if(&self, negate: bool) -> Self {
        Self::new(&self.manager, self.edge ^ u32::from(negate))
    }

    /// `self && other`.
    pub fn and(&self, other: &Self) -> Result<Self> {
        let other = other.edge_in(&self.manager);
        self.apply(|store| store.and(self.edge, other))
    }

    /// `self || other`.
    pub fn or(&self, other: &Self) -> Result<Self> {
        Ok(!(!self).and(&!other)?)
    }

    /// `self && !other`.
    pub fn without(&self, other: &Self) -> Result<Self> {
        self.and(&!other)
    }

    /// `self != other`.
    pub fn xor(&self, other: &Self) -> Result<Self> {
        let other = other.edge_in(&self.manager);
        self.apply(|store| store.xor(self.edge, other))
    }

    /// `self <-> other`.
    pub fn iff(&self, other: &Self) -> Result<Self> {
        Ok(!self.xor(other)?)
    }

    /// `then` where `self` holds, else `otherwise`.
    pub fn ite(&self, then: &Self, otherwise: &Self) -> Result<Self> {
        let (then, otherwise) = (then.edge_in(&self.manager), otherwise.edge_in(&self.manager));
        self.apply(|store| store.ite(self.edge, then, otherwise))
    }

    /// True where some values of `vars` make `self && other` true.
    pub fn and_exists(&self, other: &Self, vars: &VarSet) -> Result<Self> {
        let (other, cube) = (other.edge_in(&self.manager), vars.0.edge_in(&self.manager));
        self.apply(|store| store.and_exists(self.edge, other, cube))
    }

    /// True where some values of `vars` make `self` true.
    pub fn exists(&self, vars: &VarSet) -> Result<Self> {
        self.and_exists(self, vars)
    }

    /// True where all values of `vars` make `self` true.
    pub fn forall(&self, vars: &VarSet) -> Result<Self> {
        Ok(!(!self).exists(vars)?)
    }

    /// A function that agrees with `self` wherever `care` holds, reads no further variable, and is usually smaller.
    /// Where `care` is a cube, this is the cofactor.
    pub fn restrict(&self, care: &Self) -> Result<Self> {
        let care = care.edge_in(&self.manager);
        self.apply(|store| store.restrict(self.edge, care))
    }

    /// `self` with `var` fixed to `value`.
    pub fn cofactor(&self, var: Var, value: bool) -> Result<Self> {
        self.restrict(&self.manager.cube([(var, value)]))
    }

    /// `self` with the substitution's functions in place of its variables. It also serves to rename.
    pub fn compose(&self, substitution: &Substitution) -> Result<Self> {
        let Substitution { id, pairs, images } = substitution;
        let Some((_, image)) = pairs.first() else { return Ok(self.clone()) };
        let edge = self.edge_in(&image.manager);
        self.apply(|store| {
            let last = pairs.iter().fold(0, |last, (var, _)| last.max(store.level_of[var.0 as usize]));
            store.compose(edge, *id, images, last)
        })
    }

    /// Whether `self && other` is satisfiable.
    pub fn intersects(&self, other: &Self) -> Result<bool> {
        let other = other.edge_in(&self.manager);
        self.manager.0.borrow_mut().run(|store| store.intersects(self.edge, other))
    }

    /// Whether `other` holds wherever `self` does.
    pub fn is_within(&self, other: &Self) -> Result<bool> {
        Ok(!self.intersects(&!other)?)
    }

    /// The top variable with the low and the high cofactor, unless the function is constant.
    pub fn branches(&self) -> Option<(Var, Self, Self)> {
        let var = self.manager.0.borrow().node(self.edge).var;
        let (low, high) = self.manager.0.borrow().cofactors(self.edge, var);
        (var != 0).then(|| (Var(var), Self::new(&self.manager, low), Self::new(&self.manager, high)))
    }

    /// The function's value under an assignment.
    pub fn evaluate(&self, value: impl Fn(Var) -> bool) -> bool {
        let store = self.manager.0.borrow();
        let mut edge = self.edge;
        while edge > FALSE {
            let var = store.node(edge).var;
            let (low, high) = store.cofactors(edge, var);
            edge = if value(Var(var)) { high } else { low };
        }
        edge == TRUE
    }

    /// Literals that make the function true whatever the other variables are, low ones preferred.
    pub fn pick(&self) -> Option<Vec<(Var, bool)>> {
        let store = self.manager.0.borrow();
        let (mut edge, mut literals) = (self.edge, Vec::new());
        while edge > FALSE {
            let var = store.node(edge).var;
            let (low, high) = store.cofactors(edge, var);
            literals.push((Var(var), low == FALSE));
            edge = if low == FALSE { high } else { low };
        }
        (edge == TRUE).then_some(literals)
    }

    /// The number of its nodes, the terminal aside.
    pub fn size(&self) -> usize {
        self.manager.0.borrow_mut().walk(self.edge, |_| {})
    }

    /// The variables that it depends on, in the order of their creation.
    pub fn support(&self) -> Vec<Var> {
        let mut read = vec![false; self.manager.var_count() + 1];
        self.manager.0.borrow_mut().walk(self.edge, |var| read[var as usize] = true);
        (0..).map(Var).zip(read).filter_map(|(var, read)| read.then_some(var)).collect()
    }
}

impl Clone for Bdd {
    #[inline]
    fn clone(&self) -> Self {
        Self::new(&self.manager, self.edge)
    }
}

impl Drop for Bdd {
    #[inline]
    fn drop(&mut self) {
        self.manager.0.borrow_mut().counts[(self.edge >> 1) as usize] -= 1;
    }
}

impl PartialEq for Bdd {
    fn eq(&self, other: &Self) -> bool {
        self.edge == other.edge_in(&self.manager)
    }
}

impl Eq for Bdd {}

impl Hash for Bdd {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.edge.hash(state);
    }
}

impl std::fmt::Debug for Bdd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Bdd({})", self.edge)
    }
}

impl Not for Bdd {
    type Output = Self;

    fn not(mut self) -> Self {
        self.edge ^= 1;
        self
    }
}

impl Not for &Bdd {
    type Output = Bdd;

    fn not(self) -> Bdd {
        self.negated_if(true)
    }
}
