//! `ltlsp verify`, end to end.

mod command;
mod exports;
#[cfg(unix)]
mod outside;
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;
use std::process::Command;

use support::Run;
use tempfile::TempDir;

/// The controller `g = r`.
const COPY: &str = "aag 1 1 0 1 0\n2\n2\ni0 r\no0 g\n";
/// The controller `g = 0`.
const NEVER: &str = "aag 1 1 0 1 0\n2\n0\ni0 r\no0 g\n";

/// A specification over the input `r` and the output `g`, saved in a folder of its own.
struct Spec(TempDir);

impl Spec {
    fn new(semantics: &str, guarantee: &str) -> Self {
        let spec = Self(TempDir::new().unwrap());
        let info = format!("INFO {{ TITLE: \"t\" DESCRIPTION: \"d\" SEMANTICS: {semantics} TARGET: Mealy }}");
        let main = format!("MAIN {{ INPUTS {{ r; }} OUTPUTS {{ g; }} GUARANTEE {{ {guarantee}; }} }}");
        std::fs::write(spec.path("spec.tlsf"), format!("{info}\n{main}\n")).unwrap();
        spec
    }

    fn response() -> Self {
        Self::new("Mealy", "G (r -> F g)")
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The command that verifies the circuit on standard input.
    fn command(&self, flags: &[&str]) -> Command {
        let mut command = support::ltlsp();
        command.arg("verify").arg(self.path("spec.tlsf")).arg("-").args(flags);
        command
    }

    fn verify(&self, circuit: impl AsRef<[u8]>, flags: &[&str]) -> Run {
        support::run(&mut self.command(flags), circuit)
    }
}

/// Asserts the exit status, and words in what was printed.
#[track_caller]
fn expect(run: &Run, code: i32, words: &str) {
    assert!(run.code == Some(code) && (run.stdout.contains(words) || run.stderr.contains(words)), "{run:?}");
}
