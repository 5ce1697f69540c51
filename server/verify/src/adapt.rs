//! Adapting the ports of another tool's circuit to a problem's signals.

use ltlsp_circuit::{ARBITRARY, Aig, Lit};
use ltlsp_logic::{Binary, Ltl, Node, Player, Problem, Unary};
use rustc_hash::FxHashMap;

use crate::ports::list_expected_ports;
use crate::{Mismatch, match_ports};

/// A circuit that behaves as `aig` does and has exactly the ports of a strategy of `player`.
///
/// A port stands for the signal of its name, or else for the only signal that differs from it in the spelling of an
/// index (`x[0]` for `x_0`), or else for the only one that also differs in case. An input that stands for no signal is
/// removed if no output depends on it. A signal without a port gets one if the goal does not depend on it.
pub fn adapt_ports(problem: &Problem, aig: &Aig, player: Player) -> Result<Aig, Mismatch> {
    if match_ports(problem, aig, player).is_ok() {
        return Ok(aig.clone());
    }
    let expected = list_expected_ports(problem, player);
    let name_index = NameIndex::new(expected.iter().map(|port| port.0));
    let (mut has_port, mut mismatch) = (vec![false; expected.len()], Mismatch::default());
    let mut assign_signal = |name: &str, is_output: bool, is_removable: bool| {
        let errors = match name_index.find_signals(name) {
            &[signal] if expected[signal].1 == is_output && !has_port[signal] => {
                has_port[signal] = true;
                return Some(expected[signal].0);
            }
            [] if is_removable => return None,
            [_, _, ..] => &mut mismatch.ambiguous_ports,
            _ if is_output => &mut mismatch.extra_outputs,
            _ => &mut mismatch.extra_inputs,
        };
        errors.push(name.to_owned());
        None
    };
    let is_read = aig.cone(aig.outputs().iter().map(|output| output.value));
    let input_names: Vec<_> = (aig.inputs().iter())
        .map(|(name, input)| match name.as_str() {
            ARBITRARY => Some(ARBITRARY),
            name => assign_signal(name, false, !is_read[input.node()]),
        })
        .collect();
    let output_names: Vec<_> =
        aig.outputs().iter().filter_map(|output| assign_signal(&output.name, true, false)).collect();

    let is_used = find_used_signals(problem);
    let missing = || expected.iter().enumerate().filter(|&(signal, _)| !has_port[signal]);
    for (_, &(name, is_output)) in missing().filter(|&(signal, _)| is_used.get(signal) != Some(&false)) {
        if is_output { &mut mismatch.missing_outputs } else { &mut mismatch.missing_inputs }.push(name.to_owned());
    }
    if mismatch.count() > 0 {
        return Err(mismatch);
    }
    let mut adapted = aig.with_port_names(&input_names, &output_names);
    for (_, &(name, is_output)) in missing() {
        if is_output { adapted.add_output(name, Lit::FALSE) } else { _ = adapted.add_input(name) }
    }
    Ok(adapted)
}

/// Ever coarser normal forms of a name.
const NORMALISERS: [fn(&str) -> String; 3] =
    [str::to_owned, flatten_indices, |name| flatten_indices(name).to_lowercase()];

/// For each of [`NORMALISERS`], the indices of the signals with each normal form.
struct NameIndex([FxHashMap<String, Vec<usize>>; 3]);

impl NameIndex {
    fn new<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        Self(NORMALISERS.map(|normalise| {
            let mut signals: FxHashMap<_, Vec<_>> = FxHashMap::default();
            names
                .clone()
                .enumerate()
                .for_each(|(signal, name)| signals.entry(normalise(name)).or_default().push(signal));
            signals
        }))
    }

    /// The signals that equal the port `name` under the finest normal form under which any does.
    fn find_signals(&self, name: &str) -> &[usize] {
        let find = |name: &str| NORMALISERS.iter().zip(&self.0).find_map(|(normalise, map)| map.get(&normalise(name)));
        // Yosys writes no index for a bus of width 1.
        let find_only_bit = || find(&format!("{name}_0")).filter(|_| find(&format!("{name}_1")).is_none());
        find(name).or_else(find_only_bit).map_or(&[], Vec::as_slice)
    }
}

/// `x_0` for `x[0]`.
fn flatten_indices(name: &str) -> String {
    name.replace('[', "_").replace(']', "")
}

/// For each signal, whether the goal mentions it outside the subformulas that fold to a constant. Spot folds these while
/// it parses, so a circuit of `ltlsynt` lacks their signals.
fn find_used_signals(problem: &Problem) -> Vec<bool> {
    let formulas = problem.formulas();
    let subformulas = formulas.subformulas(problem.goal());
    let mut constants: Vec<Option<bool>> = vec![None; formulas.count()];
    for &formula in &subformulas {
        constants[formula.index()] = fold_constant(&formulas[formula], |operand| constants[operand.index()]);
    }
    let (mut is_reached, mut is_used) = (vec![false; formulas.count()], vec![false; problem.signals().len()]);
    is_reached[problem.goal().index()] = true;
    for &formula in subformulas.iter().rev() {
        match &formulas[formula] {
            _ if !is_reached[formula.index()] || constants[formula.index()].is_some() => {}
            Node::Signal(signal) => is_used[signal.index()] = true,
            node => node.operands().iter().for_each(|operand| is_reached[operand.index()] = true),
        }
    }
    is_used
}

/// The value that `node` has at every step of every word, if the constant values of its operands decide it.
fn fold_constant(node: &Node, get_constant: impl Fn(Ltl) -> Option<bool>) -> Option<bool> {
    let fold_junction = |operands: &[Ltl], dominant: bool| {
        let mut values = operands.iter().map(|&operand| get_constant(operand));
        if values.clone().any(|value| value == Some(dominant)) {
            Some(dominant)
        } else {
            values.all(|value| value.is_some()).then_some(!dominant)
        }
    };
    match *node {
        Node::Constant(value) => Some(value),
        Node::Signal(_) => None,
        Node::And(ref operands) => fold_junction(operands, false),
        Node::Or(ref operands) => fold_junction(operands, true),
        Node::Unary(operator, operand) => match (operator, get_constant(operand)?) {
            (Unary::Not, value) => Some(!value),
            (Unary::Next, false) | (Unary::StrongNext | Unary::Previous, true) => None,
            (_, value) => Some(value),
        },
        Node::Binary(Binary::Implies | Binary::Iff, [left, right]) if left == right => Some(true),
        Node::Binary(operator, [left, right]) => match (operator, get_constant(left), get_constant(right)) {
            (Binary::Implies, Some(false), _) | (Binary::WeakUntil, Some(true), _) => Some(true),
            (Binary::Implies | Binary::WeakUntil, _, Some(true)) => Some(true),
            (Binary::Implies | Binary::Iff, Some(left), Some(right)) => Some(left == right),
            (Binary::StrongRelease, Some(false), _) | (Binary::StrongRelease, _, Some(false)) => Some(false),
            (Binary::Until | Binary::Release | Binary::Since | Binary::Triggered, _, right) => right,
            _ => None,
        },
    }
}
