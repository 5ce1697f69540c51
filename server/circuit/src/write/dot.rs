//! A Graphviz graph. A circle at the end of an edge negates it.

use super::markup;
use crate::{Aig, Lit, Node};

pub(super) fn write(aig: &Aig) -> String {
    let edge = |from: Lit, to: &str, style: &str| {
        let head = if from.is_negated() { "odot" } else { "normal" };
        format!("  n{} -> {to} [arrowhead={head}{style}];\n", from.node())
    };
    // Graphviz expands `\N` and the like even in HTML labels.
    let port = |id: &str, name: &str| format!("  {id} [shape=cds, label=<{}>];\n", markup(name).replace('\\', "\\\\"));
    let mut sinks = aig.outputs().iter().map(|output| output.value).chain(aig.latches().iter().map(|latch| latch.next));
    let constant = sinks.any(|literal| literal.node() == 0);

    let mut text = String::from("digraph strategy {\n  rankdir=LR;\n");
    for (index, node) in aig.nodes().iter().enumerate() {
        let id = format!("n{index}");
        text += &match *node {
            Node::False if constant => format!("  {id} [shape=plain, label=0];\n"),
            Node::False => continue,
            Node::Input(input) => port(&id, &aig.inputs()[input].0),
            Node::Latch(latch) => {
                let feedback = edge(aig.latches()[latch].next, &id, ", style=dashed, constraint=false");
                format!("  {id} [shape=box, label=l{latch}];\n{feedback}")
            }
            Node::And(a, b) => {
                format!("  {id} [shape=circle, label=<&amp;>];\n{}{}", edge(a, &id, ""), edge(b, &id, ""))
            }
        };
    }
    for (index, output) in aig.outputs().iter().enumerate() {
        let id = format!("o{index}");
        text.extend([port(&id, &output.name), edge(output.value, &id, "")]);
    }
    text + "}\n"
}
