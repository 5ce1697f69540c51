//! An expression as written, with the parentheses that its precedence implies.

use ltlsp_logic::{Unary, deeper};
use ltlsp_syntax::Syntax;
use ltlsp_syntax::tree::{ExprId, Kind};

use super::abridged;
use crate::Snapshot;

/// `id` on one line without comments, cut off after `limit` bytes.
pub(super) fn grouping(snapshot: &Snapshot, id: ExprId, limit: usize) -> String {
    let syntax = &snapshot.syntax;
    let mut copier =
        Copier { syntax, source: snapshot.source(), done: syntax[id].span.start, text: String::new(), limit };
    copier.expression(id);
    copier.copy_to(syntax[id].span.end);
    abridged(&copier.text, limit)
}

struct Copier<'a> {
    syntax: &'a Syntax,
    source: &'a str,
    /// The source before this offset is in `text`.
    done: usize,
    text: String,
    limit: usize,
}

impl Copier<'_> {
    fn copy_to(&mut self, end: usize) {
        let comments = &self.syntax.comments;
        let first = comments.partition_point(|comment| comment.start < self.done);
        for comment in comments[first..].iter().take_while(|comment| comment.end <= end) {
            self.text.extend([&self.source[self.done..comment.start], " "]);
            self.done = comment.end;
        }
        self.text += &self.source[self.done..end.max(self.done)];
        self.done = self.done.max(end);
    }

    fn expression(&mut self, id: ExprId) {
        let kind = &self.syntax[id].kind;
        let (operands, is_operator) = match kind {
            Kind::Parenthesized(inner) => (std::slice::from_ref(inner), false),
            Kind::Call { arguments, .. } => (&arguments[..], false),
            Kind::Index([_, index]) => (std::slice::from_ref(index), false),
            Kind::Unary(_, operand) | Kind::Bounded { operand, .. } | Kind::Big(_, _, operand) => {
                (std::slice::from_ref(operand), true)
            }
            Kind::Infix(_, operands) => (&operands[..], true),
            Kind::Junction(_, operands) => (&operands[..], true),
            _ => return,
        };
        for &operand in operands {
            let span = self.syntax[operand].span;
            let is_wrapped =
                is_operator && (is_infix(&self.syntax[operand].kind) || is_infix(kind) && self.reaches(operand));
            // Layout shrinks on one line, so the text is allowed to grow well past the limit.
            if self.text.len() > 16 * self.limit {
                return;
            }
            self.copy_to(span.start);
            self.text += if is_wrapped { "(" } else { "" };
            deeper(|| self.expression(operand));
            self.copy_to(span.end);
            self.text += if is_wrapped { ")" } else { "" };
        }
    }

    /// Whether `id` starts with a prefix operator that a reader might take to reach further than it does.
    fn reaches(&self, mut id: ExprId) -> bool {
        while let Kind::Unary(Unary::Not, operand) = self.syntax[id].kind {
            id = operand;
        }
        matches!(self.syntax[id].kind, Kind::Unary(..) | Kind::Bounded { .. } | Kind::Big(..))
    }
}

fn is_infix(kind: &Kind) -> bool {
    matches!(kind, Kind::Infix(..) | Kind::Junction(..))
}
