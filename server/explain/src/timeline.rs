//! Formulas along the first steps of a word, in truth values richer than `bool`.

use std::ops::{BitAnd, BitOr, Not};

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Signal, Unary};
use rustc_hash::FxHashMap;

/// A truth value.
pub trait Truth: Copy + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// A fact that is plain at `step`.
    fn at(step: usize, value: bool) -> Self;
}

/// One bit for each of 64 words.
impl Truth for u64 {
    fn at(_: usize, value: bool) -> Self {
        if value { !0 } else { 0 }
    }
}

/// What follows the last step.
#[derive(Clone, Copy)]
pub enum After<T> {
    /// Steps at which every formula has this value.
    Unknown(T),
    /// The steps from this one on. Past operators see only their first turn.
    Loop(usize),
    /// Nothing.
    Stop,
}

/// The steps of a word, at least one.
#[derive(Clone, Copy)]
pub struct Timeline<T> {
    pub length: usize,
    pub after: After<T>,
}

impl<T: Truth> Timeline<T> {
    /// The value at each step of `root` and of everything under it.
    pub fn evaluate(
        &self,
        formulas: &Formulas,
        root: Ltl,
        signal: impl Fn(Signal, usize) -> T,
    ) -> FxHashMap<Ltl, Vec<T>> {
        let mut rows = FxHashMap::<Ltl, Vec<T>>::default();
        for formula in formulas.subformulas(root) {
            let operands: Vec<&[T]> = formulas[formula].operands().iter().map(|operand| &*rows[operand]).collect();
            let each = |value: &dyn Fn(usize) -> T| (0..self.length).map(value).collect();
            let mut row: Vec<T> = match (&formulas[formula], &*operands) {
                (&Node::Constant(value), _) => each(&|time| T::at(time, value)),
                (&Node::Signal(which), _) => each(&|time| signal(which, time)),
                (Node::And(_), all) => each(&|time| all.iter().fold(T::at(0, true), |sum, row| sum & row[time])),
                (Node::Or(_), any) => each(&|time| any.iter().fold(T::at(0, false), |sum, row| sum | row[time])),
                (Node::Unary(Unary::Not, _), [a]) => each(&|time| !a[time]),
                (Node::Binary(Binary::Implies, _), [a, b]) => each(&|time| !a[time] | b[time]),
                (Node::Binary(Binary::Iff, _), [a, b]) => each(&|time| (a[time] & b[time]) | !(a[time] | b[time])),
                (Node::Unary(Unary::Previous, _), [a]) => [&[T::at(0, false)], &a[..self.length - 1]].concat(),
                (&Node::Unary(operator @ (Unary::Next | Unary::StrongNext), _), [a]) => {
                    let last = self.beyond(operator == Unary::Next, |start| a[start]);
                    [&a[1..], &[last]].concat()
                }
                (node, operands) => self.fixed_point(node, operands[0], operands[operands.len() - 1]),
            };
            if formulas[formula].is_past() {
                // Nothing is plain about a step before that step has come.
                (0..self.length).for_each(|time| row[time] = (row[time] & T::at(time, true)) | T::at(time, false));
            }
            rows.insert(formula, row);
        }
        rows
    }

    fn beyond(&self, at_the_end: bool, in_a_loop: impl FnOnce(usize) -> T) -> T {
        match self.after {
            After::Unknown(value) => value,
            After::Loop(start) => in_a_loop(start),
            After::Stop => T::at(self.length - 1, at_the_end),
        }
    }

    /// The row of an operator that looks at unboundedly many steps. `F a` is taken as `true U a`, and so on.
    fn fixed_point(&self, node: &Node, left: &[T], right: &[T]) -> Vec<T> {
        use {Binary::*, Unary::*};
        let is_until = matches!(node, Node::Unary(Finally | Once, _) | Node::Binary(Until | WeakUntil | Since, _));
        let is_weak =
            matches!(node, Node::Unary(Globally | Historically, _) | Node::Binary(WeakUntil | Release | Triggered, _));
        let advance = |own: T, time: usize| {
            let left = if matches!(node, Node::Unary(..)) { T::at(0, is_until) } else { left[time] };
            if is_until { right[time] | (left & own) } else { right[time] & (left | own) }
        };
        let (mut row, mut own) = (right.to_vec(), T::at(0, is_weak));
        if !node.is_past() {
            own = self.beyond(is_weak, |start| (start..self.length).rev().fold(own, advance));
        }
        for turn in 0..self.length {
            let time = if node.is_past() { turn } else { self.length - 1 - turn };
            own = advance(own, time);
            row[time] = own;
        }
        row
    }
}
