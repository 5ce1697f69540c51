//! The task that keeps one document's diagnostics and verdict up to date.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::future::OptionFuture;
use ltlsp_ide::Status;
use ltlsp_ide::parameters::Overrides;
use ltlsp_syntax::Language;
use ltlsp_synth::Method;
use ropey::Rope;
use tokio::sync::{mpsc, watch};
use tower_lsp_server::ls_types::{Diagnostic, MessageType, Uri};

use super::buffer::OUT_OF_STEP;
use super::document::{Change, Order, View};
use super::extensions::{VerdictNotification, VerdictParams};
use super::partitions::PartitionWatch;
use super::reader::{Reader, Reading};
use super::session::Session;
use super::settings::Settings;
use super::threads::{Lanes, off_thread};
use super::verdict::Question;
use super::{from_proto, memory};

pub struct Tracker {
    session: Arc<Session>,
    uri: Uri,
    language: Language,
    /// The document's path, if a `.part` file could lie beside it.
    partitioned: Option<PathBuf>,
    /// While this holds a change, all that the tracker knows is outdated and must not be shown.
    inbox: mpsc::UnboundedReceiver<Change>,
    view: watch::Sender<Option<Arc<View>>>,
    lanes: Lanes,
    /// `None` before the first version, after a panic, and while an edit is missing.
    reader: Option<Reader>,
    version: i32,
    /// The parameter values that the user has asked for.
    wanted: Overrides,
    reading: Reading,
    question: Option<Question>,
    told: Told,
}

/// What the client already has.
#[derive(Default)]
struct Told {
    diagnostics: Option<(i32, Vec<Diagnostic>)>,
    labels: Option<(Status, Overrides)>,
    /// What the last `ltlsp/verdict` said.
    verdict: Option<(i32, Status, Option<Method>, Overrides)>,
    failure: Option<String>,
}

impl Tracker {
    pub fn new(
        session: Arc<Session>,
        uri: Uri,
        language: Language,
        inbox: mpsc::UnboundedReceiver<Change>,
        view: watch::Sender<Option<Arc<View>>>,
        lanes: Lanes,
    ) -> Self {
        let partitioned = from_proto::path(&uri).filter(|_| language == Language::Ltl);
        let (reader, version, wanted, reading, question, told) = Default::default();
        Self {
            session,
            uri,
            language,
            partitioned,
            inbox,
            view,
            lanes,
            reader,
            version,
            wanted,
            reading,
            question,
            told,
        }
    }

    pub async fn run(mut self) {
        let mut settings = self.session.configuration.subscribe();
        let mut partition = self.partitioned.as_deref().map(PartitionWatch::new);
        loop {
            let partition_change = OptionFuture::from(partition.as_mut().map(PartitionWatch::wait_for_change));
            tokio::select! {
                biased;
                Some(first) = self.inbox.recv() => {
                    let changes = std::iter::once(first).chain(std::iter::from_fn(|| self.inbox.try_recv().ok()));
                    let changes = changes.collect();
                    self.follow(changes).await;
                }
                Ok(()) = settings.changed() => {}
                Some(news) = async { Some(self.question.as_mut()?.advance().await) } => {
                    if let Err(bug) = news {
                        self.report_failure(bug).await;
                    }
                }
                Some(()) = partition_change, if self.reader.is_some() => {
                    if !self.read(Vec::new()).await {
                        continue;
                    }
                }
                else => return,
            }
            let settings = self.session.configuration.settings().await;
            self.solve(&settings);
            self.publish(&settings).await;
            if let Some(question) = self.question.as_mut().filter(|_| self.inbox.is_empty()) {
                question
                    .explain(&self.session.solver, settings.explain_time.filter(|_| self.reading.problem.is_some()));
            }
        }
    }

    /// Takes in `changes` and carries out their orders.
    async fn follow(&mut self, mut changes: Vec<Change>) {
        let orders: Vec<Order> = changes.iter_mut().filter_map(|change| change.order.take()).collect();
        for order in &orders {
            if let Order::Override(values) = order {
                self.wanted.clone_from(values);
            }
            // After these the client waits for a verdict, even if it stays the same.
            self.told.verdict.take_if(|_| matches!(order, Order::Override(_) | Order::KeepSolving));
        }
        self.read(changes).await;
        for order in orders {
            match (order, &mut self.question) {
                (Order::SolveAgain, question) => *question = None,
                (Order::StopSolving, Some(question)) => question.stop_solving(),
                (Order::KeepSolving, Some(question)) if self.reading.problem.is_some() => {
                    question.keep_solving(&self.session.solver);
                }
                (Order::Settle(problem, decision), Some(question)) if question.is_about(&problem) => {
                    question.settle(&self.session.solver, decision);
                }
                _ => {}
            }
        }
    }

    /// Analyses the text after `changes`, and cancels the job if that is now about something else. Says whether anything
    /// was different.
    async fn read(&mut self, mut changes: Vec<Change>) -> bool {
        let mut text = Some(Rope::new());
        if let Some(last) = changes.last() {
            (self.version, text) = (last.version, last.text.clone());
        }
        let (reader, language, partitioned) = (self.reader.take(), self.language, self.partitioned.clone());
        let (wanted, name) = (self.wanted.clone(), PathBuf::from(self.uri.path().as_str()));
        let analyse = move |text| {
            let mut reader = reader.unwrap_or_else(|| {
                changes.clear();
                Reader::new(language, text, name, partitioned)
            });
            (reader.read(&changes, wanted), reader)
        };
        let analysis = match text {
            Some(text) => off_thread(|| analyse(text)).await.map_err(|panic| panic.message.into_owned()),
            None => Err(OUT_OF_STEP.into()),
        };
        match analysis {
            Ok((reading, reader)) => {
                self.reader = Some(reader);
                let Some(reading) = reading else { return false };
                memory::discard(std::mem::replace(&mut self.reading, reading));
                self.told.failure.take_if(|failure| failure == OUT_OF_STEP);
            }
            Err(reason) => {
                self.reading = Reading::default();
                self.report_failure(reason).await;
            }
        }
        // A half-typed line is often taken back, or becomes a comment.
        self.question.take_if(|question| match &self.reading.problem {
            Some(problem) => !question.is_about(problem),
            None => !question.outlives_errors(),
        });
        self.question.iter().for_each(Question::promote);
        true
    }

    /// Starts a job unless the problem has one, or its answer, under `settings`.
    fn solve(&mut self, settings: &Settings) {
        let Some(problem) = &self.reading.problem else { return };
        self.question.take_if(|question| !question.holds_under(settings));
        if self.question.is_none() && self.inbox.is_empty() {
            self.question = Some(Question::ask(&self.session.solver, Arc::clone(problem), settings.clone()));
        }
    }

    /// Tells the client what is new. Nothing runs between a look at the inbox and the queueing of a message.
    async fn publish(&mut self, settings: &Settings) {
        if !self.inbox.is_empty() {
            return;
        }
        let Reading { snapshot, problem, overrides } = &self.reading;
        let question = self.question.as_ref().filter(|_| problem.is_some());
        let (engine, took) = (question.and_then(Question::method), question.and_then(Question::took));
        let view = Arc::new(View {
            version: self.version,
            overrides: overrides.clone(),
            has_text: self.reader.is_some(),
            snapshot: Arc::clone(snapshot),
            problem: problem.clone(),
            status: match question {
                Some(question) => question.status(),
                None if self.reader.is_none() => Status::Unknown(self.told.failure.clone().unwrap_or_default()),
                None => Status::Invalid,
            },
            explanation: question.and_then(Question::explanation),
            disabled_lints: settings.disabled_lints.clone(),
            diagnostics: OnceLock::new(),
        });
        self.view.send_replace(Some(Arc::clone(&view)));
        let labels = Some((view.status.clone(), view.overrides.clone()));
        if self.told.labels != labels {
            self.told.labels = labels;
            self.session.refresh_labels();
        }
        self.publish_diagnostics(Arc::clone(&view)).await;
        self.publish_verdict(&view, engine, took.unwrap_or_default()).await;
    }

    async fn publish_diagnostics(&mut self, view: Arc<View>) {
        let (session, uri, version) = (Arc::clone(&self.session), self.uri.clone(), view.version);
        let convert = move || session.converter(&uri, &view.snapshot.text).diagnostics(view.diagnostics());
        let mut views = self.view.subscribe();
        let converted = tokio::select! {
            converted = async { self.lanes.enter().await.run(convert).await } => converted,
            // The next edit does not wait for them.
            _ = views.wait_for(Option::is_none) => return,
        };
        let diagnostics = match converted {
            Ok(diagnostics) => (version, diagnostics),
            Err(panic) => {
                self.report_failure(panic.message.into()).await;
                (version, Vec::new())
            }
        };
        if self.inbox.is_empty() && self.told.diagnostics.as_ref() != Some(&diagnostics) {
            let (_, diagnostics) = self.told.diagnostics.insert(diagnostics);
            self.session.client.publish_diagnostics(self.uri.clone(), diagnostics.clone(), Some(version)).await;
        }
    }

    async fn publish_verdict(&mut self, view: &View, engine: Option<Method>, took: Duration) {
        let View { version, status, overrides, .. } = view;
        let verdict = Some((*version, status.clone(), engine, overrides.clone()));
        let is_news = !status.is_solving() && self.told.verdict != verdict;
        if is_news && self.session.features().verdicts && self.inbox.is_empty() {
            self.told.verdict = verdict;
            let params = VerdictParams {
                uri: self.uri.clone(),
                version: *version,
                verdict: status.word().into(),
                engine,
                millis: took.as_millis() as u64,
                reason: status.reason().map(Into::into),
                parameters: overrides.clone(),
            };
            self.session.client.send_notification::<VerdictNotification>(params).await;
        }
    }

    /// A failure deserves a message, but not the same one at every keystroke.
    async fn report_failure(&mut self, reason: String) {
        if self.told.failure.replace(reason.clone()).as_ref() != Some(&reason) {
            tracing::error!(uri = self.uri.as_str(), "{reason}");
            self.session.tell(MessageType::ERROR, &format!("{}: {reason}", from_proto::name(&self.uri))).await;
        }
    }
}

impl Drop for Tracker {
    fn drop(&mut self) {
        memory::discard((self.reader.take(), std::mem::take(&mut self.reading)));
    }
}
