//! A variable for each input and latch of a circuit, and its gates as functions of them.

use ltlsp_bdd::{Bdd, Manager, Result, Substitution, Var};
use ltlsp_budget::Budget;
use ltlsp_circuit::{Aig, Lit, Node};

use super::order;

/// The variables of a latch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bit {
    /// Its place in [`Aig::latches`].
    pub latch: usize,
    pub current: Var,
    pub next: Var,
}

/// What a variable stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The input at this place in [`Aig::inputs`].
    Input(usize),
    Current,
    Next,
}

pub(super) struct Space<'a> {
    pub aig: &'a Aig,
    pub manager: Manager,
    /// By [`Var::index`].
    pub roles: Vec<Role>,
    pub to_current: Substitution,
    pub to_next: Substitution,
    /// By latch, for those that have variables.
    bits: Vec<Option<Bit>>,
    /// By node. Only the functions that may be asked for again are kept.
    functions: Vec<Option<Bdd>>,
    readers: Vec<u32>,
    /// The last search of [`Self::cone`] that came to each node.
    visits: Vec<u32>,
    searches: u32,
}

impl<'a> Space<'a> {
    /// A space in which `roots` and the latches that they depend on can be expressed.
    /// The first `circuit` nodes of `aig` have most say in the order.
    pub fn new(aig: &'a Aig, circuit: usize, roots: &[Lit], budget: &Budget) -> Self {
        let (manager, count) = (Manager::new(budget), aig.nodes().len());
        let (mut roles, mut bits, mut functions) = (Vec::new(), vec![None; aig.latches().len()], vec![None; count]);
        functions[0] = Some(manager.constant(false));
        for index in order::arrange(aig, circuit, roots) {
            functions[index] = Some(manager.var(match aig.nodes()[index] {
                Node::Input(input) => {
                    roles.push(Role::Input(input));
                    manager.new_var()
                }
                Node::Latch(latch) => {
                    let (current, next) = manager.new_pair();
                    roles.extend([Role::Current, Role::Next]);
                    bits[latch] = Some(Bit { latch, current, next });
                    current
                }
                Node::False | Node::And(..) => unreachable!("only inputs and latches are arranged"),
            }));
        }
        let mut readers = vec![0; count];
        for node in aig.nodes() {
            if let Node::And(a, b) = node {
                [a, b].iter().for_each(|operand| readers[operand.node()] += 1);
            }
        }
        for root in roots.iter().chain(aig.latches().iter().map(|latch| &latch.next)) {
            readers[root.node()] += 2;
        }
        let to_current = manager.substitution(bits.iter().flatten().map(|bit| (bit.next, manager.var(bit.current))));
        let to_next = manager.substitution(bits.iter().flatten().map(|bit| (bit.current, manager.var(bit.next))));
        Self { aig, manager, roles, to_current, to_next, bits, functions, readers, visits: vec![0; count], searches: 0 }
    }

    /// The latches that `roots` depend on, now or through other latches, sorted.
    pub fn cone(&mut self, roots: impl IntoIterator<Item = Lit>) -> Vec<Bit> {
        self.searches += 1;
        let (mut found, mut todo) = (Vec::new(), Vec::from_iter(roots));
        while let Some(literal) = todo.pop() {
            if std::mem::replace(&mut self.visits[literal.node()], self.searches) != self.searches {
                match self.aig.nodes()[literal.node()] {
                    Node::And(a, b) => todo.extend([a, b]),
                    Node::Latch(latch) => {
                        found.extend(self.bits[latch]);
                        todo.push(self.aig.latches()[latch].next);
                    }
                    Node::False | Node::Input(_) => {}
                }
            }
        }
        found.sort_unstable();
        found
    }

    /// `literal` as a function of the inputs and the latches' current values.
    pub fn function(&mut self, literal: Lit) -> Result<Bdd> {
        if let Some(known) = &self.functions[literal.node()] {
            return Ok(known.negated_if(literal.is_negated()));
        }
        // A tree of and gates is joined in one go, in the order that suits the variables.
        let (mut operands, mut todo) = (Vec::new(), vec![literal.node()]);
        while let Some(gate) = todo.pop() {
            let Node::And(a, b) = self.aig.nodes()[gate] else { unreachable!("inputs and latches have functions") };
            for operand in [b, a] {
                let node = operand.node();
                if !operand.is_negated() && self.readers[node] == 1 && self.functions[node].is_none() {
                    todo.push(node);
                } else {
                    operands.push(ltlsp_logic::deeper(|| self.function(operand))?);
                }
            }
        }
        let function = self.manager.all(operands)?;
        if self.readers[literal.node()] > 1 {
            self.functions[literal.node()] = Some(function.clone());
        }
        Ok(function.negated_if(literal.is_negated()))
    }

    /// The functions of `literals`, each once, without those that are always true.
    pub fn conditions(&mut self, literals: impl IntoIterator<Item = Lit>) -> Result<Vec<Bdd>> {
        let mut functions = literals.into_iter().map(|literal| self.function(literal)).collect::<Result<Vec<_>>>()?;
        let mut seen = rustc_hash::FxHashSet::default();
        functions.retain(|function| !function.is_true() && seen.insert(function.id()));
        Ok(functions)
    }

    /// For each of `bits`, from the bottom of the order up, the relation between a step and the bit's next value.
    pub fn updates(&mut self, bits: &[Bit]) -> Result<Vec<Bdd>> {
        let mut bits = bits.to_vec();
        bits.sort_by_key(|bit| std::cmp::Reverse(self.manager.level(bit.next)));
        let update = |bit: Bit| self.function(self.aig.latches()[bit.latch].next)?.iff(&self.manager.var(bit.next));
        bits.into_iter().map(update).collect()
    }

    /// The states in which all of `bits` are low.
    pub fn initial(&self, bits: &[Bit]) -> Bdd {
        self.manager.cube(bits.iter().map(|bit| (bit.current, false)))
    }

    /// The steps from `state`, a cube, that meet all of `conditions`.
    pub fn steps_from(&self, state: &Bdd, conditions: &[Bdd]) -> Result<Bdd> {
        let conditions = conditions.iter().map(|condition| condition.restrict(state)).collect::<Result<Vec<_>>>()?;
        self.manager.all(conditions)?.and(state)
    }

    /// A value for every variable, by [`Var::index`], that makes a satisfiable function true.
    pub fn witness(&self, function: &Bdd) -> Vec<bool> {
        let mut values = vec![false; self.roles.len()];
        for (var, value) in function.pick().expect("only satisfiable functions are asked for a witness") {
            values[var.index()] = value;
        }
        values
    }

    /// The one state of `bits` that `values` describe.
    pub fn state(&self, bits: &[Bit], values: &[bool]) -> Bdd {
        self.manager.cube(bits.iter().map(|bit| (bit.current, values[bit.current.index()])))
    }
}
