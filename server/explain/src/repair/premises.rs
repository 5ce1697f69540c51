//! The conditions under which guarantees ask for anything: the left sides of their implications, however these are
//! spelt. The walk goes by polarity, so `p -> q`, `!p || q` and `!(p && !q)` have the same premise.

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Property, Unary};
use rustc_hash::FxHashSet;

use super::disjuncts::{Disjunction, Term, classify_signals, split_disjunction};
use crate::waiting::is_unbounded;
use crate::workbench::Workbench;

/// The most subformulas of one guarantee that are visited. Shared subformulas can make the walk exponential.
const MAX_VISIT_COUNT: usize = 20_000;
/// Subformulas under more wrappers are not visited.
const MAX_WRAPPER_COUNT: usize = 16;

/// The condition for a run to reach the right side of one implication in a guarantee.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Premise {
    /// `p` for `p -> q`, `F p` for `G (p -> q)`, `G p` for `F (p -> q)`, and `p && F q` for `p -> G (q -> r)`.
    pub formula: Ltl,
    /// Whether a left side has an unbounded operator, which makes it an assumption and not only a trigger.
    pub is_assumption: bool,
    /// Whether it is a nested left side without its wrappers. It counts only if the environment can enforce it.
    pub is_unwrapped: bool,
}

/// How the premise `p` of an operand becomes a premise of the formula around it.
#[derive(Clone, Copy)]
enum Wrapper {
    /// `operator p`.
    Unary(Unary),
    /// `guard && p`.
    Guard(Ltl),
    /// `guard U p`.
    Until(Ltl),
}

/// The distinct premises of `guarantees`, in their order.
pub fn collect_premises(bench: &mut Workbench, guarantees: &[Property]) -> Vec<Premise> {
    let mut premises = Vec::new();
    for &guarantee in guarantees {
        let mut pending = vec![(Term { formula: bench.whole(guarantee), is_negated: false }, Vec::new())];
        for _ in 0..MAX_VISIT_COUNT {
            let Some((term, wrappers)) = pending.pop() else { break };
            let operands = match split_disjunction(bench, term) {
                Some(Disjunction { left_sides, guard, right_sides }) => {
                    for left_side in left_sides {
                        premises.extend(build_premises(bench, &wrappers, left_side));
                    }
                    right_sides.into_iter().map(|it| (it, Vec::from_iter(guard.map(Wrapper::Guard)))).collect()
                }
                None => list_operands(bench, term),
            };
            let nested = operands.into_iter().rev().map(|(operand, inner)| (operand, [&wrappers[..], &inner].concat()));
            pending.extend(nested.filter(|(_, wrappers)| wrappers.len() <= MAX_WRAPPER_COUNT));
        }
    }
    let mut seen = FxHashSet::default();
    premises.retain(|premise| seen.insert((premise.formula, premise.is_unwrapped)));
    premises
}

/// The operands of `term`, which is no disjunction, each with the wrappers that `term` adds, outermost first.
fn list_operands(bench: &mut Workbench, term: Term) -> Vec<(Term, Vec<Wrapper>)> {
    let inherit_polarity = |formula| Term { formula, ..term };
    match bench.formulas[term.formula].clone() {
        Node::Constant(_) | Node::Signal(_) => Vec::new(),
        Node::And(parts) | Node::Or(parts) => parts.iter().map(|&it| (inherit_polarity(it), Vec::new())).collect(),
        Node::Unary(Unary::Not, operand) => vec![(inherit_polarity(operand).negate(), Vec::new())],
        Node::Unary(operator, operand) => {
            let dual = match operator {
                Unary::Next | Unary::StrongNext if bench.problem.is_finite() => Unary::StrongNext,
                Unary::StrongNext => Unary::Next,
                _ if term.is_negated => operator,
                Unary::Globally => Unary::Finally,
                Unary::Finally => Unary::Globally,
                Unary::Historically => Unary::Once,
                Unary::Once => Unary::Historically,
                _ => operator,
            };
            vec![(inherit_polarity(operand), vec![Wrapper::Unary(dual)])]
        }
        Node::Binary(Binary::Implies, [left, right]) => {
            vec![(inherit_polarity(left).negate(), Vec::new()), (inherit_polarity(right), Vec::new())]
        }
        Node::Binary(Binary::Iff, [left, right]) => {
            let right = inherit_polarity(right).build_formula(&mut bench.formulas);
            let implications = [[left, right], [right, left]].map(|[condition, consequence]| {
                // In `grant <-> request` the output is a value that is defined, and no trigger.
                let is_defined =
                    !classify_signals(bench, condition).has_inputs && !is_unbounded(&bench.formulas, condition);
                if is_defined { consequence } else { bench.formulas.binary(Binary::Implies, condition, consequence) }
            });
            implications.map(|formula| (Term { formula, is_negated: false }, Vec::new())).into()
        }
        Node::Binary(operator, operands) => {
            let [left, right] = operands.map(inherit_polarity);
            let is_until = matches!(operator, Binary::Until | Binary::WeakUntil | Binary::Since) != term.is_negated;
            let (invariant, release) = if is_until { (left, right) } else { (right, left) };
            if matches!(operator, Binary::Since | Binary::Triggered) {
                let wrappers = [Unary::Once, Unary::Historically].map(|operator| vec![Wrapper::Unary(operator)]);
                return [invariant, release].into_iter().zip(wrappers).collect();
            }
            let is_pending = release.negate().build_formula(&mut bench.formulas);
            let invariant_wrappers = match (classify_signals(bench, is_pending).has_outputs, is_until) {
                (true, _) => vec![Wrapper::Unary(Unary::Finally)],
                (false, true) => vec![Wrapper::Until(is_pending), Wrapper::Guard(is_pending)],
                (false, false) => vec![Wrapper::Until(is_pending)],
            };
            vec![(invariant, invariant_wrappers), (release, vec![Wrapper::Unary(Unary::Globally)])]
        }
    }
}

/// The premise of `left_side` under `wrappers`, and `left_side` itself if it is a nested assumption about outputs.
/// `F p` alone would let the system falsify `p` at exactly the steps where the right side fails.
fn build_premises(bench: &mut Workbench, wrappers: &[Wrapper], left_side: Ltl) -> Vec<Premise> {
    let is_assumption = is_unbounded(&bench.formulas, left_side);
    let own = Premise { formula: left_side, is_assumption, is_unwrapped: false };
    let wrapped = wrappers.iter().rfold(own, |premise, &wrapper| wrap_premise(&mut bench.formulas, premise, wrapper));
    let needs_unwrapped = is_assumption && !wrappers.is_empty() && classify_signals(bench, left_side).has_outputs;
    [wrapped].into_iter().chain(needs_unwrapped.then_some(Premise { is_unwrapped: true, ..own })).collect()
}

fn wrap_premise(formulas: &mut Formulas, premise: Premise, wrapper: Wrapper) -> Premise {
    let formula = match wrapper {
        Wrapper::Unary(operator) => formulas.unary(operator, premise.formula),
        Wrapper::Guard(guard) => formulas.and([guard, premise.formula]),
        Wrapper::Until(guard) => formulas.binary(Binary::Until, guard, premise.formula),
    };
    let has_unbounded_guard = matches!(wrapper, Wrapper::Guard(guard) if is_unbounded(formulas, guard));
    Premise { formula, is_assumption: premise.is_assumption || has_unbounded_guard, ..premise }
}
