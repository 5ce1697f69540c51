//! The formatter's style, and that it is harmless.

use ltlsp_syntax::{Language, format};

const INFO: &str =
    "INFO {\n  TITLE:       \"t\"\n  DESCRIPTION: \"d\"\n  SEMANTICS:   Mealy\n  TARGET:      Mealy\n}\n\n";

fn ink(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Formats a text that has no errors, and checks that nothing is lost and nothing is left to do.
#[track_caller]
fn formatted(text: &str) -> String {
    let once = format(Language::of_text(text), text);
    assert_eq!(once.errors, [], "in {text}");
    assert_eq!(ink(&once.text), ink(text));
    assert_eq!(format(Language::of_text(text), &once.text), once, "from {text}");
    once.text
}

/// The same holds with every kind of line end, and with a byte-order mark.
#[track_caller]
fn check(old: &str, new: &str) {
    for (mark, end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let save = |text: &str| format!("{mark}{}", text.replace('\n', end));
        let found = formatted(&save(old));
        assert!(found == save(new), "found\n{found}");
    }
}

#[track_caller]
fn check_entries(old: &str, new: &str) {
    let file = |entries: String| format!("{INFO}MAIN {{\n  ASSERT {{\n{entries}  }}\n}}\n");
    check(&file(format!("{old}\n")), &file(new.lines().map(|line| format!("    {line}\n")).collect()));
}

#[test]
fn a_whole_file() {
    check(include_str!("format/untidy.tlsf"), include_str!("format/tidy.tlsf"));
}

#[test]
fn operators_get_their_spaces() {
    check_entries("G(a->X(! b));NOT(a)U b", "G (a -> X (!b));\nNOT (a) U b");
    check_entries(
        "&& [ 0<=i<n,j IN{ 0,1..n } ]( f ( r [ i+1 ],| s | ) );;",
        "&&[0 <= i < n, j IN {0, 1 .. n}] (f(r[i + 1], |s|));;",
    );
    check_entries("X [ 2 ]a&&F[ ! 1 : n-1 ]b||X[!]c ;", "X[2] a && F[!1:n - 1] b || X[!] c;");
}

#[test]
fn an_authors_line_breaks_stay() {
    check_entries("a &&\nb\n;", "a &&\n  b;");
    check_entries("G (a && b\n-> c);", "G (a && b\n   -> c);");
    check_entries("G (\na &&\n// why\nb\n);", "G (\n  a &&\n  // why\n  b\n);");
    check_entries("a // why\n;", "a // why\n;");
}

#[test]
fn a_long_formula_is_wrapped_at_its_loosest_operators() {
    let [a, b, c] = ["a", "b", "c"].map(|letter| letter.repeat(40));
    check_entries(&format!("G ({a} && {b} -> F {c});"), &format!("G ({a} && {b}\n   -> F {c});"));
    check_entries(&format!("G ({a} || {b} || {c});"), &format!("G ({a}\n   || {b}\n   || {c});"));
    let signals = |count| vec!["signal"; count].join(" && ");
    check_entries(&format!("F ({});", signals(12)), &format!("F ({}\n   && {});", signals(9), signals(3)));
}

#[test]
fn ltl_keeps_each_formula_on_its_line() {
    let long = ["a"; 60].join(" & ");
    let old =
        format!("\n  .inputs :a ,b#ports\n\n\n\tassume GF(! a)\n[](a=>X[2]\"x  y\"|b = 0) // one\nGFa # two\n{long}");
    let new = format!(
        ".inputs: a, b #ports\n\nassume GF (!a)\n[] (a => X[2] \"x  y\" | b=0) // one\nGFa{}# two\n{long}\n",
        " ".repeat(25)
    );
    check(&old, &new);
    check("", "");
}

#[test]
fn semicolons_overlines_and_block_comments_keep_their_places() {
    check(
        "G(a\u{305}->() b) ;\n/* one\n two */ a/*three*/&b",
        "G (a\u{305} -> () b);\n/* one\n two */ a /*three*/ & b\n",
    );
    let expected = "INFO {\n  SEMANTICS: Mealy,Strict;\n  TARGET:    Mealy;\n}\n\nMAIN {}\n";
    check("INFO{SEMANTICS:Mealy,Strict ;TARGET:Mealy;}MAIN{}\n", expected);
}

#[test]
fn what_has_an_error_stays_as_it_is() {
    let half_typed = format(Language::Tlsf, &format!("{INFO}MAIN{{INPUTS{{a;}} ASSERT{{a  ->;}}}}"));
    assert_eq!(half_typed.text, format!("{INFO}MAIN {{\n  INPUTS {{ a; }}\n  ASSERT{{a  ->;}}\n}}\n"));
    assert_eq!(format(Language::Ltl, "a&b\n(a&\n").text, "a & b\n(a&\n");
    for body in ["MAIN{ASSERT{a;}", "MAIN{}/* a", "MAIN{ASSERT{| |s| | > 0;}}", "MAIN{\0}"] {
        let text = format!("{INFO}{body}");
        let refused = format(Language::Tlsf, &text);
        assert!(refused.text == text && !refused.errors.is_empty(), "{refused:?}");
    }
}

#[test]
fn deep_nesting_neither_overflows_nor_explodes() {
    let text = format!("{INFO}MAIN {{ ASSERT {{ {}a{} }} }}", "(a && X ".repeat(30_000), ")".repeat(30_000));
    assert!(formatted(&text).len() < text.len() + 2000);
}

#[test]
fn comments_and_line_breaks_may_stand_between_any_two_tokens() {
    let tidy = include_str!("format/tidy.tlsf");
    let is_code = |at: usize| {
        let line = tidy[..at].rsplit('\n').next().unwrap();
        !line.contains(['/', '"', '*'])
    };
    let gaps: Vec<_> = tidy.match_indices([' ', ';', ')']).map(|gap| gap.0).filter(|&at| is_code(at)).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut text = tidy.to_owned();
        for &at in gaps.iter().rev() {
            let fillers = ["\n", "\n\n\n", "\t", " // é\n", " /* a */ ", "\n/* a\n b */", "\n// a\n\n"];
            text.insert_str(at, fillers.get(random.usize(..60)).unwrap_or(&""));
        }
        formatted(&text);
    }
}
