//! Files of Spot, BoSy and tlsf-tools read as those tools read them, and files of other formats are refused by name.

use ltlsp_logic::{Player, Timing};
use ltlsp_spec::{Context, analyse, print};
use ltlsp_syntax::Language::{self, Bosy, Ltl, Partition, Tlsf};
use ltlsp_syntax::{Code, Severity, parse};

use crate::{analysed, finds, goal, guarantee, problem};

const SIGNALS: &str = ".inputs a b\n.outputs c d\n";

fn format_bosy(formula: &str) -> String {
    format!(r#"{{"semantics": "mealy", "inputs": ["a", "b"], "outputs": ["c", "d"], "guarantees": ["{formula}"]}}"#)
}

/// Checks that `text` has one diagnostic, and that its only fix gives `expected`, which has none.
#[track_caller]
fn assert_fix(context: &Context, text: &str, code: Code, expected: &str) {
    let diagnose = |text: &str| analyse(&parse(Ltl, text), context).diagnostics;
    let diagnostics = diagnose(text);
    let [diagnostic] = &diagnostics[..] else { panic!("{diagnostics:#?} in {text}") };
    let fixed: Vec<_> = diagnostic.fixes.iter().map(|fix| fix.apply(text)).collect();
    assert_eq!((diagnostic.code, fixed), (code, vec![expected.to_owned()]));
    assert_eq!(diagnose(expected), []);
}

#[test]
fn a_postfix_negation_applies_to_the_signal_alone() {
    for written in ["Gc=0", "G c=0", "G\"c\"=0", "G(c = 0)", "Gc\u{305}", "□c\u{305}", "G\"c\"\u{305}", "Gc\u{304}"] {
        assert_eq!(goal(&format!("{SIGNALS}{written}")), "(G (! c))", "{written}");
    }
    assert_eq!(goal(&format!("{SIGNALS}!GFa=0 U Xb=1")), "((! (G (F (! a)))) U (X b))");
    assert_eq!(goal(".inputs Go\nGo=0"), "(! Go)");
    assert_eq!(print::names(&problem(".outputs g\n□(r\u{305} → g\u{305})"), Player::Environment), ["r"]);
    finds(Ltl, ".inputs a«\u{305}»", &["cannot be part of a name"]);
}

#[test]
fn a_macron_is_part_of_a_name_only_if_that_is_declared() {
    assert_eq!(goal(".inputs a ā\nā & a\u{304}"), "(ā && ā)");
    assert_fix(&Context::default(), ".inputs r\nG(r -> Fg\u{304})", Code::WrongOperator, ".inputs r\nG(r -> F!g)");
}

#[test]
fn all_spellings_of_spot_are_read() {
    for (written, expected) in [
        ("⬜◻⋄♢Ⓧa", "(G (G (F (F (X a)))))"),
        ("a ∪ b ∩ c ⟶ d ⟹ a", "((a || (b && c)) -> (d -> a))"),
        ("()a U ()()!b & G()(c)", "(((X a) U (X (X (! b)))) && (G (X c)))"),
        ("F[1 to 2]a | F[1to1!]b", "(((X a) || (X (X a))) || (X b))"),
        ("G[1:inf]a | F[1 to inf]b", "((X (G a)) || (X (F b)))"),
        ("X[]a", "(X (G a))"),
        ("/** one **/ a /* two /* nested */ http://x\n*/ */**/ b", "(a && b)"),
        ("assume a; # one\nb ;\n;", "(a -> b)"),
    ] {
        assert_eq!(goal(&format!("{SIGNALS}{written}")), expected, "{written}");
    }
    assert_eq!(goal(".inputs\nGF.a"), "(G (F .a))");
    finds(Ltl, &format!("{SIGNALS}a «/*» /* */ & b"), &["never closed"]);
    finds(Ltl, &format!("{SIGNALS}«( )» a"), &["empty"]);
    finds(Ltl, &format!("{SIGNALS}G «(») U a"), &["operand is missing"]);
    finds(Ltl, &format!("{SIGNALS}«assume;»"), &["formula is missing"]);
}

#[test]
fn words_of_other_tools_get_their_spelling() {
    let finite = Context { is_finite: true, ..Context::default() };
    for lists in [SIGNALS, ".inputs a b\n"] {
        for (written, expected) in [
            ("G(a -> tt)", "G(a -> true)"),
            ("Xff", "Xfalse"),
            ("F(last & a)", "F(!X[!] true & a)"),
            ("G(a -> WX b)", "G(a -> X b)"),
            ("GWX(b)", "GX(b)"),
            ("G(a -> WXb)", "G(a -> X b)"),
            ("N(a)", "X(a)"),
            ("a WX b", "a W X b"),
            ("(a)Ub", "(a)U b"),
            ("G(a AND b)", "G(a && b)"),
            ("NOT a", "! a"),
        ] {
            assert_fix(&finite, &format!("{lists}{written}"), Code::WrongOperator, &format!("{lists}{expected}"));
        }
    }
    assert_eq!(goal(".inputs tt\ntt & \"ff\" & last"), "(tt && ff && last)");
    assert_eq!(analyse(&parse(Ltl, ".inputs last\nlast"), &finite).diagnostics, []);
}

#[test]
fn a_name_that_differs_from_an_unused_one_in_case_is_an_error() {
    let expected = ["unknown-name: `err` is not declared; did you mean `Err`?"; 2];
    finds(Ltl, ".inputs req Err\nG(«err» -> !g)\n«GFerr» | req", &expected);
    finds(Ltl, ".outputs grant\nG(req -> F «Grant»)", &["`Grant` is not declared; did you mean `grant`?"]);
    finds(Ltl, ".inputs É\n«\"é\"»", &["did you mean `É`?"]);
    assert_eq!(print::names(&problem(".inputs Err\nErr -> err"), Player::System), ["err"]);
}

#[test]
fn a_misspelt_name_gets_the_declared_one() {
    let (text, expected) = (".inputs request\nG(Freqest -> g)", ".inputs request\nG(F request -> g)");
    assert_fix(&Context::default(), text, Code::SimilarName, expected);
    finds(Ltl, ".inputs r_1\ng_1", &[]);
    finds(Ltl, ".inputs req\n.outputs grant\n«rq» -> «Fgrnt»", &["did you mean `req`?", "did you mean `grant`?"]);
}

#[test]
fn bosy_groups_to_the_left_and_binds_equivalence_loosest() {
    for (written, expected) in [
        ("a -> b <-> c", "((a -> b) <-> c)"),
        ("a -> b -> c", "((a -> b) -> c)"),
        ("a <-> b -> c -> d <-> a", "((a <-> ((b -> c) -> d)) <-> a)"),
        ("a U b W c R d", "(((a U b) W c) R d)"),
        ("a -> (b -> c -> d) -> a U b U c | d", "((a -> ((b -> c) -> d)) -> (((a U b) U c) || d))"),
        ("a U b -> !c U ()d U a", "((a U b) -> (((! c) U (X d)) U a))"),
    ] {
        assert_eq!(goal(&format_bosy(written)), expected, "{written}");
    }
}

#[test]
fn bosy_accepts_trailing_commas() {
    let text = r#"{"note": "\\", "semantics": "mealy", "inputs": ["a", "\",]" , ], "outputs": ["c",],
                   "guarantees": ["G c",
                   ],}"#;
    assert_eq!(print::names(&problem(text), Player::Environment), ["a", "\",]"]);
    assert_eq!(goal(text), "(G c)");
}

#[test]
fn bosy_refuses_hyperproperties() {
    let with_key = |member: &str| format_bosy("c").replacen('{', &format!("{{{member},"), 1);
    finds(Bosy, &with_key(r#"«"hyper"»: ["forall p q. G (c[p] <-> c[q])"]"#), &["HyperLTL"]);
    assert_eq!(goal(&with_key(r#""hyper": []"#)), "c");
}

#[test]
fn info_fields_may_end_with_semicolons() {
    let plain = guarantee("", "c").replace("SEMANTICS: Mealy", "TAGS: x, y SEMANTICS: Moore,Strict");
    let text = plain.replace("\"\"", "\"\";").replace("x, y", "x, y;").replace("Strict", "Strict;");
    assert_eq!(problem(&text.replace("Mealy", "Mealy;")), problem(&plain));
    assert_eq!(problem(&text).semantics().timing, Timing::Moore);
}

#[test]
fn a_missing_title_or_description_is_a_warning() {
    let text = guarantee("", "c").replace("TITLE: \"\" DESCRIPTION: \"\"", "");
    let analysis = analysed(Tlsf, &text);
    let found: Vec<_> = analysis.diagnostics.iter().map(|it| (it.code, it.severity, it.message.as_str())).collect();
    let expected =
        ["INFO has no TITLE", "INFO has no DESCRIPTION"].map(|it| (Code::MissingField, Severity::Warning, it));
    assert_eq!(found, expected);
    assert_eq!(analysis.specification.unwrap().problem, problem(&guarantee("", "c")));
    assert!(analysed(Tlsf, &text.replace("SEMANTICS: Mealy", "")).specification.is_none());
}

#[test]
fn a_second_equals_sign_in_a_definition_is_an_error() {
    let text = guarantee("", "c").replace("DEFINITIONS {", "PARAMETERS { n = 2 «=» 3;");
    finds(Tlsf, &text, &["a single `=` is not an operator"]);
}

#[test]
fn the_lists_of_a_partition_may_span_lines() {
    let syntax = parse(Partition, "\u{feff}.inputs:a\r\n  b, U # c\n\n x[0] \"d e\" .outputs\nf\n.inputs G");
    let list_names = |player| {
        let ports = syntax.ports.iter().filter(|port| port.driver == player);
        ports.map(|port| &syntax[port.name.symbol]).collect::<Vec<_>>()
    };
    assert_eq!(syntax.diagnostics, []);
    assert_eq!(list_names(Player::Environment), ["a", "b", "U", "x[0]", "d e", "G"]);
    assert_eq!(list_names(Player::System), ["f"]);
    for (text, expected) in [
        ("a\n.inputs b", "write `.inputs` or `.outputs` first"),
        (".inputs a\nOutputs: b", "write `.inputs` or `.outputs` first"),
        (".inputs a\n.unobservables b", "`.unobservables` is not a declaration"),
        (".inputs /^i/", "`/` cannot be part of a name"),
        (".inputs a;b", "`;` cannot be part of a name"),
        (".inputs \"a\n.outputs b", "`\"` cannot be part of a name"),
    ] {
        assert_eq!(parse(Partition, text).diagnostics[0].message, expected, "{text}");
    }
}

#[test]
fn other_formats_get_one_error_that_names_them() {
    for (format, marked) in [
        ("Spectra", "// a lamp\n«module Lamp»\nenv boolean on;\ngar G (on -> next(lit));"),
        ("Spectra", "/* a lamp */\nimport \"x.spectra\"\n«sys {DIM, BRIGHT} level;»"),
        ("TSL", "«always guarantee {»\n  pressed on -> [lit <- true];\n}"),
        ("TSL", "«initially assume»\n{ p x; }"),
        ("slugs", "# a lamp\n«[INPUT]»\non\n\n[OUTPUT]\nlit\n[SYS_TRANS]\n| ! on lit'"),
        ("Acacia+", "«[spec_unit u0]»\nassume G(F(on=0));\nG(on=1 -> F(lit=1));"),
        ("Acacia+", "G(on=1);\n«group_order = (u0 u1);»"),
        ("Acacia+", "«assume G(r=0) *»\n G(F(r=0));\nG(r=0);"),
        ("Acacia+", "«assume G(r=0)»\n + G(F(r=0));\nG(r=0);"),
        ("Acacia+", "G(F(on=1));\n«G(on=1 ->»\n  F(lit=1));"),
    ] {
        for language in [Ltl, Tlsf, Language::of_text(marked)] {
            finds(language, marked, &[&format!("this is the format of {format},")]);
        }
    }
    finds(Ltl, ".inputs module spec\nmodule «&»\nspec U module", &["operand is missing"]);
}
