//! `synth --engine neural` on the embedded back end.

use std::process::Command;

use crate::support::{files, repository};
use crate::{arbiter, expect, ltlsp};

fn synth(formula: &str, inputs: &str, outputs: &str) -> Command {
    let mut command = ltlsp();
    command.args(["synth", "-f", formula, "--ins", inputs, "--outs", outputs]);
    command
}

/// A specification whose smallest controller has `length` latches.
fn delay_line(length: usize) -> Command {
    synth(&format!("G (r <-> X[{length}] g)"), "r", "g")
}

#[test]
fn a_circuit_from_a_short_game_does_not_load_the_model_unless_a_search_is_requested() {
    let directory = tempfile::tempdir().unwrap();
    let result = expect(delay_line(10).env("LTLSP_MODEL", directory.path()), 0, &["symbolic engine"]);
    assert!(!result.stderr.contains("model"), "{result:?}");
    expect(delay_line(2).args(["--beam", "4"]).env("LTLSP_MODEL", directory.path()), 0, &["cannot use the model"]);
}

#[test]
fn doctor_times_the_embedded_back_end_and_compares_it_with_exact_arithmetic() {
    let phrases = ["CPU (embedded back end): loaded in", "arbiter", "checked circuit", "log-probabilities agree"];
    expect(ltlsp().args(["doctor", "--benchmark"]), 0, &phrases);
}

#[test]
fn the_network_finds_the_one_latch_arbiter() {
    expect(&mut arbiter(), 0, &["REALIZABLE\naag 3 2 1 2 0\n", "neural engine", "embedded back end"]);
}

#[test]
fn a_counter_strategy_names_every_declared_signal() {
    let mut command = synth("G (g <-> X r)", "r,idle", "g,spare");
    expect(command.args(["--engine", "neural"]), 1, &["UNREALIZABLE\naag ", "i0 g\ni1 spare\n", "o0 r\no1 idle\n"]);
}

#[test]
fn a_moore_controller_does_not_read_the_current_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("moore.json");
    let text = r#"{"semantics": "moore", "inputs": ["r"], "outputs": ["g"], "assumptions": [],
        "guarantees": ["G (r -> F g)", "G (r -> X g)", "G (!r -> X !g)"]}"#;
    std::fs::write(&file, text).unwrap();
    expect(
        ltlsp().args(["synth", "--engine", "neural", "--beam", "16"]).arg(file),
        0,
        &["REALIZABLE\naag 2 1 1 1 0\n"],
    );
}

#[test]
fn a_strict_specification_reaches_the_network() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("strict.tlsf");
    let text = r#"INFO { TITLE: "" DESCRIPTION: "" SEMANTICS: Mealy,Strict TARGET: Mealy }
        MAIN { INPUTS { r; } OUTPUTS { g; } REQUIRE { r -> X !r; } ASSERT { r <-> X g; g -> X !g; } }"#;
    std::fs::write(&file, text).unwrap();
    expect(ltlsp().args(["synth", "--engine", "neural"]).arg(file), 0, &["neural engine"]);
}

#[test]
fn sixteen_inputs_and_sixteen_outputs_fit() {
    let names = |stem| (0..16).map(|index| format!("{stem}{index}")).collect::<Vec<_>>().join(",");
    let responses: Vec<_> = (0..16).map(|index| format!("G (r{index} -> F g{index})")).collect();
    let mut command = synth(&responses.join(" && "), &names("r"), &names("g"));
    expect(command.args(["--engine", "neural", "--beam", "16"]), 0, &["REALIZABLE\naag 16 16 0 16 0\n"]);
}

#[test]
fn a_model_in_a_folder_replaces_the_built_in_one_and_a_damaged_one_costs_only_the_network() {
    let folder = tempfile::tempdir().unwrap();
    let (model, original) = (folder.path(), repository("models/network"));
    let restore = || files(&original).iter().for_each(|name| _ = std::fs::copy(original.join(name), model.join(name)));
    let refused = |reason: &str| {
        let phrases = ["cannot use the model in", model.to_str().unwrap(), reason];
        expect(arbiter().env("LTLSP_MODEL", model), 2, &phrases);
        expect(ltlsp().arg("doctor").env("LTLSP_MODEL", model), 1, &phrases);
        expect(delay_line(1).args(["--beam", "4"]).env("LTLSP_MODEL", model), 0, &["warning: cannot use the model"]);
    };
    refused("No such file");
    restore();
    expect(arbiter().env("LTLSP_MODEL", model), 0, &["neural engine"]);
    expect(arbiter().env("LTLSP_MODEL", ".").current_dir(model), 2, &["must be absolute"]);
    for name in ["weights.data", "step.int8.onnx"] {
        let bytes = std::fs::read(original.join(name)).unwrap();
        std::fs::write(model.join(name), &bytes[..bytes.len() / 2]).unwrap();
        refused("");
        restore();
    }
    // Nonsense of the right length loads, and the checker refuses all that it proposes.
    let length = original.join("weights.data").metadata().unwrap().len();
    std::fs::write(model.join("weights.data"), vec![0xff; length as usize]).unwrap();
    expect(arbiter().env("LTLSP_MODEL", model), 3, &["none of the network's circuits passed"]);
    expect(ltlsp().args(["doctor", "--benchmark"]).env("LTLSP_MODEL", model), 1, &["DISAGREE"]);
}

#[test]
fn a_specification_beyond_a_limit_is_refused_by_name_or_goes_to_the_other_engine() {
    let inputs: Vec<_> = (0..17).map(|index| format!("r{index}")).collect();
    let wide = || synth(&format!("G ({} -> g)", inputs.join(" && ")), &inputs.join(","), "g");
    expect(wide().args(["--engine", "neural", "--beam", "4"]), 3, &["at most 16 inputs", "uses 17"]);
    expect(&mut wide(), 0, &["symbolic engine"]);
}

#[test]
fn demanding_cuda_without_it_is_an_error() {
    for mut command in [arbiter(), delay_line(1)] {
        expect(command.args(["--device", "cuda"]), 2, &["cannot run the network on CUDA", "ltlsp doctor"]);
    }
}

#[test]
fn doctor_says_how_to_get_what_is_missing() {
    let advice = ["back end: embedded", "GPU: not used", "onnxruntime-gpu", "checker: built-in only", "nuxmv.fbk.eu"];
    expect(ltlsp().arg("doctor"), 0, &advice);
}

#[cfg(unix)]
#[test]
fn doctor_identifies_the_outside_checker() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let doctor = |name: &str, script: Option<&str>| {
        let program = folder.path().join(name);
        if let Some(script) = script {
            std::fs::write(&program, format!("#!/bin/sh\n{script}\n")).unwrap();
            std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();
        }
        let mut command = ltlsp();
        command.arg("doctor").env("LTLSP_CHECKER_PATH", program);
        command
    };
    expect(&mut doctor("good", Some("echo 'This is nuXmv 2.1.0 (mock)'")), 0, &["built-in, and nuXmv 2.1.0 at"]);
    expect(&mut doctor("other", Some("echo hello")), 1, &["checker: broken", "neither nuXmv nor NuSMV"]);
    expect(&mut doctor("absent", None), 1, &["checker: broken", "is not a program"]);
}
