//! A TLSF line such as `a ->`, which takes the entry below it as its operand. That is valid, so no error shows it.

use ltlsp_syntax::tree::{ExprId, Kind};
use ltlsp_syntax::{Code, Diagnostic, Language, Span, TextEdit};

use super::MOST;
use crate::Snapshot;
use crate::edits;

pub(super) fn lint(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let entries = snapshot.syntax.entries.iter().filter(|it| !it.broken && snapshot.language() == Language::Tlsf);
    entries.filter_map(|entry| joined(snapshot, entry.formula)).take(MOST).collect()
}

/// Finds an operand, outside all parentheses, that starts a line where a new entry would.
fn joined(snapshot: &Snapshot, entry: ExprId) -> Option<Diagnostic> {
    let (syntax, text) = (&snapshot.syntax, snapshot.source());
    let start = syntax[entry].span.start;
    let indent = edits::margin(text, start)?;
    let mut stack = vec![entry];
    while let Some(id) = stack.pop() {
        let at = syntax[id].span.start;
        if at > start && edits::margin(text, at) == Some(indent) {
            let line = Span::from(start..edits::code_before(snapshot, at));
            // An entry of several lines, or a `(` on a line of its own, was laid out on purpose.
            let opens_block = text[at..].strip_prefix('(').is_some_and(edits::ends_line);
            if opens_block || text[line.range()].contains(['\r', '\n']) {
                return None;
            }
            let message = "this line is unfinished, so the next one is read as part of it";
            let unfinished = Diagnostic::new(Code::UnfinishedLine, line, message);
            let advice = "finish it and end it with `;`, or indent the next line if it does go on there";
            return Some(unfinished.advise(advice).fix("Indent the next line", [TextEdit::insert(at, "  ")]));
        }
        let goes_on =
            |&it: &ExprId| syntax[it].span.start == at || edits::margin(text, syntax[it].span.start).is_none();
        match &syntax[id].kind {
            // Authors put the members of a conjunction below each other, and a body below its big operator.
            Kind::Junction(_, operands) => stack.extend(operands.iter().copied().rev().filter(goes_on)),
            Kind::Big(_, _, body) => stack.extend(Some(*body).filter(goes_on)),
            kind @ (Kind::Infix(..) | Kind::Unary(..)) => stack.extend(kind.operands().rev()),
            Kind::Bounded { operand, .. } => stack.push(*operand),
            _ => {}
        }
    }
    None
}
