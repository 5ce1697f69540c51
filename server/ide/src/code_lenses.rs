//! The verdict and the parameters, shown above the text as buttons.

use ltlsp_syntax::Span;

use crate::parameters::{Sweep, overrides, parameters, suffix};
use crate::{Action, Command, Snapshot, Status};

/// A button above a line.
#[derive(Debug, PartialEq, Eq)]
pub struct Lens {
    /// What it is about.
    pub span: Span,
    /// What it says and does.
    pub action: Action,
}

/// The lenses of a file, that of the verdict first.
pub fn code_lenses(snapshot: &Snapshot, status: &Status, sweeps: &[Sweep]) -> Vec<Lens> {
    let mut lenses = Vec::new();
    if let Some(specification) = &snapshot.specification {
        let actions = Action::control_solving(status).into_iter().chain([Action::generate(status)]);
        lenses.extend(actions.map(|action| Lens { span: specification.anchor, action }));
        lenses[0].say(&(status.label() + &suffix(&overrides(snapshot))));
    }
    for parameter in parameters(snapshot) {
        let swept = parameter.find_sweep(snapshot, sweeps);
        for action in parameter.actions(snapshot) {
            let mut lens = Lens { span: parameter.span, action };
            if let (Command::Sweep(_), Some(sweep)) = (&lens.action.command, swept) {
                lens.say(&sweep.summary());
            }
            lenses.push(lens);
        }
    }
    lenses
}

impl Lens {
    /// Puts a finding before what a click does.
    fn say(&mut self, finding: &str) {
        self.action.title = format!("{finding} · {}", self.action.title);
    }
}

#[cfg(test)]
mod tests {
    use ltlsp_logic::Player;

    use super::*;

    #[test]
    fn the_lens_says_what_a_click_does() {
        let titles =
            |status| code_lenses(&Snapshot::example(true), &status, &[]).into_iter().map(|lens| lens.action.title);
        assert!(titles(Status::Won(Player::Environment)).eq(["unrealizable · Generate counter-strategy"]));
        assert!(titles(Status::Unknown("tired".into())).eq(["unknown: tired · Keep solving", "Generate circuit"]));
    }
}
