//! Gives each leaf of the goal a small deterministic monitor, made of registers. The monitors are never multiplied out.
//!
//! What is left of the goal is a Boolean combination of `G b`, `F b`, `G F b` and `F G b`, with `b` Boolean. On finite
//! words it combines `G b` and `F b`, over the steps before the last, with Boolean terms about the last.

mod automaton;
mod diagram;
mod history;
mod library;
mod pattern;

use ltlsp_budget::Budget;
use ltlsp_logic::deeper;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::terms::{Atom, Kind, Source, Term, Terms};
use automaton::Automaton;
use diagram::{Decision, Move};
use history::History;
use pattern::Pattern;

/// An invariant that looks further ahead than this may be cheaper as an automaton than with shift registers.
const SHALLOW: u32 = 2;
/// Such an automaton is tried only for so few atoms, and with this many states for each step ahead.
const NARROW: usize = 3;
const STATES_PER_STEP: usize = 3;

struct Builder<'a> {
    terms: &'a mut Terms,
    budget: &'a Budget,
    history: History,
    done: FxHashMap<Term, Term>,
    /// How many deep invariants read each atom.
    readers: FxHashMap<Atom, usize>,
}

/// Builds the monitors of `goal`. Returns what is left of it, and the registers that count the first steps.
pub fn build(terms: &mut Terms, goal: Term, budget: &Budget) -> Result<(Term, Vec<Term>)> {
    let mut readers = FxHashMap::default();
    for term in terms.walk(goal, |term| !terms.shape(term).is_bounded()) {
        if terms.shape(term).is_bounded() {
            for &part in terms.parts(true, term).iter().filter(|&&part| terms.shape(part).depth > SHALLOW) {
                terms.atoms(part).into_iter().for_each(|atom| *readers.entry(atom).or_default() += 1);
            }
        }
    }
    let mut builder = Builder { terms, budget, history: History::default(), done: FxHashMap::default(), readers };
    let rest = builder.monitor(goal)?;
    builder.history.finish(builder.terms);
    Ok((rest, builder.history.clock().to_vec()))
}

impl Builder<'_> {
    fn monitor(&mut self, term: Term) -> Result<Term> {
        if let Some(&known) = self.done.get(&term) {
            return Ok(known);
        }
        self.terms.check(self.budget)?;
        let monitored = deeper(|| self.build(term))?;
        self.done.insert(term, monitored);
        Ok(monitored)
    }

    fn negated(&mut self, term: Term, build: impl FnOnce(&mut Self, Term) -> Result<Term>) -> Result<Term> {
        let negation = self.terms.not(term);
        let monitored = build(self, negation)?;
        Ok(self.terms.not(monitored))
    }

    fn build(&mut self, term: Term) -> Result<Term> {
        let shape = self.terms.shape(term);
        if term <= Term::TRUE {
            return Ok(term);
        }
        if shape.is_bounded() {
            return self.bounded(term, false);
        }
        if let Kind::Junction { all, parts } = self.terms.kind(term) {
            let (bounded, rest): (Vec<Term>, Vec<Term>) =
                parts.iter().partition(|&&p| self.terms.shape(p).is_bounded());
            let bounded = self.terms.junction(all, bounded);
            // The bounded part takes the form that merges with its neighbours: `G` under `&&`, `F` under `||`.
            let mut parts = vec![if all { self.monitor(bounded)? } else { self.negated(bounded, Self::monitor)? }];
            for part in rest {
                parts.push(self.monitor(part)?);
            }
            return Ok(self.terms.junction(all, parts));
        }
        if let Some(split) = self.terms.split(term) {
            return self.monitor(split);
        }
        if !self.terms.is_finite() && shape.sigma > 2 && shape.pi > 2 {
            let normal = self.terms.normalise(term);
            return self.monitor(normal);
        }
        let is_strong = matches!(self.terms.kind(term), Kind::Until { strong: true, .. });
        if if self.terms.is_finite() { is_strong } else { shape.sigma < shape.pi } {
            return self.negated(term, Self::monitor);
        }
        let bounded = |body: &Term| self.terms.shape(*body).is_bounded();
        if let Some(body) = self.terms.always_body(term).filter(bounded) {
            return self.bounded(body, true);
        }
        if let Some(body) = self.terms.recurring_body(term).filter(|body| bounded(body) && !self.terms.is_finite()) {
            let mark = self.history.shift(self.terms, body, self.terms.shape(body).depth);
            return Ok(self.terms.infinitely_often(mark));
        }
        Ok(self.automaton(term, usize::MAX)?.expect("there is no limit"))
    }

    /// Monitors a bounded term at every step if `always`, else at step 0.
    fn bounded(&mut self, term: Term, always: bool) -> Result<Term> {
        let (mut invariants, mut rest) = (Vec::new(), Vec::new());
        let whole = self.terms.shape(term).depth;
        if always && whole > SHALLOW && self.is_private(term) {
            let leaf = self.terms.always(term);
            if let Some(monitored) = self.automaton(leaf, STATES_PER_STEP * whole as usize)? {
                return Ok(monitored);
            }
        }
        for &part in self.terms.parts(true, term).iter() {
            self.terms.check(self.budget)?;
            let depth = self.terms.shape(part).depth;
            if always && depth > SHALLOW && part != term {
                rest.push(self.bounded(part, true)?);
                continue;
            }
            invariants.push(self.judged_late(part, depth, always));
            if self.terms.is_finite() {
                for back in 0..=depth {
                    self.terms.check(self.budget)?;
                    rest.push(self.judged_late(part, back, always));
                }
            }
        }
        let invariant = self.terms.junction(true, invariants);
        rest.push(self.terms.always(invariant));
        Ok(self.terms.junction(true, rest))
    }

    /// That `term` held `back` steps ago, if it was due then.
    fn judged_late(&mut self, term: Term, back: u32, always: bool) -> Term {
        let (history, terms) = (&mut self.history, &mut *self.terms);
        let due = if always { history.reached(terms, back) } else { history.at(terms, back) };
        let value = history.shift(terms, term, back);
        terms.implies(due, value)
    }

    /// Whether the shift registers of a deep invariant would serve few others.
    fn is_private(&self, term: Term) -> bool {
        let atoms = self.terms.atoms(term);
        atoms.len() <= NARROW && atoms.iter().all(|atom| self.readers.get(atom).is_none_or(|&count| count <= NARROW))
    }

    fn automaton(&mut self, leaf: Term, most_states: usize) -> Result<Option<Term>> {
        let (pattern, letters) = Pattern::of(self.terms, leaf);
        let automaton = library::automaton(pattern, most_states, self.budget)?;
        Ok(automaton.map(|automaton| self.encode(&automaton, &letters)))
    }

    /// Puts an automaton's state in registers, in binary.
    fn encode(&mut self, automaton: &Automaton, letters: &[Term]) -> Term {
        let terms = &mut *self.terms;
        let late = letters.iter().map(|&letter| terms.shape(letter).depth).max().unwrap_or(0);
        let letters: Vec<Term> = letters.iter().map(|&letter| self.history.shift(terms, letter, late)).collect();
        let running = self.history.reached(terms, late);
        let width = automaton.states.len().next_power_of_two().trailing_zeros();
        let registers: Vec<Atom> = (0..width).map(|_| terms.new_atom()).collect();
        let bits: Vec<Term> = registers.iter().map(|&atom| terms.literal(atom, true)).collect();

        // `None` is a value that does not matter.
        let function = |terms: &mut Terms, value: &dyn Fn(Move) -> Option<bool>| {
            let choose = |terms: &mut Terms, test: Term, low: Option<Term>, high: Option<Term>| match (low, high) {
                (Some(low), Some(high)) => Some(terms.ite(test, high, low)),
                _ => low.or(high),
            };
            let mut values: Vec<Option<Term>> = Vec::with_capacity(automaton.diagrams.decisions().len());
            for decision in automaton.diagrams.decisions() {
                values.push(match decision {
                    Decision::Take(step) => value(step).map(Term::constant),
                    Decision::Test { letter, low, high } => {
                        choose(terms, letters[letter as usize], values[low as usize], values[high as usize])
                    }
                });
            }
            let mut cases: Vec<Option<Term>> = automaton.states.iter().map(|&state| values[state as usize]).collect();
            for &bit in &bits {
                cases =
                    cases.chunks(2).map(|pair| choose(terms, bit, pair[0], *pair.get(1).unwrap_or(&None))).collect();
            }
            cases[0].unwrap_or(Term::FALSE)
        };
        for (bit, &atom) in registers.iter().enumerate() {
            let next = function(terms, &|step| step.target.map(|state| state >> bit & 1 == 1));
            let next = terms.and(running, next);
            terms.define(atom, Source::Register(next));
        }
        let alive = function(terms, &|step| Some(step.target.is_some()));
        let alive = terms.implies(running, alive);
        let finite = terms.is_finite();
        // Here `G` spares the last step of a finite word, so `G false` must not be folded to `false`.
        let safe = if finite && alive == Term::FALSE { self.history.at(terms, 0) } else { terms.always(alive) };
        let mark = function(terms, &|step| (finite || step.target.is_some()).then_some(step.mark));
        let accepted = if finite { mark } else { terms.infinitely_often(mark) };
        terms.and(safe, accepted)
    }
}
