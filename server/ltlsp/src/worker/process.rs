//! The server's handle on one worker process.

use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::mpsc;

use super::protocol::{Reply, Request, encode};

/// How long a worker gets to end by itself.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Process {
    child: Child,
    requests: mpsc::UnboundedSender<Request>,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Process {
    /// Starts `program worker`.
    pub fn spawn(program: &Path) -> std::io::Result<Self> {
        let mut command = Command::new(program);
        command.arg("worker").stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        // The server has vetted these and passes them on as options.
        command.env_remove("LTLSP_CHECKER_PATH").env_remove("LTLSP_ONNXRUNTIME");
        // Editors start the server in the opened folder, where a relative entry of a search path must find nothing.
        command.current_dir(program.ancestors().last().unwrap_or(program));
        ltlsp_platform::lead_group(command.as_std_mut());
        let mut child = command.spawn()?;
        tracing::info!(pid = child.id(), "started a worker");
        let (requests, unsent) = mpsc::unbounded_channel();
        tokio::spawn(write_requests(unsent, child.stdin.take().expect("stdin is piped")));
        let replies = BufReader::new(child.stdout.take().expect("stdout is piped")).lines();
        Ok(Self { child, requests, replies })
    }

    /// Queues `request`. A dead worker shows in [`Process::reply`].
    pub fn send(&self, request: Request) {
        let _ = self.requests.send(request);
    }

    /// The next reply, or `None` if the worker has died. Dropping the future loses nothing.
    pub async fn reply(&mut self) -> Option<Reply> {
        loop {
            let line = self.replies.next_line().await.ok()??;
            match serde_json::from_str(&line) {
                Ok(reply) => return Some(reply),
                Err(_) => tracing::warn!("the worker printed: {line}"),
            }
        }
    }

    /// Kills the worker with the programs that it started, and says how it ended.
    pub async fn kill(mut self) -> std::io::Result<ExitStatus> {
        self.child.id().into_iter().for_each(ltlsp_platform::kill_group);
        self.child.wait().await
    }

    /// Closes the worker's input, so that it cleans up and ends, and kills it if it does not.
    pub async fn stop(mut self) {
        self.requests = mpsc::unbounded_channel().0;
        let _ = tokio::time::timeout(PATIENCE, async { while self.reply().await.is_some() {} }).await;
        let _ = self.kill().await;
    }
}

async fn write_requests(mut unsent: mpsc::UnboundedReceiver<Request>, mut pipe: ChildStdin) -> std::io::Result<()> {
    while let Some(request) = unsent.recv().await {
        let line = match request {
            // A problem may fill megabytes.
            Request::Start(..) => tokio::task::spawn_blocking(move || encode(&request)).await??,
            _ => encode(&request)?,
        };
        pipe.write_all(&line).await?;
    }
    Ok(())
}
