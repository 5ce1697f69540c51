//! `ltlsp verify`: model-checks a circuit from any source.

mod report;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use ltlsp_budget::Exhausted;
use ltlsp_circuit::{Aig, AigerFile, read_bytes};
use ltlsp_logic::{Player, Problem};
use ltlsp_verify::outside::{Failure, locate};
use ltlsp_verify::{Checker, Conclusion, ConfirmError, Violation, adapt_ports, check, confirm};
use report::{dump, quotes, trace};

use super::destination::{Destination, OverwriteArgs};
use super::file_kind::FileKind;
use super::guard::Guard;
use super::{Confirming, Limits, UNKNOWN, print, print_message};
use crate::input;

/// The exit status for a circuit that loses, and for a counter-strategy that `--role` did not ask for.
const FAILED: u8 = 1;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 holds, 1 violated or a counter-strategy without --role, 2 error, 3 unknown.")]
pub struct Args {
    /// The specification, or - for standard input
    spec: PathBuf,
    /// An ASCII or binary AIGER file, or - for standard input
    circuit: PathBuf,
    #[command(flatten)]
    input: input::Args,
    /// What the circuit must be [default: what its verdict line or else its ports say]
    #[arg(long, value_enum)]
    role: Option<Role>,
    /// Also write a losing run to this file, as a value change dump
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    confirming: Confirming,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Role {
    /// It reads the inputs, drives the outputs, and satisfies the specification
    Controller,
    /// It reads the outputs, drives the inputs, and violates the specification; only this role lets one exit with 0
    CounterStrategy,
}

pub fn run(args: Args) -> anyhow::Result<u8> {
    let finish = |report: &str, status: u8| print(report).map(|()| status);
    let unknown = move |reason: &dyn std::fmt::Display| finish(&format!("UNKNOWN: {reason}\n"), UNKNOWN);
    let is_typed = (input::is_piped(&args.spec) || input::is_piped(&args.circuit)) && std::io::stdin().is_terminal();
    let (guard, budget) = Guard::with_last_words(&args.limits, !is_typed, move |reason, _| _ = unknown(&reason))?;
    let (checker, checker_path) = (args.confirming.checker, args.confirming.path());
    ensure!(args.spec != args.circuit || !input::is_piped(&args.spec), "only one file can come from standard input");
    let create_destination =
        |path| Destination::new(path, FileKind::Vcd, &[&args.spec, &args.circuit], &args.overwrite);
    let vcd_destination = args.vcd.as_deref().map(create_destination).transpose()?;
    if checker == Checker::Nuxmv {
        locate(checker_path)?;
    }
    let loaded = args.input.load(&args.spec)?;
    let (problem, file) = (&loaded.specification.problem, read_circuit(&args.circuit)?);
    let (player, aig) = resolve_role(problem, &file, args.role)?;

    guard.announce("checking");
    let conclusion = budget.check().and_then(|()| check(problem, &aig, player, &budget));
    // From here on the budget is read, and an outside checker must not cost the answer.
    drop(guard);
    let conclusion = match conclusion {
        Ok(conclusion) => conclusion,
        Err(exhausted) => return unknown(&exhausted),
    };
    let confirmation = match confirm(checker, checker_path, problem, &aig, player, &conclusion, &budget) {
        Err(error @ ConfirmError::Failed { failure: Failure::Stopped(Exhausted::Time), .. }) => return unknown(&error),
        other => other?,
    };
    if let Some(warning) = confirmation.warning {
        print_message(format_args!("warning: {warning}"));
    }
    let (noun, checkers) = (player.strategy_noun(), confirmation.checkers.join(" and "));
    match conclusion {
        Conclusion::Holds => {
            print(format!("HOLDS: the {noun} wins every run, by {checkers}\n"))?;
            if player == Player::System || args.role.is_some() {
                return Ok(0);
            }
            print_message(
                "error: the circuit is no controller: it proves that the specification is unrealizable; \
                 give --role counter-strategy to accept that",
            );
            Ok(FAILED)
        }
        Conclusion::Violated(Violation::Run(run)) => {
            let (trace, quotes) = (trace(problem, player, &run), quotes(&loaded, player, &run, &budget));
            print(format!("VIOLATED: the {noun} loses this run, by {checkers}\n{trace}{quotes}"))?;
            if let Some(destination) = vcd_destination {
                destination.write(dump(problem, &run))?;
            }
            Ok(FAILED)
        }
        Conclusion::Violated(other) => finish(&format!("VIOLATED: this is no {noun}: {other}\n"), FAILED),
    }
}

fn read_circuit(path: &Path) -> anyhow::Result<AigerFile> {
    let name = input::name(path);
    let bytes = input::open(path).and_then(read_bytes).with_context(|| format!("cannot read {name}"))?;
    ltlsp_circuit::read(&bytes).map_err(|error| anyhow::anyhow!("{name}:{}: {}", error.line, error.message))
}

/// The player whose strategy the circuit claims to be, and the circuit with the ports that `problem` gives that role.
fn resolve_role(problem: &Problem, file: &AigerFile, role: Option<Role>) -> anyhow::Result<(Player, Aig)> {
    let player = |controller: bool| if controller { Player::System } else { Player::Environment };
    let faults = |player| adapt_ports(problem, &file.aig, player).err().map_or(0, |mismatch| mismatch.count());
    let (player, because) = match (role.map(|role| matches!(role, Role::Controller)), file.realizable) {
        (Some(asked), Some(stated)) if asked != stated => {
            bail!(
                "--role asks for a {}, but the verdict line announces a {}",
                player(asked).strategy_noun(),
                player(stated).strategy_noun()
            )
        }
        (Some(asked), _) => (player(asked), ", which --role asks for"),
        (None, Some(stated)) => (player(stated), ", which its verdict line announces"),
        (None, None) => match [Player::System, Player::Environment].map(faults) {
            [0, 0] => bail!("the ports fit both a controller and a counter-strategy; say which with --role"),
            [as_system, as_environment] => (player(as_system <= as_environment), ""),
        },
    };
    let aig = adapt_ports(problem, &file.aig, player)
        .with_context(|| format!("the circuit's ports are not those of a {}{because}", player.strategy_noun()))?;
    Ok((player, aig))
}
