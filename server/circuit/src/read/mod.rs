//! Reading AIGER, ASCII or binary.

mod build;
mod parse;

use std::io::Read;

pub use parse::{Entry, Netlist, Port};

use crate::Aig;

/// The name of the inputs that [`read`] adds to supply the first values of uninitialised latches.
///
/// They are not ports. No file can use this name, since it holds a line break.
pub const ARBITRARY: &str = "arbitrary\n";

/// The largest file, in bytes.
const MOST_BYTES: u64 = 256 << 20;

/// What an AIGER file says.
#[derive(Clone, Debug)]
pub struct AigerFile {
    /// The circuit. It behaves as the file's does, whatever the reset values there.
    pub aig: Aig,
    /// Whether the verdict line above the circuit, if there is one, says `REALIZABLE`.
    pub realizable: Option<bool>,
}

/// A fault in an AIGER file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ReadError {
    /// Where it is, counting from 1. The gates of a binary file count as part of the line that follows them.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

fn fault<T>(line: usize, message: impl Into<String>) -> Result<T, ReadError> {
    Err(ReadError { line, message: message.into() })
}

/// The bytes of a file, or an error if there are too many for a circuit.
pub fn read_bytes(reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        let message = format!("the file is larger than the limit of {} MiB for a circuit", MOST_BYTES >> 20);
        return Err(std::io::Error::new(std::io::ErrorKind::InvalidData, message));
    }
    Ok(bytes)
}

/// Reads a circuit whose ports all have names, below an optional verdict line.
pub fn read(bytes: &[u8]) -> Result<AigerFile, ReadError> {
    let netlist = Netlist::parse(bytes);
    Ok(AigerFile { aig: netlist.build()?, realizable: netlist.realizable })
}

impl Netlist {
    /// Its circuit, or the first reason why it has none.
    pub fn build(&self) -> Result<Aig, ReadError> {
        build::build(self)
    }
}
