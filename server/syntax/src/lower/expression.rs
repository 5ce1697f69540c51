//! Expressions of both grammars.

use ltlsp_logic::Unary;
use tree_sitter::Node;

use super::Part::{self, Expr, Token};
use super::faults::foreign;
use super::reuse::Progress;
use super::{Lowering, operators, span};
use crate::tree::{Binder, Domain, ExprId, Infix, Kind, Measure};
use crate::{Code, Diagnostic, Language, Span};

/// A node whose children are being lowered.
pub(super) struct Open<'a> {
    form: &'a str,
    /// Where its parts start.
    base: usize,
    before: Progress,
}

impl<'a> Lowering<'a> {
    pub(super) fn is_tlsf(&self) -> bool {
        self.syntax.language == Language::Tlsf
    }

    /// Lowers `node`, where the cursor is, to an expression if it is one.
    ///
    /// It does not recur, because a chain of `&&` nests once for each operand in tree-sitter's tree.
    pub(super) fn part(&mut self, node: Node<'a>) -> Part<'a> {
        let mut has_entered = self.enter(node);
        while has_entered || !self.open.is_empty() {
            if has_entered || self.cursor.goto_next_sibling() {
                has_entered = self.enter(self.cursor.node());
            } else {
                self.leave();
            }
        }
        self.parts.pop().expect("a node leaves one part")
    }

    /// Moves to the first child of a compound node and says so, or else pushes the node's part.
    fn enter(&mut self, node: Node<'a>) -> bool {
        let (form, span) = (node.kind(), span(node));
        let has_parts = match form {
            _ if node.is_extra() => {
                self.comment(node);
                return false;
            }
            "parenthesized" if let Some(id) = self.recall(span) => {
                self.parts.push(Expr(id));
                return false;
            }
            "binary" | "unary" | "parenthesized" | "index" | "call" | "big" | "set" | "size" | "test" => true,
            _ => is_bracket(form) && self.is_tlsf(),
        };
        if has_parts && self.cursor.goto_first_child() {
            self.open.push(Open { form, base: self.parts.len(), before: self.progress() });
            return true;
        }
        let part = self.atom(form, span).map_or(Token(form, span), |kind| Expr(self.syntax.add(kind, span)));
        self.parts.push(part);
        false
    }

    fn atom(&mut self, form: &str, span: Span) -> Option<Kind> {
        Some(match form {
            "identifier" => Kind::Name(self.name(span).symbol),
            "quoted" => Kind::Quoted(self.syntax.intern(&super::ltl::unquote(self.source(span)))),
            "number" => self.number(self.source(span), span),
            "true" | "false" => Kind::Truth(form == "true"),
            "otherwise" => Kind::Otherwise,
            "wildcard" => Kind::Wildcard,
            _ => return None,
        })
    }

    /// Moves up from the last child of the innermost open node, and puts its expression in the place of its parts.
    fn leave(&mut self) {
        self.cursor.goto_parent();
        let Some(Open { form, base, before }) = self.open.pop().filter(|open| !is_bracket(open.form)) else { return };
        let mut parts = std::mem::take(&mut self.parts);
        let id = self.compound(form, &parts[base..]);
        parts.truncate(base);
        parts.push(Expr(id));
        self.parts = parts;
        if form == "parenthesized" {
            self.remember(span(self.cursor.node()), id, before);
        }
    }

    pub(super) fn place(&self, part: Part) -> Span {
        match part {
            Expr(id) => self.syntax[id].span,
            Token(_, span) => span,
        }
    }

    pub(super) fn number(&mut self, digits: &str, span: Span) -> Kind {
        digits.parse().map(Kind::Number).unwrap_or_else(|_| {
            self.report(Diagnostic::new(Code::Limit, span, "this number does not fit in 64 bits"));
            Kind::Broken(Vec::new())
        })
    }

    fn compound(&mut self, form: &str, parts: &[Part]) -> ExprId {
        let ends = parts.first().zip(parts.last());
        let span = ends.map(|(&first, &last)| self.place(first).to(self.place(last))).unwrap_or_default();
        let kind = match (form, parts) {
            ("binary", &[Expr(left), Token(operator, at), Expr(right)]) => {
                return self.binary(operator, at, [left, right], span);
            }
            ("parenthesized", &[_, Expr(inner), _]) => Some(Kind::Parenthesized(inner)),
            ("size", &[_, Expr(set), _]) => Some(Kind::Measure(Measure::Size, set)),
            ("index", &[Expr(bus), _, Expr(index), _]) => Some(Kind::Index([bus, index])),
            ("test", &[Expr(signal), Token(_, level)]) if !self.source(level).ends_with('1') => {
                Some(Kind::Unary(Unary::Not, signal))
            }
            ("test", &[Expr(signal), _]) => Some(Kind::Parenthesized(signal)),
            ("unary", &[Token("(", open), Token(")", close), Expr(operand)]) => {
                if open.end != close.start {
                    self.error(
                        open.to(close),
                        "these parentheses are empty",
                        "write a formula in them, or `X` for next",
                    );
                }
                Some(Kind::Unary(Unary::Next, operand))
            }
            _ if self.find_gaps(form, parts) => None,
            ("unary", &[Token("temporal", run), ref steps @ .., Expr(operand)]) => {
                self.temporal_run(run, steps.first().map(|&steps| self.place(steps)), operand)
            }
            ("unary", &[Token(operator, _), Expr(operand)]) => match operators::unary(operator) {
                Some(operator) => Some(Kind::Unary(operator, operand)),
                None => operators::measure(operator).map(|measure| Kind::Measure(measure, operand)),
            },
            ("unary", &[Token(operator, _), ref steps @ .., Expr(operand)]) => self.bounded(operator, steps, operand),
            ("call", &[Expr(function), Token(_, open), ref rest @ ..]) => {
                let detached = self.breaks_line(self.syntax[function].span, open);
                Some(Kind::Call { function, arguments: expressions(rest), detached })
            }
            ("set", &[_, Expr(first), Token(",", _), Expr(second), Token("..", _), Expr(last), _]) => {
                Some(Kind::Progression([first, second, last]))
            }
            ("set", _) if parts.iter().any(|part| matches!(part, Token("..", _))) => {
                let advice = "write its first two members and its last, as in `{0, 1 .. n}`";
                self.error(span, "this range is not of the form `{a, b .. c}`", advice);
                None
            }
            ("set", _) => Some(Kind::Set(expressions(parts))),
            ("big", &[Token(_, operator), ref binders @ .., Expr(body)]) => {
                let binders: Vec<_> = expressions(binders).into_iter().map(|id| self.binder(id)).collect();
                let fold = operators::fold(self.source(operator));
                fold.zip(binders.into_iter().collect()).map(|(fold, binders)| Kind::Big(fold, binders, body))
            }
            _ => None,
        };
        self.syntax.add(kind.unwrap_or_else(|| Kind::Broken(expressions(parts))), span)
    }

    fn binary(&mut self, operator: &str, at: Span, [left, right]: [ExprId; 2], span: Span) -> ExprId {
        if self.is_tlsf() && matches!(operator, "&" | "^" | "=>" | "<=>") {
            self.report_all(foreign(operator, at));
        }
        let Some(junction) = operators::junction(operator, self.is_tlsf()) else {
            let kind = operators::infix(operator).map(|operator| Kind::Infix(operator, [left, right]));
            return self.syntax.add(kind.expect("every infix operator of the grammars has a meaning"), span);
        };
        let chain = &mut self.syntax.expressions[left.index()];
        match &mut chain.kind {
            Kind::Junction(same, operands) if *same == junction => {
                operands.push(right);
                chain.span = span;
                left
            }
            _ => self.syntax.add(Kind::Junction(junction, vec![left, right]), span),
        }
    }

    /// `X[n] p`, `F[a:b] p` and their like, given the bracket's parts.
    fn bounded(&mut self, spelling: &str, bracket: &[Part], operand: ExprId) -> Option<Kind> {
        let operator = operators::unary(spelling)?;
        let strong = bracket.iter().any(|part| matches!(part, Token("[!" | "!]", _)));
        let single = matches!(operator, Unary::Next | Unary::Previous);
        let steps = match *bracket {
            _ if strong && matches!(operator, Unary::Previous | Unary::Once | Unary::Historically) => None,
            [_, _] if strong && single => return Some(Kind::Unary(Unary::StrongNext, operand)),
            [_, Expr(steps), _] => match self.syntax[steps].kind {
                Kind::Infix(Infix::Colon, ends) => (!single).then_some(ends),
                _ => single.then_some([steps; 2]),
            },
            _ => None,
        };
        if steps.is_none() {
            let span = self.place(*bracket.first()?).to(self.place(*bracket.last()?));
            self.wrong_bounds(spelling, span);
        }
        Some(Kind::Bounded { operator, strong, steps: steps?, operand })
    }

    pub(super) fn wrong_bounds(&mut self, operator: &str, span: Span) {
        let advice = match operator {
            "X" | "Y" => format!("write a number of steps, as in `{operator}[3]`"),
            _ => format!("write the first and last step, as in `{operator}[1:3]`"),
        };
        self.error(span, format!("these are not bounds for `{operator}`"), advice);
    }

    fn binder(&mut self, id: ExprId) -> Option<Binder> {
        let syntax = &*self.syntax;
        let bound = |id: ExprId| match syntax[id].kind {
            Kind::Infix(order @ (Infix::Less | Infix::AtMost), sides) => Some((sides, order == Infix::AtMost)),
            _ => None,
        };
        let binder = match syntax[id].kind {
            Kind::Infix(Infix::Member, [variable, set]) => syntax.name(variable).zip(Some(Domain::Set(set))),
            _ => bound(id).and_then(|([lower, high], with_high)| {
                let ([low, variable], with_low) = bound(lower)?;
                Some((syntax.name(variable)?, Domain::Interval([(low, with_low), (high, with_high)])))
            }),
        };
        if binder.is_none() && self.gaps.is_empty() {
            self.error(self.syntax[id].span, "this does not bind a variable", "write `0 <= i < n` or `i IN set`");
        }
        binder.map(|(name, domain)| Binder { name, domain })
    }
}

/// Whether the children of a TLSF node count as those of the node around it.
fn is_bracket(form: &str) -> bool {
    matches!(form, "arguments" | "subscript" | "steps")
}

fn expressions(parts: &[Part]) -> Vec<ExprId> {
    parts.iter().filter_map(|part| if let Expr(id) = *part { Some(id) } else { None }).collect()
}
