//! Carries messages between the client and the handlers.
//!
//! The library's own transport ends at the first frame that it cannot read, and at a panic in a handler. It also does
//! its JSON on the handlers' thread, where one large message holds up all others.

mod backlog;
mod enums;
mod frames;
mod losses;

use std::io::{BufReader, ErrorKind, Read, Write};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, SinkExt, Stream, StreamExt};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tower_lsp_server::jsonrpc::{Error, Request, Response};
use tower_lsp_server::ls_types::notification::{DidChangeTextDocument, DidOpenTextDocument, Exit, Notification};
use tower_lsp_server::ls_types::request::{Initialize, Request as _};
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams, Uri};
use tower_lsp_server::{ClientSocket, LspService};
use tower_service::Service;

use self::backlog::UnsentReply;
pub use self::backlog::wait_for_capacity;
use self::frames::{Garbage, Message};
use super::handlers::Handlers;
use super::session::Session;
use super::threads;

/// The most messages that wait for the handlers, and for the thread that writes.
const QUEUE: usize = 16;
/// With this many messages unanswered, no more input is read. It is far more than an editor sends before it reads,
/// since a client that blocks on writing and does not read would deadlock.
const MAX_PENDING_MESSAGES: usize = 10_000;
/// How long the last replies get once the input has ended.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// A reply, and what it counts against until it is written.
type QueuedReply = (Response, (OwnedSemaphorePermit, UnsentReply));

/// The way to answer one message.
struct Responder {
    replies: mpsc::UnboundedSender<QueuedReply>,
    permit: OwnedSemaphorePermit,
}

impl Responder {
    fn respond(self, response: Response) {
        _ = self.replies.send((response, (self.permit, UnsentReply::register())));
    }
}

/// Serves one client, until it says `exit` or its `input` ends.
pub async fn serve(
    mut service: LspService<Handlers>,
    socket: ClientSocket,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) {
    let (arrivals, mut incoming) = mpsc::channel(QUEUE);
    tokio::task::spawn_blocking(move || {
        frames::read(BufReader::new(input), |frame| arrivals.blocking_send(frame).or(Err(ErrorKind::BrokenPipe.into())))
    });
    let (calls, mut answers) = socket.split();
    let pending = Arc::new(Semaphore::new(MAX_PENDING_MESSAGES));
    let (replies, unsent) = mpsc::unbounded_channel();
    let sending = tokio::spawn(send(calls, unsent, output));
    while let Some(frame) = incoming.recv().await {
        let permit = Arc::clone(&pending).acquire_owned().await.expect("the semaphore is never closed");
        let responder = Responder { replies: replies.clone(), permit };
        match frame {
            Ok(Message::Call(call)) => {
                let is_last = call.method() == Exit::METHOD;
                dispatch(&mut service, call, responder);
                if is_last {
                    break;
                }
            }
            Ok(Message::Answer(answer)) => _ = answers.send(answer).await,
            Err(garbage) => responder.respond(refuse(&service.inner().0, garbage)),
        }
    }
    drop(replies);
    _ = tokio::time::timeout(LAST_WORDS, sending).await;
}

/// The reply to `garbage`. If that held the text of a file, the user has to know too.
fn refuse(session: &Arc<Session>, garbage: Garbage) -> Response {
    tracing::warn!("ignoring input from the client. {}", garbage.error.message);
    losses::note(session, &garbage);
    Response::from_error(garbage.id, garbage.error)
}

/// Runs the handler of `call` up to its first `await`, so that edits are stored in order, and the rest as a task.
fn dispatch(service: &mut LspService<Handlers>, call: Request, responder: Responder) {
    let call = if call.method() == Initialize::METHOD { enums::remove_unknown_values(call) } else { call };
    // The library would leave such a request unanswered.
    if let Some(id) = call.id().filter(|_| call.method().starts_with("$/")) {
        let error = Error { data: Some(call.method().into()), ..Error::method_not_found() };
        return responder.respond(Response::from_error(id.clone(), error));
    }
    let session = Arc::clone(&service.inner().0);
    let (id, params) = (call.id().cloned(), call.params().unwrap_or(&Value::Null));
    let is_edit = call.method() == DidChangeTextDocument::METHOD;
    let edited = is_edit.then(|| Uri::deserialize(&params["textDocument"]["uri"]).ok()).flatten();
    // The library would drop these without a word.
    if is_edit && let Err(why) = DidChangeTextDocumentParams::deserialize(params) {
        tracing::warn!("ignoring a malformed edit: {why}");
        session.lose_edit(edited.as_ref());
    } else if call.method() == DidOpenTextDocument::METHOD
        && let Err(why) = DidOpenTextDocumentParams::deserialize(params)
    {
        losses::lose_opening(&session, &params.to_string(), &format!("The message is malformed: {why}"));
    }
    let handler = AssertUnwindSafe(service.call(call)).catch_unwind();
    let mut handling = Box::pin(async move {
        let reply = handler.await.map(|reply| reply.ok().flatten()).unwrap_or_else(|panic| {
            let error = threads::report(&*panic);
            edited.iter().for_each(|uri| session.lose_edit(Some(uri)));
            Some(Response::from_error(id?, error))
        });
        if let Some(reply) = reply {
            responder.respond(reply);
        }
    });
    if (&mut handling).now_or_never().is_none() {
        tokio::spawn(handling);
    }
}

/// Writes the server's own `calls` and its `replies`, until there can be no more replies.
async fn send(
    mut calls: impl Stream<Item = Request> + Unpin,
    mut replies: mpsc::UnboundedReceiver<QueuedReply>,
    mut output: impl Write + Send + 'static,
) {
    let (queue, mut queued) = mpsc::channel(QUEUE);
    let writing = tokio::task::spawn_blocking(move || {
        std::iter::from_fn(|| queued.blocking_recv())
            .try_for_each(|(message, _guards)| frames::write(&mut output, &message))
    });
    loop {
        let message = tokio::select! {
            // What a handler has told the client goes before its reply.
            biased;
            Some(call) = calls.next() => (Message::Call(call), None),
            reply = replies.recv() => match reply {
                Some((reply, guards)) => (Message::Answer(reply), Some(guards)),
                None => break,
            },
        };
        _ = queue.send(message).await;
    }
    drop(queue);
    _ = writing.await;
}
