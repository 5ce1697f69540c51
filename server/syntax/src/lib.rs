//! Source text to a typed tree with spans.
//!
//! [`parse`] reads a text once, and a [`Document`] follows its edits. Both lower tree-sitter's tree to a [`Syntax`], and
//! never fail: what cannot be read becomes a [`Diagnostic`], and the rest of the file stays usable.

mod diagnostic;
mod document;
mod foreign;
mod format;
mod language;
pub mod limits;
mod lower;
mod names;
pub mod operators;
mod parse;
mod text;
pub mod tree;

pub use diagnostic::{Code, Diagnostic, Fix, Related, Severity, Span, TextEdit};
pub use document::Document;
pub use format::{Formatted, format, format_parsed};
pub use language::Language;
pub use limits::MAX_FILE_BYTES;
pub use names::{closest, composed, is_tlsf_name, strip_macron};
pub use parse::{parse, parse_while};
pub use text::{line_end, line_number, line_starts, read_text};
pub use tree::Syntax;
pub use tree_sitter;
