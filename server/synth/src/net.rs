//! A circuit without names or tables, which is cheap to copy with one change.

use ltlsp_circuit::{Aig, Lit, Node};
use ltlsp_logic::deeper;
use rustc_hash::FxHashMap;

/// Node 0 is the constant. The inputs, the latches and the gates follow, each gate after what it reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Net {
    pub inputs: usize,
    /// The next value of each latch.
    pub latches: Vec<Lit>,
    pub gates: Vec<[Lit; 2]>,
    pub outputs: Vec<Lit>,
}

/// One edit of a [`Net`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// The output with this number is driven by the literal.
    Output(usize, Lit),
    /// The latch with this number stores the literal.
    Next(usize, Lit),
    /// Whatever read the literal reads the conjunction of the other two, which must not depend on it.
    Node(Lit, [Lit; 2]),
    /// As `Node`, for the conjunction of one literal with the disjunction of two.
    Factor(Lit, Lit, [Lit; 2]),
}

impl Net {
    pub fn of(aig: &Aig) -> Self {
        let (inputs, latches) = (aig.inputs().len(), aig.latches().len());
        let (mut images, mut gates) = (Vec::new(), Vec::new());
        for node in aig.nodes() {
            images.push(Lit::of_node(match *node {
                Node::False => 0,
                Node::Input(input) => 1 + input,
                Node::Latch(latch) => 1 + inputs + latch,
                Node::And(a, b) => {
                    gates.push([a.image(&images), b.image(&images)]);
                    inputs + latches + gates.len()
                }
            }));
        }
        let latches = aig.latches().iter().map(|latch| latch.next.image(&images)).collect();
        let outputs = aig.outputs().iter().map(|output| output.value.image(&images)).collect();
        Self { inputs, latches, gates, outputs }
    }

    /// This circuit, with the ports of `named`.
    pub fn to_aig(&self, named: &Aig) -> Aig {
        let (mut aig, mut images) = (Aig::default(), vec![Lit::FALSE]);
        images.extend(named.inputs().iter().map(|(name, _)| aig.add_input(name)));
        images.extend(self.latches.iter().map(|_| aig.add_latch()));
        for &[a, b] in &self.gates {
            images.push(aig.and(a.image(&images), b.image(&images)));
        }
        for (&latch, &next) in images[self.first_latch()..].iter().zip(&self.latches) {
            aig.set_next(latch, next.image(&images));
        }
        for (output, &value) in named.outputs().iter().zip(&self.outputs) {
            aig.add_output(&output.name, value.image(&images));
        }
        aig
    }

    /// The value of a port, given as an index among the inputs and then the outputs.
    pub fn read_port(&self, port: usize) -> Lit {
        port.checked_sub(self.inputs).map_or(Lit::of_node(1 + port), |output| self.outputs[output])
    }

    /// Appends a gate unless it is trivial. [`Editor::normalize`] then shares equal gates.
    pub fn add_gate(&mut self, left: Lit, right: Lit) -> Lit {
        fold_gate(left, right).unwrap_or_else(|| {
            self.gates.push([left, right]);
            Lit::of_node(self.node_count() - 1)
        })
    }

    /// Every literal that an output, a latch or a gate reads.
    pub fn iter_wires_mut(&mut self) -> impl Iterator<Item = &mut Lit> {
        self.outputs.iter_mut().chain(&mut self.latches).chain(self.gates.as_flattened_mut())
    }

    pub fn first_latch(&self) -> usize {
        1 + self.inputs
    }

    pub fn first_gate(&self) -> usize {
        self.first_latch() + self.latches.len()
    }

    pub fn node_count(&self) -> usize {
        self.first_gate() + self.gates.len()
    }

    pub fn size(&self) -> usize {
        self.latches.len() + self.gates.len()
    }

    /// The lower the better. Among circuits of one size, it prefers outputs that are low, then ones that are high.
    pub fn cost(&self) -> (usize, usize) {
        let rank = |&root: &Lit| if root.node() == 0 { usize::from(root == Lit::TRUE) } else { 2 };
        (self.size(), self.outputs.iter().chain(&self.latches).map(rank).sum())
    }

    /// For each node, whether it is one of the `sources` or reads one at the same step.
    pub fn fed_by(&self, sources: std::ops::Range<usize>) -> Vec<bool> {
        let mut fed: Vec<bool> = (0..self.node_count()).map(|node| sources.contains(&node)).collect();
        for (node, [a, b]) in (self.first_gate()..).zip(&self.gates) {
            fed[node] |= fed[a.node()] | fed[b.node()];
        }
        fed
    }

    /// Whether an output reads an input at the same step.
    pub fn peeks(&self) -> bool {
        let fed = self.fed_by(1..self.first_latch());
        self.outputs.iter().any(|output| fed[output.node()])
    }
}

/// The conjunction of two literals, if it needs no gate.
fn fold_gate(left: Lit, right: Lit) -> Option<Lit> {
    match (left.min(right), left.max(right)) {
        (low, high) if low == Lit::FALSE || low == !high => Some(Lit::FALSE),
        (low, high) => (low == Lit::TRUE || low == high).then_some(high),
    }
}

/// Copies nets. It keeps its tables from one copy to the next.
#[derive(Default)]
pub struct Editor {
    images: Vec<Option<Lit>>,
    gates: Vec<[Lit; 2]>,
    shared: FxHashMap<[Lit; 2], Lit>,
    used: Vec<bool>,
    todo: Vec<Lit>,
    places: Vec<Lit>,
}

impl Editor {
    /// `net` after `change`, with constants folded, equal gates shared, and only what an output depends on.
    pub fn apply(&mut self, net: &Net, change: Change) -> Net {
        self.reset(net);
        let (mut latches, mut outputs) = (net.latches.clone(), net.outputs.clone());
        match change {
            Change::Output(output, value) => outputs[output] = value,
            Change::Next(latch, value) => latches[latch] = value,
            Change::Node(old, operands) => {
                self.images[old.node()] = Some(self.conjoin(net, operands).negated_if(old.is_negated()));
            }
            Change::Factor(old, common, [a, b]) => {
                let (common, neither) = (self.copy(net, common), self.conjoin(net, [!a, !b]));
                self.images[old.node()] = Some(self.and(net, common, !neither).negated_if(old.is_negated()));
            }
        }
        self.copy_roots(net, latches, outputs)
    }

    /// As [`Editor::apply`], without a change. The gates of `net` may be in any order that has no cycle.
    pub fn normalize(&mut self, net: &Net) -> Net {
        self.reset(net);
        self.copy_roots(net, net.latches.clone(), net.outputs.clone())
    }

    fn reset(&mut self, net: &Net) {
        self.images.clear();
        self.images.extend((0..net.node_count()).map(|node| (node < net.first_gate()).then(|| Lit::of_node(node))));
        self.gates.clear();
        self.shared.clear();
    }

    fn copy_roots(&mut self, net: &Net, mut latches: Vec<Lit>, mut outputs: Vec<Lit>) -> Net {
        for root in outputs.iter_mut().chain(&mut latches) {
            *root = self.copy(net, *root);
        }
        self.trim(Net { inputs: net.inputs, latches, gates: Vec::new(), outputs })
    }

    fn copy(&mut self, net: &Net, literal: Lit) -> Lit {
        let node = literal.node();
        let image = self.images[node].unwrap_or_else(|| {
            let operands = net.gates[node - net.first_gate()];
            let is_deep = operands.iter().any(|operand| self.images[operand.node()].is_none());
            if is_deep { deeper(|| self.conjoin(net, operands)) } else { self.conjoin(net, operands) }
        });
        self.images[node] = Some(image);
        image.negated_if(literal.is_negated())
    }

    fn conjoin(&mut self, net: &Net, operands: [Lit; 2]) -> Lit {
        let [a, b] = operands.map(|operand| self.copy(net, operand));
        self.and(net, a, b)
    }

    /// The conjunction of two literals of the copy.
    fn and(&mut self, net: &Net, a: Lit, b: Lit) -> Lit {
        let sorted = [a.min(b), a.max(b)];
        fold_gate(a, b).unwrap_or_else(|| {
            *self.shared.entry(sorted).or_insert_with(|| {
                self.gates.push(sorted);
                Lit::of_node(net.first_gate() + self.gates.len() - 1)
            })
        })
    }

    /// Gives `net` the copied gates that an output depends on, and drops the other latches.
    fn trim(&mut self, mut net: Net) -> Net {
        let Self { gates, used, todo, places, .. } = self;
        let (first_latch, first_gate) = (net.first_latch(), net.first_gate());
        used.clear();
        used.extend((0..first_gate + gates.len()).map(|node| node < first_latch));
        todo.extend(&net.outputs);
        while let Some(literal) = todo.pop() {
            match literal.node() {
                node if std::mem::replace(&mut used[node], true) => {}
                node if node < first_gate => todo.push(net.latches[node - first_latch]),
                node => todo.extend(gates[node - first_gate]),
            }
        }
        places.clear();
        let mut count = 0;
        for &used in used.iter() {
            places.push(Lit::of_node(count));
            count += usize::from(used);
        }
        let mut kept = used[first_latch..].iter();
        net.latches.retain(|_| kept.next() == Some(&true));
        net.gates.reserve(gates.len());
        net.gates.extend(gates.iter().zip(kept).filter(|(_, kept)| **kept).map(|(gate, _)| gate));
        for literal in net.iter_wires_mut() {
            *literal = literal.image(places);
        }
        net
    }
}
