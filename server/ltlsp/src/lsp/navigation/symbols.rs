//! The outline of a document, and the search for a name in the workspace.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use ltlsp_ide::Snapshot;
use ltlsp_ide::navigation::{self as ide, Symbol};
use ltlsp_syntax::Language;
use tower_lsp_server::ls_types::*;
use walkdir::WalkDir;

use super::disk::Saved;
use crate::lsp::context::Context;
use crate::lsp::from_proto::{self, Encoding};
use crate::lsp::limits::MOST_ITEMS;
use crate::lsp::to_proto::Converter;

/// The most symbols that a search gives. A client asks again at each key.
const RESULTS: usize = 500;

/// The largest file that a search reads from disk, in bytes.
const LARGEST_FILE: u64 = 4 << 20;

/// The time of a file's last change, and its length.
type Stamp = (SystemTime, u64);

/// The declarations of the saved files, so that each version of one is read once.
static SAVED: Mutex<BTreeMap<PathBuf, (Stamp, Vec<SymbolInformation>)>> = Mutex::new(BTreeMap::new());

fn kind(symbol: &Symbol) -> SymbolKind {
    match symbol.kind {
        ide::SymbolKind::Section => SymbolKind::NAMESPACE,
        ide::SymbolKind::Signal => SymbolKind::VARIABLE,
        ide::SymbolKind::Bus => SymbolKind::ARRAY,
        ide::SymbolKind::Constant => SymbolKind::CONSTANT,
        ide::SymbolKind::Function => SymbolKind::FUNCTION,
        ide::SymbolKind::Enumeration => SymbolKind::ENUM,
        ide::SymbolKind::Variant => SymbolKind::ENUM_MEMBER,
        ide::SymbolKind::Property => SymbolKind::PROPERTY,
    }
}

#[expect(deprecated, reason = "the type has no default, so its field `deprecated` must be given")]
fn nested(symbol: Symbol, convert: &Converter) -> DocumentSymbol {
    DocumentSymbol {
        kind: kind(&symbol),
        name: symbol.name,
        detail: Some(symbol.detail).filter(|detail| !detail.is_empty()),
        range: convert.range(symbol.extent),
        selection_range: convert.range(symbol.span),
        children: Some(symbol.children.into_iter().take(MOST_ITEMS).map(|child| nested(child, convert)).collect()),
        tags: None,
        deprecated: None,
    }
}

#[expect(deprecated, reason = "the type has no default, so its field `deprecated` must be given")]
fn flatten(symbols: Vec<Symbol>, container: Option<&str>, convert: &Converter, list: &mut Vec<SymbolInformation>) {
    for symbol in symbols.into_iter().take(MOST_ITEMS) {
        list.push(SymbolInformation {
            kind: kind(&symbol),
            name: symbol.name.clone(),
            location: convert.location(symbol.span),
            container_name: container.map(Into::into),
            tags: None,
            deprecated: None,
        });
        flatten(symbol.children, Some(&symbol.name), convert, list);
    }
}

pub fn document_symbols(context: &Context, _: DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
    let Context { snapshot, convert, client, .. } = context;
    let support = client.text_document.as_ref().and_then(|it| it.document_symbol.as_ref());
    let outline = ide::outline(snapshot);
    if support.and_then(|it| it.hierarchical_document_symbol_support) == Some(true) {
        return Some(DocumentSymbolResponse::Nested(
            outline.into_iter().take(MOST_ITEMS).map(|it| nested(it, convert)).collect(),
        ));
    }
    let mut list = Vec::new();
    flatten(outline, None, convert, &mut list);
    Some(DocumentSymbolResponse::Flat(list))
}

fn declarations(snapshot: &Snapshot, convert: &Converter) -> Vec<SymbolInformation> {
    let mut list = Vec::new();
    for symbol in snapshot.index().declarations.iter().filter_map(Symbol::of) {
        flatten(vec![symbol], None, convert, &mut list);
    }
    list
}

/// The symbols of the `open` specifications, and of the others in the workspace's `folders`, best match first.
pub fn workspace_symbols(
    open: &[Context],
    folders: &[PathBuf],
    encoding: Encoding,
    params: WorkspaceSymbolParams,
) -> Option<WorkspaceSymbolResponse> {
    let open_paths: HashSet<_> = open.iter().filter_map(|context| from_proto::path(context.convert.uri)).collect();
    let is_wanted = |(path, _, (_, bytes)): &(PathBuf, _, Stamp)| *bytes <= LARGEST_FILE && !open_paths.contains(path);
    let mut saved = SAVED.lock().unwrap_or_else(PoisonError::into_inner);
    let mut known = std::mem::take(&mut *saved);
    for (path, language, stamp) in specifications(folders).filter(is_wanted) {
        let read = || {
            let file = Saved::read(&path, language)?;
            Some((stamp, declarations(&file.snapshot, &file.converter(encoding))))
        };
        if let Some(symbols) = known.remove(&path).filter(|known| known.0 == stamp).or_else(read) {
            saved.insert(path, symbols);
        }
    }
    let edited: Vec<_> = open.iter().flat_map(|context| declarations(context.snapshot, &context.convert)).collect();
    let query = params.query.to_lowercase();
    let all = edited.iter().chain(saved.values().flat_map(|(_, symbols)| symbols));
    let mut found: Vec<_> = all.filter_map(|symbol| Some((rank(&symbol.name, &query)?, symbol))).collect();
    found.sort_by_key(|&(rank, _)| rank);
    Some(WorkspaceSymbolResponse::Flat(found.into_iter().take(RESULTS).map(|(_, symbol)| symbol.clone()).collect()))
}

/// The `.tlsf` and `.ltl` files under `folders` that are not hidden.
fn specifications(folders: &[PathBuf]) -> impl Iterator<Item = (PathBuf, Language, Stamp)> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    folders.iter().flat_map(move |folder| WalkDir::new(folder).into_iter().filter_entry(is_shown)).filter_map(|entry| {
        let path = entry.ok()?.into_path();
        let language = Language::of_path(&path).filter(|&language| language != Language::Bosy)?;
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((path, language, (metadata.modified().ok()?, metadata.len())))
    })
}

/// How well `name` matches a lower-case `query`, if it holds its letters in order. Less is better.
fn rank(name: &str, query: &str) -> Option<usize> {
    let name = name.to_lowercase();
    let mut letters = name.chars();
    let is_scattered = query.chars().all(|wanted| letters.any(|letter| letter == wanted));
    [name == query, name.starts_with(query), name.contains(query), is_scattered].iter().position(|&matches| matches)
}
