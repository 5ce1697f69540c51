//! A layered schematic: inputs and latches on the left, outputs and the latches' next values on the right.

use super::gates;
use super::sheet::{self, CHARACTER, INK, MARGIN, WIRE};
use crate::{Aig, Lit};

const ROW: usize = 40;
const COLUMN: usize = 90;
const GATE: usize = 28;
/// Past these a schematic tells nobody anything.
const MOST_PARTS: usize = 150;
const MOST_PORTS: usize = 100;

/// A labelled box in the first or last column.
struct Terminal {
    label: String,
    class: &'static str,
    literal: Lit,
}

impl Terminal {
    fn draw(&self, x: usize, y: usize, width: usize) -> String {
        let Self { label, class, .. } = self;
        let fill = if *class == "latch" { "#fff1cf" } else { "#e3efff" };
        format!(
            "<rect class=\"{class}\" x=\"{x}\" y=\"{}\" width=\"{width}\" height=\"24\" rx=\"4\" fill=\"{fill}\" \
             stroke=\"{INK}\"/>{}",
            y - 12,
            sheet::text("label", x + CHARACTER, y, label)
        )
    }
}

fn terminals(aig: &Aig) -> [Vec<Terminal>; 2] {
    let port = |name: &str, class, literal| Terminal { label: name.into(), class, literal };
    let mut sources: Vec<_> = aig.inputs().iter().map(|(name, literal)| port(name, "reads", *literal)).collect();
    let mut sinks: Vec<_> = aig.outputs().iter().map(|output| port(&output.name, "drives", output.value)).collect();
    for (index, latch) in aig.latches().iter().enumerate() {
        sources.push(Terminal { label: format!("l{index}"), class: "latch", literal: latch.current });
        sinks.push(Terminal { label: format!("next l{index}"), class: "latch", literal: latch.next });
    }
    if sinks.iter().any(|sink| sink.literal.node() == 0) {
        sources.push(Terminal { label: "0".into(), class: "constant", literal: Lit::FALSE });
    }
    [sources, sinks]
}

/// The gates by their distance from the sources.
fn layers(aig: &Aig) -> Vec<Vec<[Lit; 3]>> {
    let mut depths = vec![0; aig.nodes().len()];
    let mut layers = Vec::new();
    for gate @ [own, a, b] in gates(aig) {
        let layer = depths[a.node()].max(depths[b.node()]);
        depths[own.node()] = layer + 1;
        layers.resize(layers.len().max(layer + 1), Vec::new());
        layers[layer].push(gate);
    }
    layers
}

/// Where the wires leave each node, and what has been drawn.
struct Sheet {
    pins: Vec<(usize, usize)>,
    wires: String,
    parts: String,
    /// The heights at which a wire runs behind later columns, each with the last column that it passes.
    tracks: Vec<(usize, usize)>,
}

impl Sheet {
    /// Runs level to the column before `x`, then bends to its pin. A circle negates.
    fn connect(&mut self, from: Lit, x: usize, y: usize) {
        let (start, level) = self.pins[from.node()];
        let (bend, middle) = (x - (COLUMN - GATE), x - (COLUMN - GATE) / 2);
        self.wires += &format!(
            "<path class=\"wire\" data-node=\"{}\" fill=\"none\" stroke=\"{WIRE}\" \
             d=\"M{start} {level}H{bend}C{middle} {level} {middle} {y} {x} {y}\"/>\n",
            from.node()
        );
        if from.is_negated() {
            self.parts += &format!("<circle cx=\"{}\" cy=\"{y}\" r=\"3.5\" fill=\"#fff\" stroke=\"{INK}\"/>\n", x - 4);
        }
    }
}

/// The schematic of `aig`, unless it is too large to read. A wire from node N has `data-node="N"`.
pub fn schematic(aig: &Aig) -> Option<String> {
    (aig.size() <= MOST_PARTS && aig.inputs().len() + aig.outputs().len() <= MOST_PORTS).then(|| write(aig))
}

pub(super) fn write(aig: &Aig) -> String {
    let ([sources, sinks], layers) = (terminals(aig), layers(aig));
    let [left, right] = [&sources, &sinks]
        .map(|side| CHARACTER * (2 + side.iter().map(|terminal| terminal.label.chars().count()).max().unwrap_or(0)));
    let mut last_use = vec![0; aig.nodes().len()];
    for (column, layer) in layers.iter().enumerate() {
        layer.iter().flat_map(|gate| &gate[1..]).for_each(|operand| last_use[operand.node()] = column);
    }
    sinks.iter().for_each(|sink| last_use[sink.literal.node()] = layers.len());

    let pins = vec![(0, 0); aig.nodes().len()];
    let mut sheet = Sheet { pins, wires: String::new(), parts: String::new(), tracks: Vec::new() };
    let height = |row: usize| MARGIN + ROW / 2 + row * ROW;
    for (row, source) in sources.iter().enumerate() {
        sheet.parts += &source.draw(MARGIN, height(row), left);
        sheet.pins[source.literal.node()] = (MARGIN + left, height(row));
        sheet.tracks.push((row, last_use[source.literal.node()]));
    }
    let mut rows = sources.len().max(sinks.len());
    let mut x = MARGIN + left + COLUMN - GATE;
    for (column, mut layer) in layers.into_iter().enumerate() {
        // A gate takes the free row nearest to its operands, so that no wire runs through a gate.
        sheet.tracks.retain(|&(_, last)| last > column);
        rows = rows.max(sheet.tracks.len() + layer.len());
        let mut free: std::collections::BTreeSet<usize> = (0..rows).collect();
        sheet.tracks.iter().for_each(|(row, _)| _ = free.remove(row));
        layer.sort_by_key(|&[_, a, b]| sheet.pins[a.node()].1 + sheet.pins[b.node()].1);
        for [own, mut upper, mut lower] in layer {
            if sheet.pins[upper.node()].1 > sheet.pins[lower.node()].1 {
                std::mem::swap(&mut upper, &mut lower);
            }
            let wish = ((sheet.pins[upper.node()].1 + sheet.pins[lower.node()].1) / 2 - MARGIN) / ROW;
            let nearest = [free.range(wish..).next(), free.range(..wish).next_back()].into_iter().flatten();
            let row = *nearest.min_by_key(|row| row.abs_diff(wish)).expect("there is a row for every gate");
            free.remove(&row);
            let y = height(row);
            sheet.parts += &format!(
                "<path class=\"gate\" d=\"M{x} {}h14a14 14 0 0 1 0 28h-14z\" fill=\"#fff\" stroke=\"{INK}\"/>\n",
                y - GATE / 2
            );
            sheet.connect(upper, x, y - 7);
            sheet.connect(lower, x, y + 7);
            sheet.pins[own.node()] = (x + GATE, y);
            sheet.tracks.push((row, last_use[own.node()]));
        }
        x += COLUMN;
    }
    for (row, sink) in sinks.iter().enumerate() {
        sheet.parts += &sink.draw(x, height(row), right);
        sheet.connect(sink.literal, x, height(row));
    }

    let (width, height, Sheet { wires, parts, .. }) = (x + right + MARGIN, 2 * MARGIN + rows * ROW, sheet);
    sheet::sheet(width, height, &(wires + &parts))
}
