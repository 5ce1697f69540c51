//! Taking terms apart, and rewriting them.

use std::rc::Rc;

use ltlsp_logic::deeper;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Atom, Kind, Term, Terms};

impl Terms {
    /// The parts of a conjunction if `all`, else of a disjunction. Any other term is its own only part.
    pub fn parts(&self, all: bool, term: Term) -> Rc<[Term]> {
        match self.kind(term) {
            Kind::Junction { all: found, parts } if found == all => parts,
            _ => Rc::new([term]),
        }
    }

    pub fn operands(&self, term: Term) -> Rc<[Term]> {
        match self.kind(term) {
            Kind::Constant(_) | Kind::Literal(..) => Rc::new([]),
            Kind::Junction { parts, .. } => parts,
            Kind::Next { body, .. } => Rc::new([body]),
            Kind::Until { hold, goal, .. } => Rc::new([hold, goal]),
        }
    }

    /// The same operator on the images of its operands.
    pub fn map(&mut self, term: Term, mut image: impl FnMut(&mut Self, Term) -> Term) -> Term {
        deeper(|| match self.kind(term) {
            Kind::Constant(_) | Kind::Literal(..) => term,
            Kind::Junction { all, parts } => {
                let parts: Vec<Term> = parts.iter().map(|&part| image(self, part)).collect();
                self.junction(all, parts)
            }
            Kind::Next { strong, body } => {
                let body = image(self, body);
                self.next(strong, body)
            }
            Kind::Until { strong, hold, goal } => {
                let (hold, goal) = (image(self, hold), image(self, goal));
                self.until(strong, hold, goal)
            }
        })
    }

    /// Rewrites from the top down: a subterm that `rule` answers for is replaced, and not entered.
    pub fn rewrite(&mut self, term: Term, mut rule: impl FnMut(&mut Self, Term) -> Option<Term>) -> Term {
        self.rewrite_shared(term, &mut rule, &mut FxHashMap::default())
    }

    fn rewrite_shared(
        &mut self,
        term: Term,
        rule: &mut dyn FnMut(&mut Self, Term) -> Option<Term>,
        done: &mut FxHashMap<Term, Term>,
    ) -> Term {
        if let Some(&image) = done.get(&term) {
            return image;
        }
        let image = rule(self, term).unwrap_or_else(|| self.map(term, |t, inner| t.rewrite_shared(inner, rule, done)));
        done.insert(term, image);
        image
    }

    /// `term` with `new` in place of `old`.
    pub fn replace(&mut self, term: Term, old: Term, new: Term) -> Term {
        self.rewrite(term, |_, inner| (inner <= old).then_some(if inner == old { new } else { inner }))
    }

    /// `root` and what is under it, each once, from left to right, entering only the terms that `enter` accepts.
    pub fn walk(&self, root: Term, enter: impl Fn(Term) -> bool) -> Vec<Term> {
        let (mut seen, mut found, mut todo) = (FxHashSet::default(), Vec::new(), vec![root]);
        while let Some(term) = todo.pop() {
            if seen.insert(term) {
                found.push(term);
                if enter(term) {
                    todo.extend(self.operands(term).iter().rev());
                }
            }
        }
        found
    }

    /// The literals that occur in `term`.
    pub fn literals(&self, term: Term) -> impl Iterator<Item = (Atom, bool)> {
        self.walk(term, |_| true).into_iter().filter_map(|inner| match self.kind(inner) {
            Kind::Literal(atom, positive) => Some((atom, positive)),
            _ => None,
        })
    }

    /// The atoms that occur in `term`, in order.
    pub fn atoms(&self, term: Term) -> Vec<Atom> {
        let mut atoms: Vec<Atom> = self.literals(term).map(|(atom, _)| atom).collect();
        atoms.sort_unstable();
        atoms.dedup();
        atoms
    }
}
