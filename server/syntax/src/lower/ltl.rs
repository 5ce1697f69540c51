//! The lines of `.ltl` and `.ltlf` files.

use ltlsp_logic::{Player, Section, Unary};
use tree_sitter::{Node, Tree};

use super::Part::{Expr, Token};
use super::faults::Item;
use super::partition::{diagnose_name_character, parse_directive};
use super::{Group, Lowering, Previous, operators, span};
use crate::tree::{Entry, ExprId, Kind, Port, Shape};
use crate::{Language, Span, Syntax};

pub(crate) fn ltl(text: &str, tree: &Tree, previous: Option<Previous>) -> (Syntax, Vec<Group>) {
    let mut syntax = Syntax::new(Language::Ltl);
    let mut lowering = Lowering::new(text, tree, &mut syntax, previous);
    let mut anchors = [None; 2];
    lowering.children(|this, line| {
        let is_guarantee = line.kind() == "guarantee";
        let written = text[line.byte_range()].trim_end();
        anchors[usize::from(!is_guarantee)]
            .get_or_insert((line.start_byte()..line.start_byte() + written.len()).into());
        match line.kind() {
            "signals" => this.signals(),
            _ => this.line(line, if is_guarantee { Section::Guarantee } else { Section::Assume }),
        }
    });
    let groups = lowering.finish();
    syntax.anchor = anchors[0].or(anchors[1]).unwrap_or_default();
    (syntax, groups)
}

/// The name that a quoted token spells.
pub(super) fn unquote(token: &str) -> String {
    let mut characters = token[1..token.len() - 1].chars();
    std::iter::from_fn(|| characters.next().and_then(|c| if c == '\\' { characters.next() } else { Some(c) })).collect()
}

impl<'a> Lowering<'a> {
    /// Lowers the formula at the cursor.
    pub(super) fn line(&mut self, line: Node<'a>, section: Section) {
        let mut items: Vec<Item> = Vec::new();
        self.children(|this, child| {
            if child.kind() != "assume" {
                items.push(this.item(child));
            }
        });
        while items.pop_if(|item| self.source(item.span) == ";").is_some() {}
        if items.is_empty() {
            if line.kind() == "assumption" {
                self.error(span(line), "a formula is missing after `assume`", "write it on the same line");
            }
            return;
        }
        let (formula, broken) = self.formula(&items);
        self.syntax.entries.push(Entry { section, formula, broken });
    }

    fn signals(&mut self) {
        let (mut driver, mut faulty) = (None, false);
        self.children(|this, child| match this.part(child) {
            Token("directive", at) => {
                driver = parse_directive(this.source(at), at).map_err(|error| this.report(*error)).ok();
                // A misspelt list is still a list, and asking for one would be a second error.
                this.syntax.listed.push(driver.unwrap_or(Player::System));
            }
            Expr(id) => match this.syntax.name(id).zip(driver) {
                Some((name, driver)) => {
                    this.syntax.ports.push(Port { name, driver, shape: Shape::Signal, span: name.span });
                }
                None => this.doubted.push(span(child)),
            },
            Token("unexpected", at) if !std::mem::replace(&mut faulty, true) => {
                this.report(diagnose_name_character(this.source(at), at));
            }
            Token(..) => {}
        });
    }

    /// A run of `F`, `G` and `X`, the bracket of its last letter, and its operand.
    pub(super) fn temporal_run(&mut self, run: Span, bracket: Option<Span>, operand: ExprId) -> Option<Kind> {
        let end = self.syntax[operand].span.end;
        let operator = |at: usize| operators::unary(&self.text[at..=at]);
        let mut kind = match bracket {
            Some(bracket) => self.bracketed((run.end - 1..run.end).into(), bracket, operand)?,
            None => Kind::Unary(operator(run.end - 1)?, operand),
        };
        for at in (run.start..run.end - 1).rev() {
            let inner = self.syntax.add(kind, (at + 1..end).into());
            kind = Kind::Unary(operators::unary(&self.text[at..=at])?, inner);
        }
        Some(kind)
    }

    /// Spot's `X[!]`, `X[n]`, `F[n]`, `F[a:b]`, `F[a..b]`, `F[a to b]`, `F[a:]` and `F[a:inf]`, each perhaps with `!` before the `]`.
    fn bracketed(&mut self, letter: Span, bracket: Span, mut operand: ExprId) -> Option<Kind> {
        let operator = operators::unary(self.source(letter))?;
        let inside = self.source(bracket)[1..].strip_suffix(']');
        let strong = inside.is_some_and(|inside| inside.contains('!'));
        let inside = inside.map(|inside| inside.trim_matches([' ', '\t', '!']));
        if operator == Unary::Next && strong && inside == Some("") {
            return Some(Kind::Unary(Unary::StrongNext, operand));
        }
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let ends = inside.and_then(|inside| match ["..", ":", ",", "to"].iter().find_map(|it| inside.split_once(it)) {
            None => Some([inside; 2]),
            Some(_) if operator == Unary::Next => None,
            Some((first, last)) => Some([first.trim(), last.trim()]),
        });
        let Some([first, mut last]) =
            ends.filter(|&[first, last]| is_number(first) && (is_number(last) || matches!(last, "" | "$" | "inf")))
        else {
            self.wrong_bounds(self.source(letter), bracket);
            return None;
        };
        if !is_number(last) {
            operand = self.syntax.add(Kind::Unary(operator, operand), letter.to(self.syntax[operand].span));
            last = first;
        }
        let steps = [first, last].map(|digits| {
            let number = self.number(digits, bracket);
            self.syntax.add(number, bracket)
        });
        Some(Kind::Bounded { operator, strong, steps, operand })
    }
}
