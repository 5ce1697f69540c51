//! The edit that a violated invariant suggests: an output takes the value that the invariant demands, at exactly the
//! steps at which it does.

use ltlsp_circuit::Lit;
use ltlsp_logic::{Binary, Formulas, Ltl, Node, Signal, Unary};

use crate::net::Net;

/// The most subformulas that one condition visits. Equivalences and shared subformulas are visited repeatedly.
const MAX_VISITS: usize = 256;

/// A formula that must hold at every step, and the circuit's port for each of its signals.
#[derive(Clone, Copy)]
pub struct Invariant<'a> {
    pub formulas: &'a Formulas,
    pub body: Ltl,
    pub ports: &'a [usize],
}

impl Invariant<'_> {
    /// Adds gates to `net` that are high when the invariant fails unless `port` is low, and unless it is high.
    ///
    /// They read the current step, and speak of the value of `port` after `delay` steps.
    pub fn build_demands(self, net: &mut Net, port: usize, delay: usize) -> [Lit; 2] {
        [true, false].map(|value| {
            let mut builder =
                ConditionBuilder { invariant: self, net, port, delay, value, visit_count: 0, has_read_port: false };
            let condition = builder.build_condition(self.body, true, 0);
            if builder.has_read_port { !condition } else { Lit::FALSE }
        })
    }
}

/// `old`, except where the demands ask for low or for high.
pub fn apply_demands(net: &mut Net, old: Lit, [low, high]: [Lit; 2]) -> Lit {
    let kept = net.add_gate(old, !low);
    !net.add_gate(!kept, !high)
}

/// Builds a condition on the current step that is necessary for the invariant, if `port` has `value` after `delay` steps.
struct ConditionBuilder<'a> {
    invariant: Invariant<'a>,
    net: &'a mut Net,
    port: usize,
    delay: usize,
    value: bool,
    visit_count: usize,
    has_read_port: bool,
}

impl ConditionBuilder<'_> {
    /// A necessary condition for `formula` to have the truth value `expected`, `offset` steps from now.
    fn build_condition(&mut self, formula: Ltl, expected: bool, offset: usize) -> Lit {
        use Binary::{Iff, Implies, Release, StrongRelease, Until, WeakUntil};
        self.visit_count += 1;
        if offset > self.delay || self.visit_count > MAX_VISITS {
            return Lit::TRUE;
        }
        let formulas = self.invariant.formulas;
        let each = |operands: &[Ltl]| operands.iter().map(|&operand| (operand, expected)).collect::<Vec<_>>();
        let (is_conjunction, operands) = match (&formulas[formula], expected) {
            (&Node::Constant(value), _) => return Lit::FALSE.negated_if(value == expected),
            (&Node::Signal(signal), _) => return self.read_signal(signal, expected, offset),
            (&Node::Unary(Unary::Not, operand), _) => return self.build_condition(operand, !expected, offset),
            (&Node::Unary(Unary::Next, operand), _) => return self.build_condition(operand, expected, offset + 1),
            (&Node::Binary(Iff, [left, right]), _) => {
                let both = self.build_junction(true, &[(left, true), (right, expected)], offset);
                let neither = self.build_junction(true, &[(left, false), (right, !expected)], offset);
                return !self.net.add_gate(!both, !neither);
            }
            (Node::And(operands), _) => (expected, each(operands)),
            (Node::Or(operands), _) => (!expected, each(operands)),
            (&Node::Binary(Implies, [left, right]), _) => (!expected, vec![(left, !expected), (right, expected)]),
            // Of a temporal operator, only what it says about its first step counts.
            (Node::Binary(Until | WeakUntil, operands), true)
            | (Node::Binary(Release | StrongRelease, operands), false) => (false, each(operands)),
            (&Node::Unary(Unary::Globally, operand) | &Node::Binary(Release | StrongRelease, [_, operand]), true)
            | (&Node::Unary(Unary::Finally, operand) | &Node::Binary(Until | WeakUntil, [_, operand]), false) => {
                (true, each(&[operand]))
            }
            _ => return Lit::TRUE,
        };
        self.build_junction(is_conjunction, &operands, offset)
    }

    fn build_junction(&mut self, is_conjunction: bool, operands: &[(Ltl, bool)], offset: usize) -> Lit {
        let conjunction = operands.iter().fold(Lit::TRUE, |all, &(operand, expected)| {
            let condition = self.build_condition(operand, expected, offset);
            self.net.add_gate(all, condition.negated_if(!is_conjunction))
        });
        conjunction.negated_if(!is_conjunction)
    }

    fn read_signal(&mut self, signal: Signal, expected: bool, offset: usize) -> Lit {
        match self.invariant.ports[signal.index()] {
            port if (port, offset) == (self.port, self.delay) => {
                self.has_read_port = true;
                Lit::FALSE.negated_if(self.value == expected)
            }
            port if offset == 0 => self.net.read_port(port).negated_if(!expected),
            _ => Lit::TRUE,
        }
    }
}
