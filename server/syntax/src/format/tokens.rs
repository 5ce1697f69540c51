//! A text as tokens with the white space between them, and the constructs that they form.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use tree_sitter::{Node, Tree};

use crate::Diagnostic;

pub(super) struct Token<'a> {
    pub text: Cow<'a, str>,
    pub is_comment: bool,
    /// The line ends before it: none, one, or two for a blank line.
    pub breaks: usize,
    /// The spaces before it, unless it starts a line.
    pub spaces: usize,
    /// The indentation that it had, if it started a line.
    pub margin: Option<&'a str>,
    /// The smallest construct that holds both it and the code before it. That one decides its indentation.
    pub owner: Option<usize>,
}

impl Token<'_> {
    pub fn width(&self) -> usize {
        self.text.chars().count()
    }

    pub fn spans_lines(&self) -> bool {
        self.text.contains(['\r', '\n'])
    }
}

/// A node of the tree. A chain of `&&` or of `||` is one construct.
pub(super) struct Construct<'a> {
    pub kind: &'a str,
    /// From its first token of code to its last.
    pub tokens: Range<usize>,
    pub children: Vec<usize>,
}

pub(super) struct Layout<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Each after its children.
    pub constructs: Vec<Construct<'a>>,
}

impl<'a> Layout<'a> {
    /// Reads a tree. A section or line with one of `errors` becomes one token; an error elsewhere gives nothing.
    pub fn read(text: &'a str, tree: &'a Tree, errors: &[Diagnostic]) -> Option<Self> {
        let mut layout = Self { tokens: Vec::new(), constructs: Vec::new() };
        let (mut cursor, mut end) = (tree.walk(), 0);
        let mut errors = errors.iter().map(|error| error.span.start).peekable();
        // The children so far of each node around the cursor.
        let mut open = vec![Vec::new()];
        let mut more = cursor.goto_first_child();
        while more {
            let node = cursor.node();
            let is_broken = errors.peek().is_some_and(|at| node.byte_range().contains(at)) && is_fenced(node);
            if !is_broken && cursor.goto_first_child() {
                open.push(Vec::new());
                continue;
            }
            while is_broken && errors.next_if(|at| node.byte_range().contains(at)).is_some() {}
            layout.push(&text[end..node.start_byte()], &text[node.byte_range()], node);
            end = node.end_byte();
            if !node.is_extra() {
                let kind = match &text[node.byte_range()] {
                    _ if is_broken => "broken",
                    // After a field of INFO or a formula of `.ltl`, the grammars have no node of its own for it.
                    ";" => ";",
                    _ => node.kind(),
                };
                let count = layout.tokens.len();
                open.last_mut()?.push(layout.constructs.len());
                layout.constructs.push(Construct { kind, tokens: count - 1..count, children: Vec::new() });
            }
            while more && !cursor.goto_next_sibling() {
                cursor.goto_parent();
                let closed = layout.close(cursor.node().kind(), open.pop()?);
                more = open.last_mut().map(|siblings| siblings.extend(closed)).is_some();
            }
        }
        errors.next().is_none().then_some(layout)
    }

    fn push(&mut self, gap: &'a str, text: &'a str, node: Node) {
        let text = match node.kind() {
            "big_operator" | "[!" | "!]" | "level" => text.split_whitespace().collect(),
            "comment" | "guarantee" | "assumption" | "signals" => text.trim_end_matches([' ', '\t']).into(),
            _ => text.into(),
        };
        let breaks = (gap.matches(['\r', '\n']).count() - gap.matches("\r\n").count()).min(2);
        let starts_line = breaks > 0 || self.tokens.is_empty();
        let margin = gap.rsplit(['\r', '\n', '\u{feff}']).next().filter(|_| starts_line);
        self.tokens.push(Token { text, is_comment: node.is_extra(), breaks, spaces: 1, margin, owner: None });
    }

    fn close(&mut self, kind: &'a str, mut children: Vec<usize>) -> Option<usize> {
        let tokens = self.constructs[*children.first()?].tokens.start..self.constructs[*children.last()?].tokens.end;
        let operator = |children: &[usize]| children.get(1).map(|&child| self.constructs[child].kind);
        let is_chain = kind == "binary" && matches!(operator(&children), Some("&&" | "AND" | "||" | "OR"));
        let left = &self.constructs[children[0]];
        if is_chain && left.kind == "chain" && operator(&left.children) == operator(&children) {
            let mut all = std::mem::take(&mut self.constructs[children[0]].children);
            all.extend(&children[1..]);
            children = all;
        }
        self.constructs.push(Construct { kind: if is_chain { "chain" } else { kind }, tokens, children });
        Some(self.constructs.len() - 1)
    }

    /// A hash of the tree and the comments, but for the indentation inside those.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for token in &self.tokens {
            if token.is_comment {
                token.text.split_whitespace().for_each(|word| word.hash(&mut hasher));
            } else {
                token.text.hash(&mut hasher);
            }
        }
        self.constructs.iter().for_each(|it| (it.kind, &it.tokens).hash(&mut hasher));
        hasher.finish()
    }

    /// The width of some tokens, if they stand on one line and it is at most `limit`.
    pub fn flat_width(&self, tokens: Range<usize>, limit: usize) -> Option<usize> {
        let first = tokens.start;
        tokens.into_iter().try_fold(0, |width, index| {
            let token = &self.tokens[index];
            let width = width + token.width() + if index == first { 0 } else { token.spaces };
            (width <= limit && !token.spans_lines() && (index == first || token.breaks == 0)).then_some(width)
        })
    }
}

/// Whether a mistake in `node` leaves the structure around it certain.
fn is_fenced(node: Node) -> bool {
    match node.kind() {
        "section" | "info" => {
            let mut cursor = node.walk();
            node.children(&mut cursor).filter(|child| matches!(child.kind(), "{" | "}")).count() == 2
        }
        kind => matches!(kind, "guarantee" | "assumption" | "signals"),
    }
}
