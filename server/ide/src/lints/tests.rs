//! Every quick fix is applied, also to the file as Windows saves it.

use ltlsp_logic::Player;
use ltlsp_spec::Context;
use ltlsp_syntax::{Code, Diagnostic, Language};

use crate::{Snapshot, Status, diagnostics};

const INFO: &str = "INFO { TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: Mealy TARGET: Mealy }\n";

fn found(text: &str, code: Code, off: &[Code]) -> Vec<Diagnostic> {
    let snapshot = Snapshot::new(Language::of_text(text), text, &Context::default());
    let all = diagnostics(&snapshot, &Status::Won(Player::System), &[], off);
    all.into_iter().filter(|it| it.code == code || it.is_error()).collect()
}

/// `body` with the header that TLSF needs.
fn file(body: &str) -> String {
    if body.contains("MAIN") { format!("{INFO}{body}") } else { body.to_owned() }
}

fn guarantees(entries: &str) -> String {
    format!("MAIN {{ INPUTS {{ a; b; }} OUTPUTS {{ c; d; }} GUARANTEE {{ {entries} }} }}")
}

/// The one finding marks `marked`, and its fixes give the texts `fixed`, in which it is gone.
#[track_caller]
fn check(code: Code, body: &str, marked: &str, fixed: &[&str]) {
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for save in [|text| text, windows] {
        let text = save(file(body));
        let [only] = &found(&text, code, &[])[..] else { panic!("not one: {:#?}", found(&text, code, &[])) };
        assert_eq!((only.code, &text[only.span.range()]), (code, marked));
        let results: Vec<_> = only.fixes.iter().map(|fix| fix.apply(&text)).collect();
        assert_eq!(results, fixed.iter().map(|body| save(file(body))).collect::<Vec<_>>());
        results.iter().for_each(|result| assert_eq!(found(result, code, &[]), [], "in {result}"));
        assert_eq!(found(&text, code, &[code]).is_empty(), code.is_optional());
    }
}

#[track_caller]
fn check_entries(code: Code, entries: &str, marked: &str, fixed: &[&str]) {
    let fixed: Vec<_> = fixed.iter().map(|entries| guarantees(entries)).collect();
    check(code, &guarantees(entries), marked, &fixed.iter().map(String::as_str).collect::<Vec<_>>());
}

#[track_caller]
fn quiet(code: Code, body: &str) {
    assert_eq!(found(&file(body), code, &[]), []);
}

#[test]
fn an_unknown_name_is_corrected_or_declared() {
    let spec = |inputs, outputs, name| {
        format!("MAIN {{\n\tINPUTS {{\n\t\trequest{inputs}\t}}\n\tOUTPUTS {{{outputs}}}\n\tASSERT {{ {name} }}\n}}")
    };
    let fixed = [
        spec(" // last\n", "", "request"),
        spec("; // last\n\t\treqest;\n", "", "reqest"),
        spec(" // last\n", " reqest; ", "reqest"),
    ];
    check(Code::UnknownName, &spec(" // last\n", "", "reqest"), "reqest", &fixed.each_ref().map(String::as_str));
    let fixed = [
        ".inputs request\n.outputs\nGF request",
        ".inputs request reqest\n.outputs\nGFreqest",
        ".outputs reqest\n.inputs request\n.outputs\nGFreqest",
    ];
    check(Code::UnknownName, ".inputs request\n.outputs\nGFreqest", "GFreqest", &fixed);
    let fixed = [".inputs a \"x y\"\n.outputs b\n\"x y\"", ".inputs a\n.outputs b \"x y\"\n\"x y\""];
    check(Code::UnknownName, ".inputs a\n.outputs b\n\"x y\"", "\"x y\"", &fixed);
}

#[test]
fn a_name_is_declared_as_what_its_use_needs() {
    let spec =
        |ports| format!("GLOBAL {{ PARAMETERS {{ n = 3; }} }} MAIN {{{ports} ASSERT {{ &&[0 <= i < n] r[i]; }} }}");
    let fixed = ["\n  INPUTS {\n    r[n];\n  }", "\n  OUTPUTS {\n    r[n];\n  }"].map(spec);
    check(Code::UnknownName, &spec(""), "r", &fixed.each_ref().map(String::as_str));
    let main = "MAIN { INPUTS { r[width]; } }";
    let fixed = format!("\nGLOBAL {{\n  PARAMETERS {{\n    width = 2;\n  }}\n}}\n{main}");
    check(Code::UnknownName, main, "width", &[&fixed]);
    check_entries(Code::UnknownName, "mutex(a, b);", "mutex", &[]);
}

#[test]
fn an_operator_of_another_language_is_respelt() {
    for (wrong, right) in [("&", "&&"), ("|", "||"), ("=>", "->"), ("<=>", "<->"), ("∧", "&&")] {
        check_entries(Code::WrongOperator, &format!("G (a {wrong} c);"), wrong, &[&format!("G (a {right} c);")]);
    }
    check_entries(Code::WrongOperator, "□a;", "□", &["G a;"]);
    check_entries(Code::Syntax, "G a\nG c;", "a", &["G a;\nG c;"]);
    check(Code::SplitName, ".inputs r\nGrant", "Grant", &[".inputs r\nG rant", ".inputs r\n\"Grant\""]);
}

#[test]
fn an_unused_signal_is_removed_without_its_comment() {
    let spec = |inputs| format!("MAIN {{\n  INPUTS {{\n{inputs}  }}\n  ASSERT {{ a; }}\n}}");
    for (old, new) in [
        ("    a;\n    b[1 + 1];\n", "    a;\n"),
        ("    b; // why\n    a;\n", "    // why\n    a;\n"),
        ("    a; b\n", "    a;\n"),
        ("    b /* ; */ ; a;\n", "    /* ; */  a;\n"),
    ] {
        check(Code::UnusedSignal, &spec(old), "b", &[&spec(new)]);
    }
    check(Code::UnusedSignal, ".inputs b, a\nGFa", "b", &[".inputs a\nGFa"]);
    quiet(Code::UnusedSignal, "MAIN { INPUTS { a; } }");
    let mistyped = found(&file("MAIN { INPUTS { request; } ASSERT { reqest; } }"), Code::UnusedSignal, &[]);
    assert!(mistyped.iter().map(|it| it.code).eq([Code::UnknownName]));
}

#[test]
fn an_unused_definition_is_removed() {
    let spec = |definitions| {
        format!(
            "GLOBAL {{ DEFINITIONS {{\n{definitions}enum E = A: 0 B: 1;\n}} }} MAIN {{ INPUTS {{ E e; }} ASSERT {{ e[0]; }} }}"
        )
    };
    for (unused, name) in
        [("n = 1;\n", "n"), ("f(i) =\n i > 0 : f(i - 1)\n otherwise : 0;\n", "f"), ("enum D = C: 0;\n", "D")]
    {
        check(Code::UnusedDefinition, &spec(unused), name, &[&spec("")]);
    }
}

#[test]
fn both_readings_of_a_formula_are_offered() {
    for (written, tlsf, spot) in [
        ("a -> b U c", "(a -> b) U c", "a -> (b U c)"),
        ("a W b && c", "a W (b && c)", "(a W b) && c"),
        ("a R b R c", "(a R b) R c", "a R (b R c)"),
        ("a || !b U c W X d -> a", "(a || !b) U c W (X d -> a)", "a || (!b U (c W X d)) -> a"),
    ] {
        let [old, tlsf, spot] = [written, tlsf, spot].map(|formula| format!("G ({formula});"));
        check_entries(Code::AmbiguousPrecedence, &old, written, &[&tlsf, &spot]);
        let problem = |entries: &str| {
            Snapshot::new(Language::Tlsf, &file(&guarantees(entries)), &Context::default())
                .specification
                .unwrap()
                .problem
        };
        let in_ltl = format!(".inputs a b\n.outputs c d\nG ({written})");
        assert_eq!(problem(&tlsf), problem(&old));
        assert_eq!(
            problem(&spot),
            Snapshot::new(Language::Ltl, &in_ltl, &Context::default()).specification.unwrap().problem
        );
        quiet(Code::AmbiguousPrecedence, &in_ltl);
    }
    quiet(Code::AmbiguousPrecedence, &guarantees("a U b U c; !a W X b; a -> (b U c); a && b -> c;"));
}

#[test]
fn a_rule_for_the_first_step_is_put_under_g() {
    check_entries(Code::InitialOnly, "a -> c;", "a -> c", &["G (a -> c);"]);
    check_entries(Code::InitialOnly, "G a; !(c && d);", "!(c && d)", &["G a; G (!(c && d));"]);
    check(Code::InitialOnly, ".inputs a\n(a <-> c)\n", "(a <-> c)", &[".inputs a\nG (a <-> c)\n"]);
    let spec = |body, entry| format!("GLOBAL {{ DEFINITIONS {{ f(x) = {body}; }} }} {}", guarantees(entry));
    check(Code::InitialOnly, &spec("x || c", "f(a);"), "f(a)", &[&spec("x || c", "G (f(a));")]);
    quiet(Code::InitialOnly, &spec("G x", "a -> f(c); !c && d; c; (a -> c) && F d; true;"));
    quiet(Code::InitialOnly, "MAIN { INPUTS { a; b; } PRESET { a -> b; } ASSERT { a -> b; } ASSUME { a -> b; } }");
}

#[test]
fn a_repeated_property_is_removed() {
    check_entries(Code::DuplicateProperty, "G (a -> c); G ((a) IMPLIES c);", "G ((a) IMPLIES c)", &["G (a -> c);"]);
    check(Code::DuplicateProperty, ".inputs a\nassume F a\nassume <> a\nF a", "<> a", &[".inputs a\nassume F a\nF a"]);
    let alike = "a && (b || c); (a && b) || c; X[1] a; X[2] a; &&[0 <= i < 2] X[i] a; &&[0 <= i <= 2] X[i] a;";
    quiet(Code::DuplicateProperty, &guarantees(alike));
}

#[test]
fn a_line_that_swallows_the_next_entry_is_marked() {
    for line in ["a ->", "a && X", "a U", "&&[0 <= i < 2] F[1:2]"] {
        let [old, new] = ["", "  "].map(|indent| format!("\n  {line} // next\n  {indent}G c;\n"));
        check_entries(Code::UnfinishedLine, &old, line, &[&new]);
    }
    quiet(
        Code::UnfinishedLine,
        &guarantees("\n&&[0 <= i < 2]\nc;\na &&\nb;\nG (a ->\nb);\na\n-> c;\na\n->\nd;\nb ->\n(\nd\n);"),
    );
}

#[test]
fn a_wrong_status_comment_is_corrected() {
    let spec = |status| format!("{}\n//STATUS : {status}\n", guarantees("G c;"));
    check(Code::StaleStatus, &spec("unrealizable"), "unrealizable", &[&spec("realizable")]);
}

#[test]
fn deep_and_repetitive_formulas_give_a_bounded_list() {
    let deep = format!("{}a{};", "!(a || ".repeat(30_000), ")".repeat(30_000));
    assert_eq!(found(&file(&guarantees(&deep.repeat(2))), Code::DuplicateProperty, &[]).len(), 1);
    assert_eq!(
        found(&file(&guarantees(&"a -> b U c;".repeat(500))), Code::AmbiguousPrecedence, &[]).len(),
        super::MOST
    );
}

#[test]
fn every_fix_of_a_half_typed_file_can_be_applied() {
    let whole = file(
        "GLOBAL { DEFINITIONS { enum E = A: 0; /* é */ f(x) = x; } }\nMAIN { INPUTS { a; é[2] } // é\r\n\
         OUTPUTS { c; } GUARANTEE {\n a -> c U a; a || c; (a || c);\n a ->\n G c; } }",
    );
    let ltl = ".inputs a, é \"b c\" # é\n.outputs c\nassume GFa\nassume GFa\r\na | c";
    for (language, whole) in [(Language::Tlsf, whole.as_str()), (Language::Ltl, ltl)] {
        for ((at, gone), typed) in
            whole.char_indices().flat_map(|it| ["", "é", "\n", "\u{a0}"].map(|typed| (it, typed)))
        {
            let text = format!("{}{typed}{}", &whole[..at], &whole[at + gone.len_utf8()..]);
            let all = diagnostics(&Snapshot::new(language, &text, &Context::default()), &Status::Invalid, &[], &[]);
            for (diagnostic, fix) in all.iter().flat_map(|it| it.fixes.iter().map(move |fix| (it, fix))) {
                assert!(fix.edits.is_sorted_by(|one, next| one.span.end <= next.span.start), "{fix:?} in {text}");
                let fixed = Snapshot::new(language, &fix.apply(&text), &Context::default());
                let was_valid = all.iter().all(|it| !it.is_error());
                assert!(fixed.specification.is_some() || !was_valid, "{diagnostic:?} breaks {text}");
            }
        }
    }
}
