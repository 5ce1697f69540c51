//! The typed tree of all three languages. Expressions live in one arena, so no depth can overflow a `Drop`.

mod expression;
mod items;

pub use expression::{Arithmetic, Binder, Domain, Expr, Fold, Infix, Junction, Kind, Measure, SetOperator};
use indexmap::IndexSet;
pub use items::{Braced, Clause, Definition, Entry, Enumeration, Port, Shape, Variant};
use ltlsp_logic::{Player, Semantics, Timing};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::limits::SYNTAX_ERRORS;
use crate::{Diagnostic, Language, Span};

/// A spelling. Read it with `syntax[symbol]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl Symbol {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// One occurrence of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    /// How it is spelt.
    pub symbol: Symbol,
    /// Where it stands.
    pub span: Span,
}

/// An expression. Read it with `syntax[id]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ExprId(u32);

impl ExprId {
    pub(crate) fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// A dense index into [`Syntax::expressions`], for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The typed tree of one text, with its syntax errors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Syntax {
    /// The language of the text.
    pub language: Language,
    /// TLSF's `TITLE`, or nothing.
    pub title: String,
    /// TLSF's `DESCRIPTION`, or nothing.
    pub description: String,
    /// How the text is to be read.
    pub semantics: Semantics,
    /// TLSF's `TARGET`, and where its value stands.
    pub target: Option<(Timing, Span)>,
    /// The winner that a `//STATUS` comment claims, and where it does.
    pub status: Option<(Player, Span)>,
    /// A short span that stands for the whole specification.
    pub anchor: Span,
    /// Parameters, constants and functions.
    pub definitions: Vec<Definition>,
    /// The enumerations that have no syntax error.
    pub enumerations: Vec<Enumeration>,
    /// The declarations that have no syntax error.
    pub ports: Vec<Port>,
    /// The players that have an `.inputs` or `.outputs` line, even an empty one.
    pub listed: Vec<Player>,
    /// The properties.
    pub entries: Vec<Entry>,
    /// The blocks and sections, in the order in which they end.
    pub outline: Vec<Braced>,
    /// Every comment.
    pub comments: Vec<Span>,
    /// Names that broken text may have meant to declare. Not finding them is no further error.
    pub doubtful: FxHashSet<Symbol>,
    /// The syntax errors.
    pub diagnostics: Vec<Diagnostic>,
    pub(crate) expressions: Vec<Expr>,
    pub(crate) symbols: IndexSet<Box<str>, FxBuildHasher>,
}

impl Syntax {
    pub(crate) fn new(language: Language) -> Self {
        Self {
            language,
            title: String::new(),
            description: String::new(),
            semantics: Semantics::default(),
            target: None,
            status: None,
            anchor: Span::default(),
            definitions: Vec::new(),
            enumerations: Vec::new(),
            ports: Vec::new(),
            listed: Vec::new(),
            entries: Vec::new(),
            outline: Vec::new(),
            comments: Vec::new(),
            doubtful: FxHashSet::default(),
            diagnostics: Vec::new(),
            expressions: Vec::new(),
            symbols: IndexSet::default(),
        }
    }

    /// The tree of a text that is not read, or not to its end, for these reasons.
    pub(crate) fn refused(language: Language, diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, ..Self::new(language) }
    }

    /// The arena. It also holds parts that lowering took apart, such as the comparisons of a binder.
    pub fn expressions(&self) -> &[Expr] {
        &self.expressions
    }

    /// `id` without the parentheses around it.
    #[inline]
    pub fn bare(&self, mut id: ExprId) -> ExprId {
        while let Kind::Parenthesized(inner) = self[id].kind {
            id = inner;
        }
        id
    }

    /// `root` and all inside it, each before its operands.
    pub fn walk(&self, root: ExprId) -> impl Iterator<Item = ExprId> {
        let mut stack = vec![root];
        std::iter::from_fn(move || stack.pop().inspect(|&id| stack.extend(self[id].kind.operands().rev())))
    }

    /// The name that `id` is, if it is one.
    #[inline]
    pub fn name(&self, id: ExprId) -> Option<Name> {
        let Expr { kind: Kind::Name(symbol) | Kind::Quoted(symbol), span } = self[id] else { return None };
        Some(Name { symbol, span })
    }

    /// The symbol of a spelling that occurs in the text.
    pub fn symbol(&self, spelling: &str) -> Option<Symbol> {
        self.symbols.get_index_of(spelling).map(|index| Symbol(index as u32))
    }

    pub(crate) fn add(&mut self, kind: Kind, span: Span) -> ExprId {
        self.expressions.push(Expr { kind, span });
        ExprId::at(self.expressions.len() - 1)
    }

    /// Records errors, up to one past their limit.
    pub(crate) fn report(&mut self, errors: impl IntoIterator<Item = Diagnostic>) {
        let room = (SYNTAX_ERRORS + 1).saturating_sub(self.diagnostics.len());
        self.diagnostics.extend(errors.into_iter().take(room));
    }

    pub(crate) fn intern(&mut self, spelling: &str) -> Symbol {
        let spelling = crate::composed(spelling);
        self.symbol(&spelling).unwrap_or_else(|| Symbol(self.symbols.insert_full(spelling.into()).0 as u32))
    }
}

impl std::ops::Index<ExprId> for Syntax {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.expressions[id.index()]
    }
}

impl std::ops::Index<Symbol> for Syntax {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.symbols[symbol.index()]
    }
}
