//! The sequential and-inverter graph.

use rustc_hash::FxHashMap;

/// A node of an [`Aig`], or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    /// The constant 0.
    pub const FALSE: Self = Self(0);
    /// The constant 1.
    pub const TRUE: Self = Self(1);

    /// The positive literal of the node at `index` in [`Aig::nodes`].
    #[inline]
    pub fn of_node(index: usize) -> Self {
        Self((index as u32) << 1)
    }

    /// The index of its node in [`Aig::nodes`].
    #[inline]
    pub fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether it is the negation of its node.
    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// What it becomes in a copy, in which each node has become its entry of `images`.
    pub fn image(self, images: &[Self]) -> Self {
        images[self.node()].negated_if(self.is_negated())
    }

    /// This literal, negated if `negate` is set.
    #[inline]
    pub fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl std::ops::Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// A node. Gates come after the nodes that they read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// The constant 0, always node 0.
    False,
    /// The input at this index in [`Aig::inputs`].
    Input(usize),
    /// The latch at this index in [`Aig::latches`].
    Latch(usize),
    /// An and gate.
    And(Lit, Lit),
}

/// One bit of memory. It starts at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Latch {
    /// Its value at the current step.
    pub current: Lit,
    /// Its value at the next step.
    pub next: Lit,
}

/// A named output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// The port's name.
    pub name: String,
    /// What drives it.
    pub value: Lit,
}

/// A circuit. Equal gates are shared and trivial ones folded as it is built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aig {
    nodes: Vec<Node>,
    inputs: Vec<(String, Lit)>,
    latches: Vec<Latch>,
    outputs: Vec<Output>,
    gates: FxHashMap<(Lit, Lit), Lit>,
}

impl Default for Aig {
    fn default() -> Self {
        Self { nodes: vec![Node::False], inputs: vec![], latches: vec![], outputs: vec![], gates: FxHashMap::default() }
    }
}

impl Aig {
    fn push(&mut self, node: Node) -> Lit {
        self.nodes.push(node);
        Lit::of_node(self.nodes.len() - 1)
    }

    /// Adds an input.
    pub fn add_input(&mut self, name: impl Into<String>) -> Lit {
        let input = self.push(Node::Input(self.inputs.len()));
        self.inputs.push((name.into(), input));
        input
    }

    /// Adds a latch that stays 0 until [`Aig::set_next`] is called.
    pub fn add_latch(&mut self) -> Lit {
        let current = self.push(Node::Latch(self.latches.len()));
        self.latches.push(Latch { current, next: Lit::FALSE });
        current
    }

    /// Sets the next value of a literal that [`Aig::add_latch`] returned.
    pub fn set_next(&mut self, latch: Lit, next: Lit) {
        let Node::Latch(index) = self.nodes[latch.node()] else { panic!("set_next takes a latch") };
        self.latches[index].next = next.negated_if(latch.is_negated());
    }

    /// Adds an output.
    pub fn add_output(&mut self, name: impl Into<String>, value: Lit) {
        self.outputs.push(Output { name: name.into(), value });
    }

    /// `a && b`.
    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == Lit::FALSE || a == !b {
            return Lit::FALSE;
        }
        if a == Lit::TRUE || a == b {
            return b;
        }
        if let Some(&gate) = self.gates.get(&(a, b)) {
            return gate;
        }
        let gate = self.push(Node::And(a, b));
        self.gates.insert((a, b), gate);
        gate
    }

    /// `a || b`.
    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    /// `then` where `condition` holds, else `otherwise`.
    pub fn ite(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Lit::TRUE, _) => self.or(condition, otherwise),
            (_, Lit::TRUE) => self.or(!condition, then),
            _ => {
                let (high, low) = (self.and(condition, then), self.and(!condition, otherwise));
                self.or(high, low)
            }
        }
    }

    /// Copies `part` into this circuit, with `inputs` in place of its inputs. Returns the values of its outputs.
    pub fn embed(&mut self, part: &Self, inputs: &[Lit]) -> Vec<Lit> {
        let mut images = Vec::new();
        for node in part.nodes() {
            images.push(match *node {
                Node::False => Lit::FALSE,
                Node::Input(input) => inputs[input],
                Node::Latch(_) => self.add_latch(),
                Node::And(a, b) => self.and(a.image(&images), b.image(&images)),
            });
        }
        part.latches().iter().for_each(|latch| self.set_next(latch.current.image(&images), latch.next.image(&images)));
        part.outputs().iter().map(|output| output.value.image(&images)).collect()
    }

    /// Every node, gates after what they read.
    #[inline]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The inputs' names and literals.
    pub fn inputs(&self) -> &[(String, Lit)] {
        &self.inputs
    }

    /// The latches.
    #[inline]
    pub fn latches(&self) -> &[Latch] {
        &self.latches
    }

    /// The outputs.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The number of and gates.
    pub fn gate_count(&self) -> usize {
        self.gates.len()
    }

    /// Latches plus gates: the measure of SYNTCOMP.
    pub fn size(&self) -> usize {
        self.latches.len() + self.gate_count()
    }

    /// Marks the nodes that `roots` depend on, now or through latches.
    pub fn cone(&self, roots: impl IntoIterator<Item = Lit>) -> Vec<bool> {
        let mut used = vec![false; self.nodes.len()];
        let mut todo: Vec<Lit> = roots.into_iter().collect();
        while let Some(literal) = todo.pop() {
            if !std::mem::replace(&mut used[literal.node()], true) {
                match self.nodes[literal.node()] {
                    Node::And(a, b) => todo.extend([a, b]),
                    Node::Latch(index) => todo.push(self.latches[index].next),
                    Node::False | Node::Input(_) => {}
                }
            }
        }
        used
    }

    /// A copy with all ports, but without the latches and gates that no output depends on.
    pub fn trimmed(&self) -> Self {
        self.rewired(|_| None)
    }

    /// A [trimmed](Self::trimmed) copy in which each node that `replacement` maps is read as that earlier literal.
    pub fn rewired(&self, replacement: impl Fn(usize) -> Option<Lit>) -> Self {
        let replaced = self.copy(&vec![true; self.nodes.len()], replacement);
        replaced.copy(&replaced.cone(replaced.outputs.iter().map(|output| output.value)), |_| None)
    }

    /// A copy whose ports have the names that `input_names` and `output_names` give at their indices. An input without
    /// a name is removed, and read as 0.
    pub fn with_port_names(&self, input_names: &[Option<&str>], output_names: &[&str]) -> Self {
        let input_name = |input: usize| input_names[input];
        let mut copy = self.copy_with_inputs(&vec![true; self.nodes.len()], |_| None, input_name);
        copy.outputs.iter_mut().zip(output_names).for_each(|(output, &name)| output.name = name.to_owned());
        copy
    }

    fn copy(&self, keep: &[bool], replacement: impl Fn(usize) -> Option<Lit>) -> Self {
        self.copy_with_inputs(keep, replacement, |input| Some(&self.inputs[input].0))
    }

    fn copy_with_inputs<'a>(
        &self,
        keep: &[bool],
        replacement: impl Fn(usize) -> Option<Lit>,
        input_name: impl Fn(usize) -> Option<&'a str>,
    ) -> Self {
        let mut copy = Self::default();
        let mut images = vec![Lit::FALSE; self.nodes.len()];
        let mut latches = Vec::new();
        for (index, &node) in self.nodes.iter().enumerate() {
            images[index] = match (node, replacement(index)) {
                (Node::Input(input), replaced) => {
                    let port = input_name(input).map_or(Lit::FALSE, |name| copy.add_input(name));
                    replaced.map_or(port, |literal| literal.image(&images))
                }
                (_, Some(literal)) => literal.image(&images),
                (Node::Latch(latch), None) if keep[index] => {
                    latches.push(self.latches[latch]);
                    copy.add_latch()
                }
                (Node::And(a, b), None) if keep[index] => copy.and(a.image(&images), b.image(&images)),
                _ => Lit::FALSE,
            };
        }
        for latch in latches {
            copy.set_next(latch.current.image(&images), latch.next.image(&images));
        }
        for output in &self.outputs {
            copy.add_output(&output.name, output.value.image(&images));
        }
        copy
    }
}
