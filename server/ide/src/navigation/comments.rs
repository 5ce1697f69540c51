//! Which comment describes a declaration.

use ltlsp_syntax::Span;

use super::abridged;
use crate::Snapshot;
use crate::index::{Declaration, Kind};

const LONGEST: usize = 1_000;

/// The comment after a declaration on its line, or else the comment lines directly above it, without their markers.
pub(super) fn comment(snapshot: &Snapshot, declaration: &Declaration) -> Option<String> {
    declaration.span.filter(|_| !matches!(declaration.kind, Kind::Local(..)))?;
    let (source, comments, extent) = (snapshot.source(), &snapshot.syntax.comments, declaration.extent);
    let next = comments[comments.partition_point(|comment| comment.start < extent.end)..].first();
    let mut found: Vec<Span> = next.copied().into_iter().collect();
    found.retain(|comment| source[extent.end..comment.start].chars().all(|c| matches!(c, ' ' | '\t' | ';' | ',')));
    if found.is_empty() {
        let mut start = extent.start;
        for &comment in comments[..comments.partition_point(|comment| comment.end <= extent.start)].iter().rev() {
            if !adjoin(source, comment, start) {
                break;
            }
            start = comment.start;
            found.push(comment);
        }
    }
    let lines = found.iter().rev().flat_map(|comment| source[comment.range()].split(['\r', '\n']));
    let words: Vec<_> = lines.map(without_markers).collect();
    Some(abridged(&words.join(" "), LONGEST)).filter(|text| !text.is_empty())
}

/// Whether `comment` starts its line, and no text or empty line stands between it and the offset `next`.
pub(super) fn adjoin(source: &str, comment: Span, next: usize) -> bool {
    let before = source[..comment.start].trim_end_matches([' ', '\t', '\u{feff}']);
    let between = source[comment.end..next].trim_matches([' ', '\t']);
    (before.is_empty() || before.ends_with(['\r', '\n'])) && matches!(between, "" | "\n" | "\r" | "\r\n")
}

fn without_markers(line: &str) -> &str {
    let line = line.trim();
    let line = line.strip_suffix("*/").unwrap_or(line);
    let marker = ["///", "//", "/**", "/*", "* ", "#"].iter().find_map(|marker| line.strip_prefix(marker));
    marker.unwrap_or(line)
}
