//! Growing a selection along the real grouping.

use ltlsp_syntax::Span;

use super::nodes_at;
use crate::Snapshot;

/// Clients read the answer by recursion, and a long chain of `&&` nests once for each operand. So only this many of
/// the innermost and of the outermost spans are kept.
const INNER: usize = 48;
const OUTER: usize = 8;

/// The stretches around `offset`, outermost first; at least one.
pub fn selections(snapshot: &Snapshot, offset: usize) -> Vec<Span> {
    let inside = snapshot.index().at(offset).map_or(offset, |(name, _)| name.start);
    let mut spans: Vec<Span> = nodes_at(snapshot, inside).iter().map(|node| node.byte_range().into()).collect();
    spans.insert(0, (0..snapshot.source().len()).into());
    spans.retain(|span| (span.start..=span.end).contains(&offset));
    spans.dedup();
    if spans.len() > OUTER + INNER {
        spans.drain(OUTER..spans.len() - INNER);
    }
    spans
}
