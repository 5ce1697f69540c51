//! The textbook automaton of a goal, with every step listed.
//!
//! A state remembers one bit for each past operator, and predicts one for each future operator: the operand's next
//! value for `X`, and its own next value for the others.

use std::collections::HashMap;

use ltlsp_logic::{Binary, Ltl, Node, Problem, Unary};

/// The remembered and the predicted bits, one for each temporal subformula.
pub(crate) type Memory = u32;

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub to: Memory,
    /// The operators that put nothing off at this step.
    pub fair: u32,
    /// Whether the predictions are those that hold at the end of a finite word.
    pub may_end: bool,
}

pub(crate) struct Tableau {
    /// By letter: the first steps, each with the goal's value.
    pub first: Vec<Vec<(Step, bool)>>,
    /// By state and letter.
    pub later: HashMap<(Memory, usize), Vec<Step>>,
    /// The `fair` of a step that puts nothing off.
    pub all_fair: u32,
}

fn is_temporal(node: &Node) -> bool {
    matches!(node, Node::Unary(..) | Node::Binary(..))
        && !matches!(node, Node::Unary(Unary::Not, _) | Node::Binary(Binary::Implies | Binary::Iff, _))
}

/// Whether an operator's bit is 1 outside the word.
fn is_weak(node: &Node) -> bool {
    matches!(
        node,
        Node::Unary(Unary::Next | Unary::Globally | Unary::Historically, _)
            | Node::Binary(Binary::WeakUntil | Binary::Release | Binary::Triggered, _)
    )
}

pub(crate) fn memory_bits(problem: &Problem) -> usize {
    let formulas = problem.formulas();
    formulas.subformulas(problem.goal()).into_iter().filter(|&formula| is_temporal(&formulas[formula])).count()
}

/// The value of `node` at a step with this letter, given its operands' values and its bit.
fn value(node: &Node, letter: usize, of: impl Fn(Ltl) -> bool, bit: bool) -> bool {
    match *node {
        Node::Constant(value) => value,
        Node::Signal(signal) => letter >> signal.index() & 1 == 1,
        Node::And(ref operands) => operands.iter().all(|&operand| of(operand)),
        Node::Or(ref operands) => operands.iter().any(|&operand| of(operand)),
        Node::Unary(Unary::Not, a) => !of(a),
        Node::Unary(Unary::Next | Unary::StrongNext | Unary::Previous, _) => bit,
        Node::Unary(Unary::Finally | Unary::Once, a) => of(a) || bit,
        Node::Unary(Unary::Globally | Unary::Historically, a) => of(a) && bit,
        Node::Binary(Binary::Implies, [a, b]) => !of(a) || of(b),
        Node::Binary(Binary::Iff, [a, b]) => of(a) == of(b),
        Node::Binary(Binary::Until | Binary::WeakUntil | Binary::Since, [a, b]) => of(b) || (of(a) && bit),
        Node::Binary(Binary::Release | Binary::StrongRelease | Binary::Triggered, [a, b]) => of(b) && (of(a) || bit),
    }
}

impl Tableau {
    pub fn new(problem: &Problem) -> Self {
        let (formulas, letters) = (problem.formulas(), 1usize << problem.signals().len());
        let order = formulas.subformulas(problem.goal());
        let temporal: Vec<&Node> =
            order.iter().map(|&formula| &formulas[formula]).filter(|node| is_temporal(node)).collect();
        assert!(problem.signals().len() + temporal.len() <= 22, "the problem is too large for brute force");
        let mask =
            |test: fn(&Node) -> bool| (0..).zip(&temporal).map(|(bit, node)| u32::from(test(node)) << bit).sum::<u32>();
        let (past, weak, all) = (mask(Node::is_past), mask(is_weak), mask(|_| true));
        let mut tableau = Self { first: vec![Vec::new(); letters], later: HashMap::new(), all_fair: all };
        let mut values = vec![false; formulas.count()];
        for (letter, bits) in (0..letters).flat_map(|letter| (0..=all).map(move |bits| (letter, bits))) {
            // `bits` are what this step reads from its neighbours, and `shown` what they read from it.
            let (mut shown, mut fair, mut bit) = (0, past, 1);
            for &formula in &order {
                let node = &formulas[formula];
                let with = |bit| value(node, letter, |operand| values[operand.index()], bit);
                let now = with(bits & bit != 0);
                if is_temporal(node) {
                    let (seen, settled) = match *node {
                        Node::Unary(Unary::Next | Unary::StrongNext | Unary::Previous, a) => (values[a.index()], true),
                        _ => (now, now == with(is_weak(node))),
                    };
                    shown |= bit * u32::from(seen);
                    fair |= bit * u32::from(settled);
                    bit <<= 1;
                }
                values[formula.index()] = now;
            }
            let step = Step { to: shown & past | bits & !past, fair, may_end: bits & !past == weak & !past };
            tableau.later.entry((bits & past | shown & !past, letter)).or_default().push(step);
            if bits & past == weak & past {
                tableau.first[letter].push((step, values[problem.goal().index()]));
            }
        }
        tableau
    }
}
