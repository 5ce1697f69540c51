//! Recognising the specification formats of other tools, so that their files get one error that names the format.

use crate::{Code, Diagnostic, Language, Span};

/// The error for a text that is in such a format. Ask only for a text with syntax errors.
pub(crate) fn diagnose_format(text: &str) -> Option<Diagnostic> {
    if Language::of_text(text) != Language::Ltl {
        return None;
    }
    let marked = split_code_lines(text).find_map(|span| Some((detect_format(text, span)?, span)));
    let (format, span) = marked.or_else(|| Some(("Acacia+", find_wrapped_acacia_formula(text)?)))?;
    let message = format!("this is the format of {format}, which ltlsp does not read");
    let advice = "write the specification in TLSF, as a .ltl file with one formula a line, or in BoSy's JSON";
    Some(Diagnostic::new(Code::Syntax, span, message).advise(advice))
}

/// The spans of the lines that are not blank, without their margins and line comments.
fn split_code_lines(text: &str) -> impl Iterator<Item = Span> {
    let spans = text.split_inclusive(['\r', '\n']).scan(0, |end, line| {
        *end += line.len();
        let code = line.trim_start_matches('\u{feff}').trim_start();
        let length = [code.find('#'), code.find("//")].into_iter().flatten().min().unwrap_or(code.len());
        let start = *end - code.len();
        Some(Span::from(start..start + code[..length].trim_end().len()))
    });
    spans.filter(|span| span.start < span.end)
}

/// The format that alone has a line like the one at `span`.
fn detect_format(text: &str, span: Span) -> Option<&'static str> {
    let line = &text[span.range()];
    let mut words = line.split(|c: char| c.is_whitespace() || matches!(c, '(' | '[' | '=')).filter(|it| !it.is_empty());
    let starts_block = |keyword: &str| {
        let rest = &text[span.start..];
        let rest = rest.strip_prefix("always").or(rest.strip_prefix("initially")).unwrap_or(rest).trim_start();
        rest.strip_prefix(keyword).is_some_and(|rest| rest.trim_start().starts_with('{'))
    };
    Some(match [words.next(), words.next(), words.next()] {
        _ if matches!(line, "[INPUT]" | "[OUTPUT]") || line.starts_with("[ENV_") || line.starts_with("[SYS_") => {
            "slugs"
        }
        [Some("spec_unit"), ..] if line.starts_with('[') => "Acacia+",
        [Some("group_order"), ..] if line.contains('=') => "Acacia+",
        [Some("env" | "sys" | "aux"), Some(kind), _] if matches!(kind, "boolean" | "Int") || kind.starts_with('{') => {
            "Spectra"
        }
        [Some("module" | "spec"), Some(name), None] if name.len() > 1 && name.starts_with(char::is_alphabetic) => {
            "Spectra"
        }
        _ if starts_block("assume") || starts_block("guarantee") => "TSL",
        _ => return None,
    })
}

/// The first line whose formula continues on the next, if the text is a list of formulas that end with `;` and compare
/// signals with 0 and 1, as those of Acacia+ do.
fn find_wrapped_acacia_formula(text: &str) -> Option<Span> {
    let (mut depth, mut wrapped, mut is_terminated) = (0, None, false);
    for span in split_code_lines(text) {
        let line = &text[span.range()];
        depth += line.matches('(').count() as isize - line.matches(')').count() as isize;
        is_terminated = line.ends_with(';');
        // Acacia+ declares signals only in the `.part` file.
        if line.starts_with('.') || (is_terminated && depth != 0) {
            return None;
        }
        let next_line = text[span.end..].trim_start();
        let has_operator_at_break = line.ends_with(['*', '+', '>', '!'])
            || line == "assume"
            || ["*", "+", "->", "<->"].iter().any(|operator| next_line.starts_with(operator));
        if !is_terminated && (depth != 0 || has_operator_at_break) {
            wrapped.get_or_insert(span);
        }
    }
    wrapped.filter(|_| is_terminated && (text.contains("=0") || text.contains("=1")))
}
