//! A hash of a normal form that ignores the names of signals and the order of properties and operands.

use ltlsp_logic::{Binary, Declaration, Ltl, Node, Unary};

use crate::normal::NormalForm;
use crate::token;

/// Each round tells signals apart by one more step through the formulas that they share.
const ROUNDS: usize = 3;

/// Colour refinement: a signal's colour is that of all the places where it stands. Distinct problems can collide.
pub fn fingerprint(normal: &NormalForm, signals: &[Declaration]) -> u64 {
    let nodes = normal.subformulas();
    let mut colours: Vec<u64> = signals.iter().map(|signal| signal.driver as u64).collect();
    let mut hashes = vec![0; normal.formulas.count()];
    for _ in 0..ROUNDS {
        for &formula in &nodes {
            let node = &normal.formulas[formula];
            let own = match *node {
                Node::Signal(signal) => mix(colours[signal.index()], 0),
                Node::Unary(Unary::Not, _) => 0,
                _ => token::operator(node).into(),
            };
            let operands = sides(node).map(|(side, operand)| mix(side, hashes[operand.index()]));
            hashes[formula.index()] = mix(own, operands.fold(0, u64::wrapping_add));
        }
        let mut places = vec![0u64; hashes.len()];
        normal.properties.iter().for_each(|&(marker, formula)| places[formula.index()] += u64::from(marker));
        for &formula in nodes.iter().rev() {
            let place = mix(places[formula.index()], hashes[formula.index()]);
            if let Node::Signal(signal) = normal.formulas[formula] {
                colours[signal.index()] = place;
            }
            for (side, operand) in sides(&normal.formulas[formula]) {
                places[operand.index()] = places[operand.index()].wrapping_add(mix(side, place));
            }
        }
    }
    let properties = normal.properties.iter().map(|&(marker, formula)| mix(marker.into(), hashes[formula.index()]));
    properties.fold(0, u64::wrapping_add)
}

/// The operands, each with its position if that matters.
fn sides(node: &Node) -> impl Iterator<Item = (u64, Ltl)> {
    let ordered = matches!(node, Node::Binary(operator, _) if *operator != Binary::Iff);
    (0..).map(move |side| if ordered { side } else { 0 }).zip(node.operands().iter().copied())
}

fn mix(a: u64, b: u64) -> u64 {
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(a).u64(..) ^ b).u64(..)
}
