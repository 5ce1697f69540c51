//! The goal as pieces that can be left out: guarantees, whose loss helps the system, and assumptions.

use indexmap::IndexSet;
use ltlsp_logic::{Binary, Formulas, Ltl, Node, Player, Problem, Property, Section, Signal, Unary, deeper};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Each level may multiply the pieces of a formula that shares its parts.
const DEEPEST_SPLIT: usize = 2;

/// A conjunct of the goal, and the player who owes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub formula: Ltl,
    pub debtor: Player,
}

pub struct Pieces<'a> {
    problem: &'a Problem,
    /// The problem's arena, with the pieces added.
    formulas: Formulas,
    /// For each formula of the problem, whether it says something about unboundedly many steps.
    is_temporal: Vec<bool>,
    all: IndexSet<Piece, FxBuildHasher>,
}

impl<'a> Pieces<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let formulas = problem.formulas().clone();
        let mut is_temporal = vec![false; formulas.count()];
        for formula in formulas.subformulas(problem.goal()) {
            is_temporal[formula.index()] = match &formulas[formula] {
                node @ (Node::And(_)
                | Node::Or(_)
                | Node::Unary(Unary::Not | Unary::Next | Unary::StrongNext, _)
                | Node::Binary(Binary::Implies | Binary::Iff, _)) => {
                    node.operands().iter().any(|a| is_temporal[a.index()])
                }
                node => !node.operands().is_empty(),
            };
        }
        let mut pieces = Self { problem, formulas, is_temporal, all: IndexSet::default() };
        pieces.keeping(&|_| true);
        pieces
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Piece> {
        self.all.iter().copied()
    }

    /// The size of a piece, and the signals in it that its debtor drives.
    pub fn measure(&self, piece: Piece) -> (usize, Vec<Signal>) {
        let parts = self.formulas.subformulas(piece.formula);
        let driven = parts.iter().filter_map(|&part| match self.formulas[part] {
            Node::Signal(signal) if self.problem.signals()[signal.index()].driver == piece.debtor => Some(signal),
            _ => None,
        });
        (parts.len(), driven.collect())
    }

    /// The problem in which the pieces that `keep` refuses are true.
    pub fn keeping(&mut self, keep: &dyn Fn(Piece) -> bool) -> Problem {
        let goal = self.rebuild(self.problem.goal(), Player::System, keep, &mut FxHashMap::default());
        self.problem_of([goal])
    }

    /// A problem whose goal contains every piece, for evaluating them.
    pub fn listed(&self) -> Problem {
        self.problem_of(self.all().map(|piece| piece.formula))
    }

    fn problem_of(&self, guarantees: impl IntoIterator<Item = Ltl>) -> Problem {
        let properties = guarantees.into_iter().map(|formula| Property { section: Section::Guarantee, formula });
        let semantics = self.problem.plain_semantics();
        Problem::new(self.formulas.clone(), self.problem.signals().to_vec(), properties.collect(), semantics)
    }

    fn rebuild(
        &mut self,
        formula: Ltl,
        debtor: Player,
        keep: &dyn Fn(Piece) -> bool,
        done: &mut FxHashMap<Piece, Ltl>,
    ) -> Ltl {
        if let Some(&known) = done.get(&Piece { formula, debtor }) {
            return known;
        }
        let mut kept = Vec::new();
        for conjunct in split_conjuncts(&mut self.formulas, formula, DEEPEST_SPLIT) {
            let is_temporal = self.is_temporal.get(conjunct.index()) == Some(&true);
            let node = self.formulas[conjunct].clone();
            let mut part = |pieces: &mut Self, formula, debtor| deeper(|| pieces.rebuild(formula, debtor, keep, done));
            kept.push(match node {
                Node::Unary(Unary::Not, inner) if is_temporal => {
                    let inner = part(self, inner, debtor.opponent());
                    self.formulas.not(inner)
                }
                Node::Binary(Binary::Implies, [a, b]) if is_temporal => {
                    let (a, b) = (part(self, a, debtor.opponent()), part(self, b, debtor));
                    self.formulas.binary(Binary::Implies, a, b)
                }
                Node::Or(options) if is_temporal => {
                    let options: Vec<Ltl> = options.iter().map(|&option| part(self, option, debtor)).collect();
                    self.formulas.or(options)
                }
                Node::Constant(_) => conjunct,
                _ => {
                    let piece = Piece { formula: conjunct, debtor };
                    self.all.insert(piece);
                    if keep(piece) { conjunct } else { continue }
                }
            });
        }
        let rebuilt = self.formulas.and(kept);
        done.insert(Piece { formula, debtor }, rebuilt);
        rebuilt
    }
}

/// Splits at `&&`, also under up to `depth` of `G`, `X` and the left of `W`.
pub fn split_conjuncts(formulas: &mut Formulas, formula: Ltl, depth: usize) -> Vec<Ltl> {
    let (mut found, mut seen, mut todo) = (Vec::new(), FxHashSet::default(), vec![formula]);
    while let Some(formula) = todo.pop() {
        match formulas[formula] {
            _ if !seen.insert(formula) => {}
            Node::And(ref parts) => todo.extend(parts.iter().rev()),
            Node::Unary(operator @ (Unary::Globally | Unary::Next | Unary::StrongNext), inner) if depth > 0 => {
                let parts = split_conjuncts(formulas, inner, depth - 1);
                found.extend(parts.into_iter().map(|part| formulas.unary(operator, part)));
            }
            Node::Binary(Binary::WeakUntil, [inner, until]) if depth > 0 => {
                let parts = split_conjuncts(formulas, inner, depth - 1);
                found.extend(parts.into_iter().map(|part| formulas.binary(Binary::WeakUntil, part, until)));
            }
            _ => found.push(formula),
        }
    }
    found
}

/// The formula that `property` requires at every step, if it is an invariant.
pub fn find_invariant_body(formulas: &Formulas, property: &Property) -> Option<Ltl> {
    match formulas[property.formula] {
        Node::Unary(Unary::Globally, body) => Some(body),
        _ => property.section.is_invariant().then_some(property.formula),
    }
}
