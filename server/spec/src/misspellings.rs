//! Undeclared words of `.ltl` that are probably not meant as new signals, although one list of signals implies the other.

use ltlsp_syntax::operators::WEAK_NEXT_ADVICE;
use ltlsp_syntax::tree::Kind;
use ltlsp_syntax::{Code, Diagnostic, Span, Syntax, strip_macron};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::print::word as spell_name;
use crate::report::Report;
use crate::resolve::{Meaning, Names};
use crate::words::Atom;

/// The error for an undeclared `name` that is a constant or an operator for another tool.
pub(crate) fn diagnose_foreign_word(name: &str, span: Span, is_finite: bool) -> Option<Diagnostic> {
    let (meaning, replacement, advice) = match name {
        "tt" | "ff" => {
            let constant = if name == "tt" { "true" } else { "false" };
            let advice = format!("write `{constant}`, and check the parentheses, since Strix has another precedence");
            ("a constant for Strix and a signal for Spot", constant.to_owned(), advice)
        }
        "last" if is_finite => {
            let advice = "write `!X[!] true`, which holds only at the last step".to_owned();
            ("the end of the word for some tools and a signal for Spot", "!X[!] true".to_owned(), advice)
        }
        _ if is_finite && let Some(operand) = name.strip_prefix("WX") => {
            ("a weak next for some tools and a signal for Spot", format!("X {operand}"), WEAK_NEXT_ADVICE.to_owned())
        }
        _ => {
            let negation = format!("!{}", spell_name(&strip_macron(name)?));
            ("a negation for Spot, and also a name", negation.clone(), format!("write `{negation}`"))
        }
    };
    let error = Diagnostic::new(Code::WrongOperator, span, format!("`{name}` is {meaning}"));
    Some(error.advise(format!("{advice}; a signal of this name needs double quotes")).suggest_replacement(&replacement))
}

/// Reports each word that implies a new signal although it resembles one of the first `declared_count` signals that no
/// formula uses: an error if only the case differs, and else a warning. It returns those words.
pub(crate) fn report_similar_names<'a>(
    syntax: &'a Syntax,
    names: &Names,
    declared_count: usize,
    report: &mut Report,
) -> FxHashSet<&'a str> {
    let mut misspelt = FxHashSet::default();
    if declared_count == 0 || declared_count == names.signals.len() {
        return misspelt;
    }
    let declarations: FxHashSet<_> = syntax.ports.iter().map(|port| port.name.span.start).collect();
    let (mut is_used, mut implied) = (vec![false; declared_count], Vec::new());
    for (expr, &meaning) in syntax.expressions().iter().zip(&names.meanings) {
        if let Meaning::Word { operators, atom: Atom::Signal(signal) | Atom::NegatedSignal(signal) } = meaning
            && let Kind::Name(symbol) | Kind::Quoted(symbol) = expr.kind
        {
            match is_used.get_mut(signal.index()) {
                Some(is_used) => *is_used = *is_used || !declarations.contains(&expr.span.start),
                None => implied.push((&syntax[symbol], operators as usize, expr.span)),
            }
        }
    }
    let unused: Vec<&str> =
        names.signals.iter().zip(is_used).filter(|pair| !pair.1).map(|pair| &*pair.0.name).collect();
    let Some(max_length) = unused.iter().map(|name| name.len()).max() else { return misspelt };
    let by_lowercase: FxHashMap<_, _> = unused.iter().map(|&name| (name.to_lowercase(), name)).collect();
    let mut findings = FxHashMap::default();
    for (word, operator_count, span) in implied {
        let finding = *findings.entry((word, operator_count)).or_insert_with(|| {
            // The first letters of the name may have been read as operators, as in `Grant`.
            let mut starts = word.len().saturating_sub(2 * max_length)..=operator_count;
            let same_letters =
                starts.clone().find_map(|start| Some((start, *by_lowercase.get(&word[start..].to_lowercase())?)));
            same_letters.map(|found| (Code::UnknownName, found)).or_else(|| {
                let similar = starts.find_map(|start| {
                    let meant = report.find_closest(&word[start..], unused.iter().copied())?;
                    // `r_1` and `g_1` are one edit apart, but no typo.
                    meant.as_bytes().first()?.eq_ignore_ascii_case(&word.as_bytes()[start]).then_some((start, meant))
                });
                Some((Code::SimilarName, similar?))
            })
        });
        let Some((code, (start, meant))) = finding else { continue };
        misspelt.insert(word);
        let (operators, name) = word.split_at(start);
        report.add(if code == Code::UnknownName {
            Diagnostic::new(code, span, format!("`{name}` is not declared")).advise(format!("did you mean `{meant}`?"))
        } else {
            let separator = if operators.is_empty() { "" } else { " " };
            Diagnostic::new(
                code,
                span,
                format!("`{name}` becomes a new signal, while `{meant}` is declared and unused"),
            )
            .advise("correct the name, or declare both the inputs and the outputs")
            .suggest_replacement(&format!("{operators}{separator}{}", spell_name(meant)))
        });
    }
    misspelt
}
