//! `ltlsp lsp`: the language server.
//!
//! One thread answers messages. Each open file has a task that analyses it on other threads and keeps its
//! verdict, and one scheduler hands the solving to the worker process.

mod buffer;
mod circuit;
mod code_actions;
mod commands;
mod completion;
mod configuration;
mod context;
mod document;
mod extensions;
mod formatting;
mod from_proto;
mod handlers;
mod limits;
mod memory;
mod navigation;
mod partitions;
mod progress;
mod reader;
mod sealed;
mod session;
mod settings;
mod threads;
mod to_proto;
mod tracker;
mod transport;
mod verdict;

use std::io::{Read, Write};
use std::sync::Arc;

use anyhow::Context;
use tower_lsp_server::{ClientSocket, LspService};

use self::handlers::Handlers;
use self::session::Session;
use crate::worker::logging::{self, LogLevel};

#[derive(clap::Args)]
pub struct Args {
    /// Accepted because some clients pass it; there is no other transport
    #[arg(long)]
    stdio: bool,
}

pub fn run(_args: Args) -> anyhow::Result<u8> {
    logging::set_level(LogLevel::default());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(8 << 20).build()?;
    let program = std::env::current_exe().context("cannot find this program, which is also the solver")?;
    let status = runtime.block_on(async {
        let service = LspService::build(|client| Handlers(Session::new(client, program)))
            .custom_method("window/workDoneProgress/cancel", Handlers::cancel_progress)
            .custom_method(extensions::PARAMETERS, Handlers::parameters)
            .custom_method(extensions::CIRCUIT, Handlers::draw)
            .custom_method(extensions::SIMULATE, Handlers::simulate);
        serve(service.finish(), std::io::stdin(), std::io::stdout()).await
    });
    // One of its threads waits for standard input, which an editor may never close.
    runtime.shutdown_background();
    Ok(status)
}

/// Runs one session, and returns the exit status.
async fn serve(
    (service, socket): (LspService<Handlers>, ClientSocket),
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> u8 {
    let session = Arc::clone(&service.inner().0);
    tokio::select! {
        () = transport::serve(service, socket, input, output) => {}
        () = session.editor_died() => tracing::warn!("the editor's process is gone"),
    }
    session.solver.stop().await;
    u8::from(!session.was_shut_down())
}

#[cfg(test)]
#[path = "../../../../tests/lsp/faults/panics.rs"]
mod tests;
