//! The last few answers. After an edit, one of them often settles the new problem too.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem};
use rustc_hash::FxHashSet;

const KEPT: usize = 8;

/// A winner's strategy. It may be filled in after the verdict, and nobody has to have checked it.
pub type SavedStrategy = Arc<OnceLock<Aig>>;

/// What a long-lived solver remembers from one job to the next.
#[derive(Debug, Default)]
pub struct History(Mutex<VecDeque<Precedent>>);

/// A settled problem.
#[derive(Clone, Debug)]
pub struct Precedent {
    pub problem: Arc<Problem>,
    pub winner: Player,
    pub strategy: SavedStrategy,
}

impl History {
    fn precedents(&self) -> MutexGuard<'_, VecDeque<Precedent>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets every answer. After an internal error any of them may be wrong, or derived from a wrong one.
    pub fn clear(&self) {
        self.precedents().clear();
    }

    pub(crate) fn record(&self, precedent: Precedent) {
        let mut precedents = self.precedents();
        precedents.push_front(precedent);
        precedents.truncate(KEPT);
    }

    /// The answers to problems with the same signals and semantics, the latest first.
    pub(crate) fn about(&self, problem: &Problem) -> Vec<Precedent> {
        let is_alike = |old: &Problem| old.semantics() == problem.semantics() && old.signals() == problem.signals();
        self.precedents().iter().filter(|precedent| is_alike(&precedent.problem)).cloned().collect()
    }
}

impl Precedent {
    /// Whether, in `problem`, the winner owes nothing new and the loser is spared nothing.
    pub fn settles(&self, problem: &Problem) -> bool {
        let earlier = problem.formulas().found_in(self.problem.formulas());
        let old: FxHashSet<_> = self.problem.properties().iter().map(|it| (it.section, Some(it.formula))).collect();
        let new: FxHashSet<_> =
            problem.properties().iter().map(|it| (it.section, earlier[it.formula.index()])).collect();
        new.difference(&old).all(|(section, _)| section.debtor() != self.winner)
            && old.difference(&new).all(|(section, _)| section.debtor() == self.winner)
    }
}
