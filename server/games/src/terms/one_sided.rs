//! Leaves that one player decides alone. Their monitors may be huge, and often need not be built.

use ltlsp_logic::{Player, Problem, Signal};
use rustc_hash::FxHashMap;

use super::{Kind, Source, Term, Terms};

/// A leaf with fewer `U` and `W` has a small monitor.
const FEWEST_UNTILS: usize = 6;

impl Terms {
    /// `goal` with each large leaf that reads only `player`'s signals replaced by `F b`, `G b`, `G F b` or `F G b`,
    /// where `b` is the next of `spare`, which are further signals of that player.
    ///
    /// Some function of the player's moves so far, put in place of `b`, gives the leaf back. So an opponent who wins
    /// against every `b` also wins the real game.
    pub fn free_one_sided_leaves(
        &mut self,
        problem: &Problem,
        goal: Term,
        player: Player,
        mut spare: impl Iterator<Item = Signal>,
    ) -> Term {
        let mut freed: FxHashMap<Term, Term> = FxHashMap::default();
        for leaf in self.walk(goal, |term| matches!(self.kind(term), Kind::Junction { .. })) {
            if !freed.contains_key(&leaf)
                && self.is_large_and_owned(problem, leaf, player)
                && let Some(signal) = spare.next()
                && let Some(image) = self.like(leaf, signal)
            {
                freed.extend([(leaf, image), (self.not(leaf), self.not(image))]);
            }
        }
        self.rewrite(goal, |terms, term| match terms.kind(term) {
            Kind::Junction { .. } => None,
            _ => Some(freed.get(&term).copied().unwrap_or(term)),
        })
    }

    fn is_large_and_owned(&self, problem: &Problem, leaf: Term, player: Player) -> bool {
        let is_until = |term: &Term| matches!(self.kind(*term), Kind::Until { .. });
        let is_owned = |atom| matches!(self.source(atom), Source::Signal(signal) if problem.signals()[signal.index()].driver == player);
        !matches!(self.kind(leaf), Kind::Junction { .. })
            && self.walk(leaf, |term| !self.shape(term).is_bounded()).into_iter().filter(is_until).count()
                >= FEWEST_UNTILS
            && self.atoms(leaf).into_iter().all(is_owned)
    }

    /// The simplest term of the class of `leaf`, if that has a deterministic Büchi or co-Büchi automaton.
    fn like(&mut self, leaf: Term, signal: Signal) -> Option<Term> {
        let (shape, free) = (self.shape(leaf), self.literal(signal.into(), true));
        let positive = match shape.sigma.min(shape.pi) {
            1 => self.always(free),
            2 => self.infinitely_often(free),
            _ => return None,
        };
        Some(self.negated_if(shape.sigma < shape.pi, positive))
    }
}
