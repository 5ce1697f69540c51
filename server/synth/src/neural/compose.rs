//! Builds a problem's circuit from the circuits of its parts. Ports are matched by name.

use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::{Player, Problem};
use rustc_hash::FxHashMap;

/// A circuit for `player` with exactly the ports of `problem`, in their order.
///
/// An output is driven by the first of `parts` that has it, else it is low.
pub fn compose_circuit(problem: &Problem, player: Player, parts: &[Aig]) -> Aig {
    let mut aig = Aig::default();
    let names = |driver| problem.driven_by(driver).map(|signal| problem.name(signal));
    let mut values: FxHashMap<&str, Lit> = names(player.opponent()).map(|name| (name, aig.add_input(name))).collect();
    for part in parts {
        embed_by_name(&mut aig, part, &mut values);
    }
    for name in names(player) {
        aig.add_output(name, values.get(name).copied().unwrap_or(Lit::FALSE));
    }
    aig.trimmed()
}

/// Copies `part` into `aig`. Its inputs are read from `values`, and its outputs are added there unless they exist.
pub fn embed_by_name<'a>(aig: &mut Aig, part: &'a Aig, values: &mut FxHashMap<&'a str, Lit>) {
    let inputs: Vec<Lit> = part.inputs().iter().map(|(name, _)| values[name.as_str()]).collect();
    for (output, value) in part.outputs().iter().zip(aig.embed(part, &inputs)) {
        values.entry(&output.name).or_insert(value);
    }
}
