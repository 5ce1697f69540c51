//! BoSy's precedence, applied to formulas that were parsed with Spot's.
//!
//! The two differ only within two of Spot's levels, which both group to the right: `->` with `<->`, and the binary
//! temporal operators. BoSy groups every operator to the left, and binds `<->` more loosely than `->`.

use ltlsp_logic::Binary;

use crate::tree::{Expr, ExprId, Infix, Kind};

/// Regroups the expressions from `first_index` on in place. Each chain keeps its root.
pub(super) fn regroup_as_bosy(expressions: &mut [Expr], first_index: usize) {
    let mut is_regrouped = vec![false; expressions.len() - first_index];
    // A chain's root comes after its other links.
    for root in (first_index..expressions.len()).rev() {
        if is_regrouped[root - first_index] {
            continue;
        }
        let (mut links, mut rest) = (Vec::<Link>::new(), ExprId::at(root));
        while let Kind::Infix(Infix::Logic(operator), [left, right]) = expressions[rest.index()].kind
            && links.first().is_none_or(|first| is_connective(first.operator) == is_connective(operator))
        {
            is_regrouped[rest.index() - first_index] = true;
            links.push(Link { id: rest, left, operator });
            rest = right;
        }
        if links.len() > 1 {
            rebuild_chain(expressions, &links, rest);
        }
    }
}

/// One operator of a chain that is grouped to the right.
struct Link {
    id: ExprId,
    left: ExprId,
    operator: Binary,
}

fn is_connective(operator: Binary) -> bool {
    matches!(operator, Binary::Implies | Binary::Iff)
}

/// Overwrites the expressions of `links`, innermost first, with the chain as BoSy groups it.
fn rebuild_chain(expressions: &mut [Expr], links: &[Link], last_operand: ExprId) {
    let mut free_ids = links.iter().rev().map(|link| link.id);
    let mut join = |left: ExprId, operator: Binary, right: ExprId| {
        let id = free_ids.next().expect("each operator is joined once");
        let span = expressions[left.index()].span.to(expressions[right.index()].span);
        expressions[id.index()] = Expr { kind: Kind::Infix(Infix::Logic(operator), [left, right]), span };
        id
    };
    // All before the last `<->` so far, and all after it.
    let (mut equivalence, mut current) = (None, links[0].left);
    let right_operands = links[1..].iter().map(|link| link.left).chain([last_operand]);
    for (link, right) in links.iter().zip(right_operands) {
        if link.operator == Binary::Iff {
            equivalence = Some(equivalence.map_or(current, |left| join(left, Binary::Iff, current)));
            current = right;
        } else {
            current = join(current, link.operator, right);
        }
    }
    if let Some(left) = equivalence {
        join(left, Binary::Iff, current);
    }
}
