//! A play as a table of plain text, with a column for each step.

use ltlsp_explain::{Ending, Play};

/// The most steps and the most signals in a table. A longer play loses steps from its middle.
const MOST_STEPS: usize = 24;
const MOST_SIGNALS: usize = 24;

/// `names` has every signal's name, and `culprit` is what to call the guarantee that breaks.
pub(super) fn table(play: &Play, names: &[String], culprit: &str) -> String {
    let last = play.steps.len() - 1;
    let mut columns: Vec<Option<usize>> = (0..=last).map(Some).collect();
    if columns.len() > MOST_STEPS {
        columns.splice(MOST_STEPS / 2..=last + 1 - MOST_STEPS / 2, [None]);
    }
    let shown = &play.shown[..play.shown.len().min(MOST_SIGNALS)];
    let margin = shown.iter().map(|signal| names[signal.index()].chars().count()).fold("step".len(), usize::max);
    let row = |name: &str, value: &dyn Fn(usize) -> usize| {
        let cell = |column: &Option<usize>| match *column {
            Some(step) => format!(" {:>width$}", value(step), width = step.to_string().len()),
            None => " …".into(),
        };
        format!("  {name:margin$} {}", columns.iter().map(cell).collect::<String>())
    };
    let when = play.breach.step.map_or(String::new(), |step| format!(" at step {step}"));
    let mut lines = vec![format!("the environment wins this play, in which {culprit} breaks{when}:")];
    lines.push(row("step", &|step| step));
    lines.extend(
        shown.iter().map(|signal| row(&names[signal.index()], &|step| play.steps[step][signal.index()].into())),
    );
    if shown.len() < play.shown.len() {
        lines.push(format!("  and {} more", play.shown.len() - shown.len()));
    }
    lines.push(match play.ending {
        Ending::Loop(start) if start == last => format!("step {last} repeats for ever"),
        Ending::Loop(start) => format!("steps {start} to {last} repeat for ever"),
        Ending::Stop | Ending::Open => format!("the word ends after step {last}"),
    });
    lines.join("\n")
}
