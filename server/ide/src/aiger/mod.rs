//! Features of `.aag` files.

mod diagnostics;
mod hover;
mod specification;
#[cfg(test)]
mod tests;

use ltlsp_circuit::read::{Netlist, ReadError};
use ltlsp_syntax::Span;
use ltlsp_syntax::limits::{MAX_FILE_BYTES, too_large};
use ropey::Rope;
use rustc_hash::FxHashMap;
pub use specification::specification_of;

/// What a line after the header holds. The numbers are places in the lists of the netlist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Line {
    Input(usize),
    Latch(usize),
    Output(usize),
    Gate(usize),
    /// A name for the entry on this line.
    Symbol(usize),
}

/// One version of an ASCII AIGER file, which may be half typed.
#[derive(Debug)]
pub struct Circuit {
    /// The text that all spans refer to.
    pub text: Rope,
    source: String,
    /// Where each line starts. Lines count from 1 and end at LF, as the reader's do.
    starts: Vec<usize>,
    netlist: Netlist,
    lines: FxHashMap<usize, Line>,
    /// The line that first defines each variable, which is half a literal.
    definitions: FxHashMap<u32, usize>,
}

impl Circuit {
    /// Reads `text`.
    pub fn new(text: Rope) -> Self {
        let is_too_large = text.len_bytes() > MAX_FILE_BYTES;
        let source = if is_too_large { String::new() } else { String::from(&text) };
        let mut netlist = Netlist::parse(source.as_bytes());
        if is_too_large {
            netlist.faults = vec![ReadError { line: 1, message: too_large() }];
        }
        let first = source.len() - source.trim_start_matches('\u{feff}').len();
        let starts = std::iter::once(first).chain(source.match_indices('\n').map(|(end, _)| end + 1)).collect();
        let (mut lines, mut definitions) = (FxHashMap::default(), FxHashMap::default());
        let inputs = netlist.inputs.iter().enumerate().map(|(index, it)| (it.line, it.literal, Line::Input(index)));
        let latches =
            netlist.latches.iter().enumerate().map(|(index, it)| (it.line, it.literals[0], Line::Latch(index)));
        let gates = netlist.gates.iter().enumerate().map(|(index, it)| (it.line, it.literals[0], Line::Gate(index)));
        for (line, literal, holds) in inputs.chain(latches).chain(gates) {
            lines.insert(line, holds);
            definitions.entry(literal / 2).or_insert(line);
        }
        definitions.remove(&0);
        lines.extend(netlist.outputs.iter().enumerate().map(|(index, output)| (output.line, Line::Output(index))));
        lines.extend(netlist.symbols.iter().map(|&[line, named]| (line, Line::Symbol(named))));
        Self { text, source, starts, netlist, lines, definitions }
    }

    /// The header's line, or else the first.
    pub fn header(&self) -> Span {
        self.line(self.netlist.header)
    }

    /// Where the literal at `offset` is defined, or the entry that the name at `offset` is for.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        let line = match self.lines.get(&self.line_of(offset))? {
            &Line::Symbol(named) => named,
            _ => *self.definitions.get(&(self.literal_at(offset)?.1 / 2))?,
        };
        self.words(line).next()
    }

    /// Every mention of the literal at `offset` or of its negation, the definition included, in the order of the text.
    pub fn references(&self, offset: usize) -> Vec<Span> {
        let Some((_, wanted)) = self.literal_at(offset) else { return Vec::new() };
        let entries = (1..=self.starts.len()).filter(|&line| self.holds_literals(line));
        let mentions = |word: &Span| self.source[word.range()].parse::<u32>().is_ok_and(|it| it / 2 == wanted / 2);
        entries.flat_map(|line| self.words(line)).filter(mentions).collect()
    }

    fn holds_literals(&self, line: usize) -> bool {
        !matches!(self.lines.get(&line), None | Some(Line::Symbol(_)))
    }

    fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// A line without the spaces around it. A number that is out of range means the nearest line.
    fn line(&self, number: usize) -> Span {
        let index = number.clamp(1, self.starts.len()) - 1;
        let (start, end) = (self.starts[index], self.starts.get(index + 1).map_or(self.source.len(), |&next| next));
        let text = self.source[start..end].trim_ascii_end();
        (start + text.len() - text.trim_ascii_start().len()..start + text.len()).into()
    }

    fn words(&self, line: usize) -> impl Iterator<Item = Span> {
        let line = self.line(line);
        let pieces = self.source[line.range()].split(|c: char| c.is_ascii_whitespace());
        let spans = pieces.scan(line.start, |next, piece| {
            let start = std::mem::replace(next, *next + piece.len() + 1);
            Some(Span { start, end: start + piece.len() })
        });
        spans.filter(|word| word.start < word.end)
    }

    /// The word that `offset` is in or at the end of, with its place in its line.
    fn word_at(&self, offset: usize) -> Option<(usize, Span)> {
        self.words(self.line_of(offset)).enumerate().find(|(_, word)| (word.start..=word.end).contains(&offset))
    }

    fn literal_at(&self, offset: usize) -> Option<(Span, u32)> {
        let (_, word) = self.word_at(offset).filter(|_| self.holds_literals(self.line_of(offset)))?;
        Some((word, self.source[word.range()].parse().ok()?))
    }

    /// The input, latch or gate that `literal` is or negates.
    fn defined(&self, literal: u32) -> Option<Line> {
        self.lines.get(self.definitions.get(&(literal / 2))?).copied()
    }
}
