//! An open document, as the handlers see it.

use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use ltlsp_explain::Explanation;
use ltlsp_ide::parameters::{Overrides, Sweep, suffix};
use ltlsp_ide::{Edit, Snapshot, Status};
use ltlsp_logic::Problem;
use ltlsp_syntax::{Code, Diagnostic, Language};
use ltlsp_synth::Options;
use ropey::Rope;
use tokio::sync::{mpsc, watch};
use tokio::task::AbortHandle;
use tower_lsp_server::ls_types::{TextDocumentContentChangeEvent, TextDocumentItem};

use super::buffer::{Buffer, Revision};
use super::from_proto::Encoding;
use super::session::Session;
use super::threads::Lanes;
use super::tracker::Tracker;
use super::verdict::Decision;
use crate::worker::Solution;

/// The current version of a document, analysed.
pub struct View {
    pub version: i32,
    /// The parameter values that replace the file's.
    pub overrides: Overrides,
    /// False while an edit is missing and after a panic. The snapshot is then empty, and `status` says why.
    pub has_text: bool,
    pub snapshot: Arc<Snapshot>,
    /// The snapshot's problem, shared with the earlier versions that meant the same.
    pub problem: Option<Arc<Problem>>,
    pub status: Status,
    pub explanation: Option<Arc<Explanation>>,
    pub disabled_lints: Vec<Code>,
    /// Filled by [`View::diagnostics`], so that other features never wait for them.
    pub diagnostics: OnceLock<Vec<Diagnostic>>,
}

impl View {
    /// All that is marked in the text, with its quick fixes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.diagnostics.get_or_init(|| {
            let explained = self.explanation.as_ref().map(|it| ltlsp_ide::explanation::diagnostics(&self.snapshot, it));
            let mut off = self.disabled_lints.clone();
            if !self.overrides.is_empty() {
                // Their fixes would spoil the file for its own values.
                off.extend([Code::StaleStatus, Code::UnnecessaryGuarantee]);
            }
            let mut all = ltlsp_ide::diagnostics(&self.snapshot, &self.status, &explained.unwrap_or_default(), &off);
            for lost in all.iter_mut().filter(|it| matches!(it.code, Code::Unrealizable | Code::UnrealizableCore)) {
                lost.message += &suffix(&self.overrides);
            }
            all
        })
    }
}

/// Holds `None` from an edit until it is analysed, so nobody can read an outdated view.
pub type Views = watch::Receiver<Option<Arc<View>>>;

/// A new version of the text, or without edits a call to look at the `.part` file again.
pub struct Change {
    pub version: i32,
    pub edits: Vec<Edit>,
    /// `None` once an edit has been lost.
    pub text: Option<Rope>,
    pub order: Option<Order>,
}

/// What a command wants of a document.
pub enum Order {
    /// Read it with these parameter values.
    Override(Overrides),
    /// Give an unknown verdict more time.
    KeepSolving,
    /// Cancel the job for the verdict.
    StopSolving,
    /// Discard the verdict and its explanation.
    SolveAgain,
    /// Take this verdict, if the document still means this problem.
    Settle(Arc<Problem>, Decision),
}

/// Dropping it stops all work on the document.
pub struct Document {
    buffer: Buffer,
    pub lanes: Lanes,
    changes: mpsc::UnboundedSender<Change>,
    view: watch::Sender<Option<Arc<View>>>,
    tracker: AbortHandle,
    /// The latest sweep of each parameter.
    sweeps: Vec<Sweep>,
    pub last_circuit: Option<Generated>,
}

/// A checked circuit, and what it was made from.
pub struct Generated {
    pub problem: Weak<Problem>,
    pub options: Options,
    /// The time and the memory that it had.
    pub limits: (Duration, usize),
    pub solution: Solution,
}

impl Document {
    pub fn open(session: Arc<Session>, item: TextDocumentItem, language: Language) -> Self {
        let (changes, inbox) = mpsc::unbounded_channel();
        let (view, lanes) = (watch::Sender::new(None), Lanes::default());
        let tracker = Tracker::new(session, item.uri, language, inbox, view.clone(), lanes.clone());
        let document = Self {
            buffer: Buffer::new(item.version, item.text),
            lanes,
            changes,
            view,
            tracker: tokio::spawn(tracker.run()).abort_handle(),
            sweeps: Vec::new(),
            last_circuit: None,
        };
        document.recheck();
        document
    }

    pub fn revision(&self) -> Revision {
        self.buffer.revision
    }

    pub fn change(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>, encoding: Encoding) {
        let edits = self.buffer.change(version, changes, encoding);
        self.announce(edits, None);
    }

    /// Says nothing more about the text until the client sends all of it.
    pub fn lose_edit(&mut self) {
        self.buffer.lose_edit();
        self.recheck();
    }

    /// Makes the next view reflect the files on disk as they are now.
    pub fn recheck(&self) {
        self.announce(Vec::new(), None);
    }

    /// Makes the next view reflect `order`.
    pub fn order(&self, order: Order) {
        self.announce(Vec::new(), Some(order));
    }

    pub fn sweeps(&self) -> &[Sweep] {
        &self.sweeps
    }

    /// Replaces the sweep of the same parameter.
    pub fn store_sweep(&mut self, sweep: Sweep) {
        self.sweeps.retain(|earlier| earlier.parameter != sweep.parameter);
        self.sweeps.push(sweep);
    }

    /// Discards all that the solver has found.
    pub fn discard_results(&mut self) {
        (self.sweeps, self.last_circuit) = Default::default();
        self.order(Order::SolveAgain);
    }

    pub fn views(&self) -> Views {
        self.view.subscribe()
    }

    fn announce(&self, edits: Vec<Edit>, order: Option<Order>) {
        self.view.send_replace(None);
        let _ = self.changes.send(Change { version: self.buffer.version, edits, text: self.buffer.text(), order });
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.view.send_replace(None);
        self.tracker.abort();
    }
}

/// The current view, as soon as there is one. `None` if the document is closed first.
pub async fn current(views: &mut Views) -> Option<Arc<View>> {
    views.wait_for(Option::is_some).await.ok()?.clone()
}
