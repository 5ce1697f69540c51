//! The network: tokens, constrained beam search and inference.
//!
//! It only proposes circuits. Most proposals are wrong, so none may be used before a model checker has proved it.

mod agreement;
mod backend;
mod decode;
mod decoder;
mod encode;
mod error;
mod fingerprint;
mod grammar;
mod network;
mod normal;
mod pair;
mod search;
mod source;
#[cfg(test)]
mod tests;
mod token;

pub use agreement::{Agreement, Reference};
pub use backend::runtime::{LIBRARY_VARIABLE, Library, NO_LIBRARY, Runtime};
pub use error::{Error, Limit};
use ltlsp_circuit::Aig;
use ltlsp_logic::Player;
pub use network::{Backend, Network};
pub use pair::{BadPair, Pair, TargetToken};
pub use search::{Effort, Search, Wanted};
use serde::{Deserialize, Serialize};
pub use source::{Source, SourceToken};
pub use token::{MAX_PROPERTIES, MAX_SOURCE, MAX_TARGET, PATH_BITS, SLOTS, VOCABULARY};

/// Where the network runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    /// A GPU if there is one, else the CPU.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// An NVIDIA GPU, or an error.
    Cuda,
}

/// An unchecked circuit that names every declared signal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// Whom it is meant to win for: the system if it is a controller, else the environment.
    pub player: Player,
    /// The circuit.
    pub aig: Aig,
}
