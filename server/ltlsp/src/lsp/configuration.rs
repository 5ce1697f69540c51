//! Collects the settings from the client and puts them to work.

use std::pin::pin;
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{ConfigurationItem, MessageType};

use super::session::COURTESY;
use super::settings::{SECTION, Settings};
use crate::worker::{Solver, logging};

#[derive(Clone)]
pub struct Configuration {
    client: Client,
    solver: Solver,
    settings: watch::Sender<Settings>,
    /// Whether the client has been asked for its settings and is about to answer.
    asking: watch::Sender<bool>,
    sources: Arc<Mutex<Sources>>,
}

#[derive(Default)]
struct Sources {
    /// `initializationOptions`.
    initial: Value,
    /// What the client has sent or answered last.
    latest: Value,
    /// What the user has been told is wrong with them.
    complaints: Vec<String>,
    /// The open `workspace/configuration` request. The next one aborts it.
    question: JoinSet<()>,
}

impl Configuration {
    pub fn new(client: Client, solver: Solver) -> Self {
        Self { client, solver, settings: Default::default(), asking: Default::default(), sources: Arc::default() }
    }

    /// The settings, once those that are on their way have arrived.
    pub async fn settings(&self) -> Settings {
        let _ = self.asking.subscribe().wait_for(|asking| !asking).await;
        self.settings.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<Settings> {
        self.settings.subscribe()
    }

    pub fn initialize(&self, options: Value) {
        self.sources.lock().unwrap().initial = options;
        self.apply(Value::Null);
    }

    /// Takes the client's answer, if it `can_answer` and has one, and otherwise what it has `sent`.
    pub fn update(&self, sent: Value, can_answer: bool) {
        if !can_answer {
            return self.apply(sent);
        }
        self.asking.send_replace(true);
        let mut question = JoinSet::new();
        question.spawn(self.clone().ask(sent));
        self.sources.lock().unwrap().question = question;
    }

    async fn ask(self, sent: Value) {
        let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.into()) };
        let mut request = pin!(self.client.configuration(vec![item]));
        let answer = match timeout(COURTESY, &mut request).await {
            Ok(answer) => answer,
            Err(_) => {
                self.asking.send_replace(false);
                request.await
            }
        };
        self.apply(answer.into_iter().flatten().find(|section| !section.is_null()).unwrap_or(sent));
        self.asking.send_replace(false);
    }

    /// `null` is no news.
    fn apply(&self, latest: Value) {
        let mut sources = self.sources.lock().unwrap();
        if !latest.is_null() {
            sources.latest = latest;
        }
        let (settings, complaints) = Settings::read(&[&sources.initial, &sources.latest]);
        logging::set_level(settings.log_level);
        tracing::info!("{settings:?}");
        for complaint in complaints.iter().filter(|complaint| !sources.complaints.contains(complaint)) {
            tracing::warn!("{complaint}");
            let (client, complaint) = (self.client.clone(), complaint.clone());
            tokio::spawn(async move { client.show_message(MessageType::WARNING, complaint).await });
        }
        sources.complaints = complaints;
        self.solver.configure(settings.environment());
        self.settings.send_replace(settings);
    }
}
