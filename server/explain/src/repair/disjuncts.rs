//! A disjunction, read as an implication: which of its disjuncts are negated conditions, and which are obligations.

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Unary};
use rustc_hash::FxHashSet;

use crate::waiting::is_unbounded;
use crate::workbench::Workbench;

/// A subformula with its polarity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term {
    pub formula: Ltl,
    pub is_negated: bool,
}

impl Term {
    pub fn negate(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }

    pub fn build_formula(self, formulas: &mut Formulas) -> Ltl {
        if self.is_negated { formulas.not(self.formula) } else { self.formula }
    }
}

#[derive(Clone, Copy)]
pub struct SignalUse {
    pub has_inputs: bool,
    pub has_outputs: bool,
}

pub fn classify_signals(bench: &Workbench, formula: Ltl) -> SignalUse {
    let signals = bench.signals(formula);
    let input_count = signals.iter().filter(|&&signal| bench.is_input(signal)).count();
    SignalUse { has_inputs: input_count > 0, has_outputs: input_count < signals.len() }
}

/// `guard -> right_sides[0] || right_sides[1] || ...`.
pub struct Disjunction {
    /// Each condition, the conjunction of those without outputs, and `guard`.
    pub left_sides: Vec<Ltl>,
    /// The conjunction of the conditions, if there is one.
    pub guard: Option<Ltl>,
    pub right_sides: Vec<Term>,
}

/// Where a disjunct is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Position {
    Antecedent,
    Consequent,
    /// An operand of `||`, or of a negated `&&`.
    Operand,
}

/// `term` as an implication. `None` if its top operator makes it no disjunction.
pub fn split_disjunction(bench: &mut Workbench, term: Term) -> Option<Disjunction> {
    let mut disjuncts = flatten_disjuncts(&bench.formulas, list_disjuncts(&bench.formulas, term)?);
    // A constant such as `i != j` drops out, or decides all but the antecedents before it.
    if let Some(index) =
        disjuncts.iter().position(|(it, _)| bench.formulas[it.formula] == Node::Constant(!it.is_negated))
    {
        disjuncts.truncate(index);
        disjuncts.retain(|&(_, position)| position == Position::Antecedent);
    }
    disjuncts.retain(|(it, _)| it.formula > Ltl::TRUE);
    let uses: Vec<SignalUse> = disjuncts.iter().map(|(it, _)| classify_signals(bench, it.formula)).collect();
    let is_obligation = |&(it, position): &(Term, Position)| {
        position == Position::Consequent || (position == Position::Operand && !it.is_negated)
    };
    let has_obligation = disjuncts.iter().any(is_obligation);
    let has_output_obligation = disjuncts.iter().zip(&uses).any(|(it, used)| is_obligation(it) && used.has_outputs);
    let (mut conditions, mut input_conditions, mut right_sides) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (&(disjunct, position), used)) in disjuncts.iter().zip(&uses).enumerate() {
        let is_condition = match position {
            Position::Antecedent => true,
            Position::Consequent => false,
            // `F G !request || G F grant`
            Position::Operand if !disjunct.is_negated => has_output_obligation && used.has_inputs && !used.has_outputs,
            Position::Operand if has_obligation || !used.has_outputs => true,
            // In `!(p && q)` an unbounded `q` is the violation, and outputs that exclude each other are no triggers.
            Position::Operand if is_unbounded(&bench.formulas, disjunct.formula) => index + 1 < disjuncts.len(),
            Position::Operand => used.has_inputs,
        };
        if is_condition {
            let condition = disjunct.negate().build_formula(&mut bench.formulas);
            conditions.push(condition);
            input_conditions.extend((!used.has_outputs).then_some(condition));
        } else {
            right_sides.push(disjunct);
        }
    }
    // The conjunction of the negations of all disjuncts is the violation of `term`, and no premise.
    let [input_guard, guard] = [&input_conditions, &conditions]
        .map(|it| (1..disjuncts.len()).contains(&it.len()).then(|| bench.formulas.and(it.iter().copied())));
    let is_implication = disjuncts.len() > 1 || matches!(disjuncts[..], [(_, Position::Antecedent)]);
    let single_conditions = conditions.into_iter().filter(|_| is_implication);
    Some(Disjunction { left_sides: single_conditions.chain(input_guard).chain(guard).collect(), guard, right_sides })
}

/// The operands of `term`, if it is `||`, `->` or a negated `&&`.
fn list_disjuncts(formulas: &Formulas, term: Term) -> Option<Vec<(Term, Position)>> {
    match (&formulas[term.formula], term.is_negated) {
        (Node::Or(parts), false) | (Node::And(parts), true) => {
            Some(parts.iter().map(|&formula| (Term { formula, ..term }, Position::Operand)).collect())
        }
        (&Node::Binary(Binary::Implies, [left, right]), false) => Some(vec![
            (Term { formula: left, is_negated: true }, Position::Antecedent),
            (Term { formula: right, is_negated: false }, Position::Consequent),
        ]),
        _ => None,
    }
}

/// `pending` with nested disjunctions expanded, and without leading negations and repetitions. An antecedent is not
/// expanded.
fn flatten_disjuncts(formulas: &Formulas, mut pending: Vec<(Term, Position)>) -> Vec<(Term, Position)> {
    let (mut disjuncts, mut seen) = (Vec::new(), FxHashSet::default());
    pending.reverse();
    while let Some((term, position)) = pending.pop() {
        if let Node::Unary(Unary::Not, formula) = formulas[term.formula] {
            pending.push((Term { formula, ..term.negate() }, position));
        } else if seen.insert((term, position)) {
            match list_disjuncts(formulas, term).filter(|_| position != Position::Antecedent) {
                Some(nested) => pending.extend(nested.into_iter().rev()),
                None => disjuncts.push((term, position)),
            }
        }
    }
    disjuncts
}
