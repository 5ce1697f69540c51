//! Trying a specification with other parameter values.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use ltlsp_syntax::Span;

use crate::{Action, Command, Snapshot, Status};

/// How many values a sweep tries after the first, unless it is told.
const FURTHER_VALUES: i64 = 10;

/// Values that replace those in the file, by the name of their parameter.
pub type Overrides = BTreeMap<String, i64>;

/// An entry of `PARAMETERS`.
#[derive(Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// The whole entry.
    pub span: Span,
    /// Its value, unless an error leaves that open.
    pub value: Option<i64>,
    /// Whether the value replaces the file's.
    pub is_overridden: bool,
}

/// The parameters of a file, with or without errors.
pub fn parameters(snapshot: &Snapshot) -> Vec<Parameter> {
    let (syntax, overrides) = (&snapshot.syntax, overrides(snapshot));
    let mut probe = None;
    let declared = (0..).zip(&syntax.definitions).filter(|(_, definition)| definition.is_parameter);
    let parameters = declared.map(|(index, definition)| {
        let name = syntax[definition.name.symbol].to_owned();
        let given = overrides.get(&name).copied();
        let value = given.or_else(|| probe.get_or_insert_with(|| snapshot.probe()).number(index));
        Parameter { name, span: definition.span, value, is_overridden: given.is_some() }
    });
    parameters.collect()
}

/// The values under which `snapshot` was made.
pub fn overrides(snapshot: &Snapshot) -> Overrides {
    snapshot.context.parameters.iter().cloned().collect()
}

/// ` with n = 5, m = 2`, or nothing if no value is replaced.
pub fn suffix(overrides: &Overrides) -> String {
    let values: Vec<_> = overrides.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    if values.is_empty() { String::new() } else { format!(" with {}", values.join(", ")) }
}

/// The values that a sweep from `first` tries, unless it is told.
pub fn usual_range(first: i64) -> RangeInclusive<i64> {
    first..=first.saturating_add(FURTHER_VALUES)
}

/// A hash of the text without its comments and the amount of its white space. Texts with the same hash mean the same
/// under all parameter values.
pub fn compute_fingerprint(snapshot: &Snapshot) -> u64 {
    let (source, comments, mut hasher) = (snapshot.source(), &snapshot.syntax.comments, DefaultHasher::new());
    let starts = [0].into_iter().chain(comments.iter().map(|comment| comment.end));
    let ends = comments.iter().map(|comment| comment.start).chain([source.len()]);
    starts.zip(ends).flat_map(|(start, end)| source[start..end].split_whitespace()).for_each(|it| it.hash(&mut hasher));
    hasher.finish()
}

impl Parameter {
    /// Its sweep, if the text and the other parameters' values are still the ones that were swept.
    pub(crate) fn find_sweep<'a>(&self, snapshot: &Snapshot, sweeps: &'a [Sweep]) -> Option<&'a Sweep> {
        sweeps.iter().find(|sweep| {
            sweep.parameter == self.name
                && overrides(snapshot).iter().filter(|(name, _)| **name != self.name).eq(&sweep.others)
                && sweep.fingerprint == compute_fingerprint(snapshot)
        })
    }

    /// Going back to the file's value, trying the neighbours, and last the sweep.
    pub(crate) fn actions(&self, snapshot: &Snapshot) -> Vec<Action> {
        let (Self { name, .. }, Some(value)) = (self, self.value) else { return Vec::new() };
        let mut others = overrides(snapshot);
        others.remove(name);
        let mut actions = Vec::new();
        if self.is_overridden {
            let title = format!("Use the file's {name}, not {value}");
            actions.push(Action { title, command: Command::SetParameters(others.clone()) });
        }
        // A parameter is nearly always a size.
        for next in [value.checked_sub(1).filter(|_| value != 0), value.checked_add(1)].into_iter().flatten() {
            let values = others.clone().into_iter().chain([(name.clone(), next)]).collect();
            actions.push(Action { title: format!("Try {name} = {next}"), command: Command::SetParameters(values) });
        }
        let title = format!("Sweep {name} = {value} to {}", usual_range(value).end());
        actions.push(Action { title, command: Command::Sweep(name.clone()) });
        actions
    }
}

/// The verdicts for consecutive values of one parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sweep {
    /// The parameter.
    pub parameter: String,
    /// The values that replaced those of the other parameters.
    pub others: Overrides,
    /// What [`compute_fingerprint`] gives for the text.
    pub fingerprint: u64,
    /// In ascending order.
    pub verdicts: Vec<(i64, Status)>,
}

impl Sweep {
    /// Such as `realizable for n = 2 to 7; unknown for n = 8`.
    pub fn summary(&self) -> String {
        let runs = self.verdicts.chunk_by(|a, b| a.1.word() == b.1.word()).map(|run| {
            let (first, status) = &run[0];
            let last = run[1..].last().map(|(last, _)| format!(" to {last}")).unwrap_or_default();
            format!("{} for {} = {first}{last}", status.word(), self.parameter)
        });
        runs.collect::<Vec<_>>().join("; ") + &suffix(&self.others)
    }
}

#[cfg(test)]
mod tests {
    use ltlsp_logic::Player;

    use super::*;

    #[test]
    fn a_summary_joins_neighbours_with_the_same_verdict() {
        let [won, lost] = [Player::System, Player::Environment].map(Status::Won);
        let unknown = |why: &str| Status::Unknown(why.into());
        let verdicts = (0..).zip([Status::Invalid, won.clone(), won.clone(), lost, won, unknown("a"), unknown("b")]);
        let sweep = Sweep {
            parameter: "n".into(),
            others: [("m".into(), 4)].into(),
            fingerprint: 0,
            verdicts: verdicts.collect(),
        };
        assert_eq!(
            sweep.summary(),
            "invalid for n = 0; realizable for n = 1 to 2; unrealizable for n = 3; realizable for n = 4; \
             unknown for n = 5 to 6 with m = 4"
        );
    }
}
