//! Hover, symbols and moving about, in LSP's terms.

mod disk;
mod names;
mod symbols;
mod tokens;

use ltlsp_ide::navigation as ide;
pub use names::{definition, highlights, prepare_rename, references, rename};
pub use symbols::{document_symbols, workspace_symbols};
pub use tokens::{semantic_tokens, semantic_tokens_in};
use tower_lsp_server::ls_types::*;

use super::context::Context;
use super::from_proto::Encoding;
use super::limits::MOST_ITEMS;

pub fn advertise(server: &mut ServerCapabilities) {
    server.hover_provider = Some(true.into());
    server.definition_provider = Some(OneOf::Left(true));
    server.references_provider = Some(OneOf::Left(true));
    server.document_highlight_provider = Some(OneOf::Left(true));
    server.document_symbol_provider = Some(OneOf::Left(true));
    server.workspace_symbol_provider = Some(OneOf::Left(true));
    server.folding_range_provider = Some(true.into());
    server.selection_range_provider = Some(true.into());
    server.semantic_tokens_provider = Some(tokens::options().into());
    let rename = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    server.rename_provider = Some(OneOf::Right(rename));
    let trigger_characters = Some(vec!["(".into(), ",".into()]);
    server.signature_help_provider = Some(SignatureHelpOptions { trigger_characters, ..Default::default() });
}

pub fn hover(Context { snapshot, convert, client, .. }: &Context, params: HoverParams) -> Option<Hover> {
    let hover = ide::hover(snapshot, convert.offset(params.text_document_position_params.position))?;
    Some(Hover { range: Some(convert.range(hover.span)), contents: hover_contents(hover, client) })
}

/// Markdown, unless the client lists its formats and that is not among them.
pub fn hover_contents(hover: ide::Hover, client: &ClientCapabilities) -> HoverContents {
    let formats = client.text_document.as_ref().and_then(|it| it.hover.as_ref()?.content_format.as_ref());
    HoverContents::Markup(if formats.is_none_or(|formats| formats.contains(&MarkupKind::Markdown)) {
        MarkupContent { kind: MarkupKind::Markdown, value: hover.markdown }
    } else {
        MarkupContent { kind: MarkupKind::PlainText, value: hover.plain }
    })
}

pub fn signature_help(context: &Context, params: SignatureHelpParams) -> Option<SignatureHelp> {
    let Context { snapshot, convert, client, .. } = context;
    let found = ide::signature(snapshot, convert.offset(params.text_document_position_params.position))?;
    let support =
        client.text_document.as_ref().and_then(|it| it.signature_help.as_ref()?.signature_information.as_ref());
    let takes_offsets = support.and_then(|it| it.parameter_information.as_ref()?.label_offset_support) == Some(true);
    let mut label = format!("{}(", found.name);
    let mut parameters = Vec::new();
    for argument in found.arguments {
        label += if parameters.is_empty() { "" } else { ", " };
        let start = columns(&label, convert.encoding);
        label += argument;
        let place = if takes_offsets {
            ParameterLabel::LabelOffsets([start, columns(&label, convert.encoding)])
        } else {
            ParameterLabel::Simple(argument.clone())
        };
        parameters.push(ParameterInformation { label: place, documentation: None });
    }
    let signature = SignatureInformation {
        label: label + ")",
        documentation: found.comment.map(Documentation::String),
        parameters: Some(parameters),
        active_parameter: None,
    };
    Some(SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter: Some(found.active as u32),
    })
}

pub fn folding_ranges(context: &Context, _: FoldingRangeParams) -> Option<Vec<FoldingRange>> {
    let convert = |fold: ide::Fold| FoldingRange {
        start_line: fold.first as u32,
        end_line: fold.last as u32,
        kind: fold.is_comment.then_some(FoldingRangeKind::Comment),
        ..Default::default()
    };
    Some(ide::folds(context.snapshot).into_iter().take(MOST_ITEMS).map(convert).collect())
}

pub fn selection_ranges(context: &Context, params: SelectionRangeParams) -> Option<Vec<SelectionRange>> {
    let Context { snapshot, convert, .. } = context;
    let inside =
        |parent: Option<_>, span| Some(SelectionRange { range: convert.range(span), parent: parent.map(Box::new) });
    let around = |position| ide::selections(snapshot, convert.offset(position)).into_iter().fold(None, inside);
    params.positions.into_iter().map(around).collect()
}

/// The columns that `text` takes.
fn columns(text: &str, encoding: Encoding) -> u32 {
    match encoding {
        Encoding::Utf8 => text.len() as u32,
        Encoding::Utf16 => text.encode_utf16().count() as u32,
    }
}
