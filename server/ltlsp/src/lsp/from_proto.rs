//! From LSP's types to the server's own.

use std::path::{Path, PathBuf};

use ltlsp_ide::Edit;
use ltlsp_syntax::{Language, Span};
use ropey::Rope;
use tower_lsp_server::ls_types::{
    ClientCapabilities, InitializeParams, Position, PositionEncodingKind, Range, TextDocumentContentChangeEvent,
    TextDocumentItem, Uri,
};

use super::extensions::VERDICT_CAPABILITY;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// What the client can do.
#[derive(Debug, Default)]
pub struct Features {
    /// All that it has declared.
    pub client: ClientCapabilities,
    /// The folders that it has open.
    pub folders: Vec<PathBuf>,
    pub encoding: Encoding,
    pub verdicts: bool,
    pub configuration: bool,
    pub progress: bool,
    pub show_document: bool,
    pub code_action_literals: bool,
    pub apply_edit: bool,
    pub prepare_rename: bool,
    pub hint_refresh: bool,
    pub lens_refresh: bool,
    /// The editor's process, unless it is out of sight, as it is from inside a container.
    pub editor: Option<u32>,
}

pub fn features(params: &InitializeParams) -> Features {
    let capabilities = &params.capabilities;
    let (workspace, text_document) = (capabilities.workspace.as_ref(), capabilities.text_document.as_ref());
    let encodings = capabilities.general.as_ref().and_then(|general| general.position_encodings.as_ref());
    let has_utf8 = encodings.is_some_and(|encodings| encodings.contains(&PositionEncodingKind::UTF8));
    let verdicts = capabilities.experimental.as_ref().and_then(|experimental| experimental.get(VERDICT_CAPABILITY));
    #[allow(deprecated, reason = "a client without workspace folders has only this")]
    let root = params.root_uri.iter().filter(|_| params.workspace_folders.is_none());
    let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri).chain(root);
    Features {
        client: capabilities.clone(),
        folders: folders.filter_map(path).collect(),
        encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
        verdicts: verdicts.is_some_and(|wanted| !wanted.is_null() && *wanted != false),
        configuration: workspace.and_then(|it| it.configuration).unwrap_or(false),
        progress: capabilities.window.as_ref().and_then(|it| it.work_done_progress).unwrap_or(false),
        show_document: capabilities
            .window
            .as_ref()
            .and_then(|it| it.show_document.as_ref())
            .is_some_and(|it| it.support),
        code_action_literals: text_document
            .and_then(|it| it.code_action.as_ref()?.code_action_literal_support.as_ref())
            .is_some(),
        apply_edit: workspace.and_then(|it| it.apply_edit).unwrap_or(false),
        prepare_rename: text_document.and_then(|it| it.rename.as_ref()?.prepare_support).unwrap_or(false),
        hint_refresh: workspace.and_then(|it| it.inlay_hint.as_ref()?.refresh_support).unwrap_or(false),
        lens_refresh: workspace.and_then(|it| it.code_lens.as_ref()?.refresh_support).unwrap_or(false),
        editor: params.process_id.filter(|&process| ltlsp_platform::is_alive(process)),
    }
}

/// The file behind `uri`. A buffer that was never named has none.
pub fn path(uri: &Uri) -> Option<PathBuf> {
    let path = uri.to_file_path().filter(|_| uri.scheme().as_str().eq_ignore_ascii_case("file"))?;
    (path.is_absolute() && path.file_name().is_some()).then(|| path.into_owned())
}

/// What messages call the file at `path`.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// What messages call the document at `uri`.
pub fn name(uri: &Uri) -> String {
    path(uri).as_deref().map_or_else(|| uri.path().to_string(), file_name)
}

/// Whether a document is an ASCII AIGER circuit.
pub fn is_circuit(item: &TextDocumentItem) -> bool {
    item.language_id == "aiger" || has_circuit_extension(&item.uri)
}

pub fn has_circuit_extension(uri: &Uri) -> bool {
    Path::new(uri.path().as_str()).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("aag"))
}

/// The language of a document, if it is a specification.
pub fn language(item: &TextDocumentItem) -> Option<Language> {
    let name = Path::new(item.uri.path().as_str());
    match item.language_id.as_str() {
        _ if name.extension().is_some_and(|extension| extension == "part") => None,
        "tlsf" => Some(Language::Tlsf),
        "ltl" => Some(Language::Ltl),
        "json" => Some(Language::Bosy),
        _ => Language::of_path(name),
    }
}

/// The byte at `position`. One past the end of its line or of the text, or inside a character, moves back.
pub fn offset(text: &Rope, position: Position, encoding: Encoding) -> usize {
    let (row, column) = (position.line as usize, position.character as usize);
    let Some(line) = text.get_line(row) else { return text.len_bytes() };
    let line_break = line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\r' | '\n')).count();
    let line = line.slice(..line.len_chars() - line_break);
    let character = match encoding {
        Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
        Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
    };
    text.line_to_byte(row) + line.char_to_byte(character)
}

pub fn span(text: &Rope, range: Range, encoding: Encoding) -> Span {
    let [start, end] = [range.start, range.end].map(|position| offset(text, position, encoding));
    Span { start: start.min(end), end: start.max(end) }
}

/// Makes `changes` in `text`, and returns them as edits.
pub fn apply(text: &mut Rope, changes: Vec<TextDocumentContentChangeEvent>, encoding: Encoding) -> Vec<Edit> {
    let apply = |change: TextDocumentContentChangeEvent| {
        let range = change.range.map_or(0..text.len_bytes(), |range| span(text, range, encoding).range());
        let edit = Edit { range, text: change.text };
        edit.apply(text);
        edit
    };
    changes.into_iter().map(apply).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_are_moved_back_into_the_text() {
        let text = Rope::from("é😀x\r\n\ry\u{2028}z\n");
        let at = |line, character, encoding| offset(&text, Position { line, character }, encoding);
        assert_eq!([0, 1, 2, 3, 4, 5, 99].map(|column| at(0, column, Encoding::Utf16)), [0, 2, 2, 6, 7, 7, 7]);
        assert_eq!([0, 1, 2, 5, 6, 7, 8].map(|column| at(0, column, Encoding::Utf8)), [0, 0, 2, 2, 6, 7, 7]);
        assert_eq!([1, 2, 3, 4, u32::MAX].map(|line| at(line, u32::MAX, Encoding::Utf16)), [9, 15, 16, 16, 16]);
    }
}
