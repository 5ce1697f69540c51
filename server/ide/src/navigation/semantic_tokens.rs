//! The colours that only the declarations can decide. The editors' grammars do the rest.

use ltlsp_logic::Player;
use ltlsp_syntax::Span;

use super::run_before;
use crate::Snapshot;
use crate::index::Kind;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A signal or bus that this player drives.
    Signal(Player),
    /// A parameter or a constant.
    Constant,
    /// A function.
    Function,
    /// An enumeration.
    Enumeration,
    /// A value of an enumeration.
    Variant,
    /// An argument, binder or pattern name.
    Local,
    /// The `GF` of `GFa`.
    Operators,
}

/// A stretch of one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Where it is.
    pub span: Span,
    /// What it is.
    pub kind: TokenKind,
    /// Whether it declares its name.
    pub declares: bool,
}

/// The tokens of the names that overlap `visible`, in the order of the text.
pub fn semantic_tokens(snapshot: &Snapshot, visible: Span) -> Vec<Token> {
    let index = snapshot.index();
    let first = index.mentions.partition_point(|mention| mention.span.end <= visible.start);
    let mentions = index.mentions[first..].iter().take_while(|mention| mention.span.start < visible.end);
    let mut tokens: Vec<Token> = Vec::new();
    for mention in mentions.filter(|_| snapshot.has_roles()) {
        let declaration = &index.declarations[mention.declaration];
        let kind = match declaration.kind {
            Kind::Signal(driver) | Kind::Bus { driver, .. } => TokenKind::Signal(driver),
            Kind::Parameter(_) | Kind::Constant => TokenKind::Constant,
            Kind::Function(_) => TokenKind::Function,
            Kind::Enumeration => TokenKind::Enumeration,
            Kind::Variant(_) => TokenKind::Variant,
            Kind::Local(..) => TokenKind::Local,
        };
        let run = run_before(snapshot, mention.span.start);
        if !run.is_empty() && tokens.last().is_none_or(|last| last.span.end <= run.start) {
            tokens.push(Token { span: run.into(), kind: TokenKind::Operators, declares: false });
        }
        tokens.push(Token { span: mention.span, kind, declares: declaration.span == Some(mention.span) });
    }
    tokens
}
