//! Makes a problem smaller without changing its winner: one property for each conjunct, and a constant for each signal
//! that occurs in one polarity only.

use indexmap::IndexSet;
use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::{Binary, Declaration, Flavour, Ltl, Node, Player, Problem, Property, Section, Signal, Unary};
use rustc_hash::FxBuildHasher;

use super::rewrite::extract_problem;
use crate::pieces::split_conjuncts;

/// Fixing one signal can leave another with one polarity. Each pass takes linear time.
const MAX_PASSES: usize = 16;
const POSITIVE: u8 = 1;
const NEGATIVE: u8 = 2;

/// A problem, and the values of the signals that were removed from it.
pub struct Simplified {
    pub problem: Problem,
    /// A winning circuit for `problem` also wins the original once it drives these.
    constants: Vec<(Declaration, bool)>,
}

impl Simplified {
    /// `aig`, a circuit of `player`, with an output for each removed signal that `player` drives.
    pub fn add_constants(&self, player: Player, mut aig: Aig) -> Aig {
        for (signal, value) in self.constants.iter().filter(|(signal, _)| signal.driver == player) {
            aig.add_output(&signal.name, Lit::FALSE.negated_if(*value));
        }
        aig
    }
}

/// Simplifies the problem of `properties`, which are formulas of `problem`.
pub fn simplify_problem(problem: &Problem, properties: &[Property]) -> Simplified {
    let (mut problem, mut constants) = (extract_problem(problem, properties, |_| None), Vec::new());
    for _ in 0..MAX_PASSES {
        let values = find_best_constants(&problem);
        if values.iter().all(Option::is_none) {
            break;
        }
        let fixed = problem.signals().iter().zip(&values);
        constants.extend(fixed.filter_map(|(signal, value)| Some((signal.clone(), (*value)?))));
        problem = extract_problem(&problem, problem.properties(), |signal| values[signal.index()]);
    }
    Simplified { problem: split_properties(&problem), constants }
}

/// For each signal in which the goal is monotone, the value that is best for its driver.
fn find_best_constants(problem: &Problem) -> Vec<Option<bool>> {
    let formulas = problem.formulas();
    let (mut polarities, mut values) = (vec![0; formulas.count()], vec![Some(false); problem.signals().len()]);
    polarities[problem.goal().index()] = POSITIVE;
    for formula in formulas.subformulas(problem.goal()).into_iter().rev() {
        let (node, polarity) = (&formulas[formula], polarities[formula.index()]);
        let opposite = (polarity & POSITIVE) << 1 | (polarity & NEGATIVE) >> 1;
        for (index, operand) in node.operands().iter().enumerate() {
            polarities[operand.index()] |= match (node, index) {
                (Node::Unary(Unary::Not, _), _) | (Node::Binary(Binary::Implies, _), 0) => opposite,
                (Node::Binary(Binary::Iff, _), _) => POSITIVE | NEGATIVE,
                _ => polarity,
            };
        }
        if let Node::Signal(Signal(index)) = *node {
            let is_output = problem.signals()[index as usize].driver == Player::System;
            values[index as usize] = (polarity != POSITIVE | NEGATIVE).then_some((polarity == POSITIVE) == is_output);
        }
    }
    values
}

/// An equivalent problem in which no property is a conjunction, and a contract inside a guarantee is in the sections.
fn split_properties(problem: &Problem) -> Problem {
    let mut formulas = problem.formulas().clone();
    let mut split = |section: Section, formula: Ltl| -> Vec<Property> {
        split_conjuncts(&mut formulas, formula, 1).into_iter().map(|formula| Property { section, formula }).collect()
    };
    let mut properties: Vec<_> = problem.properties().iter().flat_map(|it| split(it.section, it.formula)).collect();
    if let Some((index, [premise, conclusion])) = find_nested_contract(problem, &properties) {
        properties.remove(index);
        properties.iter_mut().for_each(|property| property.section = Section::Preset);
        properties.extend([split(Section::Assume, premise), split(Section::Guarantee, conclusion)].concat());
    }
    let distinct: IndexSet<_, FxBuildHasher> = properties.iter().map(|it| (it.section, it.formula)).collect();
    let properties = distinct.into_iter().map(|(section, formula)| Property { section, formula });
    Problem::new(formulas, problem.signals().to_vec(), properties.collect(), problem.semantics())
}

/// The index and the operands of the sole implication among `properties`, if all are guarantees.
fn find_nested_contract(problem: &Problem, properties: &[Property]) -> Option<(usize, [Ltl; 2])> {
    let formulas = problem.formulas();
    if problem.semantics().flavour != Flavour::Standard || properties.iter().any(|it| it.section != Section::Guarantee)
    {
        return None;
    }
    // Splitting creates no implication, so each one is in the arena of `problem`.
    let original = properties.iter().enumerate().filter(|(_, property)| property.formula.index() < formulas.count());
    let mut implications = original.filter_map(|(index, property)| match formulas[property.formula] {
        Node::Binary(Binary::Implies, operands) => Some((index, operands)),
        _ => None,
    });
    let (index, operands) = implications.next().filter(|_| implications.next().is_none())?;
    let is_contract = properties.len() == 1 || matches!(formulas[operands[1]], Node::And(_));
    is_contract.then_some((index, operands))
}
