//! Random single edits of a circuit. Each changes what one wire reads.

use fastrand::Rng;
use ltlsp_circuit::Lit;

use super::enforce::{Invariant, apply_demands};
use crate::net::{Editor, Net};

/// The most latches that one edit adds.
const SPARE_LATCHES: usize = 4;
/// The percentage of choices that keep to the [`Focus`].
const FOCUS_PERCENT: u32 = 85;
/// The percentage of the edits at a latch that change its initial value or add a control signal.
const LATCH_EDIT_PERCENT: u32 = 30;

/// An output, a latch's next value, or an operand of a gate.
#[derive(Clone, Copy)]
enum Wire {
    Output(usize),
    Next(usize),
    Operand(usize, usize),
}

/// A property that a circuit violates.
pub struct ViolatedProperty<'a> {
    /// Its signals, as indices among the inputs and then the outputs.
    pub ports: Vec<usize>,
    /// Its body, if it must hold at every step.
    pub invariant: Option<Invariant<'a>>,
}

/// What one violated property mentions, and so where an edit is likely to help.
struct Focus<'a> {
    invariant: Option<Invariant<'a>>,
    /// The indices of its outputs.
    outputs: Vec<usize>,
    /// The wires that its outputs depend on.
    wires: Vec<Wire>,
    /// The values of its signals.
    literals: Vec<Lit>,
}

/// The circuits that are one edit away from a given one.
pub struct Neighbourhood<'a> {
    /// The circuit, with [`SPARE_LATCHES`] unused latches at the end.
    net: Net,
    wires: Vec<Wire>,
    focuses: Vec<Focus<'a>>,
}

impl<'a> Neighbourhood<'a> {
    pub fn new<'b>(net: &Net, violated: impl Iterator<Item = &'b ViolatedProperty<'a>>) -> Self
    where
        'a: 'b,
    {
        let net = add_spare_latches(net);
        let build_focus = |ViolatedProperty { ports, invariant }: &ViolatedProperty<'a>| {
            let outputs: Vec<_> = ports.iter().filter_map(|port| port.checked_sub(net.inputs)).collect();
            let literals = ports.iter().map(|&port| net.read_port(port)).collect();
            Focus { invariant: *invariant, wires: list_output_cone(&net, outputs.iter().copied()), outputs, literals }
        };
        Self { wires: list_output_cone(&net, 0..net.outputs.len()), focuses: violated.map(build_focus).collect(), net }
    }

    /// A random neighbour in which one violated invariant [decides](super::enforce) one of its outputs at the current
    /// step, or all of them at the next.
    pub fn sample_enforcement(&self, random: &mut Rng, editor: &mut Editor) -> Option<Net> {
        let Focus { invariant, outputs, .. } = random.choice(&self.focuses)?;
        let (invariant, output) = ((*invariant)?, *random.choice(outputs)?);
        let mut edit =
            Edit { net: self.net.clone(), original: &self.net, literals: &[], spare_count: SPARE_LATCHES, random };
        if edit.random.bool() {
            let demands = invariant.build_demands(&mut edit.net, self.net.inputs + output, 0);
            edit.net.outputs[output] = apply_demands(&mut edit.net, self.net.outputs[output], demands);
            return Some(editor.normalize(&edit.net));
        }
        for &output in outputs {
            let demands = invariant.build_demands(&mut edit.net, self.net.inputs + output, 1);
            edit.enforce_next_value(output, demands);
        }
        Some(editor.normalize(&edit.net))
    }

    /// A random neighbour. There is none if the circuit has no output, or if the edit would close a cycle.
    pub fn sample_neighbour(&self, random: &mut Rng, editor: &mut Editor) -> Option<Net> {
        let focus = random.choice(&self.focuses);
        let focused = focus.filter(|focus| !focus.wires.is_empty() && random.u32(..100) < FOCUS_PERCENT);
        let wire = *random.choice(focused.map_or(&self.wires, |focus| &focus.wires))?;
        let literals = focus.map_or(&[][..], |focus| &focus.literals);
        let mut edit =
            Edit { net: self.net.clone(), original: &self.net, literals, spare_count: SPARE_LATCHES, random };
        if let Wire::Next(latch) = wire
            && edit.random.u32(..100) < LATCH_EDIT_PERCENT
        {
            match edit.random.u32(..3) {
                0 => edit.invert_initial_value(latch),
                kind => edit.add_control_signal(latch, kind == 1),
            }
            return Some(editor.normalize(&edit.net));
        }
        let old = *edit.net.get_wire(wire);
        let new = edit.sample_replacement(old);
        if let Wire::Operand(gate, _) = wire {
            let node = self.net.first_gate() + gate;
            if edit.net.fed_by(node..node + 1)[new.node()] {
                return None;
            }
        }
        *edit.net.get_wire(wire) = new;
        Some(editor.normalize(&edit.net))
    }
}

/// A copy of a circuit that gains the logic for one edit.
struct Edit<'a> {
    net: Net,
    original: &'a Net,
    literals: &'a [Lit],
    spare_count: usize,
    random: &'a mut Rng,
}

impl Edit<'_> {
    /// Makes `output` meet `demands` one step later.
    fn enforce_next_value(&mut self, output: usize, demands: [Lit; 2]) {
        let old = self.net.outputs[output];
        if demands == [Lit::FALSE; 2] {
            return;
        }
        let latch = old.node().checked_sub(self.net.first_latch()).filter(|&latch| latch < self.net.latches.len());
        let is_shared = self.net.outputs.iter().filter(|other| other.node() == old.node()).count() > 1;
        let store = |edit: &mut Self, next: Lit, negated: bool| {
            apply_demands(&mut edit.net, next.negated_if(negated), demands).negated_if(negated)
        };
        match latch {
            Some(latch) if !is_shared => {
                self.net.latches[latch] = store(self, self.net.latches[latch], old.is_negated())
            }
            _ if self.random.bool() => {
                let negated = self.random.bool();
                let latch = self.add_latch(|edit, own| {
                    let unchanged = if edit.random.bool() { own } else { old.negated_if(negated) };
                    store(edit, unchanged, negated)
                });
                self.net.outputs[output] = latch.negated_if(negated);
            }
            _ => {
                let delayed =
                    demands.map(|demand| if demand == Lit::FALSE { demand } else { self.add_latch(|_, _| demand) });
                self.net.outputs[output] = apply_demands(&mut self.net, old, delayed);
            }
        }
    }

    /// Makes `latch` store its negation, so that what reads it sees the other value at the first step only.
    fn invert_initial_value(&mut self, latch: usize) {
        let node = self.net.first_latch() + latch;
        self.net.latches[latch] = !self.net.latches[latch];
        self.net.iter_wires_mut().filter(|wire| wire.node() == node).for_each(|wire| *wire = !*wire);
    }

    /// Makes a random literal reset, or else stall, `latch` and all latches that it depends on.
    fn add_control_signal(&mut self, latch: usize, is_reset: bool) {
        let control = self.sample_literal();
        for wire in list_cone(self.original, vec![Lit::of_node(self.net.first_latch() + latch)]) {
            if let Wire::Next(latch) = wire {
                let held = if is_reset { Lit::FALSE } else { Lit::of_node(self.net.first_latch() + latch) };
                self.net.latches[latch] = self.add_multiplexer(control, held, self.net.latches[latch]);
            }
        }
    }

    /// What a wire that reads `old` reads after the edit.
    fn sample_replacement(&mut self, old: Lit) -> Lit {
        let (term, negated) = (self.sample_term(), self.random.bool());
        match self.random.u32(..100) {
            0..25 => term,
            25..70 => self.net.add_gate(old.negated_if(negated), term).negated_if(negated),
            70..80 => {
                let other = self.sample_literal();
                self.add_multiplexer(term, other, old)
            }
            80..84 => self.add_multiplexer(term, !old, old),
            84..87 => self.add_latch(|_, _| old.negated_if(negated)).negated_if(negated),
            87..90 => {
                self.add_latch(|edit, own| edit.add_multiplexer(term, own, old.negated_if(negated))).negated_if(negated)
            }
            90..92 => !old,
            _ => self.sample_operand(old),
        }
    }

    /// An existing literal, a conjunction, or a new latch that delays, remembers or toggles.
    fn sample_term(&mut self) -> Lit {
        let literal = self.sample_literal();
        let term = match self.random.u32(..100) {
            0..55 => literal,
            55..75 => {
                let other = self.sample_term();
                self.net.add_gate(literal, other)
            }
            75..88 => {
                let stored = self.sample_term();
                self.add_latch(|_, _| stored)
            }
            88..93 => self.add_latch(|edit, own| !edit.net.add_gate(!own, literal)),
            93..97 => {
                let reset = self.sample_literal();
                self.add_latch(|edit, own| {
                    let low = edit.net.add_gate(!own, !literal);
                    edit.net.add_gate(!low, !reset)
                })
            }
            _ => self.add_latch(|edit, own| edit.add_multiplexer(literal, !own, own)),
        };
        term.negated_if(self.random.bool())
    }

    /// A signal of the focus, a latch, or any node.
    fn sample_literal(&mut self) -> Lit {
        let (first_latch, first_gate) = (self.original.first_latch(), self.original.first_gate());
        let literal = match self.random.u32(..100) {
            0..50 => self.random.choice(self.literals).copied(),
            50..70 => self.random.choice(first_latch..first_gate - SPARE_LATCHES).map(Lit::of_node),
            _ => None,
        };
        let literal = literal.unwrap_or_else(|| {
            let index = self.random.usize(..self.original.node_count() - SPARE_LATCHES);
            Lit::of_node(if index < first_gate - SPARE_LATCHES { index } else { index + SPARE_LATCHES })
        });
        literal.negated_if(self.random.bool())
    }

    /// What the node of `literal` reads, so that the wire bypasses it.
    fn sample_operand(&mut self, literal: Lit) -> Lit {
        let (node, net) = (literal.node(), self.original);
        let operand = match (node.checked_sub(net.first_gate()), node.checked_sub(net.first_latch())) {
            (Some(gate), _) => net.gates[gate][self.random.usize(..2)],
            (None, Some(latch)) => net.latches[latch],
            (None, None) => Lit::FALSE,
        };
        operand.negated_if(literal.is_negated())
    }

    fn add_multiplexer(&mut self, condition: Lit, high: Lit, low: Lit) -> Lit {
        let (when_high, when_low) = (self.net.add_gate(condition, high), self.net.add_gate(!condition, low));
        !self.net.add_gate(!when_high, !when_low)
    }

    /// A latch whose next value `build_next` makes from its current one, or `false` if no spare latch is left.
    fn add_latch(&mut self, build_next: impl FnOnce(&mut Self, Lit) -> Lit) -> Lit {
        if self.spare_count == 0 {
            return Lit::FALSE;
        }
        let latch = self.net.latches.len() - self.spare_count;
        self.spare_count -= 1;
        let current = Lit::of_node(self.net.first_latch() + latch);
        self.net.latches[latch] = build_next(self, current);
        current
    }
}

impl Net {
    fn get_wire(&mut self, wire: Wire) -> &mut Lit {
        match wire {
            Wire::Output(output) => &mut self.outputs[output],
            Wire::Next(latch) => &mut self.latches[latch],
            Wire::Operand(gate, side) => &mut self.gates[gate][side],
        }
    }
}

fn add_spare_latches(original: &Net) -> Net {
    let (mut net, first_gate) = (original.clone(), original.first_gate());
    for literal in net.iter_wires_mut() {
        if literal.node() >= first_gate {
            *literal = Lit::of_node(literal.node() + SPARE_LATCHES).negated_if(literal.is_negated());
        }
    }
    net.latches.extend([Lit::FALSE; SPARE_LATCHES]);
    net
}

/// The wires of `outputs`, and those that they depend on.
fn list_output_cone(net: &Net, outputs: impl Iterator<Item = usize>) -> Vec<Wire> {
    let (wires, roots): (Vec<_>, _) = outputs.map(|it| (Wire::Output(it), net.outputs[it])).unzip();
    [wires, list_cone(net, roots)].concat()
}

/// The wires that the literals in `todo` depend on, now or through latches.
fn list_cone(net: &Net, mut todo: Vec<Lit>) -> Vec<Wire> {
    let (mut wires, mut is_visited) = (Vec::new(), vec![false; net.node_count()]);
    while let Some(literal) = todo.pop() {
        let node = literal.node();
        if node < net.first_latch() || std::mem::replace(&mut is_visited[node], true) {
            continue;
        }
        if let Some(gate) = node.checked_sub(net.first_gate()) {
            wires.extend([Wire::Operand(gate, 0), Wire::Operand(gate, 1)]);
            todo.extend(net.gates[gate]);
        } else {
            wires.push(Wire::Next(node - net.first_latch()));
            todo.push(net.latches[node - net.first_latch()]);
        }
    }
    wires
}
