//! Interned LTL formulas and synthesis problems.

mod formula;
mod problem;

pub use formula::{Binary, Formulas, Ltl, Node, Signal, Unary};
pub use problem::{ALIVE, Declaration, Flavour, Player, Problem, Property, Section, Semantics, Timing};

/// Runs one level of a recursive walk, growing the call stack when it runs low.
pub fn deeper<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, level)
}
