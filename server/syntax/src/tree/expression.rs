//! The forms of an expression.

use ltlsp_logic::{Binary, Unary};

use super::{ExprId, Name, Symbol};
use crate::Span;

/// An expression and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    /// What it is.
    pub kind: Kind,
    /// Where it stands.
    pub span: Span,
}

/// The forms of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Something that has a syntax error, with the parts that could be read.
    Broken(Vec<ExprId>),
    /// A name. In `.ltl`, it may be operators and a name, as `GFa` is.
    Name(Symbol),
    /// A name in quotes.
    Quoted(Symbol),
    /// A number.
    Number(i64),
    /// `true` or `false`.
    Truth(bool),
    /// `otherwise`
    Otherwise,
    /// `_`
    Wildcard,
    /// `(inner)`
    Parenthesized(ExprId),
    /// `{a, b, c}`
    Set(Vec<ExprId>),
    /// `{first, second .. last}`
    Progression([ExprId; 3]),
    /// `function(arguments)`
    Call {
        /// The function: a [`Kind::Name`].
        function: ExprId,
        /// The arguments.
        arguments: Vec<ExprId>,
        /// Whether the `(` starts a later line, so that a `;` may be missing before it.
        detached: bool,
    },
    /// `bus[index]`, where the bus is a [`Kind::Name`].
    Index([ExprId; 2]),
    /// `!`, or a temporal operator without bounds.
    Unary(Unary, ExprId),
    /// `SIZEOF`, `SIZE`, `MIN` or `MAX`.
    Measure(Measure, ExprId),
    /// `X[n]`, `F[a:b]` and their like.
    Bounded {
        /// The operator before the bracket.
        operator: Unary,
        /// Whether the bracket has a `!`.
        strong: bool,
        /// The first and last step; the same expression twice if only one is written.
        steps: [ExprId; 2],
        /// The formula.
        operand: ExprId,
    },
    /// `left operator right`
    Infix(Infix, [ExprId; 2]),
    /// A chain of `&&` or of `||`.
    Junction(Junction, Vec<ExprId>),
    /// `operator[binders] body`
    Big(Fold, Vec<Binder>, ExprId),
}

impl Kind {
    /// The expressions directly inside it, in the order of the text.
    #[inline]
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = ExprId> {
        use std::slice::from_ref;
        let (binders, first, rest): (&[Binder], &[ExprId], &[ExprId]) = match self {
            Self::Broken(all) | Self::Set(all) | Self::Junction(_, all) => (&[], &[], all),
            Self::Parenthesized(only) | Self::Unary(_, only) | Self::Measure(_, only) => (&[], &[], from_ref(only)),
            Self::Progression(all) => (&[], &[], all),
            Self::Index(both) | Self::Infix(_, both) => (&[], &[], both),
            Self::Call { function, arguments, .. } => (&[], from_ref(function), arguments),
            Self::Bounded { steps, operand, .. } => {
                (&[], &steps[usize::from(steps[0] == steps[1])..], from_ref(operand))
            }
            Self::Big(_, binders, body) => (binders, &[], from_ref(body)),
            _ => (&[], &[], &[]),
        };
        let domains = binders.iter().flat_map(|binder| match binder.domain {
            Domain::Set(set) => [Some(set), None],
            Domain::Interval(ends) => ends.map(|end| Some(end.0)),
        });
        domains.flatten().chain(first.iter().chain(rest).copied())
    }
}

/// An operator from a bus or set to a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// `SIZEOF bus`
    Width,
    /// `SIZE set` or `|set|`
    Size,
    /// `MIN set`
    Min,
    /// `MAX set`
    Max,
}

/// `&&` or `||`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Junction {
    /// `&&`
    And,
    /// `||`
    Or,
}

/// An operator on numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`, rounding down.
    Divide,
    /// `%`, with the sign of the divisor.
    Modulo,
}

/// An operator on sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SetOperator {
    /// `(+)`
    Union,
    /// `(*)`
    Intersection,
    /// `(\)`
    Difference,
}

/// An operator between two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Infix {
    /// A connective or temporal operator.
    Logic(Binary),
    /// `xor`
    Xor,
    /// An operator on numbers.
    Arithmetic(Arithmetic),
    /// An operator on sets.
    Set(SetOperator),
    /// `==`
    Equal,
    /// `!=`
    Unequal,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
    /// `IN`
    Member,
    /// `~`, which only a guard may be.
    Match,
    /// A `:` that belongs to neither a clause nor bounds.
    Colon,
}

/// What a big operator does with the values of its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// `&&[..]` or `||[..]`
    Junction(Junction),
    /// `+[..]` or `*[..]`
    Arithmetic(Arithmetic),
    /// `CUP[..]`, `CAP[..]` or `(-)[..]`
    Set(SetOperator),
}

/// One variable of a big operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binder {
    /// The variable.
    pub name: Name,
    /// Its values.
    pub domain: Domain,
}

/// The values of a binder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// `k IN set`
    Set(ExprId),
    /// `low <= k < high`: the two ends, each with whether it is included.
    Interval([(ExprId, bool); 2]),
}
