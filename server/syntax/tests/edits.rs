//! Half-typed texts: random edits give the tree of a fresh parse, and the formatter loses nothing of them.

use ltlsp_syntax::{Document, Language, format, format_parsed, parse};

const PIECES: [&str; 24] = [
    "", "", "", " ", "\n", "\r\n", "(", ")", "{", "}", "[", "]", ";", "=", "\"", "/*", "*/", "//", "->", "&", "G ",
    "é", "🚦", "enum ",
];

fn type_into(language: Language, text: &str) {
    let mut random = fastrand::Rng::with_seed(4);
    let ink = |text: &str| text.split_whitespace().collect::<String>();
    for _ in 0..150 {
        let mut document = Document::new(language, text.to_owned());
        document.parse();
        for _ in 0..4 {
            for _ in 0..random.usize(1..=2) {
                let old = document.text();
                let start = old.floor_char_boundary(random.usize(..=old.len()));
                let end = old.floor_char_boundary(start + random.usize(..4));
                document.edit(start..end, PIECES[random.usize(..PIECES.len())]);
            }
            let text = document.text().to_owned();
            let syntax = document.parse();
            assert!(*syntax == parse(language, &text), "another tree for {text:?}");
            let once = format_parsed(&text, &syntax, document.tree()).text;
            assert_eq!(ink(&once), ink(&text));
            assert_eq!(format(language, &once).text, once, "from {text:?}");
        }
    }
}

#[test]
fn tlsf() {
    type_into(Language::Tlsf, include_str!("format/untidy.tlsf"));
}

#[test]
fn ltl() {
    type_into(
        Language::Ltl,
        "# A pump.\n.inputs low \"dry well\"\n\nassume GF !low\nG(low->X[2] pump) // soon\n!pump W low",
    );
}

/// Each form of expression stands in parentheses here, because those are copied from the last tree.
#[test]
fn nested_parentheses() {
    let inner = "(&&[0 <= i < SIZEOF r, j IN {1, 2 .. |{n}|}] (F[!1:2] r[i] || f(a, true) && X[2] !b))";
    type_into(
        Language::Tlsf,
        &format!("MAIN {{ ASSERT {{ z -> ({inner} U (y && {inner})); (c /* d */ && {inner}) }} }}"),
    );
    let inner = "(GF a | \"b c\" & (X[2] d=0 U F[1:] e))";
    type_into(Language::Ltl, &format!("z -> ({inner} U (y & {inner}))\nassume {inner}"));
}

#[test]
fn an_error_that_a_gap_had_silenced_comes_back() {
    let text = "MAIN { ASSERT { (a ->) && (&&[i == 0] r[i]); } }";
    let mut document = Document::new(Language::Tlsf, text.into());
    document.parse();
    let at = text.find(')').unwrap();
    document.edit(at..at, "b");
    assert!(document.parse().diagnostics.iter().any(|it| it.message.contains("does not bind")));
}

#[test]
fn ltl_with_block_comments_and_postfix_operators() {
    type_into(
        Language::Ltl,
        "/* one\n/* two */ */ assume GFa=0;\nG (() b\u{305} /* three */ U F[1 to 3] WX c) ; # four\n",
    );
}
