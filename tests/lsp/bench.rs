//! Benchmarks through the real server, on Linux. `docs/server.md` describes the arguments.
#![allow(dead_code, reason = "the tests use the rest of the client")]

#[path = "../support/mod.rs"]
mod support;

mod client;
#[path = "bench/features.rs"]
mod features;
mod frames;
#[path = "bench/latency.rs"]
mod latency;
#[path = "bench/one_file.rs"]
mod one_file;
mod processes;
mod requests;
#[path = "bench/shapes.rs"]
mod shapes;
#[path = "bench/soak.rs"]
mod soak;
mod specifications;
#[path = "../../server/lab/src/spot.rs"]
mod spot;
#[path = "bench/verdicts.rs"]
mod verdicts;

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use clap::{Parser, Subcommand};
use serde_json::Value;

use crate::client::{Client, editor};
use crate::processes::{descendants, stat};

static BINARY: OnceLock<PathBuf> = OnceLock::new();

#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    what: Option<What>,
    /// The server to measure, by its absolute path
    #[arg(long, global = true, default_value = support::BINARY)]
    binary: PathBuf,
    /// Cargo passes it
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum What {
    /// Every feature and command on generated files of odd shapes (the default)
    Features(features::Args),
    /// From a keystroke to the answer in corpus files, with the solver busy
    Latency,
    /// From adding a guarantee to the verdict, beside ltlsynt
    Verdicts(verdicts::Args),
    /// Memory over a long session
    Soak(soak::Args),
    /// Edits of one file, and idle memory
    File {
        /// A .tlsf or .ltl file, absolute or relative to the repository
        path: PathBuf,
        /// The edits of each kind
        #[arg(default_value_t = 50)]
        rounds: usize,
    },
}

fn main() {
    let Args { what, binary, .. } = Args::parse();
    BINARY.get_or_init(|| binary);
    match what.unwrap_or(What::Features(features::Args::default())) {
        What::Features(args) => features::run(&args),
        What::Latency => latency::run(),
        What::Verdicts(args) => verdicts::run(&args),
        What::Soak(args) => soak::run(&args),
        What::File { path, rounds } => one_file::run(&support::repository("").join(path), rounds),
    }
}

/// A fresh session with the server to measure.
fn server(settings: Value) -> Client {
    Client::start(support::isolated(Command::new(BINARY.wait())), editor(settings))
}

/// The path and text of each infinite-word file of the corpus, in the order of the paths.
fn corpus() -> Vec<(PathBuf, String)> {
    let entries = walkdir::WalkDir::new(support::shared("corpus/ltl")).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "tlsf"));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The offset of the last `}` that is not in a line comment.
fn end_of_main(text: &str) -> usize {
    let in_comment = |offset: usize| text[..offset].rsplit('\n').next().is_some_and(|line| line.contains("//"));
    text.rmatch_indices('}').map(|found| found.0).find(|&offset| !in_comment(offset)).unwrap()
}

fn spread(mut times: Vec<Duration>) -> String {
    times.sort();
    let within = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
    format!("median {:.2?}, 95% within {:.2?}, all {} within {:.2?}", within(50), within(95), times.len(), within(100))
}

/// The CPU time of a process and of all that it has started.
fn cpu_seconds(process: u32) -> f64 {
    let ticks = |process| (14..=17).filter_map(move |column| stat(process, column));
    descendants(process).into_iter().chain([process]).flat_map(ticks).sum::<i64>() as f64 / 100.0
}
