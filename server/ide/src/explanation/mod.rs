//! Conflicts, repairs and hollow wins, at their source.

mod conflict;
mod hollow;
mod marks;
mod play;
mod repair;
#[cfg(test)]
mod tests;

pub use ltlsp_explain::Explanation;
use ltlsp_syntax::Diagnostic;

use crate::Snapshot;

/// The marks for what is known so far about the snapshot's problem. Repairs are their quick fixes.
pub fn diagnostics(snapshot: &Snapshot, explanation: &Explanation) -> Vec<Diagnostic> {
    let Some(specification) = &snapshot.specification else { return Vec::new() };
    let source = marks::Source { snapshot, specification };
    let mut diagnostics = conflict::diagnostics(source, explanation);
    diagnostics.extend(hollow::warnings(source, &explanation.hollow));
    diagnostics.extend(hollow::unnecessary(source, &explanation.unnecessary));
    diagnostics
}
