//! Completion, in LSP's terms.

use ltlsp_ide::completion::{Completions, Item, Kind, Occasion, Part, TRIGGERS, completions};
use serde_json::json;
use tower_lsp_server::ls_types::*;

use super::context::Context;

pub fn advertise(server: &mut ServerCapabilities) {
    server.completion_provider = Some(CompletionOptions {
        trigger_characters: Some(TRIGGERS.map(String::from).into()),
        completion_item: Some(CompletionOptionsCompletionItem { label_details_support: Some(true) }),
        ..CompletionOptions::default()
    });
}

pub fn completion(context: &Context, params: CompletionParams) -> Option<CompletionResponse> {
    let offset = context.convert.offset(params.text_document_position.position);
    // While a list is open, the editor asks again at each key. Past the word, Enter must not meet a list by surprise.
    let is_in_word = context.snapshot.source()[..offset].ends_with(|last: char| last.is_alphanumeric() || last == '_');
    let is_invoked = params.context.is_none_or(|why| why.trigger_kind == CompletionTriggerKind::INVOKED);
    let occasion = if is_invoked || is_in_word { Occasion::Request } else { Occasion::Trigger };
    let Completions { span, items } = completions(context.snapshot, offset, occasion);

    let client = context.client.text_document.as_ref().and_then(|it| it.completion.as_ref()?.completion_item.as_ref());
    let takes_snippets = client.and_then(|client| client.snippet_support) == Some(true);
    let takes_details = client.and_then(|client| client.label_details_support) == Some(true);
    let convert = |(rank, item): (usize, Item)| {
        let is_snippet = takes_snippets && item.parts.iter().any(|part| matches!(part, Part::Stop(..)));
        let new_text = if is_snippet { snippet(&item.parts) } else { item.text() };
        let range = context.convert.range((span.start..span.end + item.suffix_length).into());
        let detail = Some(item.detail).filter(|detail| !detail.is_empty());
        CompletionItem {
            label: item.label,
            label_details: takes_details
                .then(|| CompletionItemLabelDetails { detail: None, description: detail.clone() }),
            kind: Some(kind(item.kind)),
            detail,
            documentation: Some(item.documentation).filter(|text| !text.is_empty()).map(Documentation::String),
            sort_text: Some(format!("{rank:04}")),
            filter_text: item.found_by,
            insert_text_format: Some(if is_snippet { InsertTextFormat::SNIPPET } else { InsertTextFormat::PLAIN_TEXT }),
            text_edit: Some(TextEdit { range, new_text }.into()),
            // For clients that ignore the part of `range` that follows the cursor.
            data: (item.suffix_length > 0).then(|| json!({"suffixLength": item.suffix_length})),
            ..CompletionItem::default()
        }
    };
    let items = items.into_iter().enumerate().map(convert).collect();
    Some(CompletionList { is_incomplete: true, items }.into())
}

fn snippet(parts: &[Part]) -> String {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$");
    let piece = |part: &Part| match part {
        Part::Text(text) => escaped(text),
        Part::Stop(number, text) if text.is_empty() => format!("${{{number}}}"),
        Part::Stop(number, text) => format!("${{{number}:{}}}", escaped(text).replace('}', "\\}")),
    };
    parts.iter().map(piece).collect()
}

fn kind(kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Pattern | Kind::Outline => CompletionItemKind::SNIPPET,
        Kind::Keyword => CompletionItemKind::KEYWORD,
        Kind::Signal => CompletionItemKind::FIELD,
        Kind::Local => CompletionItemKind::VARIABLE,
        Kind::Constant => CompletionItemKind::CONSTANT,
        Kind::Function => CompletionItemKind::FUNCTION,
        Kind::Enumeration => CompletionItemKind::ENUM,
        Kind::Variant => CompletionItemKind::ENUM_MEMBER,
    }
}
