//! The vocabulary and the sizes that the model was trained with. The model card describes them.

use ltlsp_logic::{Binary, Node, Unary};

/// An index into the vocabulary.
pub type Token = u16;

/// Pads, and is the tag of a token that opens no gate.
pub const PAD: Token = 0;
pub const START: Token = 1;
/// A property by itself, which says that the system moves first.
pub const MOORE: Token = 2;
pub const REALIZABLE: Token = 3;
pub const UNREALIZABLE: Token = 4;
pub const ASSUMPTION: Token = 5;
pub const GUARANTEE: Token = 6;
pub const FALSE: Token = 7;
pub const TRUE: Token = 8;
pub const AND: Token = 9;
pub const OR: Token = 10;
pub const BINARY: [(Token, Binary); 4] =
    [(11, Binary::Iff), (12, Binary::Until), (13, Binary::Release), (14, Binary::WeakUntil)];
pub const UNARY: [(Token, Unary); 3] = [(15, Unary::Next), (16, Unary::Finally), (17, Unary::Globally)];
const FIRST_LITERAL: Token = 18;
pub const FIRST_DEFINE: Token = FIRST_LITERAL + 2 * (FIRST_GATE + GATES);
/// The number of tokens.
pub const VOCABULARY: usize = (FIRST_DEFINE + FIRST_GATE) as usize;

/// An input, an output, a latch or a gate, numbered in that order.
pub type Variable = u16;

/// The number of inputs, and of outputs.
pub const SLOTS: u16 = 16;
pub const FIRST_LATCH: Variable = 2 * SLOTS;
pub const LATCHES: u16 = 8;
pub const FIRST_GATE: Variable = FIRST_LATCH + LATCHES;
pub const GATES: u16 = 64;

/// The most properties in a source.
pub const MAX_PROPERTIES: usize = 64;
/// The most tokens in those properties.
pub const MAX_SOURCE: u64 = 512;
/// The most tokens in a target.
pub const MAX_TARGET: usize = 160;
/// The length of a token's position in its formula's tree.
pub const PATH_BITS: usize = 48;

pub fn literal(variable: Variable, negated: bool) -> Token {
    FIRST_LITERAL + 2 * variable + u16::from(negated)
}

/// The variable of a literal, and whether it is negated.
pub fn as_literal(token: Token) -> Option<(Variable, bool)> {
    (FIRST_LITERAL..FIRST_DEFINE)
        .contains(&token)
        .then(|| ((token - FIRST_LITERAL) / 2, (token - FIRST_LITERAL) % 2 == 1))
}

/// The token of a constant or an operator of the normal form.
pub fn operator(node: &Node) -> Token {
    let known = match *node {
        Node::Constant(value) => Some(if value { TRUE } else { FALSE }),
        Node::And(_) => Some(AND),
        Node::Or(_) => Some(OR),
        Node::Binary(operator, _) => BINARY.iter().find(|known| known.1 == operator).map(|known| known.0),
        Node::Unary(operator, _) => UNARY.iter().find(|known| known.1 == operator).map(|known| known.0),
        Node::Signal(_) => None,
    };
    known.expect("the normal form has no other operator")
}
