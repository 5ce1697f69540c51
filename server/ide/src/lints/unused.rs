//! Declarations that nothing mentions. Often the property that needs one was forgotten.

use ltlsp_logic::Player;
use ltlsp_syntax::tree::{Kind, Name, Shape, Symbol};
use ltlsp_syntax::{Code, Diagnostic, Language, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::MOST;
use crate::Snapshot;
use crate::edits;

pub(super) fn signals(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let Some(used) = mentioned(snapshot) else { return Vec::new() };
    let unused = snapshot.syntax.ports.iter().filter(|port| !used.contains(&port.name.symbol));
    let report = unused.take(MOST).map(|port| {
        let (noun, advice) = match port.driver {
            Player::Environment => ("input", "no property reads it; use it or remove it"),
            Player::System => ("output", "a controller may drive it in any way; constrain it or remove it"),
        };
        unused_name(snapshot, Code::UnusedSignal, noun, port.name, port.span).advise(advice)
    });
    report.collect()
}

pub(super) fn definitions(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let syntax = &snapshot.syntax;
    if syntax.definitions.is_empty() && syntax.enumerations.is_empty() {
        return Vec::new();
    }
    let Some(used) = mentioned(snapshot) else { return Vec::new() };
    let definitions = syntax.definitions.iter().map(|definition| {
        let noun = match (definition.is_parameter, definition.arguments.len()) {
            (true, _) => "parameter",
            (false, 0) => "constant",
            (false, _) => "function",
        };
        (noun, definition.name, definition.span)
    });
    let enumerations = syntax
        .enumerations
        .iter()
        .filter(|it| it.variants.iter().all(|variant| !used.contains(&variant.name.symbol)))
        .map(|it| ("enumeration", it.name, it.span));
    let unused = definitions.chain(enumerations).filter(|(_, name, _)| !used.contains(&name.symbol)).take(MOST);
    unused.map(|(noun, name, whole)| unused_name(snapshot, Code::UnusedDefinition, noun, name, whole)).collect()
}

fn unused_name(snapshot: &Snapshot, code: Code, noun: &str, name: Name, whole: Span) -> Diagnostic {
    let spelling = &snapshot.syntax[name.symbol];
    Diagnostic::new(code, name.span, format!("the {noun} `{spelling}` is never used"))
        .fix(format!("Remove `{spelling}`"), edits::remove(snapshot, whole))
}

/// The names that are mentioned outside their own declaration. There is no telling while a use may be mistyped, or
/// before the first property is written.
fn mentioned(snapshot: &Snapshot) -> Option<FxHashSet<Symbol>> {
    let syntax = &snapshot.syntax;
    snapshot.specification.as_ref().filter(|_| !syntax.entries.is_empty())?;
    let definitions = syntax.definitions.iter().map(|it| (it.name.symbol, it.span));
    let own: FxHashMap<_, _> = definitions.collect();
    let declaring: FxHashSet<_> = syntax.ports.iter().map(|port| port.name.span.start).collect();
    let mut used = FxHashSet::default();
    for expr in syntax.expressions() {
        if let Kind::Name(symbol) | Kind::Quoted(symbol) = expr.kind
            && !used.contains(&symbol)
            && !declaring.contains(&expr.span.start)
            && own.get(&symbol).is_none_or(|own| !own.range().contains(&expr.span.start))
        {
            used.insert(symbol);
        }
    }
    if syntax.language == Language::Ltl {
        // `GFa` mentions `a`, so ask what the words were read as.
        let problem = &snapshot.specification.as_ref()?.problem;
        let formulas = problem.formulas();
        used.extend(formulas.subformulas(problem.goal()).into_iter().filter_map(|it| match formulas[it] {
            ltlsp_logic::Node::Signal(signal) => syntax.symbol(problem.name(signal)),
            _ => None,
        }));
    }
    used.extend(syntax.ports.iter().filter_map(|port| match port.shape {
        Shape::Typed(enumeration) => Some(enumeration.symbol),
        _ => None,
    }));
    Some(used)
}
