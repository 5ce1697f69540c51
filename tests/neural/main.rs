//! The neural engine and `doctor`, through the binary.

mod engine;
mod guided;
mod libraries;
#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

use support::{Run, ltlsp, run};

/// Asks the network alone for a two-client arbiter.
fn arbiter() -> Command {
    let mut command = ltlsp();
    let formula = "G (!g0 || !g1) && G (r0 -> F g0) && G (r1 -> F g1)";
    command.args(["synth", "--engine", "neural", "--beam", "4", "-f", formula, "--ins", "r0,r1", "--outs", "g0,g1"]);
    command
}

/// Runs `command`, and checks its exit status and that it says each of `phrases` on one of its outputs.
#[track_caller]
fn expect(command: &mut Command, code: i32, phrases: &[&str]) -> Run {
    let result = run(command, "");
    assert_eq!(result.code, Some(code), "{result:?}");
    for phrase in phrases {
        assert!(result.stdout.contains(phrase) || result.stderr.contains(phrase), "no {phrase:?} in {result:?}");
    }
    result
}
