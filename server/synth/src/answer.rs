//! What the portfolio reports.

use std::fmt;

use ltlsp_circuit::Aig;
use ltlsp_logic::Player;
use serde::{Deserialize, Serialize};

/// Whether a controller exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The system has a controller.
    Realizable,
    /// The environment has a counter-strategy.
    Unrealizable,
}

impl Verdict {
    /// The verdict under which `winner` wins.
    pub fn won_by(winner: Player) -> Self {
        match winner {
            Player::System => Self::Realizable,
            Player::Environment => Self::Unrealizable,
        }
    }

    /// Who wins under this verdict.
    pub fn winner(self) -> Player {
        match self {
            Self::Realizable => Player::System,
            Self::Unrealizable => Player::Environment,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Realizable => "realizable",
            Self::Unrealizable => "unrealizable",
        })
    }
}

/// The engine behind an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// A solved game.
    Symbolic,
    /// A circuit that the network proposed and the checker proved.
    Neural,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Symbolic => "symbolic",
            Self::Neural => "neural",
        })
    }
}

/// A circuit that has passed the model checker.
#[derive(Clone, Debug)]
pub struct CheckedCircuit {
    /// The controller or counter-strategy.
    pub aig: Aig,
    /// The checkers that confirmed it, by name.
    pub checkers: Vec<String>,
}

/// A settled problem.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The verdict.
    pub verdict: Verdict,
    /// The engine that found the circuit or, without one, the verdict.
    pub method: Method,
    /// Where that engine ran, such as `CPU`.
    pub device: String,
    /// Present exactly if a circuit was asked for.
    pub circuit: Option<CheckedCircuit>,
    /// What the user should also know, such as an outside checker that ran out of time.
    pub warnings: Vec<String>,
}

/// One sentence that names the engine, the device and, for a circuit, its size and checkers.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { verdict, method, device, .. } = self;
        let Some(CheckedCircuit { aig, checkers }) = &self.circuit else {
            return write!(f, "{verdict}, by the {method} engine on {device}");
        };
        let kind = verdict.winner().strategy_noun();
        let (latches, gates) = (aig.latches().len(), aig.gate_count());
        let (es, s) = (if latches == 1 { "" } else { "es" }, if gates == 1 { "" } else { "s" });
        write!(f, "{kind} with {latches} latch{es} and {gates} gate{s}, from the {method} engine on {device}, ")?;
        write!(f, "confirmed by {}", checkers.join(" and "))
    }
}

/// How a job ended.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// With an answer.
    Solved(Box<Answer>),
    /// Without one.
    Unknown {
        /// Why, for the user.
        reason: String,
        /// The game's verdict, if only its circuit could not be built and checked.
        unconfirmed: Option<Verdict>,
    },
}

/// What a running job is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// Looking for the verdict.
    Solving,
    /// The verdict is known; building and checking a circuit.
    Building(Verdict),
    /// One circuit is checked; waiting for a smaller one.
    Improving,
    /// nuXmv or NuSMV is asked, if there is one.
    Confirming,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Solving => f.write_str("solving"),
            Self::Building(verdict) => write!(f, "{verdict}; building and checking the circuit"),
            Self::Improving => f.write_str("looking for a smaller circuit"),
            Self::Confirming => f.write_str("confirming the circuit"),
        }
    }
}

/// A job that could not run as asked, or whose parts contradict each other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    /// The options ask for something that this machine or this problem does not allow.
    #[error("{0}")]
    Unavailable(String),
    /// Two engines or two checkers disagree.
    #[error("internal error: {0}. No answer is given. Please report this with the specification")]
    Disagreement(String),
}
