//! `ltlsp doctor`: what was found on this machine, and how to get the rest.

mod benchmark;
mod gpu;

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ltlsp_budget::Budget;
use ltlsp_neural::{Device, LIBRARY_VARIABLE, NO_LIBRARY, Network, Runtime};
use ltlsp_platform::quoted;
use ltlsp_verify::outside::{HOW_TO_GET, Missing, Program, locate};

/// How long an outside checker may take to print its banner.
const BANNER_TIME: Duration = Duration::from_secs(10);
/// Without this bound, an old Python would get a library that ltlsp refuses.
const OLDEST_RUNTIME: &str = "1.24";

#[derive(clap::Args)]
pub struct Args {
    /// Time the network on each available back end, and compare their log-probabilities
    #[arg(long)]
    benchmark: bool,
}

/// The state of one optional part.
#[derive(Default)]
struct Finding {
    summary: String,
    advice: Vec<String>,
    /// Whether it is set up and does not work. Being absent is no fault.
    broken: bool,
}

impl Finding {
    fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    fn broken(error: impl std::fmt::Display) -> Self {
        Self { broken: true, ..Self::new(format!("broken: {error}")) }
    }

    fn advise(mut self, advice: impl Into<String>) -> Self {
        self.advice.push(advice.into());
        self
    }

    /// Adds the command that puts a Python `package` where ltlsp looks. Nothing here runs Python.
    fn advise_installing(self, package: &str) -> Self {
        let Some(folder) = ltlsp_platform::data_folder() else { return self.advise("  (there is no home folder)") };
        let [folder, package] = [&*folder.to_string_lossy(), &format!("{package}>={OLDEST_RUNTIME}")].map(quoted);
        let finding = self.advise(format!("  pip install --upgrade --target {folder} {package}"));
        match std::env::var_os(LIBRARY_VARIABLE).is_some_and(|value| !value.is_empty()) {
            true => finding.advise(format!("Then unset {LIBRARY_VARIABLE}, which takes precedence.")),
            false => finding,
        }
    }
}

/// Exits with 1 if a part is broken.
pub fn run(args: Args) -> anyhow::Result<u8> {
    // It comes first, because the other findings would load the libraries whose loading it times.
    let benchmark = args.benchmark.then(benchmark::run_benchmark);
    let checker_path = std::env::var_os("LTLSP_CHECKER_PATH").map(PathBuf::from);
    let parts = [("back end", back_end()), ("GPU", gpu::find()), ("checker", checker(checker_path.as_deref()))];
    let findings: Vec<_> = parts.into_iter().chain(benchmark.map(|finding| ("benchmark", finding))).collect();
    let mut report = format!("ltlsp {}\n", env!("CARGO_PKG_VERSION"));
    for (part, Finding { summary, advice, .. }) in &findings {
        writeln!(report, "{part}: {summary}")?;
        advice.iter().try_for_each(|line| writeln!(report, "    {line}"))?;
    }
    super::print(report)?;
    Ok(u8::from(findings.iter().any(|(_, finding)| finding.broken)))
}

fn back_end() -> Finding {
    let runtime = match Network::get(Device::Cpu, None).and_then(|_| Runtime::get(None)) {
        Ok(runtime) => runtime,
        Err(error) => {
            return Finding::broken(error)
                .advise(format!("Set {LIBRARY_VARIABLE}={NO_LIBRARY} for the embedded back end, or install it again:"))
                .advise_installing("onnxruntime");
        }
    };
    let finding = match &runtime.library {
        Some(library) => Finding::new(format!("ONNX Runtime {} at {}", library.version, library.path.display())),
        None => Finding::new("embedded")
            .advise("ONNX Runtime is optional, and only a GPU needs it. To get it for the CPU:")
            .advise_installing("onnxruntime"),
    };
    runtime.rejected.iter().fold(finding, |finding, error| finding.advise(format!("Passed over: {error}")))
}

fn checker(path: Option<&Path>) -> Finding {
    match locate(path) {
        Ok(path) => match Program::identify(&path, &Budget::default().at_most(BANNER_TIME)) {
            Ok(program) => Finding::new(format!("built-in, and {program} at {}", path.display())),
            Err(failure) => Finding::broken(format!("{}: {failure}", path.display())).advise(HOW_TO_GET),
        },
        Err(Missing::NotOnPath) => Finding::new("built-in only: neither nuXmv nor NuSMV is on PATH")
            .advise("An outside checker is optional, and confirms each circuit a second time.")
            .advise(HOW_TO_GET),
        Err(error) => Finding::broken(error),
    }
}
