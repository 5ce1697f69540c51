//! The offers that run a command. Quick fixes come with their diagnostics.

use ltlsp_logic::Player;
use ltlsp_syntax::Span;

use crate::parameters::{Overrides, parameters};
use crate::{Snapshot, Status};

/// What the server can do for a specification.
#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    /// Generate a circuit.
    Synthesize {
        /// Whether to ask the network alone, whatever the settings say.
        neural: bool,
    },
    /// Give an unknown verdict more time.
    KeepSolving,
    /// Cancel the job for the verdict.
    StopSolving,
    /// Read the file with these parameter values.
    SetParameters(Overrides),
    /// Solve for a range of this parameter's values.
    Sweep(String),
}

/// An offer to run a command.
#[derive(Debug, PartialEq, Eq)]
pub struct Action {
    /// What the menu says.
    pub title: String,
    /// What it does.
    pub command: Command,
}

impl Action {
    /// The offer of a circuit that follows the settings.
    pub(crate) fn generate(status: &Status) -> Self {
        let lost = *status == Status::Won(Player::Environment);
        let title = if lost { "Generate counter-strategy" } else { "Generate circuit" };
        Self { title: title.into(), command: Command::Synthesize { neural: false } }
    }

    /// The offer of more time if the verdict is unknown, and the offer to stop while that time runs.
    pub fn control_solving(status: &Status) -> Option<Self> {
        if *status == Status::SolvingLonger {
            return Some(Self { title: "Stop solving".into(), command: Command::StopSolving });
        }
        status.reason().map(|_| Self { title: "Keep solving".into(), command: Command::KeepSolving })
    }
}

/// The actions of the whole file, then those of the parameters that `selection` touches.
pub fn code_actions(snapshot: &Snapshot, status: &Status, selection: Span) -> Vec<Action> {
    let mut actions = Vec::new();
    if snapshot.specification.is_some() {
        let title = "Generate circuit with the neural network".into();
        actions.extend([Action::generate(status), Action { title, command: Command::Synthesize { neural: true } }]);
        actions.extend(Action::control_solving(status));
    }
    for parameter in parameters(snapshot) {
        if parameter.span.touches(selection) {
            actions.extend(parameter.actions(snapshot));
        }
    }
    actions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_valid_file_has_both_circuit_actions_before_its_verdict() {
        let commands = |valid, status| {
            code_actions(&Snapshot::example(valid), &status, Span::default()).into_iter().map(|it| it.command)
        };
        assert!(commands(true, Status::Solving).eq([false, true].map(|neural| Command::Synthesize { neural })));
        assert_eq!(commands(false, Status::Invalid).count(), 0);
    }
}
