//! Showing a run that a circuit loses.

use ltlsp_budget::Budget;
use ltlsp_explain::{Breach, Ending, breaches};
use ltlsp_logic::{ALIVE, Player, Problem};
use ltlsp_syntax::line_number;
use ltlsp_verify::Lasso;

use crate::input;
use crate::input::render::printable;

/// A longer trace continues in another table.
const STEPS_PER_TABLE: usize = 20;
/// The most broken properties that are quoted, and the most characters of each.
const MOST_QUOTES: usize = 10;
const MOST_CHARACTERS: usize = 200;

/// The steps of the word that `run` stands for, and how it goes on.
fn word<'a>(problem: &Problem, run: &'a Lasso) -> (&'a [Vec<bool>], Ending) {
    match run.word_length().filter(|_| problem.is_finite()) {
        Some(length) => (&run.steps[..length], Ending::Stop),
        None => (&run.steps, Ending::Loop(run.loop_start)),
    }
}

pub fn dump(problem: &Problem, run: &Lasso) -> String {
    let names = problem.run_names();
    let (steps, ending) = word(problem, run);
    ltlsp_circuit::vcd(&names.collect::<Vec<_>>(), steps, matches!(ending, Ending::Loop(_)).then_some(run.loop_start))
}

/// The place and text of each property that `run` breaks, those that `player` has to keep first.
pub fn quotes(loaded: &input::Loaded, player: Player, run: &Lasso, budget: &Budget) -> String {
    let (problem, text) = (&loaded.specification.problem, &loaded.source.text);
    let (steps, ending) = word(problem, run);
    let mut broken = match breaches(problem, steps, ending, budget) {
        Ok(broken) => broken,
        Err(exhausted) => return format!("\nThe properties that it breaks are not known: {exhausted}.\n"),
    };
    let assumed = |breach: &Breach| problem.properties()[breach.property].section.debtor() == Player::Environment;
    broken.sort_by_key(|breach| assumed(breach) == (player == Player::System));
    let quote = |breach: &Breach| {
        let origin = &loaded.specification.origins[breach.property];
        let line = line_number(text.as_bytes(), origin.span.start);
        let kind = if assumed(breach) { "assumption" } else { "guarantee" };
        let when = breach.step.map(|step| format!(" at step {step}")).unwrap_or_default();
        let instance: String = origin.bindings.iter().map(|(name, value)| format!(", {name} = {value}")).collect();
        let source = text[origin.span.range()].replace("\r\n", "\n");
        let source = source.split(['\r', '\n']).map(str::trim).collect::<Vec<_>>().join("\n    ");
        let source = source.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}");
        let cut = if source.chars().nth(MOST_CHARACTERS).is_some() { " ..." } else { "" };
        let place = format!("{}:{line}", loaded.source.name);
        format!("\n{place}: this {kind} fails{when}{instance}\n    {source:.MOST_CHARACTERS$}{cut}\n")
    };
    let rest = (broken.len() > MOST_QUOTES).then(|| format!("\n{} more fail.\n", broken.len() - MOST_QUOTES));
    broken.iter().take(MOST_QUOTES).map(quote).chain(rest).collect()
}

/// Tables with a row for each signal and a column for each step, and a sentence on how the run goes on.
pub fn trace(problem: &Problem, player: Player, run: &Lasso) -> String {
    let side = |driver| if driver == Player::Environment { "input " } else { "output" };
    let label = |driver, name: &str| format!("{} {}", side(driver), printable(name));
    let mut rows = Vec::new();
    for driver in [Player::Environment, Player::System] {
        rows.extend(problem.driven_by(driver).map(|signal| (label(driver, problem.name(signal)), signal.index())));
    }
    let (first, last) = (run.loop_start, run.steps.len() - 1);
    let repeating =
        if first == last { format!("Step {last} repeats") } else { format!("Steps {first} to {last} repeat") };
    let (steps, ending) = match problem.is_finite().then(|| run.word_length()) {
        None => (&run.steps[..], format!("{repeating} for ever.")),
        Some(Some(length)) if player == Player::System => {
            (&run.steps[..length], format!("The word ends after step {}.", length - 1))
        }
        Some(Some(length)) => {
            (&run.steps[..length], format!("The system wins by ending the word after step {}.", length - 1))
        }
        Some(None) => {
            rows.push((label(Player::System, ALIVE), problem.signals().len()));
            (&run.steps[..], format!("{repeating} for ever, but {ALIVE} must be 1 at first and then 0 for ever."))
        }
    };
    let loop_start = (steps.len() == run.steps.len()).then_some(run.loop_start);
    let labels = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(4);
    let digits = (steps.len() - 1).to_string().len();

    let mut text = String::new();
    for start in (0..steps.len()).step_by(STEPS_PER_TABLE) {
        let line = |label: &str, cell: &dyn Fn(usize) -> usize| {
            let bar = |time| if Some(time) == loop_start { " |" } else { "" };
            let cells =
                (start..steps.len()).take(STEPS_PER_TABLE).map(|time| format!("{} {:digits$}", bar(time), cell(time)));
            let padding = " ".repeat(labels + 1 - label.chars().count());
            format!("{label}{padding}{}\n", cells.collect::<String>())
        };
        text += &format!("\n{}", line("step", &|time| time));
        text.extend(rows.iter().map(|(label, signal)| line(label, &|time| steps[time][*signal].into())));
    }
    format!("{text}\n{ending}\n")
}
