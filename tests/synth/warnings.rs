//! The warnings that `synth` shares with `check`.

use crate::support::{Run, ltlsp, run};

fn run_on_text(arguments: &str, properties: &str) -> Run {
    run(ltlsp().args(arguments.split(' ')), format!(".inputs a b\n.outputs x y\nG (y <-> b)\n{properties}\n"))
}

fn list_warnings(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.starts_with("warning[")).collect()
}

#[test]
fn synth_prints_the_warnings_of_check_on_standard_error() {
    for (code, properties) in [
        ("contradictory-assumptions", "assume G F a\nassume F G !a\nG (x <-> X a)"),
        ("breakable-assumption", "assume G F x\nG (x <-> X a)"),
        ("breakable-assumption", "assume G (a -> (a U x))\nG (a -> F x)"),
        ("dead-trigger", "assume G !a\nG (a -> X x)"),
        ("initial-only", "a -> x"),
        ("unused-signal", "G F x"),
        ("duplicate-property", "G (a -> x)\nG (a -> x)"),
    ] {
        let checked = run_on_text("check - --timeout 120", properties);
        let result = run_on_text("synth - --engine symbolic", properties);
        assert!(result.code == Some(0) && result.stdout.starts_with("REALIZABLE\naag "), "{result:?}");
        assert!(
            result.stderr.contains(&format!("warning[{code}]")) && !result.stdout.contains("warning"),
            "{result:?}"
        );
        assert_eq!(list_warnings(&result.stderr), list_warnings(&checked.stdout));
        let silenced = run_on_text(&format!("synth - --engine symbolic --disable {code}"), properties);
        assert!(silenced.code == Some(0) && !silenced.stderr.contains(code), "{silenced:?}");
    }
}

#[test]
fn the_lints_are_printed_whatever_the_verdict() {
    let result = run_on_text("synth - --engine symbolic", "G F a");
    assert!(result.code == Some(1) && result.stderr.starts_with("warning[unused-signal]"), "{result:?}");
}

#[test]
fn a_formula_gets_the_vacuity_warnings() {
    let result = run(ltlsp().args(["synth", "-f", "G F x -> G (x <-> X a)", "--ins", "a", "--engine", "symbolic"]), "");
    assert!(result.stderr.starts_with("warning[breakable-assumption]"), "{result:?}");
}

#[test]
fn realizability_runs_no_vacuity_check() {
    let properties = "assume G F a\nassume F G !a\nG F x";
    assert!(run_on_text("synth - --verbose --engine symbolic", properties).stderr.contains("checked for vacuity"));
    let result = run_on_text("synth - --verbose --realizability", properties);
    assert!(result.code == Some(0) && !result.stderr.contains("vacuity"), "{result:?}");
}

#[test]
fn an_empty_formula_is_an_error() {
    for formula in ["", " \t", "\n", "# G a", "/* G a */", "// G a\n"] {
        for options in [&["--ins=a"][..], &["--ins=a", "--realizability"], &[]] {
            let result = run(ltlsp().args(["synth", "-f", formula]).args(options), "");
            assert_eq!((result.code, &*result.stdout), (Some(2), ""), "{result:?}");
            assert!(result.stderr.contains("the formula is empty"), "{result:?}");
        }
    }
}

#[test]
fn a_file_without_a_property_gets_a_warning() {
    let tlsf =
        r#"INFO { TITLE: "" DESCRIPTION: "" SEMANTICS: Mealy TARGET: Mealy } MAIN { INPUTS { a; } OUTPUTS { x; } }"#;
    for text in [".inputs a\n.outputs x\n# G x\n", tlsf] {
        for arguments in ["check -", "synth - --engine symbolic", "synth - --realizability"] {
            let result = run(ltlsp().args(arguments.split(' ')), text);
            let output = format!("{}{}", result.stdout, result.stderr);
            assert!(result.code == Some(0) && output.contains("warning[no-properties]"), "{result:?}");
        }
    }
}

#[test]
fn the_advice_for_a_missing_operator_applies_to_a_formula() {
    for formula in ["G a\nG x", "G a G x", "G a; G x"] {
        let result = run(ltlsp().args(["synth", "--ins=a", "-f", formula]), "");
        assert!(result.code == Some(2) && result.stderr.contains("`&&`, or in a file"), "{result:?}");
    }
}
