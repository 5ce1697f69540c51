//! The findings of `check` as text, JSON and SARIF 2.1.0.

use std::collections::HashSet;

use ltlsp_syntax::{Code, Diagnostic, Fix, Severity, Span, TextEdit};
use serde_json::{Value, json};

use super::rules::get_rule_text;
use super::{Checked, Status};
use crate::input::render::{Lines, printable};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// Excerpts, and a line with each file's verdict
    #[default]
    Text,
    /// A list with an object for each file
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Status {
    fn word(&self) -> String {
        match self {
            Self::Invalid => "invalid".into(),
            Self::Valid => "valid".into(),
            Self::Solved(verdict) => verdict.to_string(),
            Self::Unknown(_) => "unknown".into(),
        }
    }

    fn reason(&self) -> Option<&str> {
        if let Self::Unknown(reason) = self { Some(reason) } else { None }
    }
}

pub(super) fn text(Checked { source, status, diagnostics }: &Checked) -> String {
    let reason = status.reason().map(|reason| format!(" ({reason})")).unwrap_or_default();
    format!("{}{}: {}{reason}\n", source.render(&without_repeats(diagnostics)), printable(&source.name), status.word())
}

/// In an editor each member of a conflict links to the others and offers the repairs. On a page the members stand
/// below each other, and the repairs and the shared advice follow the last.
fn without_repeats(diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let marked: HashSet<_> = diagnostics.iter().map(|it| (it.code, it.span)).collect();
    let last_member = diagnostics.iter().rposition(|it| it.code == Code::UnrealizableCore);
    let last_advice = last_member.and_then(|last| diagnostics[last].advice.as_deref()).unwrap_or_default();
    let mut shown = diagnostics.to_vec();
    for (index, diagnostic) in shown.iter_mut().enumerate() {
        diagnostic.related.retain(|related| !marked.contains(&(diagnostic.code, related.span)));
        if diagnostic.code == Code::UnrealizableCore && Some(index) != last_member {
            diagnostic.fixes.clear();
            let lines = diagnostic.advice.iter().flat_map(|advice| advice.lines());
            let own: Vec<_> = lines.filter(|&line| last_advice.lines().all(|shared| shared != line)).collect();
            diagnostic.advice = (!own.is_empty()).then(|| own.join("\n"));
        }
    }
    shown
}

/// A span as SARIF's `region`, which the JSON format shares.
fn region(lines: &Lines, span: Span) -> Value {
    let (start, end) = (lines.position(span.start), lines.position(span.end));
    json!({"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1})
}

pub(super) fn json(Checked { source, status, diagnostics }: &Checked) -> Value {
    let lines = Lines::of(&source.text);
    let diagnostic = |it: &Diagnostic| {
        let related =
            it.related.iter().map(|related| json!({"message": related.label, "region": region(&lines, related.span)}));
        let edit = |edit: &TextEdit| json!({"region": region(&lines, edit.span), "text": edit.text});
        let fix = |fix: &Fix| json!({"title": fix.title, "edits": Value::from_iter(fix.edits.iter().map(edit))});
        json!({
            "code": it.code.as_str(),
            "severity": it.severity.as_str(),
            "message": it.message,
            "advice": it.advice,
            "region": region(&lines, it.span),
            "related": Value::from_iter(related),
            "fixes": Value::from_iter(it.fixes.iter().map(fix)),
        })
    };
    let diagnostics = Value::from_iter(diagnostics.iter().map(diagnostic));
    json!({"path": source.name, "verdict": status.word(), "reason": status.reason(), "diagnostics": diagnostics})
}

pub(super) fn sarif_results(Checked { source, diagnostics, .. }: &Checked) -> Vec<Value> {
    let (lines, uri) = (Lines::of(&source.text), uri(&source.name));
    let place = |span| json!({"artifactLocation": {"uri": uri}, "region": region(&lines, span)});
    // In SARIF's messages, square brackets make links and braces placeholders.
    let message = |text: &str| json!({"text": text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")});
    let edit = |it: &TextEdit| json!({"deletedRegion": region(&lines, it.span), "insertedContent": {"text": it.text}});
    let fix = |fix: &Fix| {
        let replacements = Value::from_iter(fix.edits.iter().map(edit));
        let change = json!({"artifactLocation": {"uri": uri}, "replacements": replacements});
        json!({"description": message(&fix.title), "artifactChanges": [change]})
    };
    let result = |it: &Diagnostic| {
        let related = it
            .related
            .iter()
            .map(|related| json!({"physicalLocation": place(related.span), "message": message(&related.label)}));
        json!({
            "ruleId": it.code.as_str(),
            "level": to_sarif_level(it.severity),
            "message": message(&it.advice.as_ref().map_or(it.message.clone(), |advice| format!("{}; {advice}", it.message))),
            "locations": [{"physicalLocation": place(it.span)}],
            "relatedLocations": Value::from_iter(related),
            "fixes": Value::from_iter(it.fixes.iter().map(fix)),
        })
    };
    diagnostics.iter().map(result).collect()
}

fn to_sarif_level(severity: Severity) -> &'static str {
    if severity == Severity::Hint { "note" } else { severity.as_str() }
}

pub(super) fn sarif(results: Vec<Value>, successful: bool) -> Value {
    let rule = |code: &Code| {
        let (description, help) = get_rule_text(*code).unwrap_or((code.summary(), code.summary()));
        json!({
            "id": code.as_str(),
            "shortDescription": {"text": code.summary()},
            "fullDescription": {"text": description},
            "help": {"text": help},
            "defaultConfiguration": {"level": to_sarif_level(code.severity())},
        })
    };
    let rules = Value::from_iter(Code::ALL.iter().map(rule));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "ltlsp", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": successful}],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

/// A path as a URI reference, relative if the path is.
fn uri(path: &str) -> String {
    const ESCAPED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let slashed = path.replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = percent_encoding::utf8_percent_encode(slashed.trim_start_matches("./"), ESCAPED).to_string();
    if std::path::Path::new(path).is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}
