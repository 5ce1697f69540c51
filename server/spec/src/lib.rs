//! Names, types and parameter expansion: from a [`Syntax`] to a problem whose properties remember their source.

mod expand;
pub mod limits;
mod misspellings;
mod notation;
mod partition;
pub mod print;
mod referents;
mod report;
mod resolve;
mod semantics;
mod specification;
mod words;

use std::path::Path;

pub use expand::Probe;
use ltlsp_logic::{Flavour, Semantics, Timing};
use ltlsp_syntax::{Diagnostic, Language, Syntax};
pub use notation::Notation;
pub use partition::Partition;
pub use referents::{Local, LocalKind, Referent};
pub use specification::{Origin, Specification};

use expand::Grain;
use report::Report;
use resolve::Names;

/// What a specification's meaning depends on, besides its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Context {
    /// Values that replace those of `PARAMETERS`.
    pub parameters: Vec<(String, i64)>,
    /// Signals for a `.ltl` text; the other languages ignore them.
    pub partition: Partition,
    /// The timing, for a text that does not state one. A text that states another has an error.
    pub timing: Option<Timing>,
    /// Whether words are finite, for a text that cannot say so. A TLSF text that says otherwise has an error.
    pub is_finite: bool,
}

impl Context {
    /// What the name of the file `path` says about its text.
    pub fn for_name(path: &Path) -> Self {
        Self { is_finite: path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ltlf")), ..Self::default() }
    }

    /// What the name of the file `path` and the `.part` file beside it say about its text, which is in `language`.
    pub fn for_file(path: &Path, language: Language) -> Self {
        let partition = if language == Language::Ltl { Partition::beside(path) } else { Partition::default() };
        Self { partition, ..Self::for_name(path) }
    }
}

/// All that is known of a text without solving it.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// Present exactly if no diagnostic is an error.
    pub specification: Option<Specification>,
    /// Errors and warnings, those of the syntax included, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// Resolves and expands a parsed text. A mistake costs the entry that holds it, and the rest is still checked.
pub fn analyse(syntax: &Syntax, context: &Context) -> Analysis {
    let Expansion { specification, diagnostics } = Resolution::new(syntax, context).expand(syntax, context);
    Analysis { specification: specification.ok(), diagnostics }
}

/// An [`Analysis`] that keeps what is sound in a text with errors.
#[derive(Debug)]
pub struct Expansion {
    /// The specification or, if a diagnostic is an error, the signals and properties that have none. Those are for
    /// suggestions: their verdict says nothing of the text.
    pub specification: Result<Specification, Specification>,
    /// As in an [`Analysis`].
    pub diagnostics: Vec<Diagnostic>,
}

/// What the names of a text refer to. Its methods take the syntax and the context that it was made from.
#[derive(Debug)]
pub struct Resolution {
    names: Names,
    semantics: Semantics,
    report: Report,
}

impl Resolution {
    /// Resolves every name, those of entries and definitions with errors too.
    pub fn new(syntax: &Syntax, context: &Context) -> Self {
        let mut report = Report::new(&syntax.diagnostics);
        let semantics = semantics::resolve_semantics(syntax, context, &mut report);
        let is_finite = semantics.flavour == Flavour::Finite;
        let names = match syntax.language {
            Language::Tlsf => resolve::resolve(syntax, &mut report),
            Language::Ltl => words::resolve(syntax, &context.partition, is_finite, &mut report),
            Language::Bosy | Language::Partition => {
                words::resolve(syntax, &Partition::default(), is_finite, &mut report)
            }
        };
        Self { names, semantics, report }
    }

    /// Expands the text, as [`analyse`] does.
    pub fn expand(&self, syntax: &Syntax, context: &Context) -> Expansion {
        expand::expand(syntax, self, context, Grain::Entries)
    }

    /// A specification with the same meaning and signals, whose properties are also split under `G` and `X`, after
    /// `->`, and inside functions. `None` if the text has errors, or if so many properties would pass a limit.
    pub fn conjuncts(&self, syntax: &Syntax, context: &Context) -> Option<Specification> {
        expand::expand(syntax, self, context, Grain::Conjuncts).specification.ok()
    }
}
