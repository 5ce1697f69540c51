//! `ltlsp check`: the editor's diagnostics, verdicts and explanations for files and folders.

mod output;
mod rules;

use std::io::{ErrorKind, Read, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context as _, ensure};
use ltlsp_budget::{Budget, DEFAULT_MEMORY, Exhausted};
use ltlsp_explain::{InternalError, PortfolioSolver, Solver};
use ltlsp_ide::Snapshot;
use ltlsp_ide::explanation::{self, Explanation};
use ltlsp_logic::{Player, Problem};
use ltlsp_syntax::{Diagnostic, Language, MAX_FILE_BYTES};
use ltlsp_synth::{Options, Outcome, Verdict};

use super::output::ignore_broken_pipe;
use super::{LintArgs, UNKNOWN};
use crate::input::{self, Source, folder};
use crate::{CANNOT_RUN, memory_cap};
use output::Format;

/// The files in work share so many times the memory of one, however many cores there are.
const SHARED_MEMORIES: usize = 4;
/// The exit status if a file is invalid or unrealizable.
const FAILED: u8 = 1;
/// The exit status if standard output closes while files are unchecked. A shell gives it to a process that SIGPIPE ends.
const BROKEN_PIPE: u8 = 141;

#[derive(clap::Args)]
#[command(after_help = "Exit status, the first that applies: 2 error, 1 invalid or unrealizable, 3 unknown, 0 passed.")]
pub struct Args {
    /// Files, folders to search for specifications, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Report errors and lints only, without verdicts
    #[arg(long)]
    no_solve: bool,
    /// Give verdicts without conflicts, repairs and warnings of hollow wins
    #[arg(long)]
    no_explain: bool,
    #[command(flatten)]
    lints: LintArgs,
    /// The time for each file; reading and the verdict may take all of it, and the explanation half
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = super::seconds)]
    timeout: Duration,
    /// The memory for each file; all files in work share four times as much
    #[arg(long, value_name = "MEGABYTES", default_value_t = (DEFAULT_MEMORY >> 20) as u32)]
    memory: u32,
    /// How many files to check at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    input: input::Args,
}

/// What became of one file.
enum Status {
    Invalid,
    /// Without errors, and not solved.
    Valid,
    Solved(Verdict),
    Unknown(String),
}

struct Checked {
    source: Source,
    status: Status,
    diagnostics: Vec<Diagnostic>,
}

/// In bytes.
#[derive(Clone, Copy)]
struct Memory {
    /// For a file that needs it.
    whole: usize,
    /// For each file at first.
    share: usize,
    /// For the process.
    cap: usize,
}

impl Memory {
    fn of(whole: usize, jobs: usize) -> Self {
        let shared = whole.saturating_mul(jobs.min(SHARED_MEMORIES));
        let cap = shared.saturating_add(if jobs > SHARED_MEMORIES { whole } else { 0 });
        Self { whole, share: shared / jobs, cap }
    }
}

pub fn run(args: Args) -> anyhow::Result<u8> {
    check_files(&args, &PortfolioSolver)
}

/// Checks the files that `args` names, and returns the exit status. `solver` proves the explanations.
fn check_files(args: &Args, solver: &(dyn Solver + Sync)) -> anyhow::Result<u8> {
    let search = |path: &PathBuf| folder::files(path, ".tlsf, .ltl, .ltlf or BoSy .json", is_specification);
    let files: Vec<_> = args.paths.iter().flat_map(search).collect();
    let jobs = args.jobs.unwrap_or_else(folder::cores).get().min(files.len());
    let memory = Memory::of((args.memory as usize) << 20, jobs);

    let mut out = anstream::stdout().lock();
    let (mut records, mut has_errors, mut has_unknown, mut pending_count) = (Vec::new(), false, false, files.len());
    let print = |checked: Checked| {
        has_errors |= checked.diagnostics.iter().any(Diagnostic::is_error);
        has_unknown |= matches!(checked.status, Status::Unknown(_));
        pending_count -= 1;
        match args.format {
            Format::Text => match out.write_all(output::text(&checked).as_bytes()) {
                // Returning would wait for the files that other threads are solving.
                Err(error) if error.kind() == ErrorKind::BrokenPipe && pending_count > 0 => {
                    ltlsp_platform::exit(BROKEN_PIPE)
                }
                result => ignore_broken_pipe(result).context("cannot write to standard output")?,
            },
            Format::Json => records.push(output::json(&checked)),
            Format::Sarif => records.extend(output::sarif_results(&checked)),
        }
        Ok(())
    };
    let all_done = folder::for_each(&files, jobs, |path| check(Source::read(path)?, args, memory, solver), print)?;
    match args.format {
        Format::Text => {}
        Format::Json => super::print(format!("{:#}\n", serde_json::Value::from(records)))?,
        Format::Sarif => super::print(format!("{:#}\n", output::sarif(records, all_done)))?,
    }
    let statuses = [(!all_done, CANNOT_RUN), (has_errors, FAILED), (has_unknown, UNKNOWN)];
    Ok(statuses.into_iter().find_map(|(applies, status)| applies.then_some(status)).unwrap_or(0))
}

fn check(source: Source, args: &Args, memory: Memory, solver: &dyn Solver) -> anyhow::Result<Checked> {
    let mut budget = memory_cap::budget(Some(args.timeout), memory.share);
    let proceed = || {
        ensure!(budget.check().is_ok(), "out of time; raise --timeout");
        ensure!(memory_cap::held() <= memory.cap, "out of memory; raise --memory, or lower --jobs");
        Ok(())
    };
    // A file that is not read may have errors, so it must not pass as unknown.
    let snapshot = source.snapshot(&args.input, proceed).with_context(|| format!("cannot read {}", source.name))?;
    let status = match &snapshot.specification {
        None => Status::Invalid,
        Some(_) if args.no_solve => Status::Valid,
        Some(it) => solve(&it.problem, &mut budget, memory).with_context(|| format!("cannot solve {}", source.name))?,
    };
    let (known, explained) = match &status {
        Status::Solved(verdict) if args.no_explain => (ltlsp_ide::Status::Won(verdict.winner()), Vec::new()),
        Status::Solved(verdict) => {
            let explained = explain(&snapshot, verdict.winner(), solver, &budget.at_most(args.timeout / 2))
                .with_context(|| format!("cannot solve {}", source.name))?;
            (ltlsp_ide::Status::Won(verdict.winner()), explained)
        }
        _ => (ltlsp_ide::Status::Invalid, Vec::new()),
    };
    let diagnostics = ltlsp_ide::diagnostics(&snapshot, &known, &explained, &args.lints.disable);
    Ok(Checked { source, status, diagnostics })
}

/// A verdict must not depend on the number of cores. So a file for which a share of the memory was too little waits
/// its turn for the whole. Its time starts again, because the methods that need less memory may have used it up.
fn solve(problem: &Problem, budget: &mut Budget, memory: Memory) -> anyhow::Result<Status> {
    static WHOLE_MEMORY: Mutex<()> = Mutex::new(());
    let time = budget.remaining();
    let is_starved = |reason: &str| memory.share < memory.whole && reason.starts_with(&Exhausted::Memory.to_string());
    Ok(match ltlsp_synth::synthesize(problem, &Options::default(), budget, &|_| {})? {
        Outcome::Solved(answer) => Status::Solved(answer.verdict),
        Outcome::Unknown { reason, .. } if is_starved(&reason) => {
            let _turn = WHOLE_MEMORY.lock();
            let mut whole = memory_cap::budget(time, memory.whole);
            let status = solve(problem, &mut whole, Memory { share: memory.whole, ..memory })?;
            *budget = Budget::new(whole.remaining(), budget.memory());
            status
        }
        Outcome::Unknown { reason, .. } => Status::Unknown(reason),
    })
}

fn explain(
    snapshot: &Snapshot,
    winner: Player,
    solver: &dyn Solver,
    budget: &Budget,
) -> Result<Vec<Diagnostic>, InternalError> {
    let mut found = Explanation::default();
    if let Some(specification) = &snapshot.specification {
        ltlsp_explain::explain_with(solver, &specification.problem, winner, budget, &mut |finding| {
            found.record(finding)
        })?;
    }
    Ok(explanation::diagnostics(snapshot, &found))
}

/// Most `.json` files are something else. This looks for BoSy's keys as text, so a broken file is still reported.
fn is_specification(path: &Path, language: Language) -> bool {
    let has_keys = |bytes: Vec<u8>| {
        let text = String::from_utf8_lossy(&bytes);
        let has_key =
            |key: &&str| text.match_indices(key).any(|(at, _)| text[at + key.len()..].trim_start().starts_with(':'));
        has_key(&"\"guarantees\"") && ["\"semantics\"", "\"inputs\"", "\"outputs\""].iter().any(has_key)
    };
    let start = || {
        let mut bytes = Vec::new();
        input::open(path)?.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes).map(|_| bytes)
    };
    language != Language::Bosy || start().map_or(true, has_keys)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    struct FaultySolver;

    impl Solver for FaultySolver {
        fn synthesize(&self, _: &Problem, _: bool, _: &Budget) -> Result<Outcome, ltlsp_synth::Error> {
            Err(ltlsp_synth::Error::Disagreement("an injected fault".into()))
        }
    }

    #[test]
    fn an_internal_error_in_an_explanation_exits_with_2() {
        for (properties, status) in [("assume G F r\nG F (r & g)", 0), ("G (r -> g)\nG !g", FAILED)] {
            let file = tempfile::NamedTempFile::with_suffix(".ltl").unwrap();
            std::fs::write(&file, format!(".inputs r\n.outputs g\n{properties}\n")).unwrap();
            let words =
                ["ltlsp", "check", "--timeout=120", "--disable=unrealizable-core", file.path().to_str().unwrap()];
            let crate::Command::Check(args) = crate::Cli::parse_from(words).command else { unreachable!() };
            assert_eq!(check_files(&args, &PortfolioSolver).unwrap(), status);
            assert_eq!(check_files(&args, &FaultySolver).unwrap(), CANNOT_RUN);
        }
    }
}
