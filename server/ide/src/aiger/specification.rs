//! Which specification a circuit belongs to.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use ltlsp_circuit::read::{Netlist, read_bytes};
use ltlsp_logic::ALIVE;
use ltlsp_spec::{Context, analyse};
use ltlsp_syntax::{Language, parse, read_text};

/// The saved specification beside `NAME.aag`, `NAME.counter.aag`, or a numbered one such as `NAME.2.aag`.
///
/// Among several, such as `NAME.tlsf` and `NAME.ltl`, the first whose signals are the circuit's ports wins.
pub fn specification_of(circuit: &Path) -> Option<PathBuf> {
    let shorter = |path: &PathBuf| {
        let stem = PathBuf::from(path.file_stem()?);
        let tag = stem.extension()?.to_str()?;
        (tag == "counter" || tag.parse::<u32>().is_ok()).then(|| path.with_file_name(&stem))
    };
    let candidates: Vec<_> = std::iter::successors(Some(circuit.to_owned()), shorter)
        .flat_map(|path| ["tlsf", "ltl", "ltlf", "json", "bosy"].map(|extension| path.with_extension(extension)))
        .filter(|path| path.is_file())
        .collect();
    let ports = (candidates.len() > 1).then(|| ports(circuit)).flatten();
    let fitting = candidates.iter().find(|candidate| ports.is_some() && signals(candidate) == ports);
    fitting.or(candidates.first()).cloned()
}

fn ports(circuit: &Path) -> Option<BTreeSet<String>> {
    let Netlist { inputs, outputs, .. } = Netlist::parse(&File::open(circuit).and_then(read_bytes).ok()?);
    Some(inputs.into_iter().chain(outputs).filter_map(|port| port.name).filter(|name| name != ALIVE).collect())
}

fn signals(specification: &Path) -> Option<BTreeSet<String>> {
    let text = File::open(specification).and_then(read_text).ok()?;
    let syntax = parse(Language::of_path(specification)?, &text);
    let context = Context::for_file(specification, syntax.language);
    let problem = analyse(&syntax, &context).specification?.problem;
    Some(problem.signals().iter().map(|signal| signal.name.clone()).collect())
}
