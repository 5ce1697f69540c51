//! The verdict and computed numbers, shown in the text.

use ltlsp_logic::Player;
use ltlsp_syntax::Span;
use ltlsp_syntax::tree::{ExprId, Kind, Shape};

use crate::parameters::{Sweep, parameters};
use crate::{Snapshot, Status};

/// A label between two characters.
#[derive(Debug, PartialEq, Eq)]
pub struct Hint {
    /// The byte before which it stands.
    pub offset: usize,
    /// What it says.
    pub label: String,
    /// What that means.
    pub tooltip: Option<String>,
}

/// The hints in `visible`, its ends included.
pub fn inlay_hints(snapshot: &Snapshot, status: &Status, visible: Span) -> Vec<Hint> {
    let tooltip = match status {
        Status::Won(Player::System) => Some("A controller meets the specification, whatever the environment does."),
        Status::Won(Player::Environment) => Some("The environment can defeat every controller."),
        _ => status.reason(),
    };
    let offsets = snapshot.specification.iter().map(|specification| specification.anchor.end);
    let verdict = offsets.map(|offset| Hint { offset, label: status.label(), tooltip: tooltip.map(Into::into) });
    verdict.chain(numbers(snapshot)).filter(|hint| (visible.start..=visible.end).contains(&hint.offset)).collect()
}

/// The summary of each sweep that applies to `snapshot`, after its parameter, if that is in `visible`.
pub fn build_sweep_hints(snapshot: &Snapshot, sweeps: &[Sweep], visible: Span) -> Vec<Hint> {
    let swept = if sweeps.is_empty() { Vec::new() } else { parameters(snapshot) };
    let hints = swept.iter().filter_map(|parameter| {
        let rest = &snapshot.source()[parameter.span.end..];
        let semicolon_end = rest.trim_start().strip_prefix(';').map_or(0, |after| rest.len() - after.len());
        let label = parameter.find_sweep(snapshot, sweeps)?.summary();
        Some(Hint { offset: parameter.span.end + semicolon_end, tooltip: Some(format!("Sweep: {label}.")), label })
    });
    hints.filter(|hint| (visible.start..=visible.end).contains(&hint.offset)).collect()
}

/// The widths and the parameters' values that cannot be read off the text.
fn numbers(snapshot: &Snapshot) -> Vec<Hint> {
    let (syntax, mut probe) = (&snapshot.syntax, snapshot.probe());
    let hint = |offset, label, tooltip: &str| Hint { offset, label, tooltip: Some(tooltip.into()) };
    let computed = |id: ExprId, value: i64, tooltip| {
        (syntax[syntax.bare(id)].kind != Kind::Number(value))
            .then(|| hint(syntax[id].span.end, format!("= {value}"), tooltip))
    };
    let parameters = syntax.definitions.iter().enumerate().filter(|(_, definition)| definition.is_parameter);
    let mut hints: Vec<_> = parameters
        .filter_map(|(index, it)| {
            let (written, value) = (it.clauses.last()?.value, probe.number(index)?);
            // `n = 2 = 3` would read as source text.
            if snapshot.context.parameters.iter().any(|(name, _)| *name == syntax[it.name.symbol]) {
                return Some(hint(
                    syntax[written].span.end,
                    format!("(trying {value})"),
                    "It replaces the file's value.",
                ));
            }
            computed(written, value, "The value of the parameter.")
        })
        .collect();
    hints.extend(syntax.ports.iter().enumerate().filter_map(|(index, port)| {
        let (width, tooltip) = (probe.width(index)?, "The width of the bus.");
        match port.shape {
            Shape::Signal => None,
            Shape::Bus(written) => computed(written, width.into(), tooltip),
            Shape::Typed(_) => Some(hint(port.name.span.end, format!("[{width}]"), tooltip)),
        }
    }));
    hints
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_gives_the_first_line_of_the_reason_where_it_is_visible() {
        let (snapshot, status) = (Snapshot::example(true), Status::Unknown("no GPU\nInstall one.".into()));
        let [hint] = &inlay_hints(&snapshot, &status, (0..100).into())[..] else { panic!("not one hint") };
        assert_eq!((&*hint.label, hint.tooltip.as_deref()), ("unknown: no GPU", Some("no GPU\nInstall one.")));
        assert_eq!(inlay_hints(&snapshot, &status, (hint.offset + 1..100).into()), []);
    }
}
