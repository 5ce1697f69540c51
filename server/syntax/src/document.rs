//! A text that is edited and parsed again.

use std::ops::Range;
use std::sync::Arc;

use tree_sitter::{InputEdit, Point, Tree};

use crate::parse::{Parsed, Parser};
use crate::{Language, Syntax, lower};

/// A source text and what the parser remembers of it.
#[derive(Debug)]
pub struct Document {
    language: Language,
    text: String,
    /// The last parse, told of every edit since.
    tree: Option<Tree>,
    /// The last lowering.
    memory: Option<lower::Memory>,
    /// How many bytes at the start and at the end of the text no edit has touched since then.
    untouched: [usize; 2],
}

impl Document {
    /// A document that has not been parsed yet.
    pub fn new(language: Language, text: String) -> Self {
        Self { language, text, tree: None, memory: None, untouched: [0; 2] }
    }

    /// Its current text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The tree of the last parse. BoSy's JSON and a text that was refused have none.
    pub fn tree(&self) -> Option<&Tree> {
        self.tree.as_ref()
    }

    /// Replaces a range of bytes, which must lie on character boundaries. It does not parse.
    pub fn edit(&mut self, range: Range<usize>, replacement: &str) {
        if let Some(tree) = &mut self.tree {
            let start_position = advance(Point::default(), &self.text[..range.start]);
            tree.edit(&InputEdit {
                start_byte: range.start,
                old_end_byte: range.end,
                new_end_byte: range.start + replacement.len(),
                start_position,
                old_end_position: advance(start_position, &self.text[range.clone()]),
                new_end_position: advance(start_position, replacement),
            });
        }
        self.untouched = [self.untouched[0].min(range.start), self.untouched[1].min(self.text.len() - range.end)];
        self.text.replace_range(range, replacement);
    }

    /// Parses the text, reusing what the edits since the last parse left alone.
    pub fn parse(&mut self) -> Arc<Syntax> {
        let previous = lower::Previous { memory: self.memory.as_ref(), untouched: self.untouched };
        let Parsed { syntax, tree, groups } =
            Parser::new(self.language).finish(&self.text, self.tree.as_ref(), Some(previous));
        let syntax = Arc::new(syntax);
        self.memory = Some(lower::Memory { syntax: Arc::clone(&syntax), groups, text_length: self.text.len() });
        (self.tree, self.untouched) = (tree, [self.text.len(); 2]);
        syntax
    }
}

/// The position after `text`, if it starts at `start`.
fn advance(start: Point, text: &str) -> Point {
    match text.rfind('\n') {
        Some(last) => Point::new(start.row + text.bytes().filter(|&byte| byte == b'\n').count(), text.len() - last - 1),
        None => Point::new(start.row, start.column + text.len()),
    }
}
