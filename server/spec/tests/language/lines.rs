//! `.ltl` files and BoSy's JSON.

use ltlsp_logic::{Player, Timing};
use ltlsp_spec::print;
use ltlsp_syntax::Language::{self, Bosy, Ltl, Tlsf};

use crate::{finds, goal, problem};

const SIGNALS: &str = ".inputs a b\n.outputs c d\n";

#[test]
fn formulas_read_as_in_spot() {
    for (written, meant) in [
        ("a -> b U c", "(a -> (b U c))"),
        ("a | b & c U d", "(a || (b && (c U d)))"),
        ("!a U G b M c", "((! a) U ((G b) M c))"),
        ("a xor b | c <-> d => a", "(((! (a <-> b)) || c) <-> (d -> a))"),
        ("a V b W c", "(a R (b W c))"),
        ("[]<>a /\\ ~b \\/ 0", "(((G (F a)) && (! b)) || false)"),
        ("□(a → ◇¬b)", "(G (a -> (F (! b))))"),
        ("GFa U XX(b) + GF!c * Xtrue", "(((G (F a)) U (X (X b))) || ((G (F (! c))) && (X true)))"),
        ("FX[!]a | X[2]b | G\"c\" | 1", "((F (X a)) || (X (X b)) || (G c) || true)"),
        ("F[0:1]a | G[1..2!]b", "((a || (X a)) || ((X b) && (X (X b))))"),
        ("F[1:$]a | G[1]b", "((X (F a)) || (X b))"),
        ("a=0 | b=1 | FALSE", "((! a) || b || false)"),
    ] {
        assert_eq!(goal(&format!("{SIGNALS}{written}")), meant, "{written}");
    }
}

#[test]
fn lines_are_conjoined_under_their_assumptions() {
    let text = "\u{feff}# one\r\nc // two\r\n\r\nassume GFa\r\n.inputs: a, b\r\n\tassume(b)\r\nassumed";
    assert_eq!(goal(text), "(((G (F a)) && b) -> (c && assumed))");
}

#[test]
fn one_list_implies_the_other() {
    let names =
        |text: &str| [Player::Environment, Player::System].map(|side| print::names(&problem(text), side).join(" "));
    assert_eq!(names(".outputs g idle\nG(r -> Fg) & GFp0 & F1"), ["r p0 F1", "g idle"]);
    assert_eq!(names(".inputs\n\"a \\\"b\\\"\" | \"true\" | true"), ["", "a \"b\" true"]);
}

#[test]
fn a_declared_name_is_never_split() {
    assert_eq!(goal(".inputs Go\n.outputs Fin in\nGo -> GFin | Xin"), "(Go -> ((G Fin) || (X in)))");
    finds(Ltl, ".inputs a\na -> «Grant»", &["split-name: `Grant` is read as `G rant`"]);
    finds(Ltl, ".inputs a\nFgrant -> grant", &[]);
}

#[test]
fn each_line_has_its_own_mistakes() {
    let marked =
        "G (a «->»\nG «(»a\n«e» | c\na «b»\n«assume»\nF«[1:»a\nc«;» d\n«2»\na | «\"»b\nF«[2:1]» a\n«.input» x\nx";
    let expected = [
        "operand",
        "`)`",
        "`e` is not declared",
        "operator",
        "formula",
        "bounds",
        "`;`",
        "a number",
        "quote",
        "reversed",
        "`.inputs`",
    ];
    finds(Ltl, &format!("{SIGNALS}{marked}"), &expected);
    finds(Ltl, "«G (a -> b)»", &["no-signals: nothing says which signals are inputs; add the lines `.inputs a b`"]);
    finds(Ltl, ".inputs a\n.outputs «a» «\"\"»", &["both an input and an output", "cannot name a port"]);
}

#[test]
fn bosy() {
    let text = r#"{"note": [1, {"inputs": 2}], "guarantees": ["G (a ->\n F \"c\")"], "assumptions": ["[]<>b"],
                   "semantics": "moore", "outputs": ["c"], "inputs": ["a", "b"]}"#;
    assert_eq!(goal(text), "((G (F b)) -> (G (a -> (F c))))");
    assert_eq!(problem(&format!("\u{feff}{text}")).semantics().timing, Timing::Moore);
}

#[test]
fn bosy_errors_point_into_the_json() {
    let marked = r#"{"semantics": «"meely"», "inputs": ["é", «3»], "outputs": [],
        "guarantees": ["\"\u00e9\" &\t«x»", "é «U»", "«»", "«assume é»"], "assumptions": «"é"»}"#;
    finds(
        Bosy,
        marked,
        &[
            "\"mealy\"",
            "not a string",
            "`x` is not declared",
            "operand",
            "not a formula",
            "not a formula",
            "not a list",
        ],
    );
    finds(Bosy, r#"«{»"semantics": "mealy", "inputs": [], "guarantees": ["c"]}"#, &["`outputs` is missing"]);
    let misspelt = r#"{"semantics": "mealy", "inputs": [], "outputs": [], «"assumption"»: ["0"], "guarantees": []}"#;
    finds(Bosy, misspelt, &["`assumptions` is missing"]);
    finds(Bosy, "{\"é\": 1,\n \"inputs\": [\"é\",«,»]}", &["not JSON"]);
    finds(Bosy, r#"{"inputs": [«,»]}"#, &["not JSON"]);
}

#[test]
fn the_first_token_tells_the_language() {
    for (text, language) in [
        ("// {\r\nINFO{", Tlsf),
        ("/* x */ INFO", Tlsf),
        ("\u{feff} {", Bosy),
        ("// INFO\nINFORM -> a", Ltl),
        ("/* INFO /* x */ INFO */ G a", Ltl),
        ("", Ltl),
    ] {
        assert_eq!(Language::of_text(text), language, "{text}");
    }
}
