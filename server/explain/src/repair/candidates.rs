//! Assumptions worth trying: the mined shapes over a problem's signals.

use ltlsp_logic::{Formulas, Ltl, Player, Signal, Unary};
use ltlsp_patterns::{Shape, Table};

use crate::workbench::Workbench;

/// A signal, and whether it is negated.
pub type Literal = (Signal, bool);

/// A mined shape with a literal for each placeholder.
pub struct Candidate {
    shape: &'static Shape,
    literals: Vec<Literal>,
    /// Whether several families have it just so.
    pub is_usual: bool,
}

impl Candidate {
    pub fn formula(&self, formulas: &mut Formulas) -> Ltl {
        let mut shape = self.shape.clone();
        negate(&mut shape, &self.literals);
        let signals: Vec<Ltl> = self.literals.iter().map(|&(signal, _)| formulas.signal(signal)).collect();
        shape.instantiate(formulas, &signals)
    }
}

/// Negates the placeholders whose literal is negative, leaving no double negation.
fn negate(shape: &mut Shape, literals: &[Literal]) {
    match shape {
        Shape::Slot(slot) if literals[slot.index].1 => *shape = shape.clone().under(Unary::Not),
        Shape::Slot(_) => {}
        Shape::Unary(operator, operand) => {
            negate(operand, literals);
            *shape = operand.clone().under(*operator);
        }
        Shape::Binary(_, operands) => operands.iter_mut().for_each(|operand| negate(operand, literals)),
        Shape::And(operands) | Shape::Or(operands) => operands.iter_mut().for_each(|operand| negate(operand, literals)),
    }
}

pub fn literal(formulas: &mut Formulas, (signal, is_negated): Literal) -> Ltl {
    let formula = formulas.signal(signal);
    if is_negated { formulas.not(formula) } else { formula }
}

/// The shapes with `holes` placeholders, over `signals`. An input may stand where SYNTCOMP has an output, and any
/// signal may be negated. Those with the fewest such changes come first, then those that most families use.
pub fn candidates(bench: &Workbench, holes: usize, signals: &[Signal]) -> Vec<Candidate> {
    let mut found = Vec::new();
    for pattern in Table::syntcomp().patterns(Player::Environment) {
        let (shape, roles, is_common) = (pattern.shape(), pattern.shape().roles(), pattern.usage().families > 1);
        if roles.len() != holes || !roles.contains(&Player::Environment) {
            continue;
        }
        let mut choices: Vec<(usize, Vec<Literal>)> = vec![(0, Vec::new())];
        for role in roles {
            let mut longer = Vec::new();
            for (changes, chosen) in &choices {
                for &signal in signals.iter().filter(|&&signal| chosen.iter().all(|taken| taken.0 != signal)) {
                    let is_recast = bench.is_input(signal) != (role == Player::Environment);
                    for is_negated in [false, true].into_iter().filter(|_| !is_recast || role == Player::System) {
                        let changes = changes + usize::from(is_negated) + usize::from(is_recast);
                        longer.push((changes, [&chosen[..], &[(signal, is_negated)]].concat()));
                    }
                }
            }
            choices = longer;
        }
        let candidate =
            |(changes, literals)| (changes, Candidate { shape, literals, is_usual: is_common && changes == 0 });
        found.extend(choices.into_iter().map(candidate));
    }
    found.sort_by_key(|candidate| candidate.0);
    found.into_iter().map(|candidate| candidate.1).collect()
}
