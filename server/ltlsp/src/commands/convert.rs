//! `ltlsp convert`: a specification in another format.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context as _;
use ltlsp_logic::{Player, Problem};
use ltlsp_spec::print;

use crate::input;

#[derive(clap::Args)]
pub struct Args {
    /// The specification, or - for standard input
    file: PathBuf,
    /// The format to print
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Format,
    #[command(flatten)]
    input: input::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A .ltl file, with its .inputs and .outputs lines
    Ltl,
    /// TLSF without GLOBAL, fully parenthesised
    Basic,
    /// BoSy's JSON
    Bosy,
    /// A module for nuXmv and NuSMV, with the formula as its LTLSPEC
    Smv,
    /// The signals, the semantics, and one formula in Spot's syntax
    Json,
}

pub fn run(args: Args) -> anyhow::Result<u8> {
    let input::Loaded { specification, source } = args.input.load(&args.file)?;
    let problem = &specification.problem;
    let text = match args.to {
        Format::Ltl => print::ltl(problem).map_err(anyhow::Error::from),
        Format::Basic => print::basic(&specification).map_err(anyhow::Error::from),
        Format::Bosy => print::bosy(problem).map_err(anyhow::Error::from),
        Format::Json => print::json(problem).map_err(anyhow::Error::from),
        Format::Smv => smv(problem),
    };
    let text = text.with_context(|| format!("cannot convert {}", source.name))?;
    if matches!(args.to, Format::Bosy) {
        warn_of_lowercased_names(problem)?;
    }
    super::print(text)?;
    Ok(0)
}

fn warn_of_lowercased_names(problem: &Problem) -> anyhow::Result<()> {
    let spellings = print::spell_bosy_signals(problem)?;
    let mut renamed = problem.signals().iter().zip(&spellings).filter(|(signal, spelling)| signal.name != **spelling);
    if let Some((signal, spelling)) = renamed.next() {
        let others = match renamed.count() {
            0 => String::new(),
            count => format!(", and {count} more likewise"),
        };
        let message = format!("BoSy's names start in lower case, so `{}` is written `{spelling}`{others}", signal.name);
        _ = writeln!(anstream::stderr(), "warning: {message}");
    }
    Ok(())
}

/// SMV has no players, so comments say who drives what, and when.
fn smv(problem: &Problem) -> anyhow::Result<String> {
    let [inputs, outputs] = [Player::Environment, Player::System].map(|player| print::names(problem, player));
    let (timing, module) = (problem.semantics().timing, ltlsp_verify::smv::specification(problem)?);
    Ok(format!("-- inputs: {inputs:?}\n-- outputs: {outputs:?}\n-- semantics: {timing:?}\n{module}"))
}
