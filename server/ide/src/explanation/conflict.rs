//! The guarantees of a conflict, with the play, the remarks and the repairs.

use ltlsp_explain::{Cause, Explanation, Remark};
use ltlsp_syntax::{Code, Diagnostic};

use super::marks::{Mark, Source};
use super::{play, repair};

pub(super) fn diagnostics(source: Source, explanation: &Explanation) -> Vec<Diagnostic> {
    let Some(conflict) = &explanation.conflict else { return Vec::new() };
    let marks = source.marks(&conflict.members);
    let count: usize = marks.iter().map(|mark| mark.origins.len()).sum();
    let what = match count {
        1 => "this guarantee cannot be met".into(),
        _ => format!("one of {count} guarantees that cannot be met together"),
    };
    let why = match (conflict.cause, count == 1) {
        _ if !conflict.is_minimal && count > 1 => "; the search was cut short, so the set may not be minimal",
        (None, _) => "",
        (Some(Cause::Contradiction), true) => ": it contradicts itself",
        (Some(Cause::Contradiction), false) => ": they contradict each other",
        (Some(Cause::Assumptions), true) => ": it contradicts the assumptions",
        (Some(Cause::Assumptions), false) => ": they contradict the assumptions",
        (Some(Cause::Environment), true) => ": the environment can defeat it",
        (Some(Cause::Environment), false) => ": the environment can defeat them",
    };
    // A repair for other parameter values may not even expand under the file's own.
    let repairs = explanation.repairs.iter().filter(|_| source.snapshot.context.parameters.is_empty());
    let fixes: Vec<_> = repairs.filter_map(|repair| repair::fix(source, repair)).collect();
    let mut table = explanation.play.as_ref().map(|play| (play.breach.property, play));
    let diagnostic = |mark: &Mark| {
        let mut advice: Vec<String> = explanation.remarks.iter().map(|&remark| sentence(remark).into()).collect();
        if let Some((broken, play)) = table.take_if(|(broken, _)| mark.origins.iter().any(|it| it.0 == *broken)) {
            let origins = mark.origins.iter().copied().filter(|origin| origin.0 == broken).collect();
            let is_alone = marks.iter().filter(|mark| mark.origins.iter().any(|it| it.0 == broken)).count() == 1;
            let culprit = match is_alone {
                true => format!("this guarantee{}", Mark { span: mark.span, origins }.instances()),
                false => "a marked part of this guarantee".into(),
            };
            advice.push(play::table(play, &source.specification.notation.names, &culprit));
        }
        advice.extend(fixes.first().map(|_| "each fix is proved to make the specification realizable".into()));
        let diagnostic = Diagnostic {
            advice: Some(advice.join("\n")).filter(|advice| !advice.is_empty()),
            fixes: fixes.clone(),
            ..Diagnostic::new(Code::UnrealizableCore, mark.span, format!("{what}{}{why}", mark.instances()))
        };
        mark.link(diagnostic, &marks, "also in the conflict")
    };
    marks.iter().map(diagnostic).collect()
}

fn sentence(remark: Remark) -> &'static str {
    match remark {
        Remark::Mealy => "it would be realizable under Mealy semantics, where an output sees the inputs of its step",
        Remark::NotStrict => "it would be realizable without Strict, where a later broken assumption excuses ASSERT",
        Remark::MealyAndNotStrict => "it would be realizable under Mealy semantics and without Strict",
    }
}
