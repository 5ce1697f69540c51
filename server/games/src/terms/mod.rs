//! Future formulas in negation normal form, over signals and registers. They are simplified as they are built.

mod lower;
mod normalise;
mod one_sided;
mod polarity;
mod split;
mod walk;

use std::rc::Rc;

use indexmap::IndexMap;
use ltlsp_budget::Budget;
use ltlsp_logic::{Signal, deeper};
use rustc_hash::FxBuildHasher;

use crate::Result;

/// A term's share of the arena and of the tables that map it.
const BYTES_PER_TERM: usize = 256;

/// A formula in [`Terms`]. Operands have smaller ids than their operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }
}

/// A Boolean variable of the game. The first ones are the problem's signals, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Atom(u32);

impl Atom {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Signal> for Atom {
    fn from(signal: Signal) -> Self {
        Self(signal.0)
    }
}

/// Where an atom's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Signal(Signal),
    /// False at step 0, then the value that this Boolean term had a step earlier.
    Register(Term),
    /// Another name for this Boolean term.
    Alias(Term),
}

/// The top operator of a term.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Constant(bool),
    Literal(Atom, bool),
    /// A conjunction if `all`, else a disjunction.
    Junction {
        all: bool,
        parts: Rc<[Term]>,
    },
    /// Only finite words have a strong next.
    Next {
        strong: bool,
        body: Term,
    },
    /// `U` if `strong`, else `W`. `F a` is `true U a`, and `G a` is `a W false`.
    Until {
        strong: bool,
        hold: Term,
        goal: Term,
    },
}

/// What is known of a term from its shape.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    /// The least `i` with the term in Σi: 1 is co-safety, 2 needs a co-Büchi automaton. 0 without `U` and `W`.
    pub sigma: u32,
    /// The least `i` with the term in Πi: 1 is safety, 2 needs a Büchi automaton.
    pub pi: u32,
    /// The deepest nesting of `X`.
    pub depth: u32,
    /// `F term` is the same as `term`.
    pub eventual: bool,
    /// `G term` is the same as `term`.
    pub universal: bool,
}

impl Shape {
    /// Whether it looks only a fixed number of steps ahead.
    pub fn is_bounded(self) -> bool {
        self.sigma == 0
    }

    pub fn is_boolean(self) -> bool {
        self.sigma == 0 && self.depth == 0
    }

    /// Whether it has the same value at every step.
    pub fn is_timeless(self) -> bool {
        self.eventual && self.universal
    }
}

/// The arena.
pub struct Terms {
    /// Each term's shape and, once known, its negation.
    nodes: IndexMap<Kind, (Shape, Option<Term>), FxBuildHasher>,
    sources: Vec<Source>,
    finite: bool,
    /// The operands of all junctions.
    parts: usize,
}

impl Terms {
    pub fn new(signals: usize, finite: bool) -> Self {
        let sources = (0..signals as u32).map(|index| Source::Signal(Signal(index))).collect();
        let mut terms = Self { nodes: IndexMap::default(), sources, finite, parts: 0 };
        for value in [false, true] {
            terms.intern(Kind::Constant(value));
            terms.nodes[usize::from(value)].1 = Some(Term::constant(!value));
        }
        terms
    }

    pub fn is_finite(&self) -> bool {
        self.finite
    }

    /// Fails once the budget has ended, or the arena has outgrown it.
    pub fn check(&self, budget: &Budget) -> Result<()> {
        budget.check_size(self.nodes.len() * BYTES_PER_TERM + self.parts * size_of::<Term>())
    }

    pub fn kind(&self, term: Term) -> Kind {
        self.nodes.get_index(term.0 as usize).expect("a term of this arena").0.clone()
    }

    pub fn shape(&self, term: Term) -> Shape {
        self.nodes[term.0 as usize].0
    }

    pub fn source(&self, atom: Atom) -> Source {
        self.sources[atom.index()]
    }

    /// The atom whose last value `register` holds, if it does just that.
    pub fn delayed_by(&self, register: Atom) -> Option<Atom> {
        let Source::Register(next) = self.source(register) else { return None };
        if let Kind::Literal(atom, _) = self.kind(next) { Some(atom) } else { None }
    }

    /// A new atom, to be [defined](Self::define) once the terms that it depends on exist.
    pub fn new_atom(&mut self) -> Atom {
        self.sources.push(Source::Register(Term::FALSE));
        Atom(self.sources.len() as u32 - 1)
    }

    pub fn define(&mut self, atom: Atom, source: Source) {
        self.sources[atom.index()] = source;
    }

    /// The value that a Boolean term had a step ago, and false at step 0.
    pub fn register(&mut self, next: Term) -> Term {
        let atom = self.new_atom();
        self.define(atom, Source::Register(next));
        self.literal(atom, true)
    }

    fn intern(&mut self, kind: Kind) -> Term {
        let index = self.nodes.get_index_of(&kind).unwrap_or_else(|| {
            let shape = self.shape_of(&kind);
            self.parts += if let Kind::Junction { parts, .. } = &kind { parts.len() } else { 0 };
            self.nodes.insert_full(kind, (shape, None)).0
        });
        Term(index as u32)
    }

    fn shape_of(&self, kind: &Kind) -> Shape {
        let timeless = Shape { eventual: true, universal: true, ..Shape::default() };
        let join = |a: Shape, b: &Term| {
            let b = self.shape(*b);
            Shape {
                sigma: a.sigma.max(b.sigma),
                pi: a.pi.max(b.pi),
                depth: a.depth.max(b.depth),
                eventual: a.eventual && b.eventual,
                universal: a.universal && b.universal,
            }
        };
        match *kind {
            Kind::Constant(_) => timeless,
            Kind::Literal(..) => Shape::default(),
            Kind::Junction { ref parts, .. } => parts.iter().fold(timeless, join),
            Kind::Next { body, .. } => {
                let body = self.shape(body);
                let (eventual, universal) = (body.eventual && !self.finite, body.universal && !self.finite);
                Shape { depth: body.depth + 1, eventual, universal, ..body }
            }
            Kind::Until { strong, hold, goal } => {
                let both = join(self.shape(hold), &goal);
                let (eventually, always) = (strong && hold == Term::TRUE, !strong && goal == Term::FALSE);
                let level = if strong { both.sigma } else { both.pi }.max(1);
                Shape {
                    sigma: level + u32::from(!strong),
                    pi: level + u32::from(strong),
                    depth: both.depth,
                    eventual: eventually || always && both.eventual,
                    universal: always || eventually && both.universal,
                }
            }
        }
    }

    pub fn literal(&mut self, atom: Atom, positive: bool) -> Term {
        let [high, low] = [true, false].map(|value| self.intern(Kind::Literal(atom, value)));
        self.nodes[high.0 as usize].1 = Some(low);
        self.nodes[low.0 as usize].1 = Some(high);
        if positive { high } else { low }
    }

    /// The conjunction of `parts` if `all`, else their disjunction.
    pub fn junction(&mut self, all: bool, parts: impl IntoIterator<Item = Term>) -> Term {
        let (unit, zero) = (Term::constant(all), Term::constant(!all));
        let mut flat = Vec::new();
        for part in parts {
            match self.kind(part) {
                Kind::Constant(_) if part == zero => return zero,
                Kind::Constant(_) => {}
                Kind::Junction { all: inner, parts } if inner == all => flat.extend_from_slice(&parts),
                _ => flat.push(part),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        let clashes = |part: &Term| self.nodes[part.0 as usize].1.is_some_and(|not| flat.binary_search(&not).is_ok());
        match *flat {
            [] => unit,
            [only] => only,
            _ if flat.iter().any(clashes) => zero,
            _ => self.intern(Kind::Junction { all, parts: flat.into() }),
        }
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.junction(true, [a, b])
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.junction(false, [a, b])
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let not_a = self.not(a);
        self.or(not_a, b)
    }

    /// `then` where `condition` holds, else `otherwise`.
    pub fn ite(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        let negated = self.not(condition);
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Term::TRUE, _) => self.or(condition, otherwise),
            (_, Term::TRUE) => self.or(negated, then),
            _ => {
                let (high, low) = (self.and(condition, then), self.and(negated, otherwise));
                self.or(high, low)
            }
        }
    }

    pub fn next(&mut self, strong: bool, body: Term) -> Term {
        let unchanged = if self.finite { body == Term::constant(!strong) } else { self.shape(body).is_timeless() };
        if unchanged { body } else { self.intern(Kind::Next { strong: strong && self.finite, body }) }
    }

    /// `hold U goal` if `strong`, else `hold W goal`.
    pub fn until(&mut self, strong: bool, hold: Term, goal: Term) -> Term {
        match (self.kind(hold), self.kind(goal)) {
            _ if hold == Term::FALSE || hold == goal || goal == Term::TRUE => goal,
            _ if strong && self.shape(goal).eventual => goal,
            _ if !strong && self.shape(hold).universal => self.or(hold, goal),
            (_, Kind::Until { strong: true, goal, .. }) if hold == Term::TRUE => self.eventually(goal),
            (Kind::Until { strong: false, hold, goal: inner }, _) if goal == Term::FALSE => {
                let either = self.or(hold, inner);
                self.always(either)
            }
            _ => self.intern(Kind::Until { strong, hold, goal }),
        }
    }

    pub fn eventually(&mut self, body: Term) -> Term {
        self.until(true, Term::TRUE, body)
    }

    pub fn always(&mut self, body: Term) -> Term {
        self.until(false, body, Term::FALSE)
    }

    /// `G F body`.
    pub fn infinitely_often(&mut self, body: Term) -> Term {
        let eventually = self.eventually(body);
        self.always(eventually)
    }

    /// The `a` of `G a`.
    pub fn always_body(&self, term: Term) -> Option<Term> {
        if let Kind::Until { strong: false, hold, goal: Term::FALSE } = self.kind(term) { Some(hold) } else { None }
    }

    /// The `a` of `F a`.
    pub fn eventually_body(&self, term: Term) -> Option<Term> {
        if let Kind::Until { strong: true, hold: Term::TRUE, goal } = self.kind(term) { Some(goal) } else { None }
    }

    /// The `a` of `G F a`.
    pub fn recurring_body(&self, term: Term) -> Option<Term> {
        self.eventually_body(self.always_body(term)?)
    }

    /// The `a` of `F G a`.
    pub fn persisting_body(&self, term: Term) -> Option<Term> {
        self.always_body(self.eventually_body(term)?)
    }

    pub fn not(&mut self, term: Term) -> Term {
        if let Some(known) = self.nodes[term.0 as usize].1 {
            return known;
        }
        let negation = deeper(|| match self.kind(term) {
            Kind::Constant(value) => Term::constant(!value),
            Kind::Literal(atom, positive) => self.literal(atom, !positive),
            Kind::Junction { all, parts } => {
                let parts: Vec<Term> = parts.iter().map(|&part| self.not(part)).collect();
                self.junction(!all, parts)
            }
            Kind::Next { strong, body } => {
                let body = self.not(body);
                self.next(!strong, body)
            }
            Kind::Until { strong, hold, goal } => {
                let (hold, goal) = (self.not(hold), self.not(goal));
                let neither = self.and(hold, goal);
                self.until(!strong, goal, neither)
            }
        });
        self.nodes[term.0 as usize].1 = Some(negation);
        if self.mirrors(term, negation) {
            self.nodes[negation.0 as usize].1.get_or_insert(term);
        }
        negation
    }

    /// Whether negating `term` simplified nothing. Only then may `term` serve as the negation of `negation`: callers
    /// negate a term to get its dual shape, and both polarities of a leaf should share one monitor.
    fn mirrors(&self, term: Term, negation: Term) -> bool {
        let not = |term: Term| self.nodes[term.0 as usize].1;
        let is_unary = |term: Term| self.always_body(term).or(self.eventually_body(term)).is_some();
        self.operands(term).iter().all(|&operand| not(operand).and_then(not) == Some(operand))
            && match (self.kind(term), self.kind(negation)) {
                (Kind::Junction { all, parts }, Kind::Junction { all: dual, parts: negated }) => {
                    all != dual && parts.len() == negated.len()
                }
                (Kind::Next { body, .. }, Kind::Next { body: negated, .. }) => not(body) == Some(negated),
                (Kind::Until { strong, goal, .. }, Kind::Until { strong: dual, hold, .. }) => {
                    strong != dual && not(goal) == Some(hold) && is_unary(term) == is_unary(negation)
                }
                _ => false,
            }
    }

    pub fn negated_if(&mut self, negate: bool, term: Term) -> Term {
        if negate { self.not(term) } else { term }
    }
}
