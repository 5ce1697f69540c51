//! `ltlsp completions` and `ltlsp man`: both are generated from the command line's definition.

use std::path::PathBuf;

use anyhow::Context;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::destination::{Destination, OverwriteArgs};
use super::file_kind::FileKind;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell that will read them
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Where to write them, such as ~/.local/share/man/man1
    folder: PathBuf,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn completions(args: CompletionsArgs) -> anyhow::Result<u8> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut documented(), env!("CARGO_BIN_NAME"), &mut script);
    super::print(script)?;
    Ok(0)
}

pub fn man(ManArgs { folder: directory, overwrite }: ManArgs) -> anyhow::Result<u8> {
    std::fs::create_dir_all(&directory).with_context(|| format!("cannot write in {}", directory.display()))?;
    let mut root = documented().disable_help_subcommand(true);
    root.build();
    let mut pages = Vec::new();
    for page in root.get_subcommands().chain([&root]).cloned().map(Man::new) {
        let mut bytes = Vec::new();
        page.render(&mut bytes)?;
        let path = directory.join(page.get_filename());
        pages.push((Destination::new(&path, FileKind::ManualPage, &[], &overwrite)?, bytes));
    }
    pages.iter().try_for_each(|(destination, bytes)| destination.write(bytes))?;
    Ok(0)
}

/// The command line without its hidden commands, which the completions would otherwise offer.
fn documented() -> Command {
    Command::new(env!("CARGO_BIN_NAME"))
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .subcommands(crate::Cli::command().get_subcommands().filter(|command| !command.is_hide_set()).cloned())
}
