//! `synth --engine neural` without `--beam`, on specifications that one plain search cannot solve.

use crate::support::shared;
use crate::{expect, ltlsp};

/// Solves the `.ltl` file `text`, and checks that one plain search refuses it with `refusal`.
#[track_caller]
fn solve_beyond_limit(text: &str, refusal: &str, code: i32) -> String {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("specification.ltl");
    std::fs::write(&file, text).unwrap();
    expect(ltlsp().args(["synth", "--engine", "neural", "--beam", "4"]).arg(&file), 3, &[refusal]);
    expect(ltlsp().args(["synth", "--engine", "neural"]).arg(&file), code, &["from the neural engine"]).stderr
}

fn join_numbered(count: usize, separator: &str, format: impl Fn(usize) -> String) -> String {
    (0..count).map(format).collect::<Vec<_>>().join(separator)
}

#[test]
fn monitors_replace_past_operators() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("past.tlsf");
    let text = r#"INFO { TITLE: "" DESCRIPTION: "" SEMANTICS: Mealy TARGET: Mealy }
        MAIN { INPUTS { start; stop; } OUTPUTS { run; } ASSERT { run <-> (!stop S start); } }"#;
    std::fs::write(&file, text).unwrap();
    expect(ltlsp().args(["synth", "--engine", "neural", "--beam", "4"]).arg(&file), 3, &["past operator"]);
    expect(
        ltlsp().args(["synth", "--engine", "neural"]).arg(&file),
        0,
        &["1 latch and 2 gates, from the neural engine"],
    );
}

#[test]
fn independent_components_are_solved_one_by_one() {
    let rules = join_numbered(40, "\n", |index| format!("G (r{index} <-> X g{index})"));
    let text = format!(".inputs {}\n{rules}", join_numbered(40, " ", |index| format!("r{index}")));
    assert!(solve_beyond_limit(&text, "uses 40", 0).contains("40 latches and 0 gates"));
}

#[test]
fn signals_of_one_polarity_do_not_count_towards_the_limits() {
    let list_inputs = |separator| join_numbered(30, separator, |index| format!("r{index}"));
    let text = format!(".inputs {}\nG ({} -> F g)\nG F !g", list_inputs(" "), list_inputs(" && "));
    assert!(solve_beyond_limit(&text, "uses 30", 0).contains("1 latch and 0 gates"));
}

#[test]
fn a_subset_holds_the_conflict_of_a_wide_specification() {
    let rules = join_numbered(20, "\n", |index| format!("G (r{index} && on <-> g{index})"));
    let text = format!(".inputs {}\n{rules}\nG (on <-> X r0)", join_numbered(20, " ", |index| format!("r{index}")));
    solve_beyond_limit(&text, "uses 20", 1);
}

#[test]
fn finite_words_are_refused_by_name() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("finite.tlsf");
    let text = r#"INFO { TITLE: "" DESCRIPTION: "" SEMANTICS: Finite,Mealy TARGET: Mealy }
        MAIN { INPUTS { r; } OUTPUTS { g; } GUARANTEE { r <-> g; } }"#;
    std::fs::write(&file, text).unwrap();
    expect(ltlsp().args(["synth", "--engine", "neural"]).arg(&file), 3, &["only specifications on infinite words"]);
}

#[test]
#[ignore = "needs the sample designs"]
fn designs_that_need_gates_get_checked_circuits() {
    for name in ["arbiter_final", "arbiter_ignores_requests", "round_robin", "skid_buffer"] {
        let file = shared(&format!("samples/designs/{name}.tlsf"));
        expect(ltlsp().args(["synth", "--engine", "neural"]).arg(file), 0, &["from the neural engine"]);
    }
}

#[test]
fn a_component_beyond_the_network_does_not_hide_an_unrealizable_one() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("mixed.tlsf");
    let text = r#"INFO { TITLE: "" DESCRIPTION: "" SEMANTICS: Mealy TARGET: Mealy }
        MAIN { INPUTS { r; s; } OUTPUTS { a; b; } ASSERT { a <-> Y F r; b <-> X s; } }"#;
    std::fs::write(&file, text).unwrap();
    expect(ltlsp().args(["synth", "--engine", "neural"]).arg(&file), 1, &["from the neural engine"]);
}
