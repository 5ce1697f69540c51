//! A language server and synthesis tool for TLSF and LTL specifications.

mod commands;
mod input;
mod lsp;
mod memory_cap;
mod worker;

use anyhow::Context;
use clap::{Parser, Subcommand};
use commands::output::{ignore_broken_pipe, print_message};

/// The exit status of a command that could not run.
const CANNOT_RUN: u8 = 2;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the language server on standard input and output
    Lsp(lsp::Args),
    /// Decide a specification and print a model-checked circuit
    Synth(commands::synth::Args),
    /// Model-check an AIGER circuit against a specification
    Verify(commands::verify::Args),
    /// Report the errors, lints and verdicts of files and folders
    Check(commands::check::Args),
    /// Print a specification in another format
    Convert(commands::convert::Args),
    /// Format specifications
    Fmt(commands::fmt::Args),
    /// Show which inference back end, GPU and outside checker were found
    Doctor(commands::doctor::Args),
    /// Print the completion script for a shell
    Completions(commands::manual::CompletionsArgs),
    /// Write the manual pages
    Man(commands::manual::ManArgs),
    /// Solve the language server's jobs
    #[command(hide = true)]
    Worker(worker::Args),
}

fn run_command() -> anyhow::Result<u8> {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(usage_error) if usage_error.use_stderr() => usage_error.exit(),
        // Unlike `exit`, this reports a help or version text that could not be written.
        Err(help) => return ignore_broken_pipe(help.print()).context("cannot write to standard output").map(|()| 0),
    };
    match command {
        Command::Lsp(args) => lsp::run(args),
        Command::Synth(args) => commands::synth::run(args),
        Command::Verify(args) => commands::verify::run(args),
        Command::Check(args) => commands::check::run(args),
        Command::Convert(args) => commands::convert::run(args),
        Command::Fmt(args) => commands::fmt::run(args),
        Command::Doctor(args) => commands::doctor::run(args),
        Command::Completions(args) => commands::manual::completions(args),
        Command::Man(args) => commands::manual::man(args),
        Command::Worker(args) => worker::run(args),
    }
}

fn main() {
    let status = run_command().unwrap_or_else(|error| {
        print_message(format_args!("error: {error:#}"));
        CANNOT_RUN
    });
    // The network may have lost a race and still be running.
    ltlsp_platform::exit(status)
}
