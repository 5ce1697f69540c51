//! Reading a specification: hover, symbols, and moving about.
//!
//! Definitions and references need no module: they are [`Index::at`](crate::index::Index::at).

mod class;
mod comments;
mod folding;
mod glossary;
mod grouping;
mod hover;
mod page;
mod property;
mod rename;
mod selection;
mod semantic_tokens;
mod signature;
mod symbols;

pub use folding::{Fold, folds};
pub use hover::hover;
use ltlsp_syntax::tree_sitter::Node;
pub use page::Hover;
pub use rename::{Renaming, rename, rename_target};
pub use selection::selections;
pub use semantic_tokens::{Token, TokenKind, semantic_tokens};
pub use signature::{Signature, signature};
pub use symbols::{Symbol, SymbolKind, outline};

use crate::Snapshot;

/// The nodes that hold the byte at `offset`, outermost first.
fn nodes_at(snapshot: &Snapshot, offset: usize) -> Vec<Node<'_>> {
    let Some(tree) = snapshot.tree() else { return Vec::new() };
    let (mut cursor, mut nodes) = (tree.walk(), vec![tree.root_node()]);
    while cursor.goto_first_child_for_byte(offset).is_some() && cursor.node().start_byte() <= offset {
        nodes.push(cursor.node());
    }
    nodes
}

/// The children of a node, tokens and comments included.
fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// In `.ltl`, the operators that are run together with the name that starts at `offset`.
fn run_before(snapshot: &Snapshot, offset: usize) -> std::ops::Range<usize> {
    match snapshot.language() {
        ltlsp_syntax::Language::Ltl => snapshot.source()[..offset].trim_end_matches(['F', 'G', 'X']).len()..offset,
        _ => offset..offset,
    }
}

/// `text` on one line, with `…` for what passes `limit` bytes.
fn abridged(text: &str, limit: usize) -> String {
    let mut line = String::new();
    for word in text.split_whitespace() {
        line += if line.is_empty() { "" } else { " " };
        line += word;
        if line.len() > limit {
            line.truncate(line.floor_char_boundary(limit));
            return line + "…";
        }
    }
    line
}
