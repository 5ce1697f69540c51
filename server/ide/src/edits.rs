//! Edits that take an entry out or put one in, and keep the comments and the layout around it.

use ltlsp_syntax::tree::Braced;
use ltlsp_syntax::{Language, Span, TextEdit};

use crate::Snapshot;

const BLANKS: [char; 2] = [' ', '\t'];
const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// Puts `span` between `open` and a `)`.
pub(super) fn enclose(span: Span, open: &str) -> [TextEdit; 2] {
    [TextEdit::insert(span.start, open), TextEdit::insert(span.end, ")")]
}

/// Removes an entry or declaration with its separator, and its line if nothing else is on it.
pub(crate) fn remove(snapshot: &Snapshot, mut span: Span) -> Vec<TextEdit> {
    let text = snapshot.source();
    let separator: &[char] = if snapshot.language() == Language::Tlsf { &[';'] } else { &[',', ';'] };
    let next = code_after(snapshot, span.end);
    let mut spans = Vec::new();
    if text[next..].starts_with(separator) && text[span.end..next].trim().is_empty() {
        span.end = next + 1;
    } else if text[next..].starts_with(separator) {
        spans.push((next..next + 1).into());
    }
    let (before, after) = (text[..span.start].trim_end_matches(BLANKS), text[span.end..].trim_start_matches(BLANKS));
    let rest = match after.strip_prefix("\r\n").or(after.strip_prefix(LINE_ENDS)) {
        Some(next_line) if starts_line(before) => next_line,
        _ => after,
    };
    spans.push((if ends_line(after) { before.len() } else { span.start }..text.len() - rest.len()).into());
    spans.into_iter().map(|span| TextEdit::replace(span, "")).collect()
}

/// Adds `entry;` at the end of the TLSF section `section` of `block`, and makes those if they are missing.
pub(crate) fn append(snapshot: &Snapshot, [block, section]: [&str; 2], entry: &str) -> Option<Vec<TextEdit>> {
    let text = snapshot.source();
    let find = |name: &str| snapshot.syntax.outline.iter().find(|it| &text[it.name.range()] == name);
    if let Some(section) = find(section) {
        return Some(append_to(snapshot, section, entry));
    }
    let main = find("MAIN")?;
    let sections = snapshot.syntax.outline.iter().filter(|it| main.inside.range().contains(&it.name.start));
    let step = sections.filter_map(|it| margin(text, it.name.start)).next().unwrap_or("  ");
    let new = format!("\n{step}{section} {{\n{step}{step}{entry};\n{step}}}");
    // Other tools want PARAMETERS first in GLOBAL, and INPUTS and then OUTPUTS first in MAIN.
    Some(vec![match (find(block), find("INPUTS").filter(|_| section == "OUTPUTS")) {
        (_, Some(inputs)) => TextEdit::insert(inputs.inside.end + 1, new),
        (Some(block), _) => TextEdit::insert(block.inside.start, new),
        (None, _) => TextEdit::insert(find("INFO")?.inside.end + 1, format!("\n\n{block} {{{new}\n}}")),
    }])
}

/// Adds `entry;` at the end of `section`, laid out like the entries that it has.
pub(crate) fn append_to(snapshot: &Snapshot, section: &Braced, entry: &str) -> Vec<TextEdit> {
    let (text, close) = (snapshot.source(), section.inside.end);
    let last = code_before(snapshot, close);
    let semicolon = if last == section.inside.start || text[..last].ends_with(';') { "" } else { ";" };
    let Some(outer) = margin(text, close) else {
        let gap = if last == close { " " } else { "" };
        return vec![TextEdit::insert(last, format!("{semicolon} {entry};{gap}"))];
    };
    let first = code_after(snapshot, section.inside.start);
    let deeper = format!("{outer}{}", if outer.is_empty() { "  " } else { outer });
    let inner = margin(text, first).filter(|_| first < close).unwrap_or(&deeper);
    let line = TextEdit::insert(close - outer.len(), format!("{inner}{entry};\n"));
    [TextEdit::insert(last, semicolon), line].into_iter().filter(|edit| !edit.text.is_empty()).collect()
}

/// The indentation before `at`, if nothing else is before it on its line.
pub(crate) fn margin(text: &str, at: usize) -> Option<&str> {
    let before = text[..at].trim_end_matches(BLANKS);
    starts_line(before).then(|| &text[before.len()..at])
}

fn starts_line(before: &str) -> bool {
    matches!(before, "" | "\u{feff}") || before.ends_with(LINE_ENDS)
}

/// Whether the text `after` a place has nothing more on that line.
pub(super) fn ends_line(after: &str) -> bool {
    after.trim_start_matches(BLANKS).chars().next().is_none_or(|next| LINE_ENDS.contains(&next))
}

/// Where the first code at or after `at` starts.
fn code_after(snapshot: &Snapshot, mut at: usize) -> usize {
    let (text, comments) = (snapshot.source(), &snapshot.syntax.comments);
    loop {
        at = text.len() - text[at..].trim_start().len();
        match comments.binary_search_by_key(&at, |comment| comment.start) {
            Ok(comment) => at = comments[comment].end,
            Err(_) => return at,
        }
    }
}

/// Where the last code before `at` ends.
pub(super) fn code_before(snapshot: &Snapshot, mut at: usize) -> usize {
    let (text, comments) = (snapshot.source(), &snapshot.syntax.comments);
    loop {
        at = text[..at].trim_end().len();
        match comments[..comments.partition_point(|comment| comment.start < at)].last() {
            Some(comment) if at <= comment.end => at = comment.start,
            _ => return at,
        }
    }
}
