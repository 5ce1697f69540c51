//! Properties that repeat an earlier one. Often a line was copied and then not changed.
//!
//! It compares what is written: `r[0]` and `r[n - 1]` are the same for one value of `n` only.

use std::mem::{Discriminant, discriminant};

use ltlsp_logic::{Section, Unary};
use ltlsp_syntax::tree::{Domain, Entry, ExprId, Fold, Infix, Junction, Kind, Measure, Symbol};
use ltlsp_syntax::{Code, Diagnostic, Language, Span, Syntax};
use rustc_hash::FxHashMap;

use super::MOST;
use crate::Snapshot;
use crate::edits;

/// An expression without its operands and its place.
#[derive(PartialEq, Eq, Hash)]
enum Label {
    Name(Symbol),
    Quoted(Symbol),
    Number(i64),
    Truth(bool),
    Unary(Unary),
    Measure(Measure),
    Bounded(Unary, bool),
    Infix(Infix),
    Junction(Junction),
    /// With each binder's variable and, for an interval, which ends it includes.
    Big(Fold, Vec<(Symbol, Option<[bool; 2]>)>),
    Other(Discriminant<Kind>),
}

pub(super) fn lint(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let syntax = &snapshot.syntax;
    let mut firsts = FxHashMap::with_capacity_and_hasher(syntax.entries.len(), Default::default());
    let repeats = syntax.entries.iter().filter(|entry| !entry.broken).filter_map(|entry| {
        let first = *firsts.entry(Written(syntax, entry)).or_insert(entry.formula);
        (first != entry.formula).then_some((entry, first))
    });
    let report = repeats.take(MOST).map(|(entry, first)| {
        Diagnostic::new(Code::DuplicateProperty, syntax[entry.formula].span, "this property repeats an earlier one")
            .relate(syntax[first].span, "first written here")
            .advise("change it if it was meant to differ, or remove it")
            .fix("Remove the repeated property", edits::remove(snapshot, extent(snapshot, entry)))
    });
    report.collect()
}

/// An entry with its `assume`, if it has one.
fn extent(snapshot: &Snapshot, entry: &Entry) -> Span {
    let span = snapshot.syntax[entry.formula].span;
    let has_keyword = snapshot.language() == Language::Ltl && entry.section == Section::Assume;
    let keyword = has_keyword.then(|| snapshot.source()[..span.start].rfind("assume")).flatten();
    (keyword.unwrap_or(span.start)..span.end).into()
}

/// An entry, but for its layout, its needless parentheses and the spelling of its operators.
struct Written<'a>(&'a Syntax, &'a Entry);

impl Written<'_> {
    /// The labels in prefix order, each with its number of operands.
    fn labels(&self) -> impl Iterator<Item = (Label, usize)> {
        self.0.walk(self.1.formula).filter_map(|id| Some((label(self.0, id)?, self.0[id].kind.operands().count())))
    }
}

impl PartialEq for Written<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.1.section == other.1.section && self.labels().eq(other.labels())
    }
}

impl Eq for Written<'_> {}

impl std::hash::Hash for Written<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.labels().for_each(|label| label.hash(state));
    }
}

fn label(syntax: &Syntax, id: ExprId) -> Option<Label> {
    Some(match syntax[id].kind {
        Kind::Parenthesized(_) => return None,
        Kind::Name(symbol) => Label::Name(symbol),
        Kind::Quoted(symbol) => Label::Quoted(symbol),
        Kind::Number(number) => Label::Number(number),
        Kind::Truth(value) => Label::Truth(value),
        Kind::Unary(operator, _) => Label::Unary(operator),
        Kind::Measure(measure, _) => Label::Measure(measure),
        Kind::Bounded { operator, strong, .. } => Label::Bounded(operator, strong),
        Kind::Infix(operator, _) => Label::Infix(operator),
        Kind::Junction(junction, _) => Label::Junction(junction),
        Kind::Big(fold, ref binders, _) => {
            let ends = |domain| if let Domain::Interval(ends) = domain { Some(ends.map(|end| end.1)) } else { None };
            Label::Big(fold, binders.iter().map(|binder| (binder.name.symbol, ends(binder.domain))).collect())
        }
        ref other => Label::Other(discriminant(other)),
    })
}
