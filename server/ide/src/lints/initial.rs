//! Guarantees such as `request -> grant`, which read like a rule but hold at the first step only.

use ltlsp_logic::{Formulas, Ltl, Node, Section, Unary};
use ltlsp_syntax::tree::Kind;
use ltlsp_syntax::{Code, Diagnostic, Language, TextEdit};

use super::MOST;
use crate::Snapshot;
use crate::edits;

/// What a formula says. An entry says as much as the greatest of its conjuncts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// That one signal is high or low.
    Literal,
    /// The values of some signals: the usual way to fix the initial state.
    Values,
    /// A relation between signals.
    Rule,
    Temporal,
}

pub(super) fn lint(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let (syntax, Some(specification)) = (&snapshot.syntax, &snapshot.specification) else { return Vec::new() };
    let entries: Vec<_> = syntax.entries.iter().filter(|entry| entry.section == Section::Guarantee).collect();
    let mut claims = vec![Claim::Literal; entries.len()];
    let (problem, mut known) = (&specification.problem, Vec::new());
    known.resize(problem.formulas().count(), None);
    for (property, origin) in problem.properties().iter().zip(&specification.origins) {
        let index = entries.partition_point(|entry| syntax[entry.formula].span.end <= origin.span.start);
        if let Some(entry) = entries.get(index)
            && syntax[entry.formula].span.start <= origin.span.start
            && property.section == Section::Guarantee
            && claims[index] != Claim::Temporal
        {
            claims[index] = claims[index].max(claim(problem.formulas(), property.formula, &mut known));
        }
    }
    let rules = entries.iter().zip(claims).filter(|(_, claim)| *claim == Claim::Rule);
    let report = rules.take(MOST).map(|(entry, _)| {
        let formula = &syntax[entry.formula];
        let advice = match syntax.language {
            Language::Tlsf => "put it under `G` or in ASSERT if it is always owed; initial conditions go in PRESET",
            _ => "put it under `G` if it is always owed",
        };
        let edits = match formula.kind {
            Kind::Parenthesized(_) => vec![TextEdit::insert(formula.span.start, "G ")],
            _ => edits::enclose(formula.span, "G (").into(),
        };
        let message = "this guarantee has no temporal operator, so it is owed at the first step only";
        Diagnostic::new(Code::InitialOnly, formula.span, message).advise(advice).fix("Owe it at every step", edits)
    });
    report.collect()
}

fn claim(formulas: &Formulas, formula: Ltl, known: &mut [Option<Claim>]) -> Claim {
    use ltlsp_logic::Binary::{Iff, Implies};
    if let Some(claim) = known[formula.index()] {
        return claim;
    }
    let node = &formulas[formula];
    let mut greatest = || {
        let operands = || node.operands().iter().map(|&operand| claim(formulas, operand, known)).max();
        ltlsp_logic::deeper(operands).unwrap_or(Claim::Literal)
    };
    let found = match node {
        Node::Constant(_) | Node::Signal(_) => Claim::Literal,
        Node::Unary(Unary::Not, _) => match greatest() {
            Claim::Values => Claim::Rule,
            other => other,
        },
        Node::And(_) => greatest().max(Claim::Values),
        Node::Or(_) | Node::Binary(Implies | Iff, _) => greatest().max(Claim::Rule),
        Node::Unary(..) | Node::Binary(..) => Claim::Temporal,
    };
    *known[formula.index()].insert(found)
}
