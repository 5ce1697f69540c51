//! Measuring conflicts and repairs.

mod confirm;
mod timing;
mod verdict;

use crate::corpus;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Time the minimal conflict of each unrealizable file against its verdict
    Conflicts(corpus::Args),
    /// Delete an assumption that a realizable file needs, and time the first repair
    Repairs(corpus::Args),
    /// Have Spot confirm the conflict and the repairs of each unrealizable file; exit 1 if it refutes one
    Confirm(confirm::Args),
}

pub fn run(command: Command) -> anyhow::Result<u8> {
    match command {
        Command::Conflicts(corpus) => timing::conflicts(&corpus),
        Command::Repairs(corpus) => timing::repairs(&corpus),
        Command::Confirm(args) => confirm::run(&args),
    }
}
