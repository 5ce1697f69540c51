//! Whether a formula waits for something.

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Unary};

/// Whether `formula` has an operator that waits without a bound: `F`, `G`, `U` or one of their kin.
pub fn is_unbounded(formulas: &Formulas, formula: Ltl) -> bool {
    formulas.subformulas(formula).into_iter().any(|part| match formulas[part] {
        Node::Unary(operator, _) => matches!(operator, Unary::Finally | Unary::Globally),
        Node::Binary(operator, _) => !matches!(operator, Binary::Implies | Binary::Iff),
        _ => false,
    })
}

/// Whether `formula` promises that something will happen. A finite word may end before it does.
pub fn is_eventual(formulas: &Formulas, formula: Ltl) -> bool {
    let promises = |part| matches!(formulas[part], Node::Unary(Unary::Finally, _) | Node::Binary(Binary::Until, _));
    formulas.subformulas(formula).into_iter().any(promises)
}
