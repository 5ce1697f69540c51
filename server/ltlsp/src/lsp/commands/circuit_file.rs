//! The file that holds a specification's generated circuit.

use std::path::{Path, PathBuf};

use ltlsp_ide::parameters::Overrides;
use ltlsp_logic::Problem;
use ltlsp_synth::{Answer, CheckedCircuit, Method, Verdict};

use super::file_name;
use crate::lsp::circuit::{NeuralOrigin, Provenance};
use crate::lsp::sealed::{AIGER_COMMENT, Draft, Place};
use crate::worker::{Circuit, Solution};

fn get_output_location(source: PathBuf, overrides: &Overrides, verdict: Verdict) -> Place {
    let mut infix: String = overrides.iter().map(|(name, value)| format!("{name}={value}.")).collect();
    infix += if verdict == Verdict::Realizable { "" } else { "counter." };
    Place { source, infix, extension: "aag", comment: AIGER_COMMENT }
}

/// Writes `circuit`, which belongs to `solution`, beside `source` under a temporary name.
pub(super) fn write_circuit(
    source: PathBuf,
    overrides: Overrides,
    problem: &Problem,
    solution: &Solution,
    Circuit { aiger, checkers, .. }: &Circuit,
) -> std::io::Result<Draft> {
    let location = get_output_location(source, &overrides, solution.verdict);
    let mut provenance = Provenance::new(file_name(&location.source), overrides, problem, solution.verdict);
    provenance.network = (solution.method == Method::Neural)
        .then(|| NeuralOrigin { device: solution.device.clone(), checkers: checkers.clone() });
    Draft::write(location, format!("{aiger}c\n{provenance}\n").into_bytes())
}

/// The unchanged file beside `source` in which the neural engine's circuit for `problem` was written, if there is one.
pub(super) fn find_neural_circuit(
    source: &Path,
    overrides: &Overrides,
    problem: &Problem,
) -> Option<(PathBuf, Solution)> {
    [Verdict::Realizable, Verdict::Unrealizable].into_iter().find_map(|verdict| {
        let path = get_output_location(source.into(), overrides, verdict).find_target().ok()?;
        let text = std::fs::read_to_string(&path).ok()?;
        let provenance = Provenance::of(&text).filter(|it| it.network.is_some() && it.is_of(problem))?;
        let NeuralOrigin { device, checkers } = provenance.network?;
        let circuit = Some(CheckedCircuit { aig: ltlsp_circuit::read(text.as_bytes()).ok()?.aig, checkers });
        Some((path, Answer { verdict, method: Method::Neural, device, circuit, warnings: Vec::new() }.into()))
    })
}
