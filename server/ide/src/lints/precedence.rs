//! `a -> b U c`, which TLSF reads as `(a -> b) U c`, and Spot and most papers as `a -> (b U c)`.

use ltlsp_logic::Binary;
use ltlsp_syntax::tree::{ExprId, Infix, Kind};
use ltlsp_syntax::{Code, Diagnostic, Language, Span, Syntax};

use super::MOST;
use crate::Snapshot;
use crate::edits;

/// The two sorts of operator between formulas. Spot binds the temporal ones tighter, and TLSF the connectives.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Connective,
    Temporal,
}

fn sort(kind: &Kind) -> Option<Sort> {
    match kind {
        Kind::Junction(..) | Kind::Infix(Infix::Logic(Binary::Implies | Binary::Iff), _) => Some(Sort::Connective),
        Kind::Infix(Infix::Logic(Binary::Until | Binary::WeakUntil | Binary::Release), _) => Some(Sort::Temporal),
        _ => None,
    }
}

pub(super) fn lint(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let syntax = &snapshot.syntax;
    let has_temporal = syntax.expressions().iter().any(|expr| sort(&expr.kind) == Some(Sort::Temporal));
    if syntax.language != Language::Tlsf || !has_temporal {
        return Vec::new();
    }
    let clauses = syntax.definitions.iter().filter(|it| !it.broken).flat_map(|it| &it.clauses);
    let entries = syntax.entries.iter().filter(|entry| !entry.broken).map(|entry| entry.formula);
    let mut stack: Vec<_> = clauses.flat_map(|it| it.guard.into_iter().chain([it.value])).chain(entries).collect();
    stack.reverse();
    let mut found = Vec::new();
    while let Some(id) = stack.pop().filter(|_| found.len() < MOST) {
        if sort(&syntax[id].kind) == Some(Sort::Temporal) {
            let stretch = Stretch::of(syntax, id);
            stack.extend(stretch.operands.iter().rev().map(|operand| operand.0));
            found.extend(stretch.diagnostic(snapshot, syntax[id].span));
        } else {
            stack.extend(syntax[id].kind.operands().rev());
        }
    }
    found
}

/// Operands with operators of both sorts between them, and no parentheses.
struct Stretch {
    /// Each with the sort of the operator before it.
    operands: Vec<(ExprId, Sort)>,
    /// The groups that TLSF forms and Spot does not.
    disputed: Vec<Span>,
}

impl Stretch {
    fn of(syntax: &Syntax, root: ExprId) -> Self {
        let mut stretch = Self { operands: Vec::new(), disputed: Vec::new() };
        let mut stack = vec![(root, Sort::Connective)];
        while let Some((id, before)) = stack.pop() {
            let Some(own) = sort(&syntax[id].kind) else {
                stretch.operands.push((id, before));
                continue;
            };
            let base = stack.len();
            for (index, operand) in syntax[id].kind.operands().enumerate() {
                // Spot groups all temporal operators to the right.
                let inner = sort(&syntax[operand].kind).filter(|&inner| inner == Sort::Connective || index == 0);
                stretch.disputed.extend(inner.filter(|_| own == Sort::Temporal).map(|_| syntax[operand].span));
                stack.push((operand, if index == 0 { before } else { own }));
            }
            stack[base..].reverse();
        }
        stretch
    }

    /// The groups that Spot forms, without the whole.
    fn spots_groups(&self, syntax: &Syntax, whole: Span) -> Vec<Span> {
        let runs = self.operands.chunk_by(|_, next| next.1 == Sort::Temporal).filter_map(|run| run.split_last());
        let groups =
            runs.flat_map(|(last, rest)| rest.iter().map(|first| syntax[first.0].span.to(syntax[last.0].span)));
        groups.filter(|&group| group != whole).collect()
    }

    fn diagnostic(&self, snapshot: &Snapshot, whole: Span) -> Option<Diagnostic> {
        /// The longest formula that is quoted.
        const QUOTED: usize = 60;
        if self.disputed.is_empty() {
            return None;
        }
        let readings = [("TLSF", self.disputed.clone()), ("Spot", self.spots_groups(&snapshot.syntax, whole))];
        let mut diagnostic = Diagnostic::new(Code::AmbiguousPrecedence, whole, "").advise("add parentheses");
        let mut quotes = Vec::new();
        for (reader, groups) in readings {
            let edits = groups.into_iter().flat_map(|group| edits::enclose(group, "("));
            diagnostic = diagnostic.fix(format!("Add parentheses as {reader} reads it"), edits);
            if let Some(fix) = diagnostic.fixes.last_mut().filter(|_| whole.range().len() <= QUOTED) {
                let mut quote = snapshot.source()[whole.range()].to_owned();
                fix.edits.iter().rev().for_each(|edit| quote.insert_str(edit.span.start - whole.start, &edit.text));
                let quote = quote.split_whitespace().collect::<Vec<_>>().join(" ");
                fix.title += &format!(": `{quote}`");
                quotes.push(quote);
            }
        }
        diagnostic.message = match &quotes[..] {
            [tlsf, spot] => format!("TLSF reads this as `{tlsf}`, but Spot would read `{spot}`"),
            _ => "TLSF binds `U`, `W` and `R` more loosely than Spot, which would group this differently".to_owned(),
        };
        Some(diagnostic)
    }
}
