//! Specifications on which a plausible shortcut gives the wrong verdict.

use crate::support::{Run, ltlsp, run};

fn synth(semantics: &str, target: &str, body: &str) -> Run {
    let text = format!(
        "INFO {{ TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: {semantics} TARGET: {target} }}
         MAIN {{ INPUTS {{ door; key; }} OUTPUTS {{ bell; lock; }} {body}"
    );
    run(ltlsp().args(["synth", "-", "--engine", "symbolic"]), text)
}

#[track_caller]
fn check(semantics: &str, sections: &str, realizable: bool) {
    let answer = synth(semantics, "Mealy", &format!("{sections} }}"));
    assert_eq!(answer.code, Some((!realizable).into()), "{answer:?}");
    assert!(answer.stdout.contains("\naag "), "{answer:?}");
    assert_eq!(answer.stdout.contains("__SigAlive__"), realizable && semantics.contains("Finite"));
}

#[test]
fn a_moore_system_sees_an_input_one_step_late() {
    check("Mealy", "ASSERT { bell <-> !door; }", true);
    check("Moore", "ASSERT { bell <-> !door; }", false);
    check("Moore", "ASSERT { (X bell) <-> !door; }", true);
    check("Finite,Mealy", "GUARANTEE { bell <-> key; }", true);
    check("Finite,Moore", "GUARANTEE { bell <-> key; }", false);
}

#[test]
fn the_target_only_warns() {
    let answer = synth("Mealy", "Moore", "ASSERT { bell <-> !door; } }");
    assert!(answer.code == Some(0) && answer.stderr.contains("TARGET is Moore"), "{answer:?}");
    let answer = synth("Mealy", "Moore", "ASSERT { bell; } }");
    assert!(answer.code == Some(0) && !answer.stderr.contains("TARGET"), "{answer:?}");
}

#[test]
fn a_broken_assumption_excuses_neither_a_preset_nor_a_strict_invariant() {
    check("Mealy", "ASSUME { key; } GUARANTEE { key; }", true);
    check("Mealy", "ASSUME { key; } PRESET { key; }", false);
    check("Mealy", "INITIALLY { key; } PRESET { key; }", true);
    check("Mealy", "ASSUME { F lock; } ASSERT { door; }", true);
    check("Mealy,Strict", "ASSUME { F lock; } ASSERT { door; }", false);
    check("Mealy,Strict", "REQUIRE { door; } ASSERT { door; }", true);
}

#[test]
fn next_is_weak_only_at_the_end_of_a_finite_word() {
    check("Mealy", "GUARANTEE { F X door; }", false);
    check("Mealy", "ASSERT { X[!] bell; }", true);
    check("Mealy,Finite", "GUARANTEE { F X door; }", true);
    check("Mealy,Finite", "GUARANTEE { X false; }", true);
    check("Mealy,Finite", "GUARANTEE { F X[!] door; }", false);
    check("Mealy,Finite", "ASSERT { X[!] bell; }", false);
}

#[test]
fn a_negated_equivalence_keeps_both_sides() {
    check("Mealy", "GUARANTEE { !(!door <-> key); }", false);
    check("Mealy", "GUARANTEE { !(!door <-> bell); }", true);
}

#[test]
fn assumptions_about_the_next_step_leave_the_first_free() {
    check("Mealy", "ASSUME { X door; X (door || key); } GUARANTEE { door; }", false);
    check("Mealy", "ASSUME { X door; X (!door && key); } GUARANTEE { door; }", true);
}

#[test]
fn nothing_to_do_is_realizable() {
    check("Mealy", "", true);
    check("Moore,Finite", "", true);
}

#[test]
fn the_past_may_look_into_the_future() {
    check("Mealy", "ASSERT { bell <-> Y X door; } PRESET { !bell; }", true);
    check("Mealy", "ASSERT { bell <-> Y X X door; }", false);
    check("Mealy", "ASSERT { bell <-> (door S key); }", true);
}

#[test]
fn a_wrong_status_comment_is_flagged_and_not_believed() {
    let answer = synth("Mealy", "Mealy", "ASSERT { bell; } }\n//#!SYNTCOMP\n//STATUS : unrealizable\n//#.\n");
    assert!(answer.code == Some(0) && answer.stderr.contains("STATUS comment is wrong"), "{answer:?}");
}
