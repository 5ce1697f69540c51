//! An `.aag` file in the editor.

use std::sync::{Arc, OnceLock};

use ltlsp_ide::aiger::Circuit;
use ropey::Rope;
use tokio::task::JoinSet;
use tower_lsp_server::ls_types::{MessageType, TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use crate::lsp::buffer::{Buffer, OUT_OF_STEP};
use crate::lsp::from_proto;
use crate::lsp::session::Session;
use crate::lsp::threads::Lanes;

/// One version of the text, analysed when it is first asked about.
pub struct Version {
    text: Rope,
    analysis: OnceLock<Circuit>,
    /// Shared with the file's other versions.
    pub lanes: Lanes,
}

impl Version {
    /// It may block.
    pub fn analysed(&self) -> &Circuit {
        self.analysis.get_or_init(|| Circuit::new(self.text.clone()))
    }
}

/// Dropping it stops the publishing of its diagnostics.
pub struct OpenCircuit {
    uri: Uri,
    buffer: Buffer,
    /// `None` while an edit is missing.
    pub current: Option<Arc<Version>>,
    publishing: JoinSet<()>,
}

impl OpenCircuit {
    pub fn open(session: &Arc<Session>, item: TextDocumentItem) -> Self {
        let buffer = Buffer::new(item.version, item.text);
        let mut circuit = Self { uri: item.uri, buffer, current: None, publishing: JoinSet::new() };
        circuit.follow(session);
        circuit
    }

    pub fn change(&mut self, session: &Arc<Session>, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        self.buffer.change(version, changes, session.features().encoding);
        self.follow(session);
    }

    /// Says nothing more about the text until the client sends all of it.
    pub fn lose_edit(&mut self, session: &Arc<Session>) {
        self.buffer.lose_edit();
        self.follow(session);
    }

    /// The editor's text, or why it is not known.
    pub fn text(&self) -> Result<Rope, String> {
        self.buffer.text().ok_or_else(|| format!("{}: {OUT_OF_STEP}", from_proto::name(&self.uri)))
    }

    /// Makes the buffer the current version.
    fn follow(&mut self, session: &Arc<Session>) {
        let (session, uri, last) = (Arc::clone(session), self.uri.clone(), self.current.take());
        self.publishing = JoinSet::new();
        match self.text() {
            Ok(text) => {
                let lanes = last.map(|last| last.lanes.clone()).unwrap_or_default();
                let current = self.current.insert(Arc::new(Version { text, analysis: OnceLock::new(), lanes }));
                self.publishing.spawn(publish(session, uri, self.buffer.version, Arc::clone(current)));
            }
            Err(why) => {
                let client = session.client.clone();
                self.publishing.spawn(async move { client.publish_diagnostics(uri, Vec::new(), None).await });
                if last.is_some() {
                    tokio::spawn(async move { session.tell(MessageType::ERROR, &why).await });
                }
            }
        }
    }
}

/// Publishes the diagnostics, and again whenever the settings change.
async fn publish(session: Arc<Session>, uri: Uri, version: i32, current: Arc<Version>) {
    let mut settings = session.configuration.subscribe();
    let mut told = None;
    loop {
        let off = session.configuration.settings().await.disabled_lints;
        if told.replace(off.clone()).as_ref() != Some(&off) {
            let lane = current.lanes.enter().await;
            let (shared, document, current) = (Arc::clone(&session), uri.clone(), Arc::clone(&current));
            let diagnostics = lane.run(move || {
                let (convert, found) = (shared.converter(&document, &current.text), current.analysed().diagnostics());
                convert.diagnostics(found.iter().filter(|found| !off.contains(&found.code)))
            });
            session.client.publish_diagnostics(uri.clone(), diagnostics.await.unwrap_or_default(), Some(version)).await;
        }
        if settings.changed().await.is_err() {
            return;
        }
    }
}
