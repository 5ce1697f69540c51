//! The lines that an editor may hide. They come from the syntax alone.

use ltlsp_syntax::Span;

use super::comments::adjoin;
use super::symbols::frames;
use crate::Snapshot;

/// Lines that fold into the first of them.
#[derive(Debug, PartialEq, Eq)]
pub struct Fold {
    /// The line that stays, counting from 0.
    pub first: usize,
    /// The last line that goes.
    pub last: usize,
    /// Whether they are comments.
    pub is_comment: bool,
}

/// The blocks, sections, definitions, properties and runs of comments that take several lines, at most one a line.
pub fn folds(snapshot: &Snapshot) -> Vec<Fold> {
    let (syntax, source) = (&snapshot.syntax, snapshot.source());
    let mut code: Vec<Span> = Vec::new();
    for frame in frames(snapshot) {
        // A `}` on a line of its own stays in sight.
        let text = &source[frame.byte_range()];
        let body = text.strip_suffix('}').unwrap_or(text).trim_end();
        code.push((frame.start_byte()..frame.start_byte() + body.len()).into());
    }
    code.extend(syntax.definitions.iter().map(|definition| definition.span));
    code.extend(syntax.enumerations.iter().map(|enumeration| enumeration.span));
    code.extend(syntax.entries.iter().map(|entry| syntax[entry.formula].span));
    let runs = syntax.comments.chunk_by(|&above, below| adjoin(source, above, below.start));
    let comments = runs.map(|run| (run[0].to(run[run.len() - 1]), true));

    let line = |offset| snapshot.text.byte_to_line(offset);
    let mut folds: Vec<_> = (code.into_iter().map(|span| (span, false)).chain(comments))
        .filter(|(span, _)| source[span.range()].contains(['\r', '\n']))
        .map(|(span, is_comment)| Fold { first: line(span.start), last: line(span.end), is_comment })
        .collect();
    folds.sort_unstable_by_key(|fold| (fold.first, std::cmp::Reverse(fold.last)));
    folds.dedup_by_key(|fold| fold.first);
    folds
}
