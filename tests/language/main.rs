//! End-to-end tests of `check`, `convert` and `fmt`, of what all commands read, and of the benchmark files.

mod benchmarks;
mod check;
mod convert;
mod fmt;
mod formats;
mod interop;
mod limits;
mod saved;
mod shapes;
mod style;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use support::{Run, ltlsp, run};
use tempfile::TempDir;

/// Runs the binary in `folder`, with `input` on standard input.
fn ltlsp_in(folder: &Path, arguments: &str, input: &str) -> Run {
    run(ltlsp().current_dir(folder).args(arguments.split(' ')), input)
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn json(run: &Run) -> serde_json::Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|error| panic!("{error} in {run:?}"))
}
