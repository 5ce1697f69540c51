//! One module, with a clock and a synchronous reset.

use rustc_hash::FxHashSet;

use super::gates;
use crate::{Aig, Lit, Node};

/// Hands out identifiers that differ from each other.
#[derive(Default)]
pub(super) struct Names(FxHashSet<String>);

impl Names {
    fn fresh(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }

    /// `name` as an escaped identifier can hold it.
    pub(super) fn legal(&mut self, name: &str) -> String {
        // It can hold printable ASCII only, and preprocessors look inside it for macros, strings and comments.
        let legal = name.replace(|c: char| !c.is_ascii_graphic() || matches!(c, '`' | '"' | '/' | '\\'), "_");
        self.fresh(if legal.is_empty() { "_".into() } else { legal })
    }

    /// An escaped identifier, which means the same as the plain one and is never a keyword.
    fn port(&mut self, name: &str) -> String {
        format!("\\{} ", self.legal(name))
    }
}

pub(super) fn write(aig: &Aig) -> String {
    let mut names = Names::default();
    let inputs: Vec<_> = aig.inputs().iter().map(|(name, _)| names.port(name)).collect();
    let outputs: Vec<_> = aig.outputs().iter().map(|output| names.port(&output.name)).collect();
    let [clock, reset] = ["clk", "rst"].map(|name| names.fresh(name.into()));
    let wires: Vec<_> = (aig.nodes().iter().enumerate())
        .map(|(index, node)| match *node {
            Node::False => "1'b0".into(),
            Node::Input(input) => inputs[input].clone(),
            Node::Latch(latch) => names.fresh(format!("l{latch}")),
            Node::And(..) => names.fresh(format!("n{index}")),
        })
        .collect();
    let wire = |literal: Lit| match literal {
        Lit::TRUE => "1'b1".into(),
        _ => format!("{}{}", if literal.is_negated() { "~" } else { "" }, wires[literal.node()]),
    };

    let mut ports: Vec<_> = [&clock, &reset].into_iter().chain(&inputs).map(|name| format!("  input {name}")).collect();
    ports.extend(outputs.iter().map(|name| format!("  output {name}")));
    let mut text = format!("module strategy (\n{}\n);\n", ports.join(",\n"));
    text.extend(aig.latches().iter().map(|latch| format!("  reg {} = 1'b0;\n", wire(latch.current))));
    text.extend(gates(aig).map(|gate| gate.map(wire)).map(|[gate, a, b]| format!("  wire {gate} = {a} & {b};\n")));
    for (name, output) in outputs.iter().zip(aig.outputs()) {
        text += &format!("  assign {name} = {};\n", wire(output.value));
    }
    for latch in aig.latches() {
        let (current, next) = (wire(latch.current), wire(latch.next));
        text += &format!("  always @(posedge {clock}) {current} <= {reset} ? 1'b0 : {next};\n");
    }
    text + "endmodule\n"
}
