//! A run as lines of text.

use ltlsp_logic::Player;
use ltlsp_syntax::Span;
use serde::Serialize;

use super::{Failure, Run, Wave};

/// The characters of a name that are shown.
const MOST_CHARACTERS: usize = 32;

/// What a line holds, so that a client can colour it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The name and role of the circuit.
    Title,
    /// The warning that the specification has changed.
    Stale,
    /// The numbers of the steps.
    Ruler,
    /// A signal that the user sets.
    Input,
    /// A signal that the circuit sets.
    Output,
    /// A remark on the run.
    Note,
    /// A broken property.
    Failure,
    /// Nothing.
    Blank,
}

/// One line of a waveform.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// What it holds.
    pub kind: Kind,
    /// What it says, without control characters.
    pub text: String,
    /// The signal that it shows, by its index in [`Run::signals`].
    pub signal: Option<usize>,
    /// The property that it is about.
    pub span: Option<Span>,
}

/// What a waveform says besides the signals.
pub struct Caption<'a> {
    /// The name of the circuit's file.
    pub name: &'a str,
    /// Whose strategy it is.
    pub player: Player,
    /// Whether its specification has changed since.
    pub stale: bool,
    /// What the run breaks, or why that is not known.
    pub failures: &'a Result<Vec<Failure>, String>,
}

/// Lays out as many of the latest steps as fit in `width` columns. Sentences are left for the client to wrap.
pub fn waveform(run: &Run, caption: &Caption, width: usize) -> Vec<Line> {
    let line =
        |kind, text: &str| Line { kind, text: text.replace(char::is_control, "\u{fffd}"), signal: None, span: None };
    let side = if caption.player == Player::System { "environment" } else { "system" };
    let mut lines = vec![line(
        Kind::Title,
        &format!("{}: a {}. You play the {side}.", caption.name, caption.player.strategy_noun()),
    )];
    lines.extend(
        caption.stale.then(|| line(Kind::Stale, "The specification has changed since this circuit was generated.")),
    );
    lines.push(line(Kind::Blank, ""));

    let names: Vec<_> = run.signals.iter().map(|wave| shortened(&wave.name, MOST_CHARACTERS)).collect();
    let labels = names.iter().map(|name| name.chars().count()).fold("step".len(), usize::max);
    let (now, cell) = (run.steps(), run.steps().to_string().len().max(2) + 1);
    let frame = format!("> {:labels$}  ┊{:cell$} 0", "", "").chars().count();
    let first = now.saturating_sub(width.saturating_sub(frame) / cell);
    let numbers: String = (first..now).map(|step| format!("{step:<cell$}")).collect();
    lines.push(line(Kind::Ruler, &format!("  {:labels$}  {numbers}┊{now}", "step")));
    for (index, (wave, name)) in run.signals.iter().zip(&names).enumerate() {
        let (kind, mark) = if wave.input { (Kind::Input, '>') } else { (Kind::Output, ' ') };
        let taken: String = (first..now).map(|step| level(wave, step, cell)).collect();
        let text = format!("{mark} {name:labels$}  {taken}┊{} {}", level(wave, now, cell), u8::from(wave.values[now]));
        lines.push(Line { signal: Some(index), ..line(kind, &text) });
    }

    let mut remarks = Vec::from_iter(run.explain_ports().map(|note| line(Kind::Note, note)));
    if let Some(start) = run.loop_start() {
        remarks.push(line(Kind::Note, &format!("The circuit is back in the state of step {start}.")));
    }
    match caption.failures {
        Ok(failures) => {
            remarks.extend(failures.iter().map(|it| Line { span: Some(it.span), ..line(Kind::Failure, &it.message) }));
        }
        Err(why) => remarks.push(line(Kind::Note, &format!("The properties are not checked: {why}."))),
    }
    lines.extend((!remarks.is_empty()).then(|| line(Kind::Blank, "")));
    lines.extend(remarks);
    lines
}

/// One step of a wave, with the edge that leads into it.
fn level(wave: &Wave, step: usize, width: usize) -> String {
    let (flat, edge) = if wave.values[step] { ("▔", "╱") } else { ("▁", "╲") };
    let start = if wave.values[step.saturating_sub(1)] == wave.values[step] { flat } else { edge };
    start.to_owned() + &flat.repeat(width - 1)
}

/// `text` in at most `most` characters.
pub(super) fn shortened(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() { text.into() } else { text.chars().take(most - 1).chain(['…']).collect() }
}
