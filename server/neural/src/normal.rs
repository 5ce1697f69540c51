//! The normal form that the model was trained on: a list of properties in negation normal form.

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Player, Problem, Section, Signal, Unary, deeper};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::token::{self, ASSUMPTION, GUARANTEE, MOORE, Token, Variable};

/// A problem as "all assumptions imply all guarantees".
///
/// That is exact for the standard semantics without `PRESET`. Otherwise it excuses presets and strict invariants when
/// an assumption fails, so it is easier for the system: its counter-strategies still win, and its controllers do unless
/// they exploit the excuse.
#[derive(Clone, Debug, Default)]
pub struct NormalForm {
    /// Holds constants, literals, flat `&&` and `||`, `<->`, `U`, `R`, `W`, `X`, `F` and `G`.
    pub formulas: Formulas,
    /// Distinct properties with their markers, assumptions first. At least one is a guarantee.
    pub properties: Vec<(Token, Ltl)>,
}

impl NormalForm {
    /// Normalises a problem that has no past operator. Flattening can take quadratic time.
    pub fn new(problem: &Problem, spells_out_weak: bool) -> Self {
        let mut normaliser = Normaliser {
            written: problem.formulas(),
            normal: Self::default(),
            done: FxHashMap::default(),
            spells_out_weak,
        };
        let mut seen = FxHashSet::default();
        for Entry { marker, always, formula } in entries(problem) {
            let formula = normaliser.convert(formula, false);
            normaliser.normal.split(marker, always, formula, &mut seen);
        }
        normaliser.normal.finish()
    }

    /// Reads properties, each a marker and a formula in prefix order. Returns `None` if `tokens` are malformed.
    ///
    /// `variables` is sorted, and a variable's index in it is its signal.
    pub fn parse(tokens: &[Token], variables: &[Variable], spells_out_weak: bool) -> Option<Self> {
        let (normal, operands) = Default::default();
        let mut parser = TokenParser { tokens, variables, normal, operands, spells_out_weak };
        let mut seen = FxHashSet::with_capacity_and_hasher(tokens.len() / 2, Default::default());
        while let Some(&marker) = parser.tokens.split_off_first() {
            if marker != MOORE {
                let formula = parser.read_formula().filter(|_| matches!(marker, ASSUMPTION | GUARANTEE))?;
                parser.normal.split(marker, false, formula, &mut seen);
            }
        }
        Some(parser.normal.finish())
    }

    /// Establishes the invariants of `properties`.
    fn finish(mut self) -> Self {
        self.properties.sort_by_key(|&(marker, _)| marker == GUARANTEE);
        if self.properties.last().is_none_or(|&(marker, _)| marker != GUARANTEE) {
            self.properties.push((GUARANTEE, Ltl::TRUE));
        }
        self
    }

    /// The distinct subformulas of all properties, operands first.
    pub fn subformulas(&self) -> Vec<Ltl> {
        let mut reached = vec![None; self.formulas.count()];
        self.properties.iter().for_each(|&(_, root)| reached[root.index()] = Some(root));
        for index in (0..reached.len()).rev() {
            if let Some(formula) = reached[index] {
                self.formulas[formula].operands().iter().for_each(|&operand| reached[operand.index()] = Some(operand));
            }
        }
        reached.into_iter().flatten().collect()
    }

    /// `left operator right`, or `(left U right) || G left` for a `W` if `spells_out_weak`.
    fn add_binary(&mut self, operator: Binary, left: Ltl, right: Ltl, spells_out_weak: bool) -> Ltl {
        if operator != Binary::WeakUntil || !spells_out_weak {
            return self.formulas.binary(operator, left, right);
        }
        let until = self.formulas.binary(Binary::Until, left, right);
        let always = self.formulas.unary(Unary::Globally, left);
        self.join(false, &[until, always])
    }

    /// A flat conjunction or disjunction without constants or repeats. Sorting makes `a && b` and `b && a` one formula.
    fn join(&mut self, conjunction: bool, operands: &[Ltl]) -> Ltl {
        let formulas = &mut self.formulas;
        let mut flat = Vec::with_capacity(operands.len());
        for &operand in operands {
            match (&formulas[operand], conjunction) {
                (&Node::Constant(value), _) if value == conjunction => {}
                (Node::Constant(_), _) => return operand,
                (Node::And(inner), true) | (Node::Or(inner), false) => flat.extend(inner),
                _ => flat.push(operand),
            }
        }
        flat.sort();
        flat.dedup();
        if conjunction { formulas.and(flat) } else { formulas.or(flat) }
    }

    /// Adds each conjunct at the top or under `G` as a property of its own.
    fn split(&mut self, marker: Token, always: bool, formula: Ltl, seen: &mut FxHashSet<(Token, bool, Ltl)>) {
        if !seen.insert((marker, always, formula)) {
            return;
        }
        deeper(|| match self.formulas[formula] {
            Node::Constant(true) => {}
            Node::And(ref operands) => {
                operands.clone().iter().for_each(|&operand| self.split(marker, always, operand, seen))
            }
            Node::Unary(Unary::Globally, operand) => self.split(marker, true, operand, seen),
            _ if always => self.properties.push((marker, self.formulas.unary(Unary::Globally, formula))),
            _ => self.properties.push((marker, formula)),
        });
    }
}

#[derive(Clone, Copy)]
struct Entry {
    marker: Token,
    /// Whether its section puts a `G` before it.
    always: bool,
    formula: Ltl,
}

/// The entries of all sections, assumptions first. A sole guarantee `a -> g` is the assumption `a` and the guarantee `g`.
fn entries(problem: &Problem) -> Vec<Entry> {
    let entry = |section: Section, formula| {
        let assumed = section.debtor() == Player::Environment;
        Entry { marker: if assumed { ASSUMPTION } else { GUARANTEE }, always: section.is_invariant(), formula }
    };
    let (mut assumptions, mut guarantees): (Vec<_>, Vec<_>) = (problem.properties().iter())
        .filter(|property| property.formula != Ltl::TRUE)
        .map(|property| entry(property.section, property.formula))
        .partition(|entry| entry.marker == ASSUMPTION);
    while let [Entry { always: false, formula, .. }] = &mut guarantees[..]
        && let Node::Binary(Binary::Implies, [premise, conclusion]) = problem.formulas()[*formula]
    {
        assumptions.push(entry(Section::Assume, premise));
        *formula = conclusion;
    }
    [assumptions, guarantees].concat()
}

struct Normaliser<'a> {
    written: &'a Formulas,
    normal: NormalForm,
    done: FxHashMap<(Ltl, bool), Ltl>,
    spells_out_weak: bool,
}

impl Normaliser<'_> {
    /// The normal form of `formula`, or of its negation.
    fn convert(&mut self, formula: Ltl, negated: bool) -> Ltl {
        if let Some(&known) = self.done.get(&(formula, negated)) {
            return known;
        }
        let normal = deeper(|| match self.written[formula] {
            Node::Constant(value) => Ltl::constant(value != negated),
            Node::Signal(signal) => {
                let signal = self.normal.formulas.signal(signal);
                if negated { self.normal.formulas.not(signal) } else { signal }
            }
            Node::Unary(operator, operand) => self.unary(operator, operand, negated),
            Node::Binary(operator, operands) => self.binary(operator, operands, negated),
            ref junction @ (Node::And(ref operands) | Node::Or(ref operands)) => {
                let operands: Vec<_> = operands.iter().map(|&operand| self.convert(operand, negated)).collect();
                self.normal.join(matches!(junction, Node::And(_)) != negated, &operands)
            }
        });
        self.done.insert((formula, negated), normal);
        normal
    }

    fn unary(&mut self, operator: Unary, operand: Ltl, negated: bool) -> Ltl {
        let operator = match (operator, negated) {
            (Unary::Not, _) => return self.convert(operand, !negated),
            (Unary::Next | Unary::StrongNext, _) => Unary::Next,
            (Unary::Finally, false) | (Unary::Globally, true) => Unary::Finally,
            (Unary::Globally, false) | (Unary::Finally, true) => Unary::Globally,
            (Unary::Previous | Unary::Once | Unary::Historically, _) => unreachable!("past operators are refused"),
        };
        let operand = self.convert(operand, negated);
        self.normal.formulas.unary(operator, operand)
    }

    fn binary(&mut self, operator: Binary, [left, right]: [Ltl; 2], negated: bool) -> Ltl {
        let left_negated = match operator {
            Binary::Implies => !negated,
            Binary::Iff => false,
            _ => negated,
        };
        let (left, right) = (self.convert(left, left_negated), self.convert(right, negated));
        let (operator, left, right) = match (operator, negated) {
            (Binary::Implies, _) => return self.normal.join(negated, &[left, right]),
            (Binary::Iff, _) => (Binary::Iff, left, right),
            (Binary::Until, false) | (Binary::Release, true) => (Binary::Until, left, right),
            (Binary::Release, false) | (Binary::Until, true) => (Binary::Release, left, right),
            (Binary::WeakUntil, false) | (Binary::StrongRelease, true) => (Binary::WeakUntil, left, right),
            (Binary::StrongRelease, false) | (Binary::WeakUntil, true) => {
                (Binary::Until, right, self.normal.join(true, &[left, right]))
            }
            (Binary::Since | Binary::Triggered, _) => unreachable!("past operators are refused"),
        };
        self.normal.add_binary(operator, left, right, self.spells_out_weak)
    }
}

/// Reads formulas from tokens. The vocabulary has only the operators of the normal form.
struct TokenParser<'a> {
    tokens: &'a [Token],
    variables: &'a [Variable],
    normal: NormalForm,
    /// A stack with the operands of the unfinished `&&` and `||` chains.
    operands: Vec<Ltl>,
    spells_out_weak: bool,
}

impl TokenParser<'_> {
    fn read_formula(&mut self) -> Option<Ltl> {
        let &token = self.tokens.split_off_first()?;
        if let Some((variable, negated)) = token::as_literal(token) {
            let signal = self.normal.formulas.signal(Signal(self.variables.binary_search(&variable).ok()? as u32));
            return Some(if negated { self.normal.formulas.not(signal) } else { signal });
        }
        deeper(|| match token {
            token::FALSE | token::TRUE => Some(Ltl::constant(token == token::TRUE)),
            token::AND | token::OR => self.read_chain(token),
            _ => {
                let left = self.read_formula()?;
                if let Some(&(_, operator)) = token::UNARY.iter().find(|known| known.0 == token) {
                    return Some(self.normal.formulas.unary(operator, left));
                }
                let (operator, right) = (token::BINARY.iter().find(|known| known.0 == token)?.1, self.read_formula()?);
                Some(self.normal.add_binary(operator, left, right, self.spells_out_weak))
            }
        })
    }

    /// Reads the operands of nested `junction` tokens, the first of which has been consumed.
    fn read_chain(&mut self, junction: Token) -> Option<Ltl> {
        let (start, mut missing_count) = (self.operands.len(), 2);
        while missing_count > 0 {
            if let Some(rest) = self.tokens.strip_prefix(&[junction]) {
                (self.tokens, missing_count) = (rest, missing_count + 1);
            } else {
                let operand = self.read_formula()?;
                self.operands.push(operand);
                missing_count -= 1;
            }
        }
        let formula = self.normal.join(junction == token::AND, &self.operands[start..]);
        self.operands.truncate(start);
        Some(formula)
    }
}
