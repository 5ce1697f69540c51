//! From the server's own types to LSP's.

use std::path::Path;

use ltlsp_ide::Edit;
use ltlsp_syntax::{Diagnostic, Related, Severity, Span};
use ropey::Rope;
use serde_json::json;
use tower_lsp_server::jsonrpc::{Error, ErrorCode};
use tower_lsp_server::ls_types::{self as lsp, Uri};

use super::extensions::{CIRCUIT_ACTION, COMMANDS, PARAMETER_ACTION, SOLVE_ACTION, VERDICT_CAPABILITY};
use super::from_proto::{self, Encoding};
use super::limits::{MOST_EDITS, MOST_ITEMS};

pub fn initialize_result(encoding: Encoding) -> lsp::InitializeResult {
    let capabilities = lsp::ServerCapabilities {
        position_encoding: Some(match encoding {
            Encoding::Utf8 => lsp::PositionEncodingKind::UTF8,
            Encoding::Utf16 => lsp::PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(lsp::TextDocumentSyncCapability::Options(lsp::TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(lsp::TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        })),
        inlay_hint_provider: Some(lsp::OneOf::Left(true)),
        code_lens_provider: Some(lsp::CodeLensOptions { resolve_provider: Some(false) }),
        code_action_provider: Some(lsp::CodeActionProviderCapability::Options(lsp::CodeActionOptions {
            code_action_kinds: Some(vec![
                lsp::CodeActionKind::QUICKFIX,
                CIRCUIT_ACTION,
                SOLVE_ACTION,
                PARAMETER_ACTION,
            ]),
            ..Default::default()
        })),
        execute_command_provider: Some(lsp::ExecuteCommandOptions {
            commands: COMMANDS.map(String::from).into(),
            work_done_progress_options: lsp::WorkDoneProgressOptions { work_done_progress: Some(true) },
        }),
        experimental: Some(json!({VERDICT_CAPABILITY: true})),
        ..Default::default()
    };
    let server_info = lsp::ServerInfo { name: "ltlsp".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    lsp::InitializeResult { capabilities, server_info: Some(server_info), ..Default::default() }
}

/// The reply to a request that was understood and cannot be carried out.
pub fn refusal(why: String) -> Error {
    Error { code: ErrorCode::ServerError(lsp::error_codes::REQUEST_FAILED), message: why.into(), data: None }
}

pub fn uri(absolute: &Path) -> Uri {
    Uri::from_file_path(absolute).expect("an absolute path has a URI")
}

/// Converts what belongs to one version of one document.
pub struct Converter<'a> {
    pub uri: &'a Uri,
    pub text: &'a Rope,
    pub encoding: Encoding,
}

impl Converter<'_> {
    /// It takes logarithmic time, also on a line of megabytes.
    pub fn position(&self, offset: usize) -> lsp::Position {
        let offset = offset.min(self.text.len_bytes());
        let line = self.text.byte_to_line(offset);
        let units = |offset| match self.encoding {
            Encoding::Utf8 => offset,
            Encoding::Utf16 => self.text.char_to_utf16_cu(self.text.byte_to_char(offset)),
        };
        lsp::Position::new(line as u32, (units(offset) - units(self.text.line_to_byte(line))) as u32)
    }

    pub fn range(&self, span: Span) -> lsp::Range {
        lsp::Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn location(&self, span: Span) -> lsp::Location {
        lsp::Location::new(self.uri.clone(), self.range(span))
    }

    pub fn text_edit(&self, edit: Edit) -> lsp::TextEdit {
        lsp::TextEdit::new(self.range(edit.range.into()), edit.text)
    }

    pub fn workspace_edit(&self, edits: impl IntoIterator<Item = Edit>) -> lsp::WorkspaceEdit {
        let mut edits: Vec<Edit> = edits.into_iter().collect();
        if edits.len() > MOST_EDITS {
            edits.sort_by_key(|edit| edit.range.start);
            let joined = edits.drain(MOST_EDITS..).reduce(|mut joined, next| {
                joined.text.extend(self.text.byte_slice(joined.range.end..next.range.start).chunks());
                joined.text += &next.text;
                Edit { range: joined.range.start..next.range.end, ..joined }
            });
            edits.extend(joined);
        }
        let edits = edits.into_iter().map(|edit| self.text_edit(edit)).collect();
        lsp::WorkspaceEdit::new([(self.uri.clone(), edits)].into())
    }

    /// The byte at a position that the client has sent.
    pub fn offset(&self, position: lsp::Position) -> usize {
        from_proto::offset(self.text, position, self.encoding)
    }

    /// The bytes of a range that the client has sent.
    pub fn span(&self, range: lsp::Range) -> Span {
        from_proto::span(self.text, range, self.encoding)
    }

    /// If there are too many, the gravest.
    pub fn diagnostics<'d>(&self, found: impl IntoIterator<Item = &'d Diagnostic>) -> Vec<lsp::Diagnostic> {
        let mut found: Vec<_> = found.into_iter().collect();
        if found.len() > MOST_ITEMS {
            found.sort_by_key(|it| (it.severity != Severity::Error, it.severity != Severity::Warning));
        }
        found.into_iter().take(MOST_ITEMS).map(|found| self.diagnostic(found)).collect()
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let Diagnostic { code, severity, span, message, related, advice, .. } = diagnostic;
        let relate = |Related { span, label }: &Related| lsp::DiagnosticRelatedInformation {
            location: self.location(*span),
            message: label.clone(),
        };
        lsp::Diagnostic {
            range: self.range(*span),
            severity: Some(match severity {
                Severity::Error => lsp::DiagnosticSeverity::ERROR,
                Severity::Warning => lsp::DiagnosticSeverity::WARNING,
                Severity::Hint => lsp::DiagnosticSeverity::HINT,
            }),
            code: Some(lsp::NumberOrString::String(code.as_str().into())),
            source: Some("ltlsp".into()),
            message: advice.as_ref().map_or_else(|| message.clone(), |advice| format!("{message}\nhelp: {advice}")),
            related_information: (!related.is_empty()).then(|| related.iter().map(relate).collect()),
            tags: code.is_unnecessary().then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
            ..Default::default()
        }
    }
}
