//! The warnings and hints of a realizable specification.

use ltlsp_explain::{Hollow, Member};
use ltlsp_syntax::{Code, Diagnostic, Language, Span};
use rustc_hash::FxHashSet;

use super::marks::{Mark, Source, contains};
use crate::index::{Declaration, Kind};
use crate::{edits, parameters};

const CHEAT: &str = "a controller may do that instead of its job; assume only what the environment can keep on its own";

pub(super) fn warnings(source: Source, hollows: &[Hollow]) -> Vec<Diagnostic> {
    let (mut diagnostics, mut dead, mut exposed) = (Vec::new(), Vec::new(), Vec::new());
    for hollow in hollows {
        let (code, properties, [alone, together], advice) = match hollow {
            Hollow::Contradiction(properties) => (
                Code::ContradictoryAssumptions,
                properties,
                ["no run satisfies this assumption", "this assumption contradicts the linked ones"],
                "the assumptions can never hold, so a controller may ignore the guarantees that rest on them",
            ),
            Hollow::Falsifiable(properties) => (
                Code::BreakableAssumption,
                properties,
                [
                    "the system can win by breaking this assumption",
                    "the system can win by breaking this assumption or one of the linked ones",
                ],
                CHEAT,
            ),
            Hollow::Premise(guarantee) => (
                Code::BreakableAssumption,
                guarantee,
                ["the system can win by breaking what this formula assumes before its `->`"; 2],
                CHEAT,
            ),
            Hollow::Exposed(assumption) => {
                exposed.push(assumption);
                continue;
            }
            Hollow::DeadTrigger { guarantee, because } => {
                dead.push((guarantee, &because[..]));
                continue;
            }
        };
        let marks = source.whole(properties);
        let message = if marks.len() == 1 { alone } else { together };
        diagnostics.extend(marks.iter().map(|mark| {
            let diagnostic = Diagnostic::new(code, mark.span, format!("{message}{}", mark.instances()));
            mark.link(diagnostic.advise(advice), &marks, "together with this assumption")
        }));
    }
    diagnostics.extend(source.marks(exposed).iter().map(|mark| {
        let message =
            format!("the system can win by breaking this assumption{} once its trigger fires", mark.instances());
        mark.link(Diagnostic::new(Code::BreakableAssumption, mark.span, message).advise(CHEAT), &[], "")
    }));
    diagnostics.extend(dead_triggers(source, &dead));
    diagnostics
}

fn dead_triggers(source: Source, dead: &[(&Member, &[usize])]) -> Vec<Diagnostic> {
    let diagnostic = |mark: &Mark| {
        let own = dead.iter().filter(|(guarantee, _)| mark.origins.iter().any(|it| it.0 == guarantee.property));
        let mut because: Vec<usize> = own.flat_map(|(_, because)| because.iter().copied()).collect();
        because.sort_unstable();
        because.dedup();
        let message = format!("the trigger of this guarantee can never fire{}", mark.instances());
        let advice = match because.is_empty() {
            true => "what stands before `->` contradicts itself, so the guarantee asks for nothing",
            false => "the linked properties rule out what stands before `->`, so the guarantee asks for nothing",
        };
        let diagnostic = Diagnostic::new(Code::DeadTrigger, mark.span, message).advise(advice);
        mark.link(diagnostic, &source.whole(&because), "this rules the trigger out")
    };
    source.marks(dead.iter().map(|dead| dead.0)).iter().map(diagnostic).collect()
}

/// Marks an entry, or a conjunct of one, only if all that it expands to can go. The proof covers one choice of
/// parameter values, so only a file that uses no parameter gets the fix that removes the entry.
pub(super) fn unnecessary(source: Source, properties: &[usize]) -> Vec<Diagnostic> {
    if properties.is_empty() {
        return Vec::new();
    }
    let syntax = &source.snapshot.syntax;
    let mut entries: Vec<Span> = syntax.entries.iter().map(|entry| syntax[entry.formula].span).collect();
    entries.sort_unstable();
    // What an enumeration implies has no entry, and cannot be removed.
    let entry_of = |span: Span| {
        let before = &entries[..entries.partition_point(|entry| entry.start <= span.start)];
        before.last().copied().filter(|&entry| contains(entry, span))
    };
    let origins = source.specification.origins.iter().enumerate();
    let kept = origins.filter(|(property, _)| properties.binary_search(property).is_err()).map(|it| it.1.span);
    let kept: FxHashSet<Span> = kept.flat_map(|span| [Some(span), entry_of(span)]).flatten().collect();
    let mut spans: Vec<(Span, bool)> = (source.whole(properties).iter())
        .filter(|mark| !kept.contains(&mark.span))
        .filter_map(|mark| {
            entry_of(mark.span).map(|entry| if kept.contains(&entry) { (mark.span, false) } else { (entry, true) })
        })
        .collect();
    spans.dedup();
    let parameter_values = collect_parameter_values(source);
    let diagnostic = |(span, is_entry)| {
        if !parameter_values.is_empty() {
            let message = format!("the other properties imply this guarantee{}", parameters::suffix(&parameter_values));
            return Diagnostic::new(Code::UnnecessaryGuarantee, span, message)
                .advise("this is proved only for these parameter values; other values may need the guarantee");
        }
        let diagnostic = Diagnostic::new(Code::UnnecessaryGuarantee, span, "the other properties imply this guarantee")
            .advise("all guarantees with this mark can be removed together");
        match is_entry && source.snapshot.language() != Language::Bosy {
            true => diagnostic.fix("Remove this guarantee", edits::remove(source.snapshot, span)),
            false => diagnostic,
        }
    };
    spans.into_iter().map(diagnostic).collect()
}

/// The current value of each parameter that the file uses.
fn collect_parameter_values(source: Source) -> parameters::Overrides {
    let used = source.snapshot.index().declarations.iter().filter(|declaration| !declaration.uses.is_empty());
    let entry =
        |it: &Declaration| if let Kind::Parameter(value) = it.kind { Some((it.name.clone(), value?)) } else { None };
    used.filter_map(entry).collect()
}
