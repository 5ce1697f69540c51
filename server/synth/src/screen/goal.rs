//! The goal as a straight-line program that judges 64 looping words at once.

use ltlsp_logic::{Binary, Node, Problem, Property, Unary};

use crate::pieces::find_invariant_body;

/// One bit for each of 64 words.
pub type Lanes = u64;

/// A row of the table, and the mask that negates it if it is meant negated.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Operand(usize, Lanes);

impl std::ops::Not for Operand {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0, !self.1)
    }
}

const FALSE: Operand = Operand(0, 0);

#[derive(Clone, Copy)]
enum Operator {
    And,
    Xor,
    Next,
    Until,
    Previous,
    Since,
}

/// Fills a table with one entry for each step in each row. Row 0 is `false`, the signals follow, then the operations.
pub struct Goal {
    signals: usize,
    operations: Vec<(Operator, [Operand; 2])>,
    /// For each row, whether anything reads it beyond the first step.
    is_read_later: Vec<bool>,
    root: Operand,
    /// For each property: its row, and whether it must hold at every step. `G a` counts as `a` at every step.
    properties: Vec<(Operand, bool)>,
    table: Vec<Lanes>,
}

/// The value of the goal on 64 words.
pub struct Evaluation {
    pub holds: Lanes,
    /// The words on which `holds` is exact: their past operators have the same state at both ends of the loop.
    pub is_periodic: Lanes,
}

impl Goal {
    /// There is none on finite words.
    pub fn new(problem: &Problem) -> Option<Self> {
        let formulas = problem.formulas();
        let (operations, is_read_later, properties, table) = Default::default();
        let signals = problem.signals().len();
        let mut goal = Self { signals, operations, is_read_later, root: FALSE, properties, table };
        let mut rows = vec![FALSE; formulas.count()];
        for formula in formulas.subformulas(problem.goal()) {
            rows[formula.index()] = goal.add(&formulas[formula], &rows);
        }
        let mut later = vec![false; goal.rows()];
        for (&(operator, operands), place) in goal.operations.iter().rev().zip((0..goal.rows()).rev()) {
            let looks_ahead = later[place] || !matches!(operator, Operator::And | Operator::Xor);
            operands.iter().for_each(|operand| later[operand.0] |= looks_ahead);
        }
        let locate_property = |property: &Property| {
            let body = find_invariant_body(formulas, property);
            (rows[body.unwrap_or(property.formula).index()], body.is_some())
        };
        goal.properties = problem.properties().iter().map(locate_property).collect();
        (!problem.is_finite()).then_some(Self { root: rows[problem.goal().index()], is_read_later: later, ..goal })
    }

    pub fn rows(&self) -> usize {
        1 + self.signals + self.operations.len()
    }

    pub fn has_past(&self) -> bool {
        self.operations.iter().any(|(operator, _)| matches!(operator, Operator::Previous | Operator::Since))
    }

    /// For each step at which the property at `index` must hold, the words of the last evaluation that violate it.
    pub fn list_violations(&self, index: usize, length: usize) -> impl Iterator<Item = Lanes> {
        let (Operand(row, negation), is_invariant) = self.properties[index];
        self.table[row * length..][..if is_invariant { length } else { 1 }].iter().map(move |value| !value ^ negation)
    }

    fn push(&mut self, operator: Operator, a: Operand, b: Operand) -> Operand {
        self.operations.push((operator, [a, b]));
        Operand(self.rows() - 1, 0)
    }

    fn add(&mut self, node: &Node, rows: &[Operand]) -> Operand {
        use Operator::{And, Next, Previous, Since, Until, Xor};
        let mut operands = node.operands().iter().map(|operand| rows[operand.index()]);
        let a = operands.next().unwrap_or(FALSE);
        let b = operands.clone().next().unwrap_or(FALSE);
        match *node {
            Node::Constant(true) => !FALSE,
            Node::Constant(false) => FALSE,
            Node::Signal(signal) => Operand(1 + signal.index(), 0),
            Node::And(_) => operands.fold(a, |all, next| self.push(And, all, next)),
            Node::Or(_) => !operands.fold(!a, |none, next| self.push(And, none, !next)),
            Node::Unary(Unary::Not, _) => !a,
            Node::Unary(Unary::Next | Unary::StrongNext, _) => self.push(Next, a, a),
            Node::Unary(Unary::Finally, _) => self.push(Until, !FALSE, a),
            Node::Unary(Unary::Globally, _) => !self.push(Until, !FALSE, !a),
            Node::Binary(Binary::Implies, _) => !self.push(And, a, !b),
            Node::Binary(Binary::Iff, _) => !self.push(Xor, a, b),
            Node::Binary(Binary::Until, _) => self.push(Until, a, b),
            Node::Binary(Binary::Release, _) => !self.push(Until, !a, !b),
            Node::Binary(Binary::WeakUntil, _) => {
                let neither = self.push(And, !a, !b);
                !self.push(Until, !b, neither)
            }
            Node::Binary(Binary::StrongRelease, _) => {
                let both = self.push(And, a, b);
                self.push(Until, b, both)
            }
            Node::Unary(Unary::Previous, _) => self.push(Previous, a, a),
            Node::Unary(Unary::Once, _) => self.push(Since, !FALSE, a),
            Node::Unary(Unary::Historically, _) => !self.push(Since, !FALSE, !a),
            Node::Binary(Binary::Since, _) => self.push(Since, a, b),
            Node::Binary(Binary::Triggered, _) => !self.push(Since, !a, !b),
        }
    }

    /// Evaluates words that have `length` steps, then go on at `loop_start`, which is not 0. `fill` writes a signal's
    /// row.
    pub fn evaluate(&mut self, length: usize, loop_start: usize, fill: impl Fn(usize, &mut [Lanes])) -> Evaluation {
        let mut is_periodic = !0;
        if self.table.len() < self.rows() * length {
            self.table.resize(self.rows() * length, 0);
        }
        self.table[..length].fill(0);
        self.table.chunks_exact_mut(length).skip(1).zip(0..self.signals).for_each(|(row, signal)| fill(signal, row));
        for (&(operator, [hold @ Operand(a, not_a), Operand(b, not_b)]), place) in
            self.operations.iter().zip(1 + self.signals..)
        {
            let (earlier, rest) = self.table.split_at_mut(place * length);
            let (row, a, b) = (&mut rest[..length], &earlier[a * length..][..length], &earlier[b * length..][..length]);
            let operands = a.iter().zip(b).map(|(a, b)| (a ^ not_a, b ^ not_b));
            let is_first_only = !self.is_read_later[place];
            match operator {
                Operator::And if is_first_only => row[0] = (a[0] ^ not_a) & (b[0] ^ not_b),
                Operator::Until if is_first_only && hold == !FALSE => {
                    row[0] = b.iter().fold(0, |any, b| any | b ^ not_b)
                }
                Operator::And => row.iter_mut().zip(operands).for_each(|(value, (a, b))| *value = a & b),
                Operator::Xor => row.iter_mut().zip(operands).for_each(|(value, (a, b))| *value = a ^ b),
                Operator::Next => {
                    row.iter_mut().zip(&a[1..]).for_each(|(value, a)| *value = a ^ not_a);
                    row[length - 1] = a[loop_start] ^ not_a;
                }
                Operator::Until => {
                    // One turn backwards settles the value at the loop's start.
                    let mut later = operands.clone().skip(loop_start).rfold(0, |later, (a, b)| b | a & later);
                    for (value, (a, b)) in row.iter_mut().zip(operands).rev() {
                        later = b | a & later;
                        *value = later;
                    }
                }
                Operator::Previous => {
                    row[0] = 0;
                    row[1..].iter_mut().zip(a).for_each(|(value, a)| *value = a ^ not_a);
                    is_periodic &= !(a[length - 1] ^ a[loop_start - 1]);
                }
                Operator::Since => {
                    let mut earlier = 0;
                    for (value, (a, b)) in row.iter_mut().zip(operands) {
                        earlier = b | a & earlier;
                        *value = earlier;
                    }
                    is_periodic &= !(row[length - 1] ^ row[loop_start - 1]);
                }
            }
        }
        Evaluation { holds: self.table[self.root.0 * length] ^ self.root.1, is_periodic }
    }
}
