//! From a text to its trees, within the limits.

use std::convert::Infallible;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Tree};

use crate::lower::{self, Group, Previous};
use crate::{Diagnostic, Language, Syntax, foreign, limits};

/// The reports of progress, each for about a hundred steps of tree-sitter, between two questions whether to go on.
const REPORTS_PER_QUESTION: usize = 1024;

/// The typed tree of a text that nobody edits.
pub fn parse(language: Language, text: &str) -> Syntax {
    let Ok(syntax) = parse_while(language, text, || Ok::<(), Infallible>(()));
    syntax
}

/// As [`parse`], but ends with the first error of `proceed`. That is called every few hundredths of a second, and so
/// never for a short text.
pub fn parse_while<E>(language: Language, text: &str, mut proceed: impl FnMut() -> Result<(), E>) -> Result<Syntax, E> {
    let mut answer = Ok(());
    let mut goes_on = || {
        answer = proceed();
        answer.is_ok()
    };
    let syntax = Parser { goes_on: Some(&mut goes_on), ..Parser::new(language) }.finish(text, None, None).syntax;
    answer.map(|()| syntax)
}

/// The result of one parse.
pub(crate) struct Parsed {
    pub syntax: Syntax,
    /// BoSy's JSON, a `.part` file and a text that was refused have none.
    pub tree: Option<Tree>,
    /// What the next parse may copy.
    pub groups: Vec<Group>,
}

/// A parser for one text or, for BoSy, for the formulas in its strings.
pub(crate) struct Parser<'a> {
    language: Language,
    inner: tree_sitter::Parser,
    goes_on: Option<&'a mut dyn FnMut() -> bool>,
    reports: usize,
    has_stopped: bool,
}

impl Parser<'_> {
    pub fn new(language: Language) -> Self {
        let grammar = if language == Language::Tlsf { ltlsp_grammar::TLSF } else { ltlsp_grammar::LTL };
        let mut inner = tree_sitter::Parser::new();
        inner.set_language(&grammar.into()).expect("the generated parsers suit the tree-sitter library");
        Self { language, inner, goes_on: None, reports: 0, has_stopped: false }
    }

    /// Parses and lowers `text`, given what is left of the last time.
    pub fn finish(mut self, text: &str, old: Option<&Tree>, previous: Option<Previous>) -> Parsed {
        let language = self.language;
        let alone = |syntax| Parsed { syntax, tree: None, groups: Vec::new() };
        if let Some(refusal) = limits::refusal(language, text) {
            return alone(Syntax::refused(language, vec![refusal]));
        }
        let parsed = if language == Language::Bosy {
            alone(lower::bosy(text, &mut self))
        } else if language == Language::Partition {
            alone(lower::lower_partition(text))
        } else if let Some(tree) = self.tree(text, old) {
            let lower = if language == Language::Tlsf { lower::tlsf } else { lower::ltl };
            let (syntax, groups) = lower(text, &tree, previous);
            Parsed { syntax, tree: Some(tree), groups }
        } else {
            alone(Syntax::new(language))
        };
        if parsed.syntax.diagnostics.iter().any(Diagnostic::is_error)
            && let Some(refusal) = foreign::diagnose_format(text)
        {
            return alone(Syntax::refused(language, vec![refusal]));
        }
        // Past that limit errors go unrecorded, so nothing else that was lowered can be trusted.
        match limits::too_many_errors(&parsed.syntax.diagnostics) {
            Some(errors) => alone(Syntax::refused(language, errors)),
            None => parsed,
        }
    }

    /// Tree-sitter's tree, unless the caller has had enough.
    pub fn tree(&mut self, text: &str, old: Option<&Tree>) -> Option<Tree> {
        let mut report = || {
            self.reports += 1;
            self.has_stopped = self.has_stopped
                || self.reports.is_multiple_of(REPORTS_PER_QUESTION) && self.goes_on.as_mut().is_some_and(|ask| !ask());
            if self.has_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        report().continue_value()?;
        let mut progress = |_: &ParseState| report();
        let options = ParseOptions::new().progress_callback(&mut progress);
        self.inner.parse_with_options(&mut |at, _| text.as_bytes().get(at..).unwrap_or_default(), old, Some(options))
    }
}
