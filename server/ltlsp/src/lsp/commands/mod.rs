//! `workspace/executeCommand`.

mod circuit_file;
mod export;
mod sweep;
mod synthesize;
mod verify;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ltlsp_ide::parameters::{Parameter, parameters};
use ltlsp_logic::Problem;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::timeout;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{ExecuteCommandParams, MessageType, ProgressToken, ShowDocumentParams, Uri};

use super::document::{self, Order, View, Views};
use super::extensions::{self as names, DocumentArgument, FixArgument, ParametersArgument};
use super::from_proto::file_name;
use super::progress::Progress;
use super::session::{COURTESY, Session};
use super::threads::{off_thread, own_task};
use crate::worker::Ending;

/// How long a finished command waits for a text with errors to become valid again.
const VALID_TEXT_TIMEOUT: Duration = Duration::from_secs(3);

/// Why a command has no result.
enum Refusal {
    /// The text has moved on.
    Outdated,
    Unknown(String),
    Error(String),
}

impl From<String> for Refusal {
    fn from(why: String) -> Self {
        Self::Error(why)
    }
}

impl From<&str> for Refusal {
    fn from(why: &str) -> Self {
        Self::Error(why.into())
    }
}

/// For a job that did not end with what it was asked for.
impl From<Ending> for Refusal {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Unknown { reason, .. } => Self::Unknown(format!("the answer is unknown: {reason}")),
            Ending::Failed(reason) | Ending::Refuted(reason) => Self::Error(reason),
            Ending::Solved(_) | Ending::Explained | Ending::Checked(_) => unreachable!("another kind of job has ended"),
        }
    }
}

type Attempt<T> = std::result::Result<T, Refusal>;

/// What a command that did its work gives to the client and to the user.
struct Report {
    result: Value,
    messages: Vec<(MessageType, String)>,
    /// A file to open.
    show: Option<Uri>,
}

impl Report {
    fn new(result: impl Serialize, kind: MessageType, message: &str) -> Self {
        Self { result: json!(result), messages: vec![(kind, message.into())], show: None }
    }

    fn warn(mut self, warnings: impl IntoIterator<Item = String>) -> Self {
        self.messages.extend(warnings.into_iter().map(|warning| (MessageType::WARNING, warning)));
        self
    }

    fn silent() -> Self {
        Self { result: Value::Null, messages: Vec::new(), show: None }
    }
}

/// Runs a command, and tells the user how it went.
pub async fn execute(session: Arc<Session>, params: ExecuteCommandParams) -> Result<Option<Value>> {
    // `$/cancelRequest` only drops this future, and the command still has to take down its progress bar.
    let cancel = CancelOnDrop(Arc::default());
    let call = Call {
        session,
        name: params.command,
        argument: params.arguments.into_iter().next().unwrap_or_default(),
        token: params.work_done_progress_params.work_done_token,
        cancel: Arc::clone(&cancel.0),
    };
    own_task(call.run()).await?
}

struct CancelOnDrop(Arc<Notify>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.notify_one();
    }
}

struct Call {
    session: Arc<Session>,
    name: String,
    argument: Value,
    token: Option<ProgressToken>,
    cancel: Arc<Notify>,
}

impl Call {
    async fn run(self) -> Result<Option<Value>> {
        let session = &*self.session;
        let (lack, attempt) = match &*self.name {
            names::KEEP_SOLVING => ("Not solving", send_order(session, self.argument()?, Order::KeepSolving)),
            names::STOP_SOLVING => ("Not stopped", send_order(session, self.argument()?, Order::StopSolving)),
            names::APPLY_FIX => ("Not fixed", apply_fix(session, self.argument()?).await),
            names::SET_PARAMETERS => ("No new values", set_parameters(session, self.argument()?).await),
            names::EXPORT => ("No export", export::run(session, self.argument()?).await),
            names::SYNTHESIZE => {
                let (argument, progress) = (self.argument()?, self.begin("Generating circuit").await);
                ("No circuit", self.watch(&progress, synthesize::run(session, argument, &progress)).await?)
            }
            names::SWEEP => {
                let (argument, progress) = (self.argument()?, self.begin("Sweeping a parameter").await);
                ("No sweep", self.watch(&progress, sweep::run(session, argument, &progress)).await?)
            }
            names::VERIFY => {
                let (argument, progress) = (self.argument()?, self.begin("Verifying circuit").await);
                ("Not verified", self.watch(&progress, verify::run(session, argument)).await?)
            }
            other => return Err(Error::invalid_params(format!("there is no command {other:?}"))),
        };
        let refused = |kind, why: &str| Report::new(Value::Null, kind, &format!("{lack}: {why}"));
        let Report { result, messages, show } = attempt.unwrap_or_else(|refusal| match refusal {
            Refusal::Outdated => refused(MessageType::WARNING, "the specification was changed or closed meanwhile"),
            Refusal::Unknown(why) => refused(MessageType::WARNING, &why),
            Refusal::Error(why) => refused(MessageType::ERROR, &why),
        });
        for (kind, message) in messages {
            session.tell(kind, &message).await;
        }
        if let Some(uri) = show.filter(|_| session.features().show_document) {
            let show = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
            let _ = timeout(COURTESY, session.client.show_document(show)).await;
        }
        Ok(Some(result))
    }

    fn argument<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.argument)
            .map_err(|error| Error::invalid_params(format!("{} takes {{\"uri\": ...}}: {error}", self.name)))
    }

    async fn begin(&self, title: &str) -> Progress<'_> {
        Progress::begin(&self.session, self.token.clone(), title, Arc::clone(&self.cancel)).await
    }

    /// Runs `work` until it ends or is cancelled, and then takes down the progress bar.
    async fn watch<T>(&self, progress: &Progress<'_>, work: impl Future<Output = T>) -> Result<T> {
        let outcome = tokio::select! {
            biased;
            () = self.cancel.notified() => Err(Error::request_cancelled()),
            outcome = work => Ok(outcome),
        };
        progress.end().await;
        outcome
    }
}

const NOT_OPEN: &str = "the specification is not open";

fn send_order(session: &Session, DocumentArgument { uri }: DocumentArgument, order: Order) -> Attempt<Report> {
    session.documents.get(&uri).ok_or(NOT_OPEN)?.order(order);
    Ok(Report::silent())
}

async fn apply_fix(session: &Session, FixArgument { uri, version, edit }: FixArgument) -> Attempt<Report> {
    session.view(&uri).await.filter(|view| view.version == version).ok_or(Refusal::Outdated)?;
    let response = session.client.apply_edit(edit).await.map_err(|error| error.message.into_owned())?;
    if !response.applied {
        return Err(response.failure_reason.unwrap_or_else(|| "the editor rejected the edit".into()).into());
    }
    Ok(Report::silent())
}

async fn set_parameters(session: &Session, ParametersArgument { uri, values }: ParametersArgument) -> Attempt<Report> {
    let (_, view) = look(session, &uri).await.ok_or(NOT_OPEN)?;
    for name in values.keys() {
        parameter(&view, name).await?;
    }
    session.documents.get(&uri).ok_or(NOT_OPEN)?.order(Order::Override(values));
    Ok(Report::silent())
}

async fn parameter(view: &View, name: &str) -> Attempt<Parameter> {
    let snapshot = Arc::clone(&view.snapshot);
    let found = blocking(move || parameters(&snapshot)).await?.into_iter().find(|parameter| parameter.name == name);
    Ok(found.ok_or_else(|| format!("the specification has no parameter {name:?}"))?)
}

/// The document as it is now, with its `.part` file read afresh.
async fn look(session: &Session, uri: &Uri) -> Option<(Views, Arc<View>)> {
    let mut views = session.documents.get(uri).inspect(|document| document.recheck())?.views();
    let view = document::current(&mut views).await?;
    Some((views, view))
}

/// What the document means, or why that is not known.
fn problem_of(view: &View) -> Attempt<&Arc<Problem>> {
    Ok(view.problem.as_ref().ok_or(view.status.reason().unwrap_or("the specification has errors"))?)
}

fn means(view: &View, problem: &Arc<Problem>) -> bool {
    view.problem.as_ref() == Some(problem)
}

/// Whether the text has errors, as it may have in the middle of typing a comment.
fn has_errors(view: &View) -> bool {
    view.has_text && view.problem.is_none()
}

/// As [`look`], but a text with errors gets [`VALID_TEXT_TIMEOUT`] to lose them.
async fn wait_for_valid_view(session: &Session, uri: &Uri) -> Option<Arc<View>> {
    let (mut views, view) = look(session, uri).await?;
    if !has_errors(&view) {
        return Some(view);
    }
    let valid = views.wait_for(|view| view.as_deref().is_some_and(|view| !has_errors(view)));
    timeout(VALID_TEXT_TIMEOUT, valid).await.ok()?.ok()?.clone()
}

/// Runs `work`, unless the document comes to mean something else than `problem` first. Errors alone do not stop it.
async fn while_it_means<T>(views: &mut Views, problem: &Arc<Problem>, work: impl Future<Output = T>) -> Attempt<T> {
    tokio::select! {
        outcome = work => Ok(outcome),
        _ = views.wait_for(|view| view.as_ref().is_some_and(|view| !has_errors(view) && !means(view, problem))) => Err(Refusal::Outdated),
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Attempt<T> {
    Ok(off_thread(work).await.map_err(|panic| panic.message.into_owned())?)
}

/// Runs `work` on the folder of `source`, off the main thread.
async fn on_disk<T: Send + 'static>(
    source: &Path,
    work: impl FnOnce(PathBuf) -> std::io::Result<T> + Send + 'static,
) -> Attempt<T> {
    let path = PathBuf::from(source);
    blocking(move || work(path)).await?.map_err(|error| cannot_write(source, &error))
}

fn cannot_write(source: &Path, error: &std::io::Error) -> Refusal {
    let (folder, name) = (source.parent().unwrap_or(source).display(), file_name(source));
    Refusal::Error(format!("cannot write in {folder}: {error}. Save {name} where you can write"))
}
