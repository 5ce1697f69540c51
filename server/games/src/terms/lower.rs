//! From a formula as written to a term. Past operators become registers.

use indexmap::IndexSet;
use ltlsp_budget::Budget;
use ltlsp_logic::{Binary, Formulas, Ltl, Node, Unary, deeper};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, Source, Term, Terms};
use crate::Result;

/// What one register costs, at the least, by the time that the game is solved.
const BYTES_PER_REGISTER: usize = 4096;

struct Lowering<'a> {
    terms: &'a mut Terms,
    formulas: &'a Formulas,
    budget: &'a Budget,
    done: FxHashMap<Ltl, Term>,
}

impl Terms {
    /// The term for `formula`.
    pub fn lower(&mut self, formulas: &Formulas, formula: Ltl, budget: &Budget) -> Result<Term> {
        Lowering { terms: self, formulas, budget, done: FxHashMap::default() }.lower(formula)
    }

    /// The terms whose values at the next step, with the current atoms, decide `term`.
    fn pending(&self, term: Term) -> impl Iterator<Item = Term> {
        let enter = |inner| !self.shape(inner).is_boolean() && !matches!(self.kind(inner), Kind::Next { .. });
        self.walk(term, enter).into_iter().filter_map(|inner| match self.kind(inner) {
            Kind::Next { body, .. } => Some(body),
            Kind::Until { .. } => Some(inner),
            _ => None,
        })
    }

    /// `term` as a Boolean term, given the next step's value of each [pending](Self::pending) term.
    fn now(&mut self, term: Term, later: &dyn Fn(Term) -> Term) -> Term {
        self.rewrite(term, |terms, inner| match terms.kind(inner) {
            _ if terms.shape(inner).is_boolean() => Some(inner),
            Kind::Next { body, .. } => Some(later(body)),
            Kind::Until { hold, goal, .. } => {
                let (hold, goal) = (terms.now(hold, later), terms.now(goal, later));
                let going_on = terms.and(hold, later(inner));
                Some(terms.or(goal, going_on))
            }
            _ => None,
        })
    }
}

impl Lowering<'_> {
    fn lower(&mut self, formula: Ltl) -> Result<Term> {
        if let Some(&term) = self.done.get(&formula) {
            return Ok(term);
        }
        let term = deeper(|| match self.formulas[formula] {
            Node::Constant(value) => Ok(Term::constant(value)),
            Node::Signal(signal) => Ok(self.terms.literal(signal.into(), true)),
            Node::And(_) => self.junction(true, formula),
            Node::Or(_) | Node::Binary(Binary::Implies, _) => self.junction(false, formula),
            Node::Unary(operator, operand) => self.lower(operand).and_then(|a| self.unary(operator, a)),
            Node::Binary(operator, [left, right]) => {
                let (a, b) = (self.lower(left)?, self.lower(right)?);
                self.binary(operator, a, b)
            }
        })?;
        if self.done.len() % 64 == 63 {
            self.terms.check(self.budget)?;
        }
        self.done.insert(formula, term);
        Ok(term)
    }

    /// Flattens a whole chain of `&&`, `||`, `->` and `!` at once; level by level would take quadratic time.
    fn junction(&mut self, all: bool, formula: Ltl) -> Result<Term> {
        let (mut parts, mut seen, mut todo) = (Vec::new(), FxHashSet::default(), vec![(formula, false)]);
        while let Some((formula, negated)) = todo.pop() {
            match (&self.formulas[formula], all != negated) {
                _ if !seen.insert((formula, negated)) => {}
                (Node::And(operands), true) | (Node::Or(operands), false) => {
                    todo.extend(operands.iter().rev().map(|&operand| (operand, negated)));
                }
                (&Node::Binary(Binary::Implies, [a, b]), false) => todo.extend([(b, negated), (a, !negated)]),
                (&Node::Unary(Unary::Not, operand), _) => todo.push((operand, !negated)),
                _ => {
                    let part = self.lower(formula)?;
                    parts.push(self.terms.negated_if(negated, part));
                }
            }
        }
        Ok(self.terms.junction(all, parts))
    }

    fn unary(&mut self, operator: Unary, a: Term) -> Result<Term> {
        Ok(match operator {
            Unary::Not => self.terms.not(a),
            Unary::Next => self.terms.next(false, a),
            Unary::StrongNext => self.terms.next(true, a),
            Unary::Finally => self.terms.eventually(a),
            Unary::Globally => self.terms.always(a),
            Unary::Previous => self.previously_since(Term::FALSE, a)?,
            Unary::Once => self.binary(Binary::Since, Term::TRUE, a)?,
            Unary::Historically => self.binary(Binary::Triggered, Term::FALSE, a)?,
        })
    }

    fn binary(&mut self, operator: Binary, a: Term, b: Term) -> Result<Term> {
        let terms = &mut *self.terms;
        Ok(match operator {
            Binary::Implies => terms.implies(a, b),
            Binary::Iff => {
                let not_b = terms.not(b);
                terms.ite(a, b, not_b)
            }
            Binary::Until | Binary::WeakUntil => terms.until(operator == Binary::Until, a, b),
            Binary::Release | Binary::StrongRelease => {
                let both = terms.and(a, b);
                terms.until(operator == Binary::StrongRelease, b, both)
            }
            Binary::Since => self.since(a, b)?,
            Binary::Triggered => {
                let (a, b) = (terms.not(a), terms.not(b));
                let since = self.since(a, b)?;
                self.terms.not(since)
            }
        })
    }

    fn since(&mut self, a: Term, b: Term) -> Result<Term> {
        let before = self.previously_since(a, b)?;
        let going_on = self.terms.and(a, before);
        Ok(self.terms.or(b, going_on))
    }

    /// `Y (a S b)`. The previous step could not know what was then the future, so it stores its value for each
    /// valuation of the pending terms, and this step picks the right one.
    fn previously_since(&mut self, a: Term, b: Term) -> Result<Term> {
        let terms = &mut *self.terms;
        let mut pending: IndexSet<Term> = terms.pending(a).chain(terms.pending(b)).collect();
        // A value that is carried on is picked anew at each step, so what the pending terms wait for is pending too.
        let carried = a != Term::FALSE;
        let mut visited = 0;
        while let Some(&term) = pending.get_index(visited).filter(|_| carried) {
            pending.extend(terms.pending(term));
            visited += 1;
        }
        let valuations = 2usize.saturating_pow(pending.len() as u32);
        self.budget.check_size(valuations.saturating_mul(BYTES_PER_REGISTER))?;
        let registers: Vec<_> = (0..valuations).map(|_| terms.new_atom()).collect();
        let stored: Vec<Term> = registers.iter().map(|&atom| terms.literal(atom, true)).collect();
        let pick = |terms: &mut Terms, tests: &[Term]| {
            let halve =
                |choices: Vec<Term>, &test| choices.chunks(2).map(|pair| terms.ite(test, pair[1], pair[0])).collect();
            tests.iter().fold(stored.clone(), halve)[0]
        };
        for (valuation, &atom) in registers.iter().enumerate() {
            terms.check(self.budget)?;
            let later = |term| {
                let index = pending.get_index_of(&term).expect("the pending terms are closed");
                Term::constant(valuation >> index & 1 == 1)
            };
            let mut next = terms.now(b, &later);
            if carried {
                let tests: Vec<Term> = pending.iter().map(|&term| terms.now(term, &later)).collect();
                let (before, holds) = (pick(terms, &tests), terms.now(a, &later));
                let going_on = terms.and(holds, before);
                next = terms.or(next, going_on);
            }
            terms.define(atom, Source::Register(next));
        }
        Ok(pick(terms, &Vec::from_iter(pending)))
    }
}
