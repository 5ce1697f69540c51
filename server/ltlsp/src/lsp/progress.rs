//! Work-done progress that the user can cancel.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::timeout;
use tower_lsp_server::ls_types::notification::Progress as Notification;
use tower_lsp_server::ls_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin, WorkDoneProgressEnd,
    WorkDoneProgressReport,
};

use super::session::Session;

/// How long a command waits for its bar. A busy editor gets time, since without the bar there is no cancel button.
const PATIENCE: Duration = Duration::from_secs(3);

static TOKENS: AtomicU32 = AtomicU32::new(0);

/// One progress bar, or nothing if the client shows none.
pub struct Progress<'a> {
    session: &'a Session,
    token: Option<ProgressToken>,
}

impl<'a> Progress<'a> {
    /// Shows the bar under the request's own token, or else a new one. Its cancel button notifies `cancelled`.
    pub async fn begin(session: &'a Session, given: Option<ProgressToken>, title: &str, cancel: Arc<Notify>) -> Self {
        let mut token = given;
        if token.is_none() && session.features().progress {
            let new = ProgressToken::String(format!("ltlsp/{}", TOKENS.fetch_add(1, Ordering::Relaxed)));
            let answer = timeout(PATIENCE, session.client.create_work_done_progress(new.clone())).await;
            token = matches!(answer, Ok(Ok(()))).then_some(new);
        }
        if let Some(token) = &token {
            session.cancel_buttons.insert(token.clone(), cancel);
        }
        let progress = Self { session, token };
        let begin = WorkDoneProgressBegin { title: title.into(), cancellable: Some(true), ..Default::default() };
        progress.send(WorkDoneProgress::Begin(begin)).await;
        progress
    }

    pub async fn report(&self, message: String) {
        let report = WorkDoneProgressReport { message: Some(message), cancellable: Some(true), percentage: None };
        self.send(WorkDoneProgress::Report(report)).await;
    }

    pub async fn end(&self) {
        if let Some(token) = &self.token {
            self.session.cancel_buttons.remove(token);
        }
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
    }

    async fn send(&self, value: WorkDoneProgress) {
        if let Some(token) = self.token.clone() {
            let params = ProgressParams { token, value: ProgressParamsValue::WorkDone(value) };
            self.session.client.send_notification::<Notification>(params).await;
        }
    }
}
