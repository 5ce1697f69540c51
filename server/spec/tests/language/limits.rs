//! Deep, long and exploding input.

use ltlsp_spec::{limits, print};
use ltlsp_syntax::limits::NESTING;
use ltlsp_syntax::{Code, Document, Language, MAX_FILE_BYTES};

use crate::{analysed, finds, guarantee, problem};

const DEPTH: usize = 100_000;

fn nest(open: &str, core: &str, close: &str) -> String {
    format!("{}{core}{}", open.repeat(DEPTH), close.repeat(DEPTH))
}

#[test]
fn a_hundred_thousand_nested_operators() {
    let texts = [
        guarantee("", &nest("X (", "a", ")")),
        guarantee("", &nest("a U ", "b", "")),
        guarantee("", &nest("", "a", " R b")),
        guarantee("f(x) = !x;", &nest("f(", "a", ")")),
        format!(".inputs a\n{}", nest("X", "a", "")),
        format!(".inputs a\n{}", nest("(a | ", "b", ")")),
    ];
    for text in texts {
        let problem = problem(&text);
        assert!(problem.formulas().count() > DEPTH);
        assert!(print::json(&problem).unwrap().len() > 4 * DEPTH);
    }
    assert_eq!(problem(&guarantee("", &nest("(", "a", " && b)"))).properties().len(), DEPTH + 1);
    assert_eq!(
        problem(&guarantee("", &nest("SIZE {", "1", "}").replacen("SIZE", "1 == SIZE", 1))).properties().len(),
        1
    );
}

#[test]
fn deep_mistakes_cost_one_error() {
    for entry in [
        nest("(", "a", ""),
        nest("", "a", ")"),
        nest("a && ( ", "", ""),
        nest("# ", "", ""),
        format!("\"{}", nest("\\\"", "", "")),
    ] {
        assert_eq!(analysed(Language::Tlsf, &guarantee("", &entry)).diagnostics.len(), 1, "{entry:.20}");
    }
}

#[test]
fn a_deep_text_can_be_edited() {
    let text = guarantee("", &nest("!(", "typo", ")"));
    let at = text.find("typo").unwrap();
    let mut document = Document::new(Language::Tlsf, text);
    document.parse();
    document.edit(at..at + 4, "a ->");
    assert_eq!(document.parse().diagnostics[0].span, (at + 2..at + 4).into());
}

#[test]
fn explosions_are_refused_at_their_place() {
    for marked in [
        "X[«100001»] a",
        "&&[«0 <= i < 9000000000000»] a",
        "SIZE «{0, 1 .. 9000000000000}» == 0",
        "«99999999999999999999» == 0",
        "«4000000000 * 4000000000» == 0",
        "||[0 <= i < 4000, «0 <= j < 40000000»] a",
    ] {
        finds(Language::Tlsf, &guarantee("", marked), &["limit: "]);
    }
    finds(Language::Tlsf, &guarantee("", "").replace("r[3]", "«r»[100001]"), &["limit of 100000"]);
    finds(Language::Ltl, &format!("«»{}", " ".repeat(MAX_FILE_BYTES + 1)), &["limit of 64 MiB"]);
    let wide = guarantee("f(n, p) = n == 0 : p  otherwise : f(n - 1, X p) || f(n - 1, F p);", "f(60, a); f(61, a)");
    let codes: Vec<_> = analysed(Language::Tlsf, &wide).diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    assert_eq!(codes, [Code::Limit]);
    assert_eq!(analysed(Language::Tlsf, &guarantee("", &"x;".repeat(5000))).diagnostics.len(), limits::DIAGNOSTICS + 1);
}

#[test]
fn shared_calls_expand_once_but_are_not_printed_without_end() {
    let problem = problem(&guarantee("f(n) = n == 0 : a  otherwise : f(n - 1) U f(n - 1);", "f(9000)"));
    assert!(problem.formulas().count() < 9010);
    assert_eq!(print::json(&problem), Err(print::Refusal::TooLong));
}

#[test]
fn flat_chains_comments_and_strings_are_not_nesting() {
    let many = |text: &str| text.repeat(NESTING + 1);
    let brackets = many("(");
    for text in [
        guarantee("", &format!("// {brackets}\n /* /* */ {brackets} */ a")).replacen('"', &format!("\"{brackets}"), 1),
        format!(".inputs \"{brackets}\" # {brackets}\n{}a", many("!a|")),
    ] {
        assert_eq!(problem(&text).properties().len(), 1);
    }
}
