//! AIGER, numbered as its binary form demands: inputs, latches, then gates.

use super::{gates, printable};
use crate::{Aig, Lit};

pub(super) fn write(aig: &Aig, binary: bool) -> Vec<u8> {
    let (inputs, latches, outputs) = (aig.inputs(), aig.latches(), aig.outputs());
    let mut numbers = vec![0; aig.nodes().len()];
    let sources = inputs.iter().map(|input| input.1).chain(latches.iter().map(|latch| latch.current));
    for (variable, literal) in (1..).zip(sources.chain(gates(aig).map(|gate| gate[0]))) {
        numbers[literal.node()] = 2 * variable;
    }
    let number = |literal: Lit| numbers[literal.node()] + u32::from(literal.is_negated());

    let magic = if binary { "aig" } else { "aag" };
    let [i, l, o, a] = [inputs.len(), latches.len(), outputs.len(), aig.gate_count()];
    let mut lines = vec![format!("{magic} {} {i} {l} {o} {a}\n", i + l + a)];
    if binary {
        lines.extend(latches.iter().map(|latch| format!("{}\n", number(latch.next))));
    } else {
        lines.extend(inputs.iter().map(|input| format!("{}\n", number(input.1))));
        lines.extend(latches.iter().map(|latch| format!("{} {}\n", number(latch.current), number(latch.next))));
    }
    lines.extend(outputs.iter().map(|output| format!("{}\n", number(output.value))));

    let mut file = lines.concat().into_bytes();
    for [gate, a, b] in gates(aig).map(|gate| gate.map(number)) {
        let (left, right) = (a.max(b), a.min(b));
        if binary {
            for mut distance in [gate - left, left - right] {
                while distance >= 0x80 {
                    file.push(distance as u8 | 0x80);
                    distance >>= 7;
                }
                file.push(distance as u8);
            }
        } else {
            file.extend(format!("{gate} {left} {right}\n").bytes());
        }
    }
    for (index, (name, _)) in inputs.iter().enumerate() {
        file.extend(format!("i{index} {}\n", printable(name)).bytes());
    }
    // ABC's `&r` and `&w` need a name for each latch once the inputs have names.
    let prefix = choose_latch_prefix(aig);
    for index in 0..latches.len() {
        file.extend(format!("l{index} {prefix}{index}\n").bytes());
    }
    for (index, output) in outputs.iter().enumerate() {
        file.extend(format!("o{index} {}\n", printable(&output.name)).bytes());
    }
    file
}

/// `latch_`, with as many more underscores as it takes for no port's name to start with it. ABC derives further names
/// from that of a latch by adding suffixes, so distinct names alone would not do.
fn choose_latch_prefix(aig: &Aig) -> String {
    let names = aig.inputs().iter().map(|input| &input.0).chain(aig.outputs().iter().map(|output| &output.name));
    let underscore_counts =
        names.filter_map(|name| name.strip_prefix("latch")).map(|rest| rest.len() - rest.trim_start_matches('_').len());
    format!("latch{}", "_".repeat(underscore_counts.max().unwrap_or(0) + 1))
}
