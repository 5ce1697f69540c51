//! `ltlsp synth`: the verdict, then a model-checked circuit.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::ValueEnum;
use ltlsp_circuit::Aig;
use ltlsp_logic::Problem;
use ltlsp_synth::{CheckedCircuit, Device, Engine, Options, Outcome, Verdict};

use super::destination::{Destination, OverwriteArgs};
use super::file_kind::FileKind;
use super::guard::Guard;
use super::timesheet::Timesheet;
use super::warnings::{collect_lints, find_vacuity_warnings};
use super::{Confirming, Limits, LintArgs, UNKNOWN, print, print_message};
use crate::input::{self, Source};

const UNREALIZABLE: u8 = 1;
/// What stands between the stem and the extension in the file name of a counter-strategy.
const COUNTER_STRATEGY_INFIX: &str = "counter";

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 realizable, 1 unrealizable, 2 error, 3 unknown.")]
pub struct Args {
    /// A .tlsf, .ltl, .ltlf or BoSy .json file, or - for standard input
    #[arg(required_unless_present = "formula", conflicts_with_all = ["formula", "ins", "outs"])]
    file: Option<PathBuf>,
    /// A formula in the syntax of .ltl files, in place of a file
    #[arg(short, long, allow_hyphen_values = true)]
    formula: Option<String>,
    /// The formula's inputs, with commas; by default all that are not outputs
    #[arg(long, alias = "inputs", value_name = "NAMES")]
    ins: Option<String>,
    /// The formula's outputs, with commas; by default all that are not inputs
    #[arg(long, alias = "outputs", value_name = "NAMES")]
    outs: Option<String>,
    #[command(flatten)]
    input: input::Args,
    /// Print only the verdict, and run neither the lints nor the vacuity check
    #[arg(long, conflicts_with_all = ["output", "format"])]
    realizability: bool,
    #[command(flatten)]
    lints: LintArgs,
    #[command(flatten)]
    limits: Limits,
    /// Which engines take part
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Give the network one search of this width
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    beam: Option<u16>,
    /// Seeds the network's naming of signals
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// Where the network runs
    #[arg(long, value_enum, default_value_t)]
    device: Device,
    #[command(flatten)]
    confirming: Confirming,
    /// Write the controller to this file, NAME.EXT, or the counter-strategy to NAME.counter.EXT
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
    /// The circuit's format; by default the one that the output file's ending names, else aag
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Say on standard error which method answered and where the time went
    #[arg(short, long)]
    verbose: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// ASCII AIGER
    Aag,
    /// Binary AIGER
    Aig,
    /// A Verilog module
    #[value(alias = "v")]
    Verilog,
    /// A Graphviz graph
    Dot,
    /// A schematic
    Svg,
    /// An SMV model, with the specification
    Smv,
}

pub fn run(args: Args) -> anyhow::Result<u8> {
    let timesheet = Timesheet::default();
    if args.verbose {
        timesheet.start()?;
    }
    let status = answer(&args, timesheet.clone());
    timesheet.print();
    status
}

fn answer(args: &Args, timesheet: Timesheet) -> anyhow::Result<u8> {
    let is_typed = args.file.as_ref().is_some_and(|file| file == "-") && std::io::stdin().is_terminal();
    let (guard, budget) = Guard::start(&args.limits, !args.verbose && !is_typed, move || timesheet.print())?;
    let (format, output_path) = (args.select_format(), args.output.as_deref().unwrap_or(Path::new("-")));
    let destination =
        Destination::new(output_path, format.file_kind(), args.file.as_deref().as_slice(), &args.overwrite)?;
    let reading = tracing::debug_span!("reading").entered();
    let source = match (&args.file, &args.formula) {
        (Some(file), _) => Source::read(file)?,
        (None, formula) => {
            Source::from_formula(formula.as_deref().unwrap_or_default(), args.ins.as_deref(), args.outs.as_deref())?
        }
    };
    // `--realizability` pays for neither the lints nor the vacuity check, which need a snapshot.
    let (loaded, snapshot);
    let (source, specification, snapshot) = if args.realizability {
        loaded = source.load(&args.input)?;
        (&loaded.source, &loaded.specification, None)
    } else {
        snapshot = source.snapshot(&args.input, || anyhow::Ok(()))?;
        source.report_and_validate(&collect_lints(&snapshot, &args.lints.disable))?;
        (&source, snapshot.specification.as_ref().context("the specification has errors")?, Some(&snapshot))
    };
    drop(reading);
    let options = Options {
        circuit: !args.realizability,
        engine: args.engine,
        beam: args.beam.map(usize::from),
        seed: args.seed,
        device: args.device,
        checker: args.confirming.checker,
        checker_path: args.confirming.path().map(PathBuf::from),
        target: specification.target.map(|(timing, _)| timing),
        runtime_path: None,
    };
    let outcome = ltlsp_synth::synthesize(&specification.problem, &options, &budget, &|stage| guard.announce(stage));
    drop(guard);
    let answer = match outcome? {
        Outcome::Solved(answer) => answer,
        Outcome::Unknown { reason, unconfirmed } => {
            print("UNKNOWN\n")?;
            print_message(match unconfirmed {
                Some(verdict) => format!("the game says {verdict}, but there is no checked circuit: {reason}"),
                None => format!("no verdict: {reason}"),
            });
            return Ok(UNKNOWN);
        }
    };
    let verdict_line = format!("{}\n", answer.verdict).to_uppercase();
    let render = |circuit: &CheckedCircuit| format.render(&specification.problem, &circuit.aig, answer.verdict);
    match answer.circuit.as_ref().map(render).transpose()? {
        None => print(verdict_line)?,
        // A failed write prints no verdict.
        Some(bytes) if destination.is_named_file()? => {
            let notes = save_circuit(&destination, answer.verdict, &bytes)?;
            print(verdict_line)?;
            notes.iter().for_each(print_message);
        }
        Some(bytes) => print(verdict_line).and_then(|()| destination.write(bytes))?,
    }
    let mut diagnostics = specification.verdict_diagnostics(answer.verdict.winner());
    if let Some(snapshot) = snapshot.filter(|_| answer.verdict == Verdict::Realizable) {
        diagnostics.extend(find_vacuity_warnings(snapshot, &budget)?);
    }
    diagnostics.retain(|diagnostic| !diagnostic.is_error() && !args.lints.disable.contains(&diagnostic.code));
    source.report(&diagnostics);
    for warning in &answer.warnings {
        print_message(format_args!("warning: {warning}"));
    }
    if answer.circuit.is_some() || args.verbose {
        print_message(&answer);
    }
    Ok(if answer.verdict == Verdict::Realizable { 0 } else { UNREALIZABLE })
}

/// Saves a controller to `destination`, or a counter-strategy beside it. Returns the notes for standard error.
fn save_circuit(destination: &Destination, verdict: Verdict, bytes: &[u8]) -> anyhow::Result<Vec<String>> {
    let (controller_path, mut notes) = (destination.path(), Vec::new());
    let Some(counter_path) = derive_counter_strategy_path(controller_path) else {
        match verdict {
            Verdict::Realizable => destination.write(bytes)?,
            Verdict::Unrealizable => destination.write_counter_strategy(bytes)?,
        }
        return Ok(notes);
    };
    let stale_path = if verdict == Verdict::Realizable {
        destination.write(bytes)?;
        &counter_path
    } else {
        destination.with_sibling_path(counter_path.clone()).write_counter_strategy(bytes)?;
        notes.push(format!("note: there is no controller; the counter-strategy is in {}", counter_path.display()));
        controller_path
    };
    if stale_path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
        notes.push(format!("note: {} is kept unchanged, and is not a result of this run", stale_path.display()));
    }
    Ok(notes)
}

/// `NAME.counter.EXT` for `NAME.EXT`, and `NAME.counter` for `NAME`. `None` if `path` has such a name already.
fn derive_counter_strategy_path(path: &Path) -> Option<PathBuf> {
    let has_infix = |path: &Path| path.extension().is_some_and(|extension| extension == COUNTER_STRATEGY_INFIX);
    let counter_path =
        path.with_extension(COUNTER_STRATEGY_INFIX).with_added_extension(path.extension().unwrap_or_default());
    (!has_infix(path) && !has_infix(&path.with_extension(""))).then_some(counter_path)
}

impl Args {
    fn select_format(&self) -> Format {
        let by_extension = || Format::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).unwrap_or(Format::Aag)
    }
}

impl Format {
    fn file_kind(self) -> FileKind {
        match self {
            Self::Aag | Self::Aig => FileKind::Aiger,
            Self::Verilog => FileKind::Verilog,
            Self::Dot => FileKind::Dot,
            Self::Svg => FileKind::Svg,
            Self::Smv => FileKind::Smv,
        }
    }

    fn render(self, problem: &Problem, aig: &Aig, verdict: Verdict) -> anyhow::Result<Vec<u8>> {
        let format = match self {
            Self::Smv => return Ok(ltlsp_verify::smv::model(problem, aig, verdict.winner())?.into_bytes()),
            Self::Aag => ltlsp_circuit::Format::Aag,
            Self::Aig => ltlsp_circuit::Format::Aig,
            Self::Verilog => ltlsp_circuit::Format::Verilog,
            Self::Dot => ltlsp_circuit::Format::Dot,
            Self::Svg => ltlsp_circuit::Format::Svg,
        };
        Ok(ltlsp_circuit::write(aig, format))
    }
}
