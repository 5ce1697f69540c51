//! The formats in which a circuit can be saved.

mod aiger;
mod dot;
mod machine;
mod machine_svg;
mod sheet;
mod svg;
mod vcd;
mod verilog;

pub use machine::{StateMachine, Transition};
pub use svg::schematic;
pub use vcd::vcd;

use crate::{Aig, Lit, Node};

/// A file format for circuits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// ASCII AIGER.
    Aag,
    /// Binary AIGER.
    Aig,
    /// One Verilog-2001 module.
    Verilog,
    /// A Graphviz graph.
    Dot,
    /// A schematic.
    Svg,
}

/// The contents of a file that holds `aig`. All formats but [`Format::Aig`] are UTF-8.
pub fn write(aig: &Aig, format: Format) -> Vec<u8> {
    match format {
        Format::Aag => aiger::write(aig, false),
        Format::Aig => aiger::write(aig, true),
        Format::Verilog => verilog::write(aig).into_bytes(),
        Format::Dot => dot::write(aig).into_bytes(),
        Format::Svg => svg::write(aig).into_bytes(),
    }
}

/// Each gate's own literal and its two operands.
fn gates(aig: &Aig) -> impl Iterator<Item = [Lit; 3]> {
    aig.nodes().iter().enumerate().filter_map(|(index, node)| match *node {
        Node::And(a, b) => Some([Lit::of_node(index), a, b]),
        _ => None,
    })
}

/// `name` without the characters that would end a line or that XML forbids.
fn printable(name: &str) -> String {
    name.replace(|c: char| (c.is_control() && c != '\t') || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// `name` as character data, for SVG and for Graphviz's HTML labels.
fn markup(name: &str) -> String {
    printable(name).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
