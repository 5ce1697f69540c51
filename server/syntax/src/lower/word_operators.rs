//! Operators that other tools write as words, and that `.ltl` parses as names.

use super::Lowering;
use super::faults::Item;
use crate::operators::WEAK_NEXT_ADVICE;
use crate::{Code, Diagnostic, Span};

const STRIX_ADVICE: &str = "this is Strix's spelling; Strix also has another precedence, so check the parentheses";

impl Lowering<'_> {
    /// The error for such an operator at the end of `before` or at the start of `item`, which stand side by side.
    pub(super) fn diagnose_word_operator(&self, before: &Item, item: &Item) -> Option<Diagnostic> {
        if self.is_tlsf() || item.expr.is_none() {
            return None;
        }
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let prefix = self.source(before.span).rsplit(is_separator).next()?.trim_start_matches(['F', 'G', 'X']);
        let infix = self.source(item.span).split(is_separator).next()?;
        let prefix_span = Span::from(before.span.end - prefix.len()..before.span.end);
        let infix_span = Span::from(item.span.start..item.span.start + infix.len());
        let is_declared = |word: &str| self.syntax.ports.iter().any(|port| &self.syntax[port.name.symbol] == word);
        let (span, replacement, advice) = match (prefix, infix) {
            ("WX" | "N", _) => (prefix_span, "X".to_owned(), WEAK_NEXT_ADVICE),
            ("NOT", _) => (prefix_span, "!".to_owned(), STRIX_ADVICE),
            (_, "AND") => (infix_span, "&&".to_owned(), STRIX_ADVICE),
            (_, "OR") => (infix_span, "||".to_owned(), STRIX_ADVICE),
            (_, "XOR") => (infix_span, "xor".to_owned(), STRIX_ADVICE),
            (_, "IMP") => (infix_span, "->".to_owned(), STRIX_ADVICE),
            (_, "BIIMP") => (infix_span, "<->".to_owned(), STRIX_ADVICE),
            _ if infix.len() > 1 && infix.starts_with(['U', 'W', 'R', 'V', 'M']) => {
                let advice = "put a space after a binary temporal operator; if this is a name, an operator is missing";
                (infix_span, format!("{} {}", &infix[..1], &infix[1..]), advice)
            }
            _ => return None,
        };
        let word = self.source(span);
        let message = format!("{} is not an operator here", super::excerpt(word));
        (!is_declared(word)).then(|| {
            Diagnostic::new(Code::WrongOperator, span, message).advise(advice).suggest_replacement(&replacement)
        })
    }
}
