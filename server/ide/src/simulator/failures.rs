//! The properties that a play breaks, in the author's words.

use std::time::Duration;

use ltlsp_budget::Budget;
use ltlsp_explain::{Breach, Ending, breaches};
use ltlsp_logic::Player;
use ltlsp_syntax::Span;

use crate::Snapshot;

const MOST_FAILURES: usize = 20;
/// The characters of a property that are quoted.
const MOST_CHARACTERS: usize = 100;
/// Judging runs in the server's process.
const TIME: Duration = Duration::from_secs(5);
const MEMORY: usize = 256 << 20;

/// A property that a play breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// Where it is written.
    pub span: Span,
    /// Its source on one line, with the values of its binders.
    pub text: String,
    /// Whether the environment owes it.
    pub assumption: bool,
    /// The step that breaks it, unless it takes the loop or the end of the word.
    pub step: Option<usize>,
    /// All this in a sentence.
    pub message: String,
}

impl Failure {
    /// Orders failures by when they show.
    pub(super) fn rank(&self) -> usize {
        self.step.unwrap_or(usize::MAX)
    }
}

/// The first properties that a play breaks. Each step has a value for every signal of the specification.
pub fn failures(snapshot: &Snapshot, steps: &[Vec<bool>], ending: Ending) -> Result<Vec<Failure>, String> {
    let Some(specification) = snapshot.specification.as_ref().filter(|_| !steps.is_empty()) else {
        return Ok(Vec::new());
    };
    let budget = Budget::new(Some(TIME), MEMORY);
    let found = breaches(&specification.problem, steps, ending, &budget).map_err(|why| why.to_string())?;
    let describe = |Breach { property, step }| {
        let (origin, section) =
            (&specification.origins[property], specification.problem.properties()[property].section);
        let assumption = section.debtor() == Player::Environment;
        let words: Vec<_> = snapshot.source()[origin.span.range()].split_whitespace().take(MOST_CHARACTERS).collect();
        let mut text = super::waveform::shortened(&words.join(" "), MOST_CHARACTERS);
        text.extend(origin.bindings.iter().map(|(name, value)| format!(", {name} = {value}")));
        let (step, last) = (step.filter(|&step| step < steps.len()), steps.len() - 1);
        let when = match (step, ending) {
            (Some(step), _) => format!("at step {step}"),
            (None, Ending::Loop(start)) if start == last => format!("if step {last} repeats for ever"),
            (None, Ending::Loop(start)) => format!("if steps {start} to {last} repeat for ever"),
            (None, Ending::Stop | Ending::Open) => format!("if the word ends after step {last}"),
        };
        let (kind, line) =
            (if assumption { "assumption" } else { "guarantee" }, snapshot.text.byte_to_line(origin.span.start));
        let message = format!("The {kind} on line {} fails {when}: {text}", line + 1);
        Failure { span: origin.span, text, assumption, step, message }
    };
    Ok(found.into_iter().take(MOST_FAILURES).map(describe).collect())
}
