//! What stands between two tokens: nothing, spaces or line ends.

use super::tokens::Layout;
use super::{STEP, WIDTH};
use crate::Language;

/// Guards and names longer than this do not push their neighbours' values to the right.
const WIDEST_LABEL: usize = 40;

/// Sets the spaces, the line ends and the owner of each token. Only wrapping is left to do.
pub(super) fn decide(layout: &mut Layout, language: Language) {
    for index in 0..layout.constructs.len() {
        let children = std::mem::take(&mut layout.constructs[index].children);
        let kind = layout.constructs[index].kind;
        for pair in children.windows(2) {
            let [before, after] = [pair[0], pair[1]].map(|child| layout.constructs[child].kind);
            let at = layout.start(pair[1]);
            let follows_code = !layout.tokens[at - 1].is_comment;
            let token = &mut layout.tokens[at];
            token.owner = Some(index);
            token.spaces = usize::from(!(follows_code && touch(kind, before, after)));
            if follows_code && stays_on_line(kind, after) {
                token.breaks = 0;
            }
        }
        match kind {
            "specification" if language == Language::Tlsf => layout.blocks(&children),
            "info" | "block" | "section" => layout.body(index, &children),
            "definition" => layout.clauses(&children),
            "enumeration" => layout.variants(&children),
            "steps" => layout.bounds(&children),
            _ => {}
        }
        layout.constructs[index].children = children;
    }
}

/// Whether two neighbours in a construct of the kind `parent` have no space between them.
fn touch(parent: &str, before: &str, after: &str) -> bool {
    matches!(before, "(" | "[" | "[!" | "big_operator" | "!" | "¬")
        || matches!(after, ")" | "]" | "!]" | "," | ";" | "arguments" | "parameters" | "subscript" | "steps" | "level")
        || match parent {
            "set" => before == "{" || after == "}",
            "size" => true,
            "unary" => before == "~",
            "field" | "variant" | "signals" => after == ":",
            "info" | "block" | "section" => before == "{" && after == "}",
            _ => false,
        }
}

/// Whether a token belongs on the line of the one before it.
fn stays_on_line(parent: &str, token: &str) -> bool {
    matches!(token, ";" | "=")
        || token == "{" && matches!(parent, "info" | "block" | "section")
        || token == ":" && matches!(parent, "field" | "variant")
}

impl Layout<'_> {
    fn start(&self, construct: usize) -> usize {
        self.constructs[construct].tokens.start
    }

    /// The first of the comments before the token `at` on its line, or that token.
    fn with_comments(&self, mut at: usize) -> usize {
        while at > 0 && self.tokens[at].breaks == 0 && self.tokens[at - 1].is_comment {
            at -= 1;
        }
        at
    }

    /// Makes a construct the first code on its line.
    fn start_line(&mut self, construct: usize) {
        let at = self.start(construct);
        let first = self.with_comments(at);
        if first > 0 && self.tokens[first].breaks == 0 {
            self.tokens[at].breaks = 1;
        }
    }

    /// A blank line follows each block but the last.
    fn blocks(&mut self, blocks: &[usize]) {
        for pair in blocks.windows(2) {
            self.start_line(pair[1]);
            let between = self.constructs[pair[0]].tokens.end..=self.start(pair[1]);
            if let Some(first) = self.tokens[between].iter_mut().find(|token| token.breaks > 0) {
                first.breaks = 2;
            }
        }
    }

    /// `NAME { members }`. A section that its author kept on one line stays so if it fits.
    fn body(&mut self, index: usize, children: &[usize]) {
        let [name, open, ref members @ .., close] = *children else { return };
        let (kind, whole) = (self.constructs[index].kind, self.constructs[index].tokens.clone());
        let fits = self.flat_width(whole.clone(), WIDTH - STEP).is_some();
        if fits && (kind == "section" || members.is_empty()) {
            return;
        }
        // Signals that share a line, such as the bits of a number, belong together.
        let keeps_rows = matches!(self.constructs[name].kind, "INPUTS" | "OUTPUTS")
            && self.tokens[whole.start + 1..whole.end].iter().any(|token| token.breaks > 0);
        let mut before = "{";
        for &member in members {
            let starts = kind != "section" || before == "{" || before == ";" && !keeps_rows;
            before = self.constructs[member].kind;
            if starts && before != ";" {
                self.start_line(member);
            }
        }
        let (after_open, close) = (self.start(open) + 1, self.start(close));
        self.tokens[close].breaks = 1;
        if let Some(first) = self.tokens[after_open..].iter_mut().find(|token| token.breaks > 0) {
            first.breaks = 1;
        }
        if kind == "info" {
            self.align(members, 2);
            members.iter().for_each(|&field| self.semantics(field));
        }
    }

    /// `Mealy,Strict` is one word to other tools.
    fn semantics(&mut self, field: usize) {
        let tokens = &mut self.tokens[self.constructs[field].tokens.clone()];
        if let [name, .., comma, flavour] = tokens
            && name.text == "SEMANTICS"
            && comma.text == ","
        {
            flavour.spaces = 0;
        }
    }

    /// Several clauses get a line each, with their colons in a column.
    fn clauses(&mut self, children: &[usize]) {
        let Some(equals) = children.iter().position(|&child| self.constructs[child].kind == "=") else { return };
        let clauses = &children[equals + 1..];
        if clauses.len() > 1 {
            clauses.iter().for_each(|&clause| self.start_line(clause));
            self.align(clauses, 1);
        }
    }

    /// Values that have a line each have their patterns in a column.
    fn variants(&mut self, children: &[usize]) {
        let variants: Vec<_> = children.iter().copied().filter(|&it| self.constructs[it].kind == "variant").collect();
        if variants.iter().all(|&variant| self.tokens[self.start(variant)].breaks > 0) {
            self.align(&variants, 2);
        }
    }

    /// `F[1:3]`
    fn bounds(&mut self, children: &[usize]) {
        if let [_, range, _] = *children
            && let [_, colon, last] = self.constructs[range].children[..]
            && self.constructs[colon].kind == ":"
        {
            for at in [colon, last].map(|part| self.start(part)) {
                self.tokens[at].spaces = usize::from(self.tokens[at - 1].is_comment);
            }
        }
    }

    /// Puts the child number `column` of all `rows` in one column.
    fn align(&mut self, rows: &[usize], column: usize) {
        let cell = |&row: &usize| {
            let children = &self.constructs[row].children;
            let (at, label_end) =
                (self.start(*children.get(column)?), self.constructs[children[column - 1]].tokens.end);
            let width = self.flat_width(self.start(row)..label_end, WIDEST_LABEL)?;
            Some((at, width))
        };
        let cells: Vec<_> = rows.iter().filter_map(cell).collect();
        let widest = cells.iter().map(|cell| cell.1).max().unwrap_or_default();
        cells.into_iter().for_each(|(at, width)| self.tokens[at].spaces = widest - width + 1);
    }
}
