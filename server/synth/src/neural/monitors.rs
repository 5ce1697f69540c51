//! Replaces past operators, which the network cannot read, by inputs that monitors drive.
//!
//! A monitor is one latch. The network sees it as an input with two assumptions: it starts low, and it follows its
//! next-state formula. A controller then gets the latch for free.

use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::{Binary, Declaration, Formulas, Ltl, Node, Player, Problem, Property, Section, Signal, Unary};
use ltlsp_neural::{Candidate, Limit};
use rustc_hash::FxHashMap;

use super::compose::embed_by_name;
use super::rewrite::Rewriter;

/// A problem without past operators. Its last signals are the monitors.
pub struct Monitored {
    pub problem: Problem,
    /// The Boolean formula for each monitor's next value.
    next_values: Vec<Ltl>,
}

impl Monitored {
    /// Fails if a past operator has a future operator below it, since no monitor can follow that.
    pub fn new(problem: &Problem) -> Result<Self, Limit> {
        let (mut rewriter, mut signals) = (Rewriter::new(problem.formulas()), problem.signals().to_vec());
        let (mut next_values, mut assumptions) = (Vec::new(), Vec::new());
        let properties = rewriter.copy_properties(problem.properties(), &mut |formulas, node, operands| {
            node.is_past().then(|| {
                let monitor = formulas.signal(Signal(signals.len() as u32));
                // No declared name holds a line break.
                signals.push(Declaration { name: format!("\n{}", signals.len()), driver: Player::Environment });
                let (value, next_value) = expand_past(formulas, node, operands, monitor);
                let later = formulas.unary(Unary::Next, monitor);
                let step = formulas.binary(Binary::Iff, later, next_value);
                assumptions.extend([formulas.not(monitor), formulas.unary(Unary::Globally, step)]);
                next_values.push(next_value);
                value
            })
        });
        let mut formulas = rewriter.target;
        let all_next_values = formulas.and(next_values.iter().copied());
        if !formulas.subformulas(all_next_values).into_iter().all(|part| is_boolean(&formulas[part])) {
            return Err(Limit::Past);
        }
        let assumptions = assumptions.into_iter().map(|formula| Property { section: Section::Initially, formula });
        let properties = assumptions.chain(properties).collect();
        Ok(Self { problem: Problem::new(formulas, signals, properties, problem.semantics()), next_values })
    }

    /// `candidate` with latches in place of the inputs that are monitors. A counter-strategy drives them itself.
    pub fn attach_monitors(&self, candidate: Candidate) -> Candidate {
        if candidate.player == Player::Environment || self.next_values.is_empty() {
            return candidate;
        }
        let (problem, mut aig) = (&self.problem, Aig::default());
        let (ports, monitors) = problem.signals().split_at(problem.signals().len() - self.next_values.len());
        let names = |driver| ports.iter().filter(move |port| port.driver == driver).map(|port| port.name.as_str());
        let mut values: FxHashMap<_, _> = names(Player::Environment).map(|name| (name, aig.add_input(name))).collect();
        values.extend(monitors.iter().map(|monitor| (monitor.name.as_str(), aig.add_latch())));
        embed_by_name(&mut aig, &candidate.aig, &mut values);
        for (monitor, &formula) in monitors.iter().zip(&self.next_values) {
            let next = build_gates(&mut aig, problem.formulas(), formula, |signal| values[problem.name(signal)]);
            aig.set_next(values[monitor.name.as_str()], next);
        }
        names(Player::System).for_each(|name| aig.add_output(name, values[name]));
        Candidate { aig, ..candidate }
    }
}

/// The value of the past operator `node` over `operands`, and the next value of its `monitor`.
fn expand_past(formulas: &mut Formulas, node: &Node, operands: &[Ltl], monitor: Ltl) -> (Ltl, Ltl) {
    let (guard, last) = (operands[..operands.len() - 1].iter().copied(), operands[operands.len() - 1]);
    match node {
        Node::Unary(Unary::Previous, _) => (monitor, last),
        Node::Unary(Unary::Once, _) | Node::Binary(Binary::Since, _) => {
            let held = formulas.and(guard.chain([monitor]));
            let value = formulas.or([last, held]);
            (value, value)
        }
        // For `H` and `T` the monitor stores the negation, since a latch starts low.
        _ => {
            let held_before = formulas.not(monitor);
            let released = formulas.or(guard.chain([held_before]));
            let value = formulas.and([last, released]);
            (value, formulas.not(value))
        }
    }
}

fn is_boolean(node: &Node) -> bool {
    match node {
        Node::Unary(operator, _) => *operator == Unary::Not,
        Node::Binary(operator, _) => matches!(operator, Binary::Implies | Binary::Iff),
        _ => true,
    }
}

/// Adds the gates of the Boolean `formula` to `aig`.
fn build_gates(aig: &mut Aig, formulas: &Formulas, formula: Ltl, get_literal: impl Fn(Signal) -> Lit) -> Lit {
    let mut literals = FxHashMap::<Ltl, Lit>::default();
    for part in formulas.subformulas(formula) {
        let operands: Vec<Lit> = formulas[part].operands().iter().map(|operand| literals[operand]).collect();
        let literal = match formulas[part] {
            Node::Constant(value) => Lit::FALSE.negated_if(value),
            Node::Signal(signal) => get_literal(signal),
            Node::And(_) => operands.into_iter().fold(Lit::TRUE, |all, operand| aig.and(all, operand)),
            Node::Or(_) => operands.into_iter().fold(Lit::FALSE, |any, operand| aig.or(any, operand)),
            Node::Unary(..) => !operands[0],
            Node::Binary(Binary::Implies, _) => aig.or(!operands[0], operands[1]),
            Node::Binary(..) => aig.ite(operands[0], operands[1], !operands[1]),
        };
        literals.insert(part, literal);
    }
    literals[&formula]
}
