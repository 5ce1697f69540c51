//! Well-separation: the environment can continue every history that has not yet violated its assumptions.
//!
//! The environment can keep `G (press && X beep -> X press)` by never pressing. But if it presses and then releases,
//! the system sees the release and beeps. That assumption is not well-separated.

use ltlsp_logic::{Binary, Declaration, Formulas, Ltl, Node, Player, Problem, Signal, Timing, Unary};
use rustc_hash::FxHashMap;

use crate::workbench::{Workbench, import, owed};

/// A game that the environment wins exactly if `assumption` is well-separated.
///
/// The system picks a history by driving the inputs too, until it raises the flag `is_handed_over`. It shows that the
/// history has a continuation that satisfies `assumption`, on a copy of the signals that it drives for ever. It wins
/// if the real run, whose inputs the environment drives from then on, violates `assumption`.
pub fn build_separation_game(bench: &Workbench, assumption: Ltl) -> Problem {
    let mut drivers: Vec<Player> = bench.problem.signals().iter().map(|signal| signal.driver).collect();
    let mut formulas = Formulas::default();
    let mut add_output = |formulas: &mut Formulas| {
        drivers.push(Player::System);
        formulas.signal(Signal(drivers.len() as u32 - 1))
    };
    let is_handed_over = add_output(&mut formulas);
    let is_in_history = formulas.not(is_handed_over);
    let (mut real_images, mut copy_images, mut equalities) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
    for atom in bench.formulas.subformulas(assumption) {
        let Node::Signal(signal) = bench.formulas[atom] else { continue };
        let (real, copy) = (formulas.signal(signal), add_output(&mut formulas));
        copy_images.insert(atom, copy);
        if bench.is_input(signal) {
            let choices = [formulas.and([is_handed_over, real]), formulas.and([is_in_history, copy])];
            real_images.insert(atom, formulas.or(choices));
        } else {
            equalities.push(formulas.binary(Binary::Iff, real, copy));
        }
    }
    let [on_real_run, on_copy] = [real_images, copy_images]
        .map(|mut images| import(&mut formulas, &bench.formulas, assumption, &|it| it, &mut images));
    // A history ends with a move of the environment, so under Mealy it lacks the outputs of its last step.
    let outputs_are_in_history = match bench.problem.semantics().timing {
        Timing::Moore => is_in_history,
        Timing::Mealy if bench.problem.is_finite() => formulas.unary(Unary::StrongNext, is_in_history),
        Timing::Mealy => formulas.unary(Unary::Next, is_in_history),
    };
    let (outputs_agree, stays_handed_over) = (formulas.and(equalities), formulas.unary(Unary::Next, is_handed_over));
    let rules =
        [(outputs_are_in_history, outputs_agree), (is_handed_over, stays_handed_over)].map(|(condition, rule)| {
            let implication = formulas.binary(Binary::Implies, condition, rule);
            formulas.unary(Unary::Globally, implication)
        });
    let guarantees = rules.into_iter().chain([on_copy, formulas.not(on_real_run)]).map(owed).collect();
    // The checker matches ports by name, so the names must be distinct.
    let signals = (0..).zip(drivers).map(|(index, driver): (u32, _)| Declaration { name: format!("s{index}"), driver });
    Problem::new(formulas, signals.collect(), guarantees, bench.problem.plain_semantics())
}
