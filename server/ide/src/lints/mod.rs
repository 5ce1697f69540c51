//! Findings on a text that has a meaning but perhaps not the intended one, and the quick fixes of all findings.
//!
//! Each lint runs at every edit, and reads each expression a fixed number of times.

mod duplicate;
mod initial;
mod precedence;
#[cfg(test)]
mod tests;
mod unfinished;
mod unknown;
mod unused;

use ltlsp_syntax::{Diagnostic, Fix, Language, Span};

use crate::Snapshot;

/// A generated file may repeat one habit thousands of times. The first so many of a kind make the point.
const MOST: usize = 100;

/// The snapshot's diagnostics with their quick fixes, and what the lints find.
pub(crate) fn lint(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let mut found = snapshot.diagnostics.clone();
    // The fixes would have to write JSON.
    if snapshot.language() != Language::Bosy {
        unknown::add_fixes(snapshot, &mut found);
        let lints =
            [unused::signals, unused::definitions, precedence::lint, initial::lint, duplicate::lint, unfinished::lint];
        found.extend(lints.iter().flat_map(|lint| lint(snapshot)));
    }
    found
}

/// The quick fixes to offer for a cursor or selection, each with the one of `diagnostics` that it answers.
///
/// A fix that several of them share, as the members of a conflict share a repair, comes once.
pub fn quick_fixes(diagnostics: &[Diagnostic], selection: Span) -> Vec<(&Diagnostic, &Fix)> {
    let mut offers: Vec<(&Diagnostic, &Fix)> = Vec::new();
    for diagnostic in diagnostics.iter().filter(|it| it.span.touches(selection)) {
        for fix in &diagnostic.fixes {
            if offers.iter().all(|offer| offer.1 != fix) {
                offers.push((diagnostic, fix));
            }
        }
    }
    offers
}
