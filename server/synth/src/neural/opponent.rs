//! Makes the screen's opponents keep their own invariants.
//!
//! A stimulus that ignores the circuit soon violates an assumption, or a guarantee, and then refutes nothing. A filter
//! between the stimulus and the circuit overrides each input whose value those properties [demand](super::enforce).
//! One further stimulus enables it, so that a counterexample can still be replayed unchanged.

use ltlsp_circuit::Lit;
use ltlsp_logic::{Player, Problem, Signal};

use super::enforce::{Invariant, apply_demands};
use super::rewrite::list_signals;
use crate::net::{Editor, Net};
use crate::pieces::find_invariant_body;

/// A larger filter would cost more than the opponents gain.
const MAX_FILTER_SIZE: usize = 512;

pub struct OpponentFilter {
    /// It reads the stimulus, the circuit's outputs and the enabling stimulus, and drives the circuit's inputs.
    net: Net,
    editor: Editor,
}

impl OpponentFilter {
    /// The filter for the circuits of `player`, whose port for each signal is in `ports`. There is none if it would
    /// change nothing.
    pub fn new(problem: &Problem, player: Player, ports: &[usize]) -> Option<Self> {
        let (formulas, input_count) = (problem.formulas(), problem.driven_by(player.opponent()).count());
        let sees_outputs = problem.semantics().timing.first_mover() == player;
        // Output `port` holds the present value of that port. Each input has a latch for either demand.
        let (outputs, latches) = ((1..=ports.len()).map(Lit::of_node).collect(), vec![Lit::FALSE; 2 * input_count + 1]);
        let mut net = Net { inputs: ports.len() + 1, latches, gates: Vec::new(), outputs };
        let values: Vec<_> = ports.iter().map(|port| net.inputs + port).collect();
        let (is_enabled, has_started) = (Lit::of_node(net.inputs), Lit::of_node(net.first_gate() - 1));
        let is_first_step = net.add_gate(is_enabled, !has_started);
        net.latches[2 * input_count] = Lit::TRUE;

        let mut rules = Vec::new();
        for property in problem.properties().iter().filter(|property| property.section.debtor() != player) {
            let (inputs, outputs): (Vec<_>, Vec<_>) = (list_signals(formulas, property.formula).into_iter())
                .map(|Signal(signal)| ports[signal as usize])
                .partition(|&port| port < input_count);
            let body = find_invariant_body(formulas, property);
            let invariant = Invariant { formulas, body: body.unwrap_or(property.formula), ports: &values };
            let is_active = if body.is_some() { is_enabled } else { is_first_step };
            rules.extend(
                inputs.into_iter().map(|input| (invariant, input, is_active, sees_outputs || outputs.is_empty())),
            );
        }
        if rules.len() > MAX_FILTER_SIZE {
            return None;
        }
        let build_demands =
            |net: &mut Net, (invariant, input, is_active, _): (Invariant<'_>, usize, Lit, bool), delay| {
                invariant.build_demands(net, net.inputs + input, delay).map(|demand| net.add_gate(demand, is_active))
            };
        let mut stored_demands = vec![[Lit::FALSE; 2]; input_count];
        for &rule @ (_, input, ..) in &rules {
            for (value, demand) in build_demands(&mut net, rule, 1).into_iter().enumerate() {
                if demand != Lit::FALSE {
                    stored_demands[input][value] = Lit::of_node(net.first_latch() + 2 * input + value);
                }
            }
        }
        let apply_stored = |net: &mut Net, input: usize| {
            let old = net.outputs[input];
            net.outputs[input] = apply_demands(net, old, stored_demands[input]);
        };
        (0..input_count).for_each(|input| apply_stored(&mut net, input));
        for &rule @ (_, input, _, is_causal) in &rules {
            if is_causal {
                let (demands, old) = (build_demands(&mut net, rule, 0), net.outputs[input]);
                net.outputs[input] = apply_demands(&mut net, old, demands);
                apply_stored(&mut net, input);
            }
        }
        for &rule @ (_, input, ..) in &rules {
            for (latch, demand) in (2 * input..).zip(build_demands(&mut net, rule, 1)) {
                net.latches[latch] = !net.add_gate(!net.latches[latch], !demand);
            }
        }
        net.outputs.truncate(input_count);
        let mut editor = Editor::default();
        let net = editor.normalize(&net);
        let is_identity = net.outputs.iter().copied().eq((1..=input_count).map(Lit::of_node));
        (!is_identity && net.size() <= MAX_FILTER_SIZE).then_some(Self { net, editor })
    }

    /// `circuit` behind the filter. Its outputs are those of `circuit`, and then the values that its inputs receive.
    /// If its player moves first, no output of `circuit` may read an input.
    pub fn connect_circuit(&mut self, circuit: &Net) -> Net {
        let parts = Parts { circuit, filter: &self.net };
        let (from_circuit, from_filter) = (|&it: &Lit| parts.map_circuit(it), |&it: &Lit| parts.map_filter(it));
        let gates = circuit.gates.iter().map(|gate| gate.each_ref().map(from_circuit));
        self.editor.normalize(&Net {
            inputs: circuit.inputs + 1,
            latches: circuit.latches.iter().map(from_circuit).chain(self.net.latches.iter().map(from_filter)).collect(),
            gates: gates.chain(self.net.gates.iter().map(|gate| gate.each_ref().map(from_filter))).collect(),
            outputs: circuit.outputs.iter().map(from_circuit).chain(self.net.outputs.iter().map(from_filter)).collect(),
        })
    }
}

/// Numbers the nodes of a connected net: the stimulus with the enabling one, the latches of both parts, then the gates of both.
struct Parts<'a> {
    circuit: &'a Net,
    filter: &'a Net,
}

impl Parts<'_> {
    fn map_circuit(&self, literal: Lit) -> Lit {
        let image = match literal.node() {
            0 => Lit::FALSE,
            node if node < self.circuit.first_latch() => self.map_filter(self.filter.outputs[node - 1]),
            node if node < self.circuit.first_gate() => Lit::of_node(node + 1),
            node => Lit::of_node(node + 1 + self.filter.latches.len()),
        };
        image.negated_if(literal.is_negated())
    }

    fn map_filter(&self, literal: Lit) -> Lit {
        let (circuit, filter) = (self.circuit, self.filter);
        let image = match literal.node() {
            node if node < circuit.first_latch() => Lit::of_node(node),
            node if node == filter.inputs => Lit::of_node(circuit.first_latch()),
            node if node < filter.inputs => self.map_circuit(circuit.outputs[node - circuit.first_latch()]),
            node if node < filter.first_gate() => Lit::of_node(circuit.first_gate() + 1 + node - filter.first_latch()),
            node => Lit::of_node(circuit.node_count() + 1 + node - filter.first_latch()),
        };
        image.negated_if(literal.is_negated())
    }
}
