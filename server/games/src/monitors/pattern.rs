//! A leaf with its letters numbered by first use, so that copies of one property share one automaton.

use indexmap::IndexSet;
use ltlsp_logic::deeper;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::terms::{Kind, Term, Terms};

/// A bounded subterm over more atoms than this becomes one letter, and stays out of the automaton.
const WIDEST_READ: usize = 6;

/// Spreading makes a term for each pair of steps ahead.
const DEEPEST_SPREAD: u32 = 256;

/// An operator; its operands are earlier pieces.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Constant(bool),
    Letter(u32),
    /// Only of a letter.
    Not(u32),
    Junction {
        all: bool,
        parts: Vec<u32>,
    },
    Next {
        strong: bool,
        body: u32,
    },
    Until {
        strong: bool,
        hold: u32,
        goal: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The last is the root.
    pub pieces: Vec<Piece>,
    pub letters: usize,
    pub finite: bool,
}

struct Reader<'a> {
    terms: &'a mut Terms,
    root: Term,
    pieces: Vec<Piece>,
    letters: IndexSet<Term, FxBuildHasher>,
    done: FxHashMap<Term, u32>,
    spread: FxHashMap<Term, Option<Term>>,
}

impl Pattern {
    /// The pattern of `leaf`, and the bounded term that each letter stands for.
    pub fn of(terms: &mut Terms, leaf: Term) -> (Self, Vec<Term>) {
        let finite = terms.is_finite();
        let (pieces, letters, done, spread) = Default::default();
        let mut reader = Reader { terms, root: leaf, pieces, letters, done, spread };
        reader.read(leaf);
        (Self { pieces: reader.pieces, letters: reader.letters.len(), finite }, reader.letters.into_iter().collect())
    }

    /// For each piece, whether it is a `U` or stands under one.
    pub fn eventualities(&self) -> Vec<bool> {
        let mut marked = vec![false; self.pieces.len()];
        for (index, piece) in self.pieces.iter().enumerate().rev() {
            marked[index] |= matches!(piece, Piece::Until { strong: true, .. });
            let operands = match *piece {
                Piece::Constant(_) | Piece::Letter(_) => &[][..],
                Piece::Not(body) | Piece::Next { body, .. } => &[body],
                Piece::Junction { ref parts, .. } => parts,
                Piece::Until { hold, goal, .. } => &[hold, goal],
            };
            for &operand in operands {
                marked[operand as usize] |= marked[index];
            }
        }
        marked
    }
}

impl Reader<'_> {
    fn read(&mut self, term: Term) -> u32 {
        if let Some(&piece) = self.done.get(&term) {
            return piece;
        }
        if let Some(spread) = self.spread(term) {
            let piece = deeper(|| self.read(spread));
            self.done.insert(term, piece);
            return piece;
        }
        let piece = deeper(|| match self.terms.kind(term) {
            Kind::Constant(value) => Piece::Constant(value),
            Kind::Literal(..) => self.letter(term),
            _ if self.is_wide(term) => self.letter(term),
            Kind::Junction { all, parts } => {
                let (foldable, mut parts): (Vec<Term>, Vec<Term>) = parts.iter().partition(|&&p| self.can_fold(p));
                let folded = self.terms.junction(all, foldable.iter().copied());
                if folded != term && self.is_wide(folded) {
                    parts.push(folded)
                } else {
                    parts.extend(foldable)
                }
                parts.sort_unstable();
                Piece::Junction { all, parts: parts.into_iter().map(|part| self.read(part)).collect() }
            }
            Kind::Next { strong, body } => Piece::Next { strong, body: self.read(body) },
            Kind::Until { strong, hold, goal } => Piece::Until { strong, hold: self.read(hold), goal: self.read(goal) },
        });
        self.pieces.push(piece);
        let index = self.pieces.len() as u32 - 1;
        self.done.insert(term, index);
        index
    }

    /// Moves leading `X`s below `&&` and `||`, so that progression sees when one obligation contains another.
    fn spread(&mut self, term: Term) -> Option<Term> {
        let Kind::Next { strong, body } = self.terms.kind(term) else { return None };
        if let Some(&known) = self.spread.get(&term) {
            return known;
        }
        let body = deeper(|| self.spread(body)).unwrap_or(body);
        let spreads = matches!(self.terms.kind(body), Kind::Junction { .. })
            && !self.is_wide(body)
            && self.terms.shape(term).depth <= DEEPEST_SPREAD;
        let spread = spreads.then(|| self.terms.map(body, |terms, part| terms.next(strong, part)));
        self.spread.insert(term, spread);
        spread
    }

    /// A letter that looks ahead makes the monitor run late, which a finite word does not allow.
    fn can_fold(&self, term: Term) -> bool {
        let shape = self.terms.shape(term);
        if self.terms.is_finite() { shape.is_boolean() } else { shape.is_bounded() }
    }

    fn is_wide(&self, term: Term) -> bool {
        let waits = matches!(self.terms.kind(term), Kind::Next { .. });
        term != self.root && !waits && self.can_fold(term) && self.terms.atoms(term).len() > WIDEST_READ
    }

    fn letter(&mut self, term: Term) -> Piece {
        let negation = self.terms.not(term);
        let is_negative = matches!(self.terms.kind(term), Kind::Literal(_, false));
        if is_negative || self.letters.contains(&negation) && !matches!(self.terms.kind(term), Kind::Literal(..)) {
            return Piece::Not(self.read(negation));
        }
        Piece::Letter(self.letters.insert_full(term).0 as u32)
    }
}
