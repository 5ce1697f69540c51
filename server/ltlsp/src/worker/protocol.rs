//! The messages between the server and its worker, one JSON value a line. None holds source text.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ltlsp_explain::Finding;
use ltlsp_logic::{Player, Problem};
use ltlsp_synth::{Device, Method, Options, Stage, Verdict};
use serde::{Deserialize, Serialize};

use super::logging::LogLevel;

/// Names one run of a task. A task that is started again gets a new one.
pub type RunId = u64;

/// What to do with a problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Work {
    /// Find its verdict, and a circuit if the options ask for one.
    Solve,
    /// Say why this player wins.
    Explain(Player),
    /// Model-check a circuit, given in ASCII AIGER, as this player's strategy.
    Verify { aiger: Arc<str>, player: Player },
}

/// One job for the worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    pub problem: Arc<Problem>,
    pub work: Work,
    pub options: Options,
    /// Counted from the start of the run, so waiting in the queue costs none of it.
    pub time: Duration,
}

/// From the server to the worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Always the first message.
    Configure {
        memory: usize,
        log_level: LogLevel,
    },
    Start(RunId, Task),
    Cancel(RunId),
    /// Load the network on a background thread, and answer with [`Reply::Preloaded`].
    Preload {
        device: Device,
        runtime_path: Option<PathBuf>,
    },
    /// Asks for [`Reply::Holding`].
    Weigh,
}

/// From the worker to the server.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The first one also says that the run has begun.
    News(RunId, News),
    /// The last message of every run, cancelled or not.
    Ended(RunId, Ending),
    /// The worker's last message when it passes its memory cap.
    OverCap,
    /// The load has returned. If it failed, the jobs that need the network report why.
    Preloaded,
    /// The resident bytes of the solvers and of the network, if the worker can tell.
    Holding(Option<(usize, usize)>),
}

/// What a run reports before its end.
#[derive(Debug, Serialize, Deserialize)]
pub enum News {
    Stage(Stage),
    Found(Box<Finding>),
}

/// How a task ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Ending {
    Solved(Box<Solution>),
    /// All that was found has come as [`News`].
    Explained,
    Checked(Check),
    Unknown {
        reason: String,
        /// The game's verdict, if only its circuit could not be built and checked.
        unconfirmed: Option<Verdict>,
    },
    /// The settings ask for the impossible, or the solver has a bug.
    Failed(String),
    /// Two engines or checkers disagree about the problem, so no verdict on it may be shown.
    Refuted(String),
}

impl Ending {
    pub fn unknown(reason: impl Into<String>) -> Self {
        Self::Unknown { reason: reason.into(), unconfirmed: None }
    }
}

/// An [`Answer`](ltlsp_synth::Answer) with its circuit as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Solution {
    pub verdict: Verdict,
    pub method: Method,
    pub device: String,
    /// The answer in one sentence.
    pub summary: String,
    pub warnings: Vec<String>,
    pub circuit: Option<Circuit>,
}

/// A model-checked circuit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Circuit {
    /// ASCII AIGER, without a comment section.
    pub aiger: String,
    pub latches: usize,
    pub gates: usize,
    pub checkers: Vec<String>,
}

/// What the model checker says of a circuit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    /// `None` if the circuit wins.
    pub fault: Option<Fault>,
    pub checkers: Vec<String>,
    pub warning: Option<String>,
}

/// Why a circuit does not win.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Fault {
    /// It loses this [run](ltlsp_verify::Lasso).
    Run { steps: Vec<Vec<bool>>, loop_start: usize },
    /// It is no strategy of its player, for this reason.
    Unfit(String),
}

/// `message` with its line break.
pub fn encode(message: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}
