//! The diagnostics of one analysis.

use ltlsp_syntax::{Code, Diagnostic, Span, closest};
use rustc_hash::FxHashSet;

use crate::limits;

/// Looking for the name that was meant reads all names, so mistakes get a suggestion until this many have been read.
const CANDIDATES: usize = 10_000;

/// The passes find their mistakes in different orders, so more are kept than shown.
const KEPT: usize = 20 * limits::DIAGNOSTICS;

#[derive(Clone, Debug)]
pub(crate) struct Report {
    diagnostics: Vec<Diagnostic>,
    /// A function's body is evaluated many times, but each of its mistakes is reported once.
    seen: FxHashSet<(Span, Code, String)>,
    has_errors: bool,
    candidates: usize,
}

impl Report {
    pub fn new(known: &[Diagnostic]) -> Self {
        Self {
            diagnostics: known.to_vec(),
            seen: FxHashSet::default(),
            has_errors: known.iter().any(Diagnostic::is_error),
            candidates: 0,
        }
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.has_errors |= diagnostic.is_error();
        if self.diagnostics.len() < KEPT
            && self.seen.insert((diagnostic.span, diagnostic.code, diagnostic.message.clone()))
        {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// The one of `known` that `name` most likely misspells, while [`CANDIDATES`] allows the search.
    pub fn find_closest<'a>(&mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let may_look = self.candidates < CANDIDATES;
        closest(name, known.into_iter().take_while(|_| may_look).inspect(|_| self.candidates += 1))
    }

    /// Reports an undeclared name, with the nearest of `known` or else `advice`.
    pub fn undeclared<'a>(&mut self, name: &str, span: Span, known: impl IntoIterator<Item = &'a str>, advice: &str) {
        let meant = self.find_closest(name, known);
        let advice = meant.map_or(advice.to_owned(), |meant| format!("did you mean `{meant}`?"));
        self.add(Diagnostic::new(Code::UnknownName, span, format!("`{name}` is not declared")).advise(advice));
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        if let Some(next) = self.diagnostics.get(limits::DIAGNOSTICS) {
            let message = format!("the findings from here on are left out, past the limit of {}", limits::DIAGNOSTICS);
            let mut rest = Diagnostic::new(Code::Limit, next.span, message);
            rest.severity = if self.has_errors { rest.severity } else { next.severity };
            self.diagnostics.truncate(limits::DIAGNOSTICS);
            self.diagnostics.push(rest);
        }
        self.diagnostics
    }
}

/// The error for the declaration that passes [`limits::SIGNALS`].
pub(crate) fn too_many_signals(name: &str, span: Span) -> Diagnostic {
    let message = format!("with `{name}`, there are more signals than the limit of {}", limits::SIGNALS);
    Diagnostic::new(Code::Limit, span, message).advise("use fewer signals, or narrower buses")
}
