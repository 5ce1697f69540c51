//! Copying what an edit left alone from the last typed tree. Walking tree-sitter's tree takes several times as long.
//!
//! The unit is a whole entry or an expression in parentheses, with no mistake and no comment inside: its text alone
//! decides its tree, and nothing around it extends it.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use tree_sitter::Node;

use super::{Lowering, Part};
use crate::tree::{Binder, Domain, ExprId, Kind, Name, Symbol};
use crate::{Span, Syntax};

/// Looking up a shorter group costs as much as lowering it.
const SHORTEST: usize = 12;

/// Such a unit.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    span: Span,
    root: ExprId,
    /// Its part of the arena.
    expressions: Range<usize>,
    /// How many groups it holds. They come just before it.
    inner: usize,
}

/// What is kept of one lowering.
#[derive(Debug)]
pub(crate) struct Memory {
    pub syntax: Arc<Syntax>,
    /// In the order in which they end.
    pub groups: Vec<Group>,
    pub text_length: usize,
}

/// The last lowering, if any, and how many bytes at the start and at the end of its text are still the same.
#[derive(Clone, Copy)]
pub(crate) struct Previous<'a> {
    pub memory: Option<&'a Memory>,
    pub untouched: [usize; 2],
}

/// How much a lowering has produced.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    expressions: usize,
    groups: usize,
    /// Comments and errors.
    others: usize,
}

impl<'a> Lowering<'a> {
    pub(super) fn progress(&self) -> Progress {
        let others = self.syntax.comments.len() + self.syntax.diagnostics.len();
        Progress { expressions: self.syntax.expressions.len(), groups: self.groups.len(), others }
    }

    /// Notes the group that has been lowered since `before`.
    pub(super) fn remember(&mut self, span: Span, root: ExprId, before: Progress) {
        let now = self.progress();
        // A gap before the group counts too, because it silences errors inside.
        let is_sound = now.others == before.others && self.gaps.is_empty();
        if self.previous.is_some() && span.range().len() >= SHORTEST && is_sound {
            let (expressions, inner) = (before.expressions..now.expressions, now.groups - before.groups);
            self.groups.push(Group { span, root, expressions, inner });
        }
    }

    /// Lowers a node that is no part of a larger expression.
    pub(super) fn outermost(&mut self, node: Node<'a>) -> Part<'a> {
        let (span, before) = (super::span(node), self.progress());
        if !matches!(node.kind(), "binary" | "unary") {
            return self.part(node);
        }
        if let Some(root) = self.recall(span) {
            return Part::Expr(root);
        }
        let part = self.part(node);
        if let Part::Expr(root) = part {
            self.remember(span, root, before);
        }
        part
    }

    /// Copies the group at `span`, if the last lowering had it.
    pub(super) fn recall(&mut self, span: Span) -> Option<ExprId> {
        let Previous { memory, untouched } = self.previous.filter(|_| span.range().len() >= SHORTEST)?;
        let (memory, to_end) = (memory?, self.text.len() - span.start);
        let old_start = if span.end <= untouched[0] {
            span.start
        } else {
            memory.text_length.checked_sub(to_end).filter(|_| to_end <= untouched[1])?
        };
        let old_end = old_start + span.range().len();
        let order = |group: &Group| (group.span.end, Reverse(group.span.start));
        let index = memory.groups.binary_search_by_key(&(old_end, Reverse(old_start)), order).ok()?;
        let group = &memory.groups[index];

        let first = self.syntax.expressions.len();
        let slot = |old: usize| old - group.expressions.start + first;
        let place = |old: Span| Span::from(old.start - old_start + span.start..old.end - old_start + span.start);
        self.groups.extend(memory.groups[index - group.inner..=index].iter().map(|old| Group {
            span: place(old.span),
            root: ExprId::at(slot(old.root.index())),
            expressions: slot(old.expressions.start)..slot(old.expressions.end),
            inner: old.inner,
        }));
        self.renamed.resize(memory.syntax.symbols.len(), None);
        for old in &memory.syntax.expressions[group.expressions.clone()] {
            let mut rename =
                |old: Symbol| *self.renamed[old.index()].get_or_insert_with(|| self.syntax.intern(&memory.syntax[old]));
            let kind = moved(&old.kind, |id| ExprId::at(slot(id.index())), &mut rename, place);
            self.syntax.add(kind, place(old.span));
        }
        Some(ExprId::at(slot(group.root.index())))
    }
}

/// `kind` with other operands, symbols and places.
fn moved(
    kind: &Kind,
    id: impl Fn(ExprId) -> ExprId + Copy,
    symbol: &mut impl FnMut(Symbol) -> Symbol,
    place: impl Fn(Span) -> Span,
) -> Kind {
    let all = |ids: &[ExprId]| ids.iter().copied().map(id).collect();
    match *kind {
        Kind::Number(_) | Kind::Truth(_) | Kind::Otherwise | Kind::Wildcard => kind.clone(),
        Kind::Name(name) => Kind::Name(symbol(name)),
        Kind::Quoted(name) => Kind::Quoted(symbol(name)),
        Kind::Broken(ref parts) => Kind::Broken(all(parts)),
        Kind::Parenthesized(inner) => Kind::Parenthesized(id(inner)),
        Kind::Set(ref members) => Kind::Set(all(members)),
        Kind::Progression(members) => Kind::Progression(members.map(id)),
        Kind::Call { function, ref arguments, detached } => {
            Kind::Call { function: id(function), arguments: all(arguments), detached }
        }
        Kind::Index(parts) => Kind::Index(parts.map(id)),
        Kind::Unary(operator, operand) => Kind::Unary(operator, id(operand)),
        Kind::Measure(measure, operand) => Kind::Measure(measure, id(operand)),
        Kind::Bounded { operator, strong, steps, operand } => {
            Kind::Bounded { operator, strong, steps: steps.map(id), operand: id(operand) }
        }
        Kind::Infix(operator, operands) => Kind::Infix(operator, operands.map(id)),
        Kind::Junction(junction, ref operands) => Kind::Junction(junction, all(operands)),
        Kind::Big(fold, ref binders, body) => {
            let binder = |&Binder { name, domain }| Binder {
                name: Name { symbol: symbol(name.symbol), span: place(name.span) },
                domain: match domain {
                    Domain::Set(set) => Domain::Set(id(set)),
                    Domain::Interval(ends) => Domain::Interval(ends.map(|(end, is_included)| (id(end), is_included))),
                },
            };
            Kind::Big(fold, binders.iter().map(binder).collect(), id(body))
        }
    }
}
