//! A problem together with the places in its source.

use std::sync::Arc;

use ltlsp_logic::{Player, Problem, Timing};
use ltlsp_syntax::{Code, Diagnostic, Span};

use crate::Notation;

/// Where a property comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The entry, or the conjunct of an entry, that it expands.
    pub span: Span,
    /// The binders of the big conjunctions that were split to give it, outermost first, as names and values.
    pub bindings: Vec<(Arc<str>, Arc<str>)>,
    /// The conjunct in the body of a definition, if the entry was split there. `span` is then the call.
    pub definition: Option<Span>,
}

impl Origin {
    /// The bindings as `i = 0, j = 2`; empty if there are none.
    pub fn instance(&self) -> String {
        self.bindings.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
    }
}

/// A specification without errors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Specification {
    /// What it means. Comments and layout do not change it.
    pub problem: Problem,
    /// The source of each of [`Problem::properties`], in the same order.
    pub origins: Vec<Origin>,
    /// How to write formulas over its signals in the language of its text.
    pub notation: Notation,
    /// TLSF's `TARGET`, and where its value stands.
    pub target: Option<(Timing, Span)>,
    /// Where an editor shows the verdict: a span on one line.
    pub anchor: Span,
    /// The winner that a `//STATUS` comment claims, and where it does.
    pub status: Option<(Player, Span)>,
    /// TLSF's `TITLE`, or nothing.
    pub title: String,
    /// TLSF's `DESCRIPTION`, or nothing.
    pub description: String,
}

impl Specification {
    /// What to tell the author once `winner` is known to win.
    pub fn verdict_diagnostics(&self, winner: Player) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        if winner == Player::Environment {
            let message = "unrealizable: the environment can defeat every controller";
            let advice = "weaken a guarantee or add an assumption; the counter-strategy shows how the environment wins";
            diagnostics.push(Diagnostic::new(Code::Unrealizable, self.anchor, message).advise(advice));
        }
        if let Some((claimed, span)) = self.status
            && claimed != winner
        {
            let verdict = if winner == Player::System { "realizable" } else { "unrealizable" };
            let message = format!("the STATUS comment is wrong: the specification is {verdict}");
            diagnostics.push(Diagnostic::new(Code::StaleStatus, span, message).advise(format!("write `{verdict}`")));
        }
        diagnostics
    }
}
