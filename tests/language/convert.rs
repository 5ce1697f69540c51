//! `ltlsp convert`.

use serde_json::json;

use crate::support::{Run, repository};
use crate::{json, ltlsp_in};

fn convert(arguments: &str, input: &str) -> Run {
    ltlsp_in(&repository("examples"), &format!("convert {arguments}"), input)
}

#[test]
fn json_has_the_assembled_formula() {
    let expected = json!({
        "inputs": ["request_0"], "outputs": ["grant_0"], "semantics": "mealy", "finite": false,
        "formula": r#"((G (true && ("request_0" -> (F "grant_0")))) && ((! "grant_0") W "request_0"))"#,
    });
    assert_eq!(json(&convert("arbiter.tlsf --param n=1 --to json", "")), expected);
}

#[test]
fn each_format_reads_back_from_standard_input() {
    let original = json(&convert("pump.ltl --to json", ""));
    for format in ["ltl", "basic", "bosy"] {
        let text = convert(&format!("pump.ltl --to {format}"), "").stdout;
        assert_eq!(json(&convert("- --to json", &text)), original, "{text}");
    }
}

#[test]
fn smv_says_who_drives_what() {
    let text = convert("handshake.json --to smv", "").stdout;
    let header = "-- inputs: [\"request\"]\n-- outputs: [\"acknowledge\"]\n-- semantics: Moore\nMODULE main\n";
    assert!(text.starts_with(header) && text.contains("LTLSPEC"), "{text}");
}

#[test]
fn a_refusal_gives_its_reason_and_no_output() {
    let past = std::fs::read_to_string(repository("examples/arbiter.tlsf")).unwrap().replace(" F ", " O ");
    for (arguments, input, reason) in [
        ("- --to json", past.as_str(), "no past operators"),
        ("parcel.tlsf --to bosy", "", "words are finite"),
        ("crossing.tlsf --to ltl", "", "Moore"),
        ("- --to basic", ".inputs \"a b\"", "\"a b\" has no name in TLSF"),
        ("arbiter.tlsf --to ltl --param m=2", "", "no parameter `m`"),
        ("arbiter.tlsf --to ltl --param n=two", "", "whole number"),
        ("- --to ltl", "G a", "--ins"),
    ] {
        let run = convert(arguments, input);
        assert!(run.code == Some(2) && run.stdout.is_empty() && run.stderr.contains(reason), "{run:?}");
    }
}
