//! The arguments of the call that is being typed.

use super::comments::comment;
use super::{children, nodes_at};
use crate::Snapshot;
use crate::index::Kind;

/// A function, seen from inside a call to it.
#[derive(Debug, PartialEq, Eq)]
pub struct Signature<'a> {
    /// Its name.
    pub name: &'a str,
    /// The names of its arguments.
    pub arguments: &'a [String],
    /// The argument that the cursor is in. It is past the last if the call has too many.
    pub active: usize,
    /// Its comment, as plain text.
    pub comment: Option<String>,
}

/// The innermost call whose parentheses are open at `offset`.
pub fn signature(snapshot: &Snapshot, offset: usize) -> Option<Signature<'_>> {
    // An unfinished call ends at its last token, so the cursor may be past it.
    let last = snapshot.source()[..offset].trim_end().len().checked_sub(1)?;
    nodes_at(snapshot, last).windows(2).rev().filter(|pair| pair[1].kind() == "arguments").find_map(|pair| {
        let mut typed = children(pair[1]);
        typed.retain(|child| child.end_byte() <= offset);
        let (_, function) = snapshot.index().at(pair[0].start_byte())?;
        let Kind::Function(arguments) = &function.kind else { return None };
        typed.iter().all(|child| child.kind() != ")").then(|| Signature {
            name: &function.name,
            arguments,
            active: typed.iter().filter(|child| child.kind() == ",").count(),
            comment: comment(snapshot, function),
        })
    })
}
