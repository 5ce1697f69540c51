//! What the spellings of operators mean. The grammars decide which spellings a language has.

use ltlsp_logic::{Binary, Unary};

use crate::tree::{Arithmetic, Fold, Infix, Junction, Measure, SetOperator};

/// `!`, or a temporal operator with one operand.
pub fn unary(spelling: &str) -> Option<Unary> {
    Some(match spelling {
        "!" | "NOT" | "~" | "¬" => Unary::Not,
        "X" | "○" | "◯" => Unary::Next,
        "Ⓧ" => Unary::StrongNext,
        "F" | "<>" | "◇" | "◊" | "⋄" | "♢" => Unary::Finally,
        "G" | "[]" | "□" | "⬜" | "◻" => Unary::Globally,
        "Y" => Unary::Previous,
        "O" => Unary::Once,
        "H" => Unary::Historically,
        _ => return None,
    })
}

/// An operator from a bus or set to a number.
pub fn measure(spelling: &str) -> Option<Measure> {
    Some(match spelling {
        "SIZEOF" => Measure::Width,
        "SIZE" => Measure::Size,
        "MIN" => Measure::Min,
        "MAX" => Measure::Max,
        _ => return None,
    })
}

/// In `.ltl`, `*` and `+` are connectives.
pub fn junction(spelling: &str, is_tlsf: bool) -> Option<Junction> {
    match spelling {
        "*" | "+" if is_tlsf => None,
        "&&" | "AND" | "FORALL" | "&" | "/\\" | "∧" | "∩" | "*" => Some(Junction::And),
        "||" | "OR" | "EXISTS" | "|" | "\\/" | "∨" | "∪" | "+" => Some(Junction::Or),
        _ => None,
    }
}

/// An operator between two operands, other than a [`junction`].
pub fn infix(spelling: &str) -> Option<Infix> {
    Some(match spelling {
        "->" | "IMPLIES" | "-->" | "=>" | "→" | "⟶" | "⇒" | "⟹" => Infix::Logic(Binary::Implies),
        "<->" | "EQUIV" | "<-->" | "<=>" | "↔" | "⇔" => Infix::Logic(Binary::Iff),
        "U" => Infix::Logic(Binary::Until),
        "W" => Infix::Logic(Binary::WeakUntil),
        "R" | "V" => Infix::Logic(Binary::Release),
        "M" => Infix::Logic(Binary::StrongRelease),
        "S" => Infix::Logic(Binary::Since),
        "T" => Infix::Logic(Binary::Triggered),
        "xor" | "^" | "⊕" => Infix::Xor,
        "+" | "PLUS" | "SUM" => Infix::Arithmetic(Arithmetic::Add),
        "-" | "MINUS" => Infix::Arithmetic(Arithmetic::Subtract),
        "*" | "MUL" | "PROD" => Infix::Arithmetic(Arithmetic::Multiply),
        "/" | "DIV" => Infix::Arithmetic(Arithmetic::Divide),
        "%" | "MOD" => Infix::Arithmetic(Arithmetic::Modulo),
        "(+)" | "CUP" => Infix::Set(SetOperator::Union),
        "(*)" | "CAP" => Infix::Set(SetOperator::Intersection),
        "(\\)" | "(-)" | "SETMINUS" => Infix::Set(SetOperator::Difference),
        "==" | "EQ" => Infix::Equal,
        "!=" | "/=" | "NEQ" => Infix::Unequal,
        "<" | "LE" => Infix::Less,
        "<=" | "LEQ" => Infix::AtMost,
        ">" | "GE" => Infix::Greater,
        ">=" | "GEQ" => Infix::AtLeast,
        "IN" | "ELEM" | "<-" => Infix::Member,
        "~" => Infix::Match,
        ":" => Infix::Colon,
        _ => return None,
    })
}

/// The meaning of a big operator's token, which ends with `[`.
pub fn fold(token: &str) -> Option<Fold> {
    let spelling = token.trim_end_matches('[').trim_end();
    junction(spelling, true).map(Fold::Junction).or_else(|| match infix(spelling)? {
        Infix::Arithmetic(operator) => Some(Fold::Arithmetic(operator)),
        Infix::Set(operator) => Some(Fold::Set(operator)),
        _ => None,
    })
}

/// TLSF's spelling of an operator of another language.
pub(crate) fn tlsf_spelling(foreign: &str) -> Option<&'static str> {
    Some(match foreign {
        "&" | "∧" => "&&",
        "|" | "∨" => "||",
        "=>" | "→" | "⟶" | "⇒" | "⟹" => "->",
        "<=>" | "↔" | "⇔" => "<->",
        "~" | "¬" => "!",
        "□" | "⬜" | "◻" => "G",
        "◇" | "◊" | "⋄" | "♢" => "F",
        "○" | "◯" => "X",
        _ => return None,
    })
}

/// What to write in TLSF for an operator of another language that has no single counterpart.
pub(crate) fn tlsf_paraphrase(foreign: &str) -> Option<&'static str> {
    Some(match foreign {
        "^" | "xor" | "⊕" => "`!(a <-> b)`",
        "[" => "`G` for always",
        "M" => "`b U (a && b)` for `a M b`",
        "=" => "`<->` between formulas, or `==` between numbers",
        "#" => "`//` to start a comment",
        _ => return None,
    })
}

/// What to write for the `WX` or `N` of other tools for finite words.
pub const WEAK_NEXT_ADVICE: &str =
    "write `X` for the weak next; the strong next, which tools with `WX` or `N` spell `X`, is `X[!]` here";
