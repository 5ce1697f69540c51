//! What is wrong with a circuit, and what is idle in it.

use ltlsp_circuit::ReadError;
use ltlsp_spec::limits;
use ltlsp_syntax::{Code, Diagnostic, Severity};
use rustc_hash::FxHashSet;

use super::{Circuit, Line};

impl Circuit {
    /// Everything to mark in the text.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let error = |fault: &ReadError| Diagnostic::new(Code::Aiger, self.line(fault.line), &fault.message);
        if !self.netlist.faults.is_empty() {
            return self.netlist.faults.iter().map(error).collect();
        }
        // AIGER allows ports without names. Only a comparison with a specification needs them.
        let (mut named, mut nameless) = (self.netlist.clone(), Vec::new());
        for (letter, ports) in [('i', &mut named.inputs), ('o', &mut named.outputs)] {
            for (index, port) in ports.iter_mut().enumerate().filter(|(_, port)| port.name.is_none()) {
                port.name = Some(String::new());
                if nameless.len() == limits::DIAGNOSTICS {
                    continue;
                }
                let warning = Diagnostic::new(Code::Aiger, self.line(port.line), "this port has no name");
                let advice = format!("to verify the circuit, add a line `{letter}{index} NAME` after the gates");
                nameless.push(Diagnostic { severity: Severity::Warning, ..warning.advise(advice) });
            }
        }
        let mut found = named.build().map_or_else(|fault| vec![error(&fault)], |_| self.unused());
        found.append(&mut nameless);
        found.truncate(limits::DIAGNOSTICS);
        found
    }

    fn unused(&self) -> Vec<Diagnostic> {
        let mut pending: Vec<u32> = self.netlist.outputs.iter().map(|output| output.literal).collect();
        let mut used = FxHashSet::default();
        while let Some(literal) = pending.pop() {
            match self.defined(literal).filter(|_| used.insert(literal / 2)) {
                Some(Line::Latch(index)) => pending.push(self.netlist.latches[index].literals[1]),
                Some(Line::Gate(index)) => pending.extend(&self.netlist.gates[index].literals[1..]),
                _ => {}
            }
        }
        let latches = self.netlist.latches.iter().map(|latch| (latch, "latch"));
        (latches.chain(self.netlist.gates.iter().map(|gate| (gate, "gate"))))
            .filter(|(entry, _)| !used.contains(&(entry.literals[0] / 2)))
            .take(limits::DIAGNOSTICS)
            .map(|(entry, kind)| {
                Diagnostic::new(Code::UnusedGate, self.line(entry.line), format!("no output depends on this {kind}"))
            })
            .collect()
    }
}
