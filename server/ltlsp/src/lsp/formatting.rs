//! Formatting, in LSP's terms. There is one style, so the client's options play no part.

use ltlsp_syntax::{Span, format_parsed};
use tower_lsp_server::ls_types::*;

use super::context::Context;
use super::limits::MOST_EDITS;

pub fn advertise(server: &mut ServerCapabilities) {
    server.document_formatting_provider = Some(OneOf::Left(true));
}

pub fn formatting(context: &Context, _params: DocumentFormattingParams) -> Option<Vec<TextEdit>> {
    let old = context.snapshot.source();
    let new = format_parsed(old, &context.snapshot.syntax, context.snapshot.tree()).text;
    let edit = |(span, text): (Span, &str)| TextEdit::new(context.convert.range(span), text.to_owned());
    Some(changes(old, &new).into_iter().map(edit).collect())
}

/// An edit for each stretch of white space that differs, so that cursors, marks and folds stay where they are.
fn changes<'a>(old: &str, mut new: &'a str) -> Vec<(Span, &'a str)> {
    let blanks = |text: &str| text.find(|c: char| !c.is_whitespace() && c != '\u{feff}').unwrap_or(text.len());
    let (mut changes, mut at) = (Vec::new(), 0);
    while changes.len() < MOST_EDITS {
        let (end, (gap, rest)) = (at + blanks(&old[at..]), new.split_at(blanks(new)));
        if old[at..end] != *gap {
            changes.push(((at..end).into(), gap));
        }
        (at, new) = (end, rest);
        let Some(shared) = new.chars().next().filter(|&next| old[at..].starts_with(next)) else { break };
        (at, new) = (at + shared.len_utf8(), &new[shared.len_utf8()..]);
    }
    if old[at..] != *new {
        changes.push(((at..old.len()).into(), new));
    }
    changes
}
