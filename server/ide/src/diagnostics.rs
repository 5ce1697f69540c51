//! Errors and lints, with the findings that follow from the verdict.

use ltlsp_logic::Player;
use ltlsp_syntax::{Code, Diagnostic, TextEdit, line_end};

use crate::{Snapshot, Status, lints};

/// Everything to mark, in the order of the text, with quick fixes in the text's own line ends.
///
/// `explained` is what the explanation of the verdict has found so far, and `off` the codes that the user turned off.
pub fn diagnostics(snapshot: &Snapshot, status: &Status, explained: &[Diagnostic], off: &[Code]) -> Vec<Diagnostic> {
    let mut diagnostics = snapshot.linted.get_or_init(|| lints::lint(snapshot)).clone();
    if let (Some(specification), &Status::Won(winner)) = (&snapshot.specification, status) {
        diagnostics.extend(specification.verdict_diagnostics(winner).into_iter().map(|it| correct_status(it, winner)));
    }
    diagnostics.extend_from_slice(explained);
    diagnostics.retain(|diagnostic| !(diagnostic.code.is_optional() && off.contains(&diagnostic.code)));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    let edits = diagnostics.iter_mut().flat_map(|it| &mut it.fixes).flat_map(|fix| &mut fix.edits);
    let mut end = None;
    for edit in edits.filter(|edit| edit.text.contains('\n')) {
        let end = end.get_or_insert_with(|| line_end(snapshot.source()));
        edit.text = edit.text.replace("\r\n", "\n").replace('\n', end);
    }
    diagnostics
}

fn correct_status(diagnostic: Diagnostic, winner: Player) -> Diagnostic {
    if diagnostic.code != Code::StaleStatus {
        return diagnostic;
    }
    let verdict = Status::Won(winner).word();
    let edit = TextEdit::replace(diagnostic.span, verdict);
    diagnostic.fix(format!("Change to `{verdict}`"), [edit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lost_game_is_a_diagnostic() {
        let found = |status| diagnostics(&Snapshot::example(true), &status, &[], &[]);
        assert!(found(Status::Won(Player::Environment)).iter().map(|it| it.code).eq([Code::Unrealizable]));
        for status in [Status::Won(Player::System), Status::Solving, Status::Unknown("out of time".into())] {
            assert_eq!(found(status), []);
        }
    }
}
