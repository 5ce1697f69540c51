//! `ltlsp fmt`: the formatter.

use std::path::{Path, PathBuf};

use ltlsp_syntax::{Formatted, Language, parse};

use super::save;
use crate::CANNOT_RUN;
use crate::input::render::printable;
use crate::input::{self, Source, folder};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders to search for .tlsf, .ltl and .ltlf files, or - to format standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing; name the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    // Accepted as by the other commands; the layout depends on no parameter
    #[command(flatten)]
    _input: input::Args,
}

pub fn run(args: Args) -> anyhow::Result<u8> {
    let search = |path: &PathBuf| folder::files(path, ".tlsf, .ltl or .ltlf", |_, language| language != Language::Bosy);
    let files: Vec<_> = args.paths.iter().flat_map(search).collect();
    let mut is_clean = true;
    let print = |output: String| {
        is_clean &= !args.check || output.is_empty();
        super::print(output)
    };
    let all_done = folder::for_each(&files, folder::cores().get(), |path| format(path, args.check), print)?;
    Ok(if all_done { u8::from(!is_clean) } else { CANNOT_RUN })
}

/// Whether the extension of the file at `path`, or else its text, identifies a specification. Parsing without errors
/// does not: `x = 1` and `print(x)` may be formulas.
fn is_specification(path: &Path, source: &Source) -> bool {
    // The target of a symbolic link is the file that would change.
    let has_extension = |path: &Path| Language::of_path(path).is_some();
    (has_extension(path) && path.canonicalize().is_ok_and(|target| has_extension(&target))) || {
        let syntax = parse(source.language, &source.text);
        let has_signal_list = !syntax.listed.is_empty();
        match source.language {
            Language::Tlsf => syntax.outline.iter().any(|block| &source.text[block.name.range()] == "MAIN"),
            _ => has_signal_list && !syntax.entries.is_empty(),
        }
    }
}

/// Formats one file, and returns what to print.
fn format(path: &Path, check: bool) -> anyhow::Result<String> {
    let (source, is_piped) = (Source::read(path)?, input::is_piped(path));
    let Source { name, text: old, language, .. } = &source;
    anyhow::ensure!(
        is_piped || is_specification(path, &source),
        "{name} is not a specification, and is left as it is: its extension is not .tlsf, .ltl or .ltlf, and it has neither \
         TLSF's sections nor a formula with .inputs or .outputs"
    );
    let Formatted { text, errors } = ltlsp_syntax::format(*language, old);
    if !errors.is_empty() {
        source.report(&errors[..1]);
        anyhow::bail!("{name} is left as it is");
    }
    if check {
        return Ok(if text == *old { String::new() } else { format!("{}: not formatted\n", printable(name)) });
    }
    if !is_piped && text != *old {
        anyhow::ensure!(path.is_file(), "cannot write {name}: it is not a plain file");
        save(path, &text)?;
    }
    Ok(if is_piped { text } else { String::new() })
}
