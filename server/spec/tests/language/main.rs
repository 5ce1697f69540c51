//! The languages, from text to problems and diagnostics.

mod conjuncts;
mod errors;
mod limits;
mod lines;
mod meaning;
mod other_tools;
mod printing;
mod recovery;

use ltlsp_logic::Problem;
use ltlsp_spec::{Analysis, Context, Specification, analyse, print};
use ltlsp_syntax::{Language, parse};

/// Uses every part of TLSF.
const TOUR: &str = include_str!("tour.tlsf");

fn analysed(language: Language, text: &str) -> Analysis {
    analyse(&parse(language, text), &Context::default())
}

#[track_caller]
fn specification(text: &str) -> Specification {
    let analysis = analysed(Language::of_text(text), text);
    analysis.specification.unwrap_or_else(|| panic!("{:#?} in {text:.400}", analysis.diagnostics))
}

#[track_caller]
fn problem(text: &str) -> Problem {
    specification(text).problem
}

/// A TLSF file with the inputs `a`, `b` and `r[3]`, and the outputs `c` and `d`.
fn file(semantics: &str, definitions: &str, sections: &str) -> String {
    format!(
        "INFO {{ TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: {semantics} TARGET: Mealy }}\n\
         GLOBAL {{ DEFINITIONS {{\n{definitions}\n}} }}\n\
         MAIN {{\n INPUTS {{ a; b; r[3]; }}\n OUTPUTS {{ c; d; }}\n {sections}\n}}\n"
    )
}

fn guarantee(definitions: &str, entries: &str) -> String {
    file("Mealy", definitions, &format!("GUARANTEE {{\n{entries}\n }}"))
}

/// The goal of a text in Spot's syntax, without quotes.
#[track_caller]
fn goal(text: &str) -> String {
    let json: serde_json::Value = serde_json::from_str(&print::json(&problem(text)).unwrap()).unwrap();
    json["formula"].as_str().unwrap().replace('"', "")
}

/// Checks that the diagnostics of `marked` are at its `«marks»`, and that each holds the expected words in its code,
/// message or advice.
#[track_caller]
fn finds(language: Language, marked: &str, expected: &[&str]) {
    let text = marked.replace(['«', '»'], "");
    let diagnostics = analysed(language, &text).diagnostics;
    let mut remarked = text.clone();
    for diagnostic in diagnostics.iter().rev() {
        remarked.replace_range(diagnostic.span.range(), &format!("«{}»", &text[diagnostic.span.range()]));
    }
    assert_eq!(remarked, marked, "{diagnostics:#?}");
    assert_eq!(diagnostics.len(), expected.len());
    for (found, words) in diagnostics.iter().zip(expected) {
        let said = format!("{}: {}; {}", found.code.as_str(), found.message, found.advice.as_deref().unwrap_or(""));
        assert!(said.contains(words), "{said:?} lacks {words:?}");
    }
}
