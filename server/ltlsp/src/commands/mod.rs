//! One module for each batch command, and the options that several share.

pub mod check;
pub mod convert;
mod destination;
pub mod doctor;
mod file_kind;
pub mod fmt;
mod guard;
pub mod manual;
pub mod output;
pub mod synth;
mod timesheet;
pub mod verify;
mod warnings;

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use ltlsp_budget::DEFAULT_MEMORY;
use ltlsp_syntax::Code;
use ltlsp_verify::Checker;
use output::{print, print_message, save};

/// The exit status of a command whose budget ended.
const UNKNOWN: u8 = 3;

#[derive(clap::Args)]
struct Limits {
    /// Answer UNKNOWN after this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Answer UNKNOWN once the process holds this much memory
    #[arg(long, value_name = "MEGABYTES", default_value_t = (DEFAULT_MEMORY >> 20) as u32)]
    memory: u32,
}

impl Limits {
    fn bytes(&self) -> usize {
        (self.memory as usize) << 20
    }
}

#[derive(clap::Args)]
struct Confirming {
    /// Who confirms the circuit
    #[arg(long, value_enum, default_value_t)]
    checker: Checker,
    /// The nuXmv or NuSMV program [default: the one on PATH]
    #[arg(long, value_name = "PROGRAM", env = "LTLSP_CHECKER_PATH")]
    checker_path: Option<OsString>,
}

impl Confirming {
    fn path(&self) -> Option<&Path> {
        self.checker_path.as_deref().map(Path::new)
    }
}

#[derive(clap::Args)]
struct LintArgs {
    /// Turn off the warnings and hints with these codes; may be repeated
    #[arg(long, value_name = "CODE,...", value_delimiter = ',', value_parser = Code::optional)]
    disable: Vec<Code>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("write a number such as 2.5")
}
