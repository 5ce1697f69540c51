//! Files that the editor has not opened.

use std::fs::File;
use std::path::Path;

use ltlsp_ide::Snapshot;
use ltlsp_syntax::{Language, read_text};
use tower_lsp_server::ls_types::Uri;

use crate::lsp::from_proto::Encoding;
use crate::lsp::to_proto::{self, Converter};

/// A file as it is saved.
pub struct Saved {
    uri: Uri,
    pub snapshot: Snapshot,
}

impl Saved {
    pub fn read(path: &Path, language: Language) -> Option<Self> {
        let text = File::open(path).and_then(read_text).ok()?;
        // Editors do not count a byte order mark as a column.
        let snapshot = Snapshot::new(language, text.trim_start_matches('\u{feff}'), &Default::default());
        Some(Self { uri: to_proto::uri(path), snapshot })
    }

    pub fn converter(&self, encoding: Encoding) -> Converter<'_> {
        Converter { uri: &self.uri, text: &self.snapshot.text, encoding }
    }
}
