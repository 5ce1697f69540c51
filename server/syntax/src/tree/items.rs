//! What a file declares and states.

use ltlsp_logic::{Player, Section};

use super::{ExprId, Name};
use crate::Span;

/// A parameter, constant or function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// Its name.
    pub name: Name,
    /// Whether it stands in `PARAMETERS`.
    pub is_parameter: bool,
    /// The names of its arguments; none for a constant.
    pub arguments: Vec<Name>,
    /// Its clauses, in order.
    pub clauses: Vec<Clause>,
    /// Whether it has a syntax error, and so no value.
    pub broken: bool,
    /// All of it, without the `;`.
    pub span: Span,
}

/// `guard : value`, or a value alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clause {
    /// When it applies.
    pub guard: Option<ExprId>,
    /// What it gives.
    pub value: ExprId,
}

/// `enum Name = A: 00 B: 1*, 01`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enumeration {
    /// Its name.
    pub name: Name,
    /// Its values; at least one.
    pub variants: Vec<Variant>,
    /// All of it, without the `;`.
    pub span: Span,
}

/// One value of an enumeration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// Its name.
    pub name: Name,
    /// Its patterns of `0`, `1` and `*`, from index 0 up; at least one.
    pub patterns: Vec<Name>,
}

/// The declaration of a signal or bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    /// Its name.
    pub name: Name,
    /// Who drives it.
    pub driver: Player,
    /// How many bits it has.
    pub shape: Shape,
    /// All of it, without the `;`.
    pub span: Span,
}

/// The width of a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `a`
    Signal,
    /// `a[width]`
    Bus(ExprId),
    /// `Enumeration a`
    Typed(Name),
}

/// An entry of a section, a line of `.ltl`, or a formula of BoSy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its part.
    pub section: Section,
    /// Its formula.
    pub formula: ExprId,
    /// Whether it has a syntax error, so that its grouping is a guess.
    pub broken: bool,
}

/// A block or section of TLSF that has both its braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Braced {
    /// Its keyword.
    pub name: Span,
    /// What stands between its braces.
    pub inside: Span,
}
