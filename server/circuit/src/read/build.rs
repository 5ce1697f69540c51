//! From numbered entries, in any order, to a graph.

use rustc_hash::FxHashMap;

use super::parse::{Entry, Netlist, Port};
use super::{ARBITRARY, ReadError, fault};
use crate::{Aig, Lit};

#[derive(Clone, Copy)]
enum Definition<'a> {
    Built(Lit),
    Waiting(&'a Entry),
    /// A gate whose operands are being built.
    Open(&'a Entry),
}

struct Builder<'a> {
    aig: Aig,
    /// By even literal.
    definitions: FxHashMap<u32, Definition<'a>>,
}

impl<'a> Builder<'a> {
    fn define(&mut self, line: usize, literal: u32, definition: Definition<'a>) -> Result<(), ReadError> {
        if literal < 2 || literal & 1 == 1 {
            return fault(line, format!("an input, latch or gate needs an even literal above 0, not {literal}"));
        }
        match self.definitions.insert(literal, definition) {
            Some(_) => fault(line, format!("literal {literal} is defined twice")),
            None => Ok(()),
        }
    }

    fn built(&self, literal: u32) -> Option<Lit> {
        match self.definitions.get(&(literal & !1))? {
            Definition::Built(built) => Some(built.negated_if(literal & 1 == 1)),
            _ => None,
        }
    }

    /// Builds the gates under `root`, which is read on `line`.
    fn resolve(&mut self, line: usize, root: u32) -> Result<Lit, ReadError> {
        let mut path: Vec<&Entry> = Vec::new();
        loop {
            let (line, wanted) = match path.last() {
                None => match self.built(root) {
                    Some(built) => return Ok(built),
                    None => (line, root),
                },
                Some(&&Entry { line, literals: [gate, left, right] }) => match (self.built(left), self.built(right)) {
                    (Some(left), Some(right)) => {
                        self.definitions.insert(gate, Definition::Built(self.aig.and(left, right)));
                        path.pop();
                        continue;
                    }
                    (None, _) => (line, left),
                    (_, None) => (line, right),
                },
            };
            match self.definitions.get(&(wanted & !1)) {
                Some(&Definition::Waiting(gate)) => {
                    self.definitions.insert(wanted & !1, Definition::Open(gate));
                    path.push(gate);
                }
                Some(Definition::Open(gate)) => {
                    return fault(gate.line, format!("gate {} depends on itself with no latch between", wanted & !1));
                }
                _ => return fault(line, format!("literal {wanted} is not an input, a latch or a gate")),
            }
        }
    }
}

fn name<'a>(port: &'a Port, kind: &str, index: usize) -> Result<&'a str, ReadError> {
    match &port.name {
        Some(name) => Ok(name),
        None => {
            let flags = "or write the file with `write_aiger -symbols` in Yosys or `write_aiger -s` in ABC";
            fault(port.line, format!("{kind} {index} has no name; add a line `{}{index} NAME`, {flags}", &kind[..1]))
        }
    }
}

pub(super) fn build(netlist: &Netlist) -> Result<Aig, ReadError> {
    if let Some(first) = netlist.faults.first() {
        return Err(first.clone());
    }
    let definitions = FxHashMap::from_iter([(0, Definition::Built(Lit::FALSE))]);
    let mut builder = Builder { aig: Aig::default(), definitions };
    for (index, port) in netlist.inputs.iter().enumerate() {
        let input = builder.aig.add_input(name(port, "input", index)?);
        builder.define(port.line, port.literal, Definition::Built(input))?;
    }
    let mut started = None;
    let mut stores = Vec::new();
    for &Entry { line, literals: [literal, _, reset] } in &netlist.latches {
        let aig = &mut builder.aig;
        // A latch that starts at 1 is stored inverted.
        let store = aig.add_latch().negated_if(reset == 1);
        let value = if reset < 2 {
            store
        } else if reset == literal {
            let started = *started.get_or_insert_with(|| aig.add_latch());
            aig.set_next(started, Lit::TRUE);
            let first = aig.add_input(ARBITRARY);
            aig.ite(started, store, first)
        } else {
            return fault(line, format!("a reset value is 0, 1 or the latch's own literal, not {reset}"));
        };
        builder.define(line, literal, Definition::Built(value))?;
        stores.push(store);
    }
    for gate in &netlist.gates {
        builder.define(gate.line, gate.literals[0], Definition::Waiting(gate))?;
    }
    for gate in &netlist.gates {
        builder.resolve(gate.line, gate.literals[0])?;
    }
    for (latch, store) in netlist.latches.iter().zip(stores) {
        let next = builder.resolve(latch.line, latch.literals[1])?;
        builder.aig.set_next(store, next);
    }
    for (index, port) in netlist.outputs.iter().enumerate() {
        let value = builder.resolve(port.line, port.literal)?;
        builder.aig.add_output(name(port, "output", index)?, value);
    }
    Ok(builder.aig)
}
