//! A second opinion from nuXmv or NuSMV.

mod process;
mod program;

use std::path::Path;
use std::time::Duration;

use clap::ValueEnum;
use ltlsp_budget::Budget;
use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem};
pub use program::{Failure, HOW_TO_GET, Kind, Missing, Program, locate, read_verdict};
use serde::{Deserialize, Serialize};

use crate::{Conclusion, Violation};

/// The built-in checker's name in [`Confirmation::checkers`].
pub const BUILTIN: &str = "the built-in checker";

/// How long an outside program that nobody asked for may hold up a proven answer.
const AUTO_LIMIT: Duration = Duration::from_secs(20);

/// Who confirms a circuit. The built-in checker always does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Checker {
    /// The built-in checker, and nuXmv or NuSMV if one is installed.
    #[default]
    Auto,
    /// The built-in checker alone.
    Builtin,
    /// The built-in checker, and nuXmv or NuSMV, which must be installed and must confirm.
    Nuxmv,
}

/// Who stands behind a conclusion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confirmation {
    /// The checkers that reached it, by name, the built-in one first.
    pub checkers: Vec<String>,
    /// Why an outside program gave no opinion.
    pub warning: Option<String>,
}

/// Why a conclusion must not be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConfirmError {
    /// [`Checker::Nuxmv`] found no program.
    #[error(transparent)]
    Missing(#[from] Missing),
    /// [`Checker::Nuxmv`] got no answer from the program.
    #[error("{program} did not confirm the result: {failure}")]
    Failed {
        /// Its name.
        program: String,
        /// What happened.
        failure: Failure,
    },
    /// One of the two checkers is wrong.
    #[error("the checkers disagree: {accepts} accepts the circuit, but {rejects} rejects it")]
    Disagreement {
        /// The checker for which the circuit holds.
        accepts: String,
        /// The other one.
        rejects: String,
    },
}

/// Applies `policy` to the built-in checker's `conclusion`. `path` is the program that the user named, if any.
pub fn confirm(
    policy: Checker,
    path: Option<&Path>,
    problem: &Problem,
    aig: &Aig,
    player: Player,
    conclusion: &Conclusion,
    budget: &Budget,
) -> Result<Confirmation, ConfirmError> {
    let alone = |warning| Confirmation { checkers: vec![BUILTIN.into()], warning };
    if policy == Checker::Builtin {
        return Ok(alone(None));
    }
    let opinion = locate(path).map_err(ConfirmError::from).and_then(|found| {
        // An outside program judges runs only.
        if matches!(conclusion, Conclusion::Violated(Violation::Ports(_) | Violation::Peeks { .. })) {
            return Ok(None);
        }
        // A proven answer must still arrive before the caller's deadline.
        let spare = budget.remaining().map_or(AUTO_LIMIT, |left| AUTO_LIMIT.min(left * 3 / 4));
        let budget = if policy == Checker::Auto { budget.at_most(spare) } else { budget.clone() };
        let failed = |program: String| |failure| ConfirmError::Failed { program, failure };
        let program = Program::identify(&found, &budget).map_err(failed(found.display().to_string()))?;
        let holds = program.check(problem, aig, player, &budget).map_err(failed(program.to_string()))?;
        Ok(Some((program.to_string(), holds)))
    });
    match opinion {
        Ok(None) => Ok(alone(None)),
        Ok(Some((program, holds))) if holds == conclusion.holds() => {
            Ok(Confirmation { checkers: vec![BUILTIN.into(), program], warning: None })
        }
        Ok(Some((program, true))) => Err(ConfirmError::Disagreement { accepts: program, rejects: BUILTIN.into() }),
        Ok(Some((program, false))) => Err(ConfirmError::Disagreement { accepts: BUILTIN.into(), rejects: program }),
        Err(error) if policy == Checker::Nuxmv => Err(error),
        Err(ConfirmError::Missing(Missing::NotOnPath)) => Ok(alone(None)),
        Err(error) => Ok(alone(Some(error.to_string()))),
    }
}
