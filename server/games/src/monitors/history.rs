//! Shift registers. A formula that looks `k` steps ahead is judged `k` steps late, from values that all leaves share.

use indexmap::IndexMap;
use ltlsp_logic::deeper;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::terms::{Atom, Kind, Source, Term, Terms};

#[derive(Default)]
pub struct History {
    /// Element `k` holds after step `k`.
    clock: Vec<Term>,
    /// The Boolean terms whose earlier values are read, each with an alias that [`History::finish`] defines.
    wanted: IndexMap<(Term, u32), Atom, FxBuildHasher>,
    shifted: FxHashMap<(Term, u32), Term>,
    chains: FxHashMap<Term, Vec<Term>>,
}

impl History {
    /// Holds from step `step` on.
    pub fn reached(&mut self, terms: &mut Terms, step: u32) -> Term {
        while self.clock.len() < step as usize {
            self.clock.push(terms.register(self.clock.last().copied().unwrap_or(Term::TRUE)));
        }
        step.checked_sub(1).map_or(Term::TRUE, |index| self.clock[index as usize])
    }

    /// Holds at step `step` only.
    pub fn at(&mut self, terms: &mut Terms, step: u32) -> Term {
        let (reached, passed) = (self.reached(terms, step), self.reached(terms, step + 1));
        let not_passed = terms.not(passed);
        terms.and(reached, not_passed)
    }

    pub fn clock(&self) -> &[Term] {
        &self.clock
    }

    /// The value that a bounded term had `back` steps ago, taking the word to end now. Undefined before that step.
    pub fn shift(&mut self, terms: &mut Terms, mut term: Term, mut back: u32) -> Term {
        while let (Kind::Next { body, .. }, 1..) = (terms.kind(term), back) {
            (term, back) = (body, back - 1);
        }
        if let Some(&known) = self.shifted.get(&(term, back)) {
            return known;
        }
        let shifted = deeper(|| match terms.kind(term) {
            Kind::Constant(_) => term,
            _ if terms.shape(term).is_boolean() => self.recall(terms, term, back),
            Kind::Next { strong, .. } => Term::constant(!strong),
            Kind::Junction { all, parts } => {
                let (boolean, rest): (Vec<Term>, Vec<Term>) = parts.iter().partition(|&&p| terms.shape(p).is_boolean());
                let boolean = terms.junction(all, boolean);
                let parts: Vec<Term> = rest.into_iter().chain([boolean]).map(|p| self.shift(terms, p, back)).collect();
                terms.junction(all, parts)
            }
            Kind::Literal(..) | Kind::Until { .. } => unreachable!("a bounded term that is not Boolean"),
        });
        self.shifted.insert((term, back), shifted);
        shifted
    }

    fn recall(&mut self, terms: &mut Terms, term: Term, back: u32) -> Term {
        if back == 0 {
            return term;
        }
        // Of a term and its negation, store the one that tends to be false at first, like the register.
        let negate = matches!(terms.kind(term), Kind::Literal(_, false) | Kind::Junction { all: false, .. });
        let stored = terms.negated_if(negate, term);
        let alias = *self.wanted.entry((stored, back)).or_insert_with(|| terms.new_atom());
        terms.literal(alias, !negate)
    }

    fn delayed(&mut self, terms: &mut Terms, term: Term, back: u32) -> Term {
        let chain = self.chains.entry(term).or_insert_with(|| vec![term]);
        while chain.len() <= back as usize {
            chain.push(terms.register(chain[chain.len() - 1]));
        }
        chain[back as usize]
    }

    /// Stores each wanted term either whole or atom by atom, whichever takes fewer registers once they are shared.
    pub fn finish(&mut self, terms: &mut Terms) {
        let wanted = std::mem::take(&mut self.wanted);
        let supports: Vec<Vec<Atom>> = wanted.keys().map(|&(term, _)| terms.atoms(term)).collect();
        let mut readers: FxHashMap<(Atom, u32), f64> = FxHashMap::default();
        for (&(_, back), atoms) in wanted.keys().zip(&supports) {
            for &atom in atoms {
                // An atom that is wanted alone is stored anyway.
                *readers.entry((atom, back)).or_default() += if atoms.len() == 1 { f64::INFINITY } else { 1.0 };
            }
        }
        for (((term, back), alias), atoms) in wanted.into_iter().zip(supports) {
            let cost: f64 = atoms.iter().map(|&atom| readers[&(atom, back)].recip()).sum();
            let value = if cost > 1.0 {
                self.delayed(terms, term, back)
            } else {
                terms.rewrite(term, |terms, inner| {
                    let Kind::Literal(atom, positive) = terms.kind(inner) else { return None };
                    let high = terms.literal(atom, true);
                    let delayed = self.delayed(terms, high, back);
                    Some(terms.negated_if(!positive, delayed))
                })
            };
            terms.define(alias, Source::Alias(value));
        }
    }
}
