//! What a caller can ask of the portfolio.

use std::path::PathBuf;

use clap::ValueEnum;
use ltlsp_logic::Timing;
use ltlsp_neural::Device;
use ltlsp_verify::Checker;
use serde::{Deserialize, Serialize};

/// Which engines take part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// Race the symbolic solvers and the network.
    #[default]
    Auto,
    /// The symbolic solvers alone.
    Symbolic,
    /// The network alone.
    Neural,
}

/// The settings of one job.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// Whether a circuit is wanted, or only the verdict.
    pub circuit: bool,
    /// The kind of machine wanted. It changes nothing, but a controller of another kind gets a warning.
    pub target: Option<Timing>,
    /// Which engines take part.
    pub engine: Engine,
    /// The width of the network's one search. Without it the portfolio picks widths and namings.
    pub beam: Option<usize>,
    /// Seeds the network's naming of signals.
    pub seed: u64,
    /// Where the network runs.
    pub device: Device,
    /// ONNX Runtime's shared library, if the user named one.
    pub runtime_path: Option<PathBuf>,
    /// Who confirms a circuit.
    pub checker: Checker,
    /// The nuXmv or NuSMV program, if the user named one.
    pub checker_path: Option<PathBuf>,
}
