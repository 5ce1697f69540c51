//! Mutual exclusion, which specifications spell in many ways and at every width.

use ltlsp_logic::{Formulas, Ltl, Node, Signal, Unary};
use rustc_hash::FxHashMap;

/// The most operands that are looked at.
const LARGEST: usize = 20_000;

/// A formula that stays true when a signal falls, with its operands as indices of earlier gates.
enum Gate {
    Constant(bool),
    Low(usize),
    All(Vec<usize>),
    Any(Vec<usize>),
}

struct Circuit<'a> {
    formulas: &'a Formulas,
    gates: Vec<Gate>,
    signals: Vec<Signal>,
    known: FxHashMap<(Ltl, bool), usize>,
    room: usize,
}

/// The signals of `formula`, if it says just that at most one of them is high.
pub(crate) fn exclusive(formulas: &Formulas, formula: Ltl) -> Option<Vec<Signal>> {
    let mut circuit =
        Circuit { formulas, gates: Vec::new(), signals: Vec::new(), known: FxHashMap::default(), room: LARGEST };
    let root = circuit.add(formula, true, 0)?;
    let width = circuit.signals.len();
    // No signal occurs positively, so the formula is settled by the valuations with one or two high signals.
    let allows_only = |high: usize| circuit.evaluate(high)[root] << (128 - width) == 1 << high << (128 - width);
    ((2..=128).contains(&width) && (0..width).all(allows_only)).then_some(circuit.signals)
}

impl Circuit<'_> {
    fn add(&mut self, formula: Ltl, is_positive: bool, depth: usize) -> Option<usize> {
        self.room = self.room.checked_sub(1).filter(|_| depth < 200)?;
        if let Some(&gate) = self.known.get(&(formula, is_positive)) {
            return Some(gate);
        }
        let node = &self.formulas[formula];
        let gate = match *node {
            Node::Constant(value) => Gate::Constant(value == is_positive),
            Node::Signal(signal) if !is_positive => {
                self.signals.push(signal);
                Gate::Low(self.signals.len() - 1)
            }
            Node::Unary(Unary::Not, operand) => return self.add(operand, !is_positive, depth + 1),
            Node::And(_) | Node::Or(_) => {
                let operands = node.operands().iter().map(|&operand| self.add(operand, is_positive, depth + 1));
                let operands = operands.collect::<Option<_>>()?;
                if matches!(node, Node::And(_)) == is_positive { Gate::All(operands) } else { Gate::Any(operands) }
            }
            _ => return None,
        };
        self.gates.push(gate);
        self.known.insert((formula, is_positive), self.gates.len() - 1);
        Some(self.gates.len() - 1)
    }

    /// The value of each gate. Bit k is that for the valuation where only the signals `high` and k are high.
    fn evaluate(&self, high: usize) -> Vec<u128> {
        let mut values: Vec<u128> = Vec::with_capacity(self.gates.len());
        for gate in &self.gates {
            values.push(match gate {
                Gate::Constant(true) => !0,
                Gate::Low(signal) if *signal != high => !(1 << signal),
                Gate::Constant(false) | Gate::Low(_) => 0,
                Gate::All(operands) => operands.iter().fold(!0, |all, &operand| all & values[operand]),
                Gate::Any(operands) => operands.iter().fold(0, |any, &operand| any | values[operand]),
            });
        }
        values
    }
}
