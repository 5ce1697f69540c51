//! What the handlers and the tasks of one connection share.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use dashmap::DashMap;
use ropey::Rope;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{MessageType, ProgressToken, TextDocumentItem, Uri};

use super::circuit::OpenCircuit;
use super::configuration::Configuration;
use super::context::Context;
use super::document::{self, Document, View};
use super::from_proto::{self, Features};
use super::memory;
use super::settings::Settings;
use super::to_proto::Converter;
use crate::worker::Solver;

/// How long the server waits for an answer that it can do without.
pub const COURTESY: Duration = Duration::from_millis(500);
const EDITOR_POLL: Duration = Duration::from_millis(500);

pub struct Session {
    pub client: Client,
    pub solver: Solver,
    pub configuration: Configuration,
    /// No guard of this map may live across an `await`.
    pub documents: DashMap<Uri, Document>,
    /// The open `.aag` files. The same rule holds.
    pub circuits: DashMap<Uri, OpenCircuit>,
    /// What to notify when the user cancels a progress bar.
    pub cancel_buttons: DashMap<ProgressToken, Arc<Notify>>,
    features: OnceLock<Features>,
    labels_changed: Notify,
    shut_down: AtomicBool,
}

impl Session {
    /// `program` is what to start as the worker.
    pub fn new(client: Client, program: PathBuf) -> Arc<Self> {
        let solver = Solver::new(program, Settings::default().environment());
        Arc::new(Self {
            configuration: Configuration::new(client.clone(), solver.clone()),
            client,
            solver,
            documents: DashMap::new(),
            circuits: DashMap::new(),
            cancel_buttons: DashMap::new(),
            features: OnceLock::new(),
            labels_changed: Notify::new(),
            shut_down: AtomicBool::new(false),
        })
    }

    pub fn initialize(self: &Arc<Self>, features: Features) {
        if self.features.set(features).is_ok() {
            tokio::spawn(Arc::clone(self).send_refreshes());
            tokio::spawn(Arc::clone(self).withdraw_refuted_results());
            tokio::spawn(memory::release_when_quiet());
        }
    }

    pub fn features(&self) -> &Features {
        static NONE: LazyLock<Features> = LazyLock::new(Features::default);
        self.features.get().unwrap_or(&NONE)
    }

    /// Starts to follow a file, if it is a circuit or a specification.
    pub fn open(self: &Arc<Self>, item: TextDocumentItem) {
        match from_proto::language(&item) {
            _ if from_proto::is_circuit(&item) => {
                self.circuits.insert(item.uri.clone(), OpenCircuit::open(self, item));
            }
            Some(language) => {
                self.documents.insert(item.uri.clone(), Document::open(Arc::clone(self), item, language));
            }
            None => tracing::info!(uri = item.uri.as_str(), "not a specification"),
        }
    }

    /// The current view of a document, as soon as there is one. `None` if it is not open.
    pub async fn view(&self, uri: &Uri) -> Option<Arc<View>> {
        let mut views = self.documents.get(uri)?.views();
        document::current(&mut views).await
    }

    pub fn context<'a>(&'a self, uri: &'a Uri, view: &'a View) -> Context<'a> {
        let convert = self.converter(uri, &view.snapshot.text);
        Context { snapshot: &view.snapshot, convert, client: &self.features().client }
    }

    pub fn converter<'a>(&self, uri: &'a Uri, text: &'a Rope) -> Converter<'a> {
        Converter { uri, text, encoding: self.features().encoding }
    }

    /// Shows `message` to the user.
    pub async fn tell(&self, kind: MessageType, message: &str) {
        // Messages quote the user's text, in which VS Code would take `[words](command:...)` for a link.
        self.client.show_message(kind, message.replace("](", "] (")).await;
    }

    /// Gives up the text of the file that a lost edit was for, or of every open file if that is not known.
    pub fn lose_edit(self: &Arc<Self>, edited: Option<&Uri>) {
        let is_hit = |uri: &Uri| edited.is_none_or(|edited| edited == uri);
        self.documents.iter_mut().filter(|open| is_hit(open.key())).for_each(|mut document| document.lose_edit());
        self.circuits.iter_mut().filter(|open| is_hit(open.key())).for_each(|mut circuit| circuit.lose_edit(self));
    }

    /// Has the client ask for hints and lenses again. Calls in quick succession become one.
    pub fn refresh_labels(&self) {
        self.labels_changed.notify_one();
    }

    async fn send_refreshes(self: Arc<Self>) {
        let Features { hint_refresh, lens_refresh, .. } = *self.features();
        loop {
            self.labels_changed.notified().await;
            let hints = async { if hint_refresh { self.client.inlay_hint_refresh().await } else { Ok(()) } };
            let lenses = async { if lens_refresh { self.client.code_lens_refresh().await } else { Ok(()) } };
            let _ = timeout(COURTESY, async { tokio::join!(hints, lenses) }).await;
        }
    }

    /// The worker derives answers from earlier ones, so a refuted verdict discards the results of every document.
    async fn withdraw_refuted_results(self: Arc<Self>) {
        let mut refutations = self.solver.subscribe_to_refutations();
        while refutations.changed().await.is_ok() {
            let message = format!("A verdict was withdrawn: {}", *refutations.borrow_and_update());
            self.documents.iter_mut().for_each(|mut document| document.discard_results());
            self.refresh_labels();
            self.tell(MessageType::ERROR, &message).await;
        }
    }

    /// Stops all work.
    pub async fn shut_down(&self) {
        self.shut_down.store(true, Ordering::Relaxed);
        self.documents.clear();
        self.circuits.clear();
        self.solver.stop().await;
    }

    pub fn was_shut_down(&self) -> bool {
        self.shut_down.load(Ordering::Relaxed)
    }

    /// Returns once the editor's process is gone. Its end of standard input may have passed to another by then.
    pub async fn editor_died(&self) {
        while self.features().editor.is_none_or(ltlsp_platform::is_alive) {
            sleep(EDITOR_POLL).await;
        }
    }
}
