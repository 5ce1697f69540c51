//! From tree-sitter's tree to the typed tree, in one pass with one cursor.
//!
//! The grammars accept every text, so all syntax errors are found here.

mod bosy;
mod expression;
mod faults;
mod info;
mod ltl;
mod partition;
mod regroup;
mod reuse;
mod sections;
mod tlsf;
mod word_operators;

pub(crate) use bosy::bosy;
pub(crate) use ltl::ltl;
pub(crate) use partition::lower_partition;
pub(crate) use reuse::{Group, Memory, Previous};
pub(crate) use tlsf::tlsf;

use ltlsp_logic::Player;
use tree_sitter::{Node, Tree, TreeCursor};

use crate::tree::{ExprId, Kind, Name, Symbol};
use crate::{Code, Diagnostic, Span, Syntax, operators};

/// A child of a node, lowered.
#[derive(Clone, Copy)]
enum Part<'a> {
    Expr(ExprId),
    /// The kind of a token, and its place.
    Token(&'a str, Span),
}

struct Lowering<'a> {
    text: &'a str,
    cursor: TreeCursor<'a>,
    syntax: &'a mut Syntax,
    /// The children of all the nodes that are being lowered, outermost first.
    parts: Vec<Part<'a>>,
    /// Those nodes.
    open: Vec<expression::Open<'a>>,
    /// What is missing from the current item. Only its neighbours tell which of these are worth reporting.
    gaps: Vec<faults::Gap>,
    /// The stretches of text whose names are doubtful.
    doubted: Vec<Span>,
    /// Whether a comment runs to the end of the text.
    cut_off: bool,
    /// `None` for a text that will not be edited.
    previous: Option<Previous<'a>>,
    /// For each symbol of the previous lowering, its number in this one, once it has been met.
    renamed: Vec<Option<Symbol>>,
    /// What the next lowering may copy.
    groups: Vec<Group>,
}

impl<'a> Lowering<'a> {
    fn new(text: &'a str, tree: &'a Tree, syntax: &'a mut Syntax, previous: Option<Previous<'a>>) -> Self {
        let (parts, open, gaps, doubted, renamed, groups) = Default::default();
        Self {
            text,
            cursor: tree.walk(),
            syntax,
            parts,
            open,
            gaps,
            doubted,
            cut_off: false,
            previous,
            renamed,
            groups,
        }
    }

    /// Calls `visit` with the cursor at each child of its node, apart from comments.
    fn children(&mut self, mut visit: impl FnMut(&mut Self, Node<'a>)) {
        if !self.cursor.goto_first_child() {
            return;
        }
        loop {
            let node = self.cursor.node();
            if node.is_extra() {
                self.comment(node)
            } else {
                visit(self, node)
            }
            if !self.cursor.goto_next_sibling() {
                break;
            }
        }
        self.cursor.goto_parent();
    }

    fn comment(&mut self, node: Node) {
        let span = span(node);
        self.syntax.comments.push(span);
        if node.kind() == "unclosed_comment" {
            self.cut_off = true;
            let opener = (span.start..span.start + 2).into();
            let depth_limit = if self.is_tlsf() { "" } else { ", to a depth of at most 8" };
            let advice = format!("end it with `*/`; comments nest{depth_limit}, so each `/*` needs one");
            self.error(opener, "this comment is never closed", advice);
        }
        let claim = self.source(span).strip_prefix("//").and_then(|rest| rest.trim_start().strip_prefix("STATUS"));
        if let Some(claim) = claim.and_then(|rest| rest.trim_start().strip_prefix(':')).map(str::trim_start) {
            let word = claim.trim_end();
            let start = span.end - claim.len();
            let verdicts = [("realizable", Player::System), ("unrealizable", Player::Environment)];
            let winner = verdicts.into_iter().find(|(verdict, _)| word.eq_ignore_ascii_case(verdict));
            self.syntax.status = winner.map(|(_, winner)| (winner, (start..start + word.len()).into()));
        }
    }

    fn source(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    fn name(&mut self, span: Span) -> Name {
        Name { symbol: self.syntax.intern(self.source(span)), span }
    }

    /// Whether a line ends between two places.
    fn breaks_line(&self, before: Span, after: Span) -> bool {
        self.text[before.end.min(after.start)..after.start].contains(['\r', '\n'])
    }

    fn error(&mut self, span: Span, message: impl Into<String>, advice: impl Into<String>) {
        self.report(Diagnostic::new(Code::Syntax, span, message).advise(advice));
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.report_all([diagnostic]);
    }

    fn report_all(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.syntax.report(diagnostics);
    }

    /// Records the doubtful names, and makes sure that a tree with an error node never passes. It gives the groups.
    fn finish(mut self) -> Vec<Group> {
        self.doubted.sort_unstable();
        self.doubted.dedup_by(|inner, outer| inner.end <= outer.end);
        for expr in self.syntax.expressions.iter().take_while(|_| !self.doubted.is_empty()) {
            if let Kind::Name(symbol) | Kind::Quoted(symbol) = expr.kind
                && let Some(last) = self.doubted.partition_point(|span| span.start <= expr.span.start).checked_sub(1)
                && expr.span.start < self.doubted[last].end
            {
                self.syntax.doubtful.insert(symbol);
            }
        }
        if self.cursor.node().has_error() {
            while !self.cursor.node().is_error() && self.cursor.goto_first_child() {
                while !self.cursor.node().has_error() && self.cursor.goto_next_sibling() {}
            }
            self.error(span(self.cursor.node()), "this text cannot be read", "look for a stray character");
        }
        self.groups
    }
}

fn span(node: Node) -> Span {
    node.byte_range().into()
}

/// The start of `text`, short enough to stand in a message.
fn excerpt(text: &str) -> String {
    let line = text.split(['\r', '\n']).next().unwrap_or_default();
    let shown = &line[..line.floor_char_boundary(24)];
    if shown.len() < text.len() { format!("`{shown}...`") } else { format!("`{shown}`") }
}
