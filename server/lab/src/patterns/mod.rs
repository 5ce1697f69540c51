//! Mining and ranking patterns.

mod corpus;
mod rank;

use std::path::PathBuf;

use anyhow::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make the table of patterns from a folder of TLSF files
    Mine {
        #[command(flatten)]
        corpus: corpus::Args,
        /// Where the table goes
        #[arg(short, long, default_value = "models/patterns.tsv")]
        output: PathBuf,
        /// Make the fuller table for `generate`: longer shapes, and each copy, but not from the held-out files
        #[arg(long, requires = "output")]
        full: bool,
    },
    /// Measure how often completion offers the shape of a hidden property
    Rank(rank::Args),
}

pub fn run(command: Command) -> anyhow::Result<u8> {
    match command {
        Command::Mine { corpus, output, full } => {
            let table = match full {
                true => corpus.mine_for_training()?,
                false => corpus::mine(&corpus.read()?, |family| family != corpus.unseen),
            };
            std::fs::write(&output, table.to_string()).with_context(|| format!("cannot write {}", output.display()))?;
            let [assumptions, guarantees] = [ltlsp_logic::Player::Environment, ltlsp_logic::Player::System]
                .map(|side| table.patterns(side).count());
            let files: usize = table.families().iter().map(|family| family.files).sum();
            let families = table.families().len();
            println!(
                "{assumptions} assumption and {guarantees} guarantee patterns in {files} files of {families} families"
            );
        }
        Command::Rank(args) => rank::run(&args)?,
    }
    Ok(0)
}
