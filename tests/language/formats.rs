//! What a file's extension, its `.part` file and the options say about how it is read.

use std::path::Path;

use serde_json::json;

use crate::support::{Run, ltlsp, run};
use crate::{folder, json, ltlsp_in};

/// Realizable only on finite words, where `X` is weak.
const PREDICTION: &str = ".inputs coin\n.outputs vend\nG (vend <-> X coin) & vend\n";
/// Realizable only under Mealy semantics.
const COPY: &str = ".inputs a\n.outputs b\nG (a <-> b)\n";
const TLSF: &str = "INFO { TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: Mealy TARGET: Mealy }
    MAIN { INPUTS { a; } OUTPUTS { b; } ASSERT { a <-> b; } }";
const BOSY: &str = r#"{"semantics": "moore", "inputs": ["a"], "outputs": ["b"], "guarantees": ["X[!] b"]}"#;

fn solve_formula(formula: &str) -> Run {
    run(ltlsp().args(["synth", "--realizability", "--ins", "a", "-f", formula]), "")
}

#[track_caller]
fn assert_prints(directory: &Path, command: &str, code: i32, expected: &str) {
    let run = ltlsp_in(directory, command, "");
    let output = format!("{}{}", run.stdout, run.stderr);
    assert!(run.code == Some(code) && output.contains(expected), "{command}: {run:?}");
}

#[test]
fn ltlf_files_are_read_on_finite_words() {
    let strong = PREDICTION.replace("X coin", "X[!] coin");
    let files = [("a.ltl", PREDICTION), ("b.ltlf", PREDICTION), ("c.LTLF", "X[!] v"), ("c.part", ".outputs v")];
    let directory = folder(&[&files[..], &[("d.ltlf", &strong)]].concat());
    let report = json(&ltlsp_in(directory.path(), "check . --format json --no-explain --timeout 120", ""));
    let verdicts: Vec<_> = report.as_array().unwrap().iter().map(|file| &file["verdict"]).collect();
    assert_eq!(verdicts, ["unrealizable", "realizable", "realizable", "unrealizable"]);
    let converted = json(&ltlsp_in(directory.path(), "convert c.LTLF --to json", ""));
    let expected =
        json!({"inputs": [], "outputs": ["v"], "semantics": "mealy", "finite": true, "formula": "(X[!] \"v\")"});
    assert_eq!(converted, expected);
}

#[test]
fn the_semantics_options_reach_every_command() {
    let wire = "aag 1 1 0 1 0\n2\n2\ni0 a\no0 b\n";
    let directory = folder(&[("copy.ltl", COPY), ("predict.ltl", PREDICTION), ("wire.aag", wire), ("x.bosy", BOSY)]);
    for (command, code, expected) in [
        ("synth copy.ltl --realizability --semantics mealy", 0, "REALIZABLE"),
        ("synth copy.ltl --realizability --semantics=Moore", 1, "UNREALIZABLE"),
        ("synth -f G(a<->b) --ins a --realizability --semantics moore", 1, "UNREALIZABLE"),
        ("synth predict.ltl --engine symbolic --checker builtin --finite", 0, "__SigAlive__"),
        ("check copy.ltl --no-explain --semantics moore", 1, "copy.ltl: unrealizable"),
        ("check predict.ltl --no-explain --finite", 0, "predict.ltl: realizable"),
        ("verify copy.ltl wire.aag --checker builtin", 0, "HOLDS"),
        ("verify copy.ltl wire.aag --checker builtin --semantics moore", 1, "at the same step"),
        ("verify copy.ltl wire.aag --checker builtin --finite", 2, "missing output \"__SigAlive__\""),
        ("convert copy.ltl --to basic --finite --semantics moore", 0, "Moore,Finite"),
        ("convert x.bosy --to basic --finite --semantics moore", 0, "(X[!] b)"),
    ] {
        assert_prints(directory.path(), command, code, expected);
    }
}

#[test]
fn an_option_that_contradicts_the_file_is_an_error() {
    let directory = folder(&[("x.tlsf", TLSF), ("x.bosy", BOSY)]);
    for (command, code, expected) in [
        ("convert x.tlsf --to json --semantics mealy", 0, "mealy"),
        ("convert x.tlsf --to json --semantics moore", 2, "`--semantics moore` contradicts this file"),
        ("convert x.tlsf --to json --finite", 2, "`--finite` contradicts this file"),
        ("convert x.bosy --to json --semantics mealy", 2, "whose semantics is Moore"),
    ] {
        assert_prints(directory.path(), command, code, expected);
    }
}

#[test]
fn a_line_break_in_a_formula_option_is_white_space() {
    for (formula, code) in [
        ("G (a ->\n   F b)\n", 0),
        ("G b\r\n| F !b & G a", 0),
        ("G b # é\n& F !b // two\n", 1),
        ("G b /* one\ntwo */ &\nF !b", 1),
        ("G b\nF a", 2),
        (".outputs b\nG b\nF !b", 1),
        ("assume G a\nG a", 0),
    ] {
        assert_eq!(solve_formula(formula).code, Some(code), "{formula}");
    }
    assert!(solve_formula("G (a ->\n  F $)").stderr.contains("<formula>:2:5"));
}

#[test]
fn a_list_of_a_part_file_may_span_lines() {
    let directory = folder(&[("x.ltl", "G (a <-> c)"), ("x.part", ".inputs a\n  b\n.outputs\n  c d\n")]);
    let converted = json(&ltlsp_in(directory.path(), "convert x.ltl --to json", ""));
    assert_eq!([&converted["inputs"], &converted["outputs"]], [&json!(["a", "b"]), &json!(["c", "d"])]);
}

#[test]
fn a_misspelt_name_has_a_fix() {
    for (text, verdict, title) in [
        (".inputs req Err\nG (req -> g)\nG (err -> !g)", "invalid", "Change to `Err`"),
        (".inputs request\nG (reqest -> F grant)", "valid", "Change to `request`"),
        (".inputs request\n.outputs grant\nG (request -> Fgrnt)", "invalid", "Change to `grant`"),
    ] {
        let report = json(&ltlsp_in(Path::new("."), "check - --no-solve --disable unused-signal --format json", text));
        assert_eq!([&report[0]["verdict"], &report[0]["diagnostics"][0]["fixes"][0]["title"]], [verdict, title]);
    }
}

#[test]
fn converting_to_bosy_reports_lowercased_names() {
    let run = ltlsp_in(Path::new("."), "convert - --to bosy", ".inputs Req\n.outputs ACK\nG (Req -> ACK)");
    assert_eq!(json(&run)["guarantees"], json!(["(G (req -> ack))"]));
    assert!(run.stderr.contains("`Req` is written `req`, and 1 more"), "{run:?}");
}
