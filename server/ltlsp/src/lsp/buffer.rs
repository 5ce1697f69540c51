//! The server's copy of a text in the editor, and whether it can still be trusted.

use std::sync::atomic::{AtomicU64, Ordering};

use ltlsp_ide::Edit;
use ropey::Rope;
use tower_lsp_server::ls_types::TextDocumentContentChangeEvent;

use super::from_proto::{self, Encoding};

/// What the user is told of a file whose text the server no longer knows.
pub const OUT_OF_STEP: &str = "an edit was lost on its way from the editor. Close the file and open it again";

/// Names one state of one buffer. The client's versions cannot: they may repeat, and start again at each opening.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Revision(u64);

impl Revision {
    fn next() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }
}

pub struct Buffer {
    /// The highest that the client has sent since it opened the file.
    pub version: i32,
    pub revision: Revision,
    text: Rope,
    /// Whether an edit has been lost, so that `text` is not what the editor shows.
    is_out_of_step: bool,
}

impl Buffer {
    pub fn new(version: i32, text: String) -> Self {
        Self { version, revision: Revision::next(), text: text.into(), is_out_of_step: false }
    }

    /// `None` from a lost edit until the client sends the whole text.
    pub fn text(&self) -> Option<Rope> {
        (!self.is_out_of_step).then(|| self.text.clone())
    }

    /// Makes `changes`, unless they come out of order or build on a lost edit, and returns those that it made.
    pub fn change(
        &mut self,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
        encoding: Encoding,
    ) -> Vec<Edit> {
        let is_whole = changes.iter().any(|change| change.range.is_none());
        self.is_out_of_step = version < self.version || (self.is_out_of_step && !is_whole);
        (self.version, self.revision) = (self.version.max(version), Revision::next());
        if self.is_out_of_step { Vec::new() } else { from_proto::apply(&mut self.text, changes, encoding) }
    }

    pub fn lose_edit(&mut self) {
        (self.is_out_of_step, self.revision) = (true, Revision::next());
    }
}
