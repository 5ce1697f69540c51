//! Definition, references and rename. For a `.ltl` file they reach into its `.part` file.

use ltlsp_ide::index::Declaration;
use ltlsp_ide::navigation as ide;
use ltlsp_syntax::Language;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::disk::Saved;
use crate::lsp::context::Context;
use crate::lsp::limits::MOST_ITEMS;
use crate::lsp::{from_proto, to_proto};

fn named_at<'a>(context: &Context<'a>, position: Position) -> Option<&'a Declaration> {
    Some(context.snapshot.index().at(context.convert.offset(position))?.1)
}

fn part_file(context: &Context) -> Option<Saved> {
    let path = from_proto::path(context.convert.uri).filter(|_| context.snapshot.language() == Language::Ltl)?;
    Saved::read(&path.with_extension("part"), Language::Partition)
}

/// Where the text and its `.part` file declare a name.
fn declared(context: &Context, declaration: &Declaration) -> Vec<Location> {
    let outside = part_file(context).and_then(|part| {
        let span = part.snapshot.index().globals().find(|listed| listed.name == declaration.name)?.span?;
        Some(part.converter(context.convert.encoding).location(span))
    });
    declaration.span.map(|span| context.convert.location(span)).into_iter().chain(outside).collect()
}

/// A signal that no list names is defined by its first use.
pub fn definition(context: &Context, params: GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
    let declaration = named_at(context, params.text_document_position_params.position)?;
    let first_use = || Some(context.convert.location(*declaration.uses.first()?));
    declared(context, declaration).into_iter().next().or_else(first_use).map(GotoDefinitionResponse::Scalar)
}

pub fn references(context: &Context, params: ReferenceParams) -> Option<Vec<Location>> {
    let declaration = named_at(context, params.text_document_position.position)?;
    let mut locations = if params.context.include_declaration { declared(context, declaration) } else { Vec::new() };
    locations.extend(declaration.uses.iter().take(MOST_ITEMS + 1).map(|&span| context.convert.location(span)));
    Some(locations)
}

pub fn highlights(context: &Context, params: DocumentHighlightParams) -> Option<Vec<DocumentHighlight>> {
    let declaration = named_at(context, params.text_document_position_params.position)?;
    let cursor = context.convert.offset(params.text_document_position_params.position);
    let before = declaration.uses.iter().filter(|span| span.start < cursor).count();
    let nearest = declaration.uses.iter().skip(before.saturating_sub(MOST_ITEMS / 2)).take(MOST_ITEMS);
    let mark = |&span, kind| DocumentHighlight { range: context.convert.range(span), kind: Some(kind) };
    let declared = declaration.span.iter().map(|span| mark(span, DocumentHighlightKind::WRITE));
    Some(declared.chain(nearest.map(|span| mark(span, DocumentHighlightKind::READ))).collect())
}

pub fn prepare_rename(context: &Context, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
    let target = ide::rename_target(context.snapshot, context.convert.offset(params.position));
    Ok(target.map(|(span, declaration)| PrepareRenameResponse::RangeWithPlaceholder {
        range: context.convert.range(span),
        placeholder: declaration.name.clone(),
    }))
}

pub fn rename(context: &Context, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
    let Context { snapshot, convert, .. } = context;
    let (offset, part) = (convert.offset(params.text_document_position.position), part_file(context));
    let renaming = ide::rename(snapshot, offset, &params.new_name, part.as_ref().map(|part| &part.snapshot))
        .map_err(to_proto::refusal)?;
    let mut changes = convert.workspace_edit(renaming.edits).changes.unwrap_or_default();
    if let Some(part) = part.filter(|_| !renaming.part_edits.is_empty()) {
        changes
            .extend(part.converter(convert.encoding).workspace_edit(renaming.part_edits).changes.unwrap_or_default());
    }
    Ok(Some(WorkspaceEdit::new(changes)))
}
