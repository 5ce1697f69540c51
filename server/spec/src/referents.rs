//! What an editor may ask about names.

use ltlsp_logic::{Declaration, Signal};
use ltlsp_syntax::Span;
use ltlsp_syntax::tree::Name;

use crate::Resolution;
use crate::resolve::Meaning;
use crate::words::Atom;

/// What binds a local name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    /// The head of a function.
    Argument,
    /// A big operator.
    Binder,
    /// The pattern after a `~`.
    Pattern,
}

/// A name that holds only in a part of one entry or definition.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    /// Where it is bound.
    pub name: Name,
    /// By what.
    pub kind: LocalKind,
    /// Where it holds.
    pub scope: Span,
    /// Whether its entry or definition has a syntax error, so that the scope may be meant to go on.
    pub unfinished: bool,
}

/// What a name in a formula stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    /// The TLSF declaration whose name starts at this offset.
    Declared(usize),
    /// One of [`Resolution::signals`], after so many letters that are operators.
    Signal(Signal, usize),
}

impl Resolution {
    /// The referent of each of [`Syntax::expressions`](ltlsp_syntax::Syntax::expressions), if it has one.
    pub fn referents(&self) -> impl Iterator<Item = Option<Referent>> {
        self.names.meanings.iter().enumerate().map(|(index, meaning)| match *meaning {
            Meaning::Word { operators, atom: Atom::Signal(signal) } => {
                Some(Referent::Signal(signal, operators as usize))
            }
            _ => Some(Referent::Declared((*self.names.declared_at.get(index)?)? as usize)),
        })
    }

    /// The arguments, binders and pattern names of a TLSF text.
    pub fn locals(&self) -> &[Local] {
        &self.names.locals
    }

    /// The signals of a `.ltl` or BoSy text: those of its `.part` file, its own, and then the implied ones.
    pub fn signals(&self) -> &[Declaration] {
        &self.names.signals
    }
}
