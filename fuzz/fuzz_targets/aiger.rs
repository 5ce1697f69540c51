//! AIGER, ASCII and binary: the reader, the writers and the editor's features.
#![no_main]

use ltlsp_circuit::{Aig, Format, Simulator, read, write};
use ltlsp_ide::aiger::Circuit;

/// The steps over which two circuits are compared.
const STEPS: usize = 8;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        edit(text);
    }
    let Ok(file) = read(bytes) else { return };
    for format in [Format::Aag, Format::Aig] {
        let written = write(&file.aig, format);
        let again = read(&written).expect("what is written can be read").aig;
        assert_eq!(run(&again, bytes), run(&file.aig, bytes), "the circuit behaves as before");
        assert_eq!(write(&again, format), written, "a second round changes nothing");
    }
    for format in [Format::Verilog, Format::Dot, Format::Svg] {
        String::from_utf8(write(&file.aig, format)).expect("an export is UTF-8");
    }
});

/// The outputs at each step, for inputs drawn from `noise`.
fn run(aig: &Aig, noise: &[u8]) -> Vec<Vec<bool>> {
    let (mut simulator, mut bits) = (Simulator::new(aig), noise.iter().cycle().map(|byte| byte.count_ones() % 2 == 1));
    let step = |_| {
        simulator.step(&Vec::from_iter(bits.by_ref().take(aig.inputs().len())));
        simulator.outputs()
    };
    (0..STEPS).map(step).collect()
}

fn edit(text: &str) {
    let circuit = Circuit::new(text.into());
    let mut spans: Vec<_> = circuit.diagnostics().iter().map(|diagnostic| diagnostic.span).collect();
    for cursor in (0..=4).map(|quarter| text.floor_char_boundary(text.len() * quarter / 4)) {
        circuit.hover(cursor);
        spans.extend(circuit.references(cursor).into_iter().chain(circuit.definition(cursor)));
    }
    assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{spans:?} lie in the text");
}
