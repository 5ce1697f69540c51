//! Turning what is missing or out of place into one error for each mistake.

use super::Part::{self, Expr, Token};
use super::{Lowering, excerpt, operators};
use crate::limits::SYNTAX_ERRORS;
use crate::tree::{ExprId, Kind};
use crate::{Code, Diagnostic, Span};

/// Something that an expression lacks.
#[derive(Clone, Copy)]
pub(super) enum Gap {
    /// An operand, after this token.
    Operand(Span),
    /// The closer of this opener.
    Closer(Span, &'static str),
}

/// One of the things between two `;`, or on one line of `.ltl`. A sound entry is a single expression without gaps.
pub(super) struct Item {
    /// `None` for a token that fits nowhere.
    pub expr: Option<ExprId>,
    pub span: Span,
    pub gaps: Vec<Gap>,
    /// Whether an error inside it is already reported.
    pub faulty: bool,
}

impl Item {
    pub fn stray(span: Span) -> Self {
        Self { expr: None, span, gaps: Vec::new(), faulty: false }
    }

    pub fn is_open(&self) -> bool {
        self.gaps.iter().any(|gap| matches!(gap, Gap::Closer(..)))
    }
}

/// The error for an operator that TLSF spells differently.
pub(super) fn foreign(spelling: &str, span: Span) -> Option<Diagnostic> {
    let single = if matches!(spelling, "&" | "|" | "=") { "a single " } else { "" };
    let message = format!("{single}`{spelling}` is not an operator here");
    let equal = operators::tlsf_spelling(spelling);
    let advice = equal.map(|equal| format!("`{equal}`")).or(operators::tlsf_paraphrase(spelling).map(Into::into))?;
    let wrong = Diagnostic::new(Code::WrongOperator, span, message).advise(format!("write {advice}"));
    Some(equal.into_iter().fold(wrong, respell))
}

fn respell(wrong: Diagnostic, spelling: &str) -> Diagnostic {
    // A letter must not run into the name after it.
    let gap = if spelling.starts_with(char::is_alphabetic) { " " } else { "" };
    wrong.suggest_replacement(&format!("{spelling}{gap}"))
}

impl<'a> Lowering<'a> {
    /// Lowers the node at the cursor.
    pub(super) fn item(&mut self, node: tree_sitter::Node<'a>) -> Item {
        let reported = self.syntax.diagnostics.len();
        match self.outermost(node) {
            Expr(id) => Item {
                expr: Some(id),
                span: self.syntax[id].span,
                gaps: std::mem::take(&mut self.gaps),
                faulty: self.syntax.diagnostics.len() > reported,
            },
            Token(_, span) => Item::stray(span),
        }
    }

    /// Records what a node with these children lacks, and says whether it lacks anything.
    pub(super) fn find_gaps(&mut self, form: &str, parts: &[Part]) -> bool {
        let known = self.gaps.len();
        let mut open = None;
        for (index, &part) in parts.iter().enumerate() {
            let Token(token, span) = part else { continue };
            let next = parts.get(index + 1);
            let may_be_followed = match token {
                ")" | "]" | "!]" | "}" => {
                    open = None;
                    !matches!(form, "unary" | "big")
                }
                "(" | "[" | "[!" | "{" | "|" | "big_operator" if form != "binary" => {
                    let closer = [("(", ")"), ("{", "}"), ("|", "|")].into_iter().find(|pair| pair.0 == token);
                    open = Some(Gap::Closer(span, closer.map_or("]", |pair| pair.1)));
                    matches!(form, "set" | "call" | "unary") && !matches!(next, Some(Token("," | "..", _)))
                }
                _ => form == "unary" && next.is_some(),
            };
            if !may_be_followed && !matches!(next, Some(Expr(_))) {
                self.gaps.push(Gap::Operand(span));
            }
        }
        self.gaps.extend(open);
        self.gaps.len() > known
    }

    /// The formula of an entry, and whether it is broken. `items` is not empty.
    pub(super) fn formula(&mut self, items: &[Item]) -> (ExprId, bool) {
        let misfit = if items[0].expr.is_none() { Some(0) } else { (items.len() > 1).then_some(1) };
        let broken = self.diagnose(items, misfit);
        let formula = match items {
            [Item { expr: Some(only), .. }] => *only,
            _ => self.syntax.add(Kind::Broken(items.iter().filter_map(|item| item.expr).collect()), extent(items)),
        };
        (formula, broken)
    }

    /// Reports the mistakes of an entry, and says whether it has any. `misfit` is its first item that is out of
    /// place: that one ends everything around it, so the gaps are then its fault.
    pub(super) fn diagnose(&mut self, items: &[Item], misfit: Option<usize>) -> bool {
        let mut found = Vec::new();
        if let Some(index) = misfit {
            // A word operator of another language, such as `xor`, is not an undeclared name as well.
            let word = self.evident(&items[index]).and_then(|_| self.syntax.name(items[index].expr?));
            self.syntax.doubtful.extend(word.map(|word| word.symbol));
            let before = index.checked_sub(1).map(|before| &items[before]);
            found.push(self.evident(&items[index]).unwrap_or_else(|| self.misfit(before, &items[index])));
            let strays = items[index + 1..].iter().filter(|item| item.expr.is_none());
            found.extend(strays.filter_map(|item| self.evident(item)).take(SYNTAX_ERRORS));
        } else {
            let gaps = || items.iter().flat_map(|item| &item.gaps);
            let bar = gaps().find(|gap| matches!(gap, Gap::Closer(_, "|")));
            let operands = gaps().filter(|gap| bar.is_none() && matches!(gap, Gap::Operand(_)));
            let closer = bar.or_else(|| gaps().find(|gap| matches!(gap, Gap::Closer(..))));
            found.extend(operands.take(SYNTAX_ERRORS).chain(closer).map(|&gap| self.gap(gap)));
        }
        found.sort_by_key(|diagnostic| diagnostic.span);
        // One mistake a line: the last of a half-typed line is where the writer stopped.
        let mut previous = None;
        found.dedup_by(|next, kept| {
            let same_line = !self.breaks_line(previous.replace(next.span).unwrap_or(kept.span), next.span);
            if same_line && misfit.is_none() {
                std::mem::swap(next, kept);
            }
            same_line
        });
        let broken = !found.is_empty() || items.iter().any(|item| item.faulty);
        self.report_all(found);
        broken
    }

    fn gap(&self, gap: Gap) -> Diagnostic {
        let (Gap::Operand(span) | Gap::Closer(span, _)) = gap;
        let token = excerpt(self.source(span));
        let (code, message, advice) = match gap {
            Gap::Operand(_) => {
                (Code::Syntax, format!("an operand is missing after {token}"), "finish the expression".to_owned())
            }
            Gap::Closer(_, "|") => (
                Code::WrongOperator,
                "a single `|` is not an operator here".to_owned(),
                "write `||`, or `|set|` for the size of a set".to_owned(),
            ),
            Gap::Closer(_, closer) => {
                (Code::Syntax, format!("this {token} is never closed"), format!("add `{closer}`"))
            }
        };
        let diagnostic = Diagnostic::new(code, span, message).advise(advice);
        if code == Code::WrongOperator { respell(diagnostic, "||") } else { diagnostic }
    }

    /// The error for an item that starts with another language's operator.
    pub(super) fn evident(&self, item: &Item) -> Option<Diagnostic> {
        let text = self.source(item.span);
        let token = if text.starts_with('|') && !text.starts_with("||") { "|" } else { text };
        foreign(token, (item.span.start..item.span.start + token.len()).into()).filter(|_| self.is_tlsf())
    }

    fn misfit(&mut self, before: Option<&Item>, item: &Item) -> Diagnostic {
        if let Some(diagnostic) = before.and_then(|before| self.diagnose_word_operator(before, item)) {
            // The word may start with operators, as `GWX` does.
            let word_start = self.text[..diagnostic.span.start].trim_end_matches(['F', 'G', 'X']).len();
            self.doubted.push((word_start..diagnostic.span.end).into());
            return diagnostic;
        }
        let (text, mut span) = (self.source(item.span), item.span);
        let token = excerpt(text);
        let unfinished = before.and_then(|before| before.gaps.iter().rfind(|gap| matches!(gap, Gap::Operand(_))));
        let unclosed = before.and_then(|before| before.gaps.iter().find(|gap| matches!(gap, Gap::Closer(..))));
        let (message, advice) = match (text, before) {
            (_, Some(before)) if item.expr.is_some() => {
                let previous = self.source(before.span);
                let is_run = self.is_tlsf() && previous.len() > 1 && previous.bytes().all(|c| b"FGX".contains(&c));
                if is_run {
                    let apart = previous.chars().map(String::from).collect::<Vec<_>>().join(" ");
                    span = before.span;
                    self.doubted.push(span);
                    (format!("{} is one name in TLSF", excerpt(previous)), format!("write {}", excerpt(&apart)))
                } else {
                    span = if self.breaks_line(before.span, span) { self.last_character(before.span) } else { span };
                    // The text may be the value of `-f`, in which a line break is white space.
                    let alternative = if self.is_tlsf() { "part them with `;`" } else { "in a file start a new line" };
                    (
                        format!("an operator is missing before {token}"),
                        format!("join the two with one such as `&&`, or {alternative}"),
                    )
                }
            }
            (")" | "]", _) => match unfinished.or(unclosed) {
                Some(&gap) => return self.gap(gap).relate(span, format!("this {token} does not match")),
                None => (format!("this {token} closes nothing"), "remove it, or add its opening partner".to_owned()),
            },
            ("\"", _) if !self.is_tlsf() => {
                ("this quote is never closed".to_owned(), "end the name with `\"`".to_owned())
            }
            (",", _) if self.is_tlsf() => {
                ("a `,` is out of place here".to_owned(), "separate entries with `;`".to_owned())
            }
            (";", _) => (
                "a `;` is out of place here".to_owned(),
                "join the formulas with `&&`, or in a file write each on a line of its own".to_owned(),
            ),
            _ if operators::infix(text).is_some() || operators::junction(text, false).is_some() => {
                (format!("an operand is missing before {token}"), "write one, or remove the operator".to_owned())
            }
            _ => (format!("{token} is out of place here"), "remove it".to_owned()),
        };
        Diagnostic::new(Code::Syntax, span, message).advise(advice)
    }

    pub(super) fn last_character(&self, span: Span) -> Span {
        (self.text.floor_char_boundary(span.end.saturating_sub(1))..span.end).into()
    }
}

/// The stretch that `items`, which are not empty, cover.
pub(super) fn extent(items: &[Item]) -> Span {
    items[0].span.to(items[items.len() - 1].span)
}
