//! Semantic tokens. Inputs and outputs differ in a standard type, so that any theme can tell them apart.

use ltlsp_ide::navigation::{self as ide, TokenKind};
use ltlsp_logic::Player;
use ltlsp_syntax::Span;
use tower_lsp_server::ls_types::*;

use super::columns;
use crate::lsp::context::Context;
use crate::lsp::limits::MOST_TOKENS;

const TYPES: [(TokenKind, SemanticTokenType); 8] = [
    (TokenKind::Signal(Player::Environment), SemanticTokenType::VARIABLE),
    (TokenKind::Signal(Player::System), SemanticTokenType::PROPERTY),
    (TokenKind::Constant, SemanticTokenType::MACRO),
    (TokenKind::Function, SemanticTokenType::FUNCTION),
    (TokenKind::Enumeration, SemanticTokenType::ENUM),
    (TokenKind::Variant, SemanticTokenType::ENUM_MEMBER),
    (TokenKind::Local, SemanticTokenType::PARAMETER),
    (TokenKind::Operators, SemanticTokenType::OPERATOR),
];
const MODIFIERS: [&str; 4] = ["declaration", "readonly", "input", "output"];

/// The bits of the [`MODIFIERS`] that a token has.
fn modifiers(token: ide::Token) -> u32 {
    let [is_input, is_output] = [Player::Environment, Player::System].map(|it| token.kind == TokenKind::Signal(it));
    [token.declares, is_input, is_input, is_output].into_iter().rev().fold(0, |bits, has| bits << 1 | u32::from(has))
}

pub fn options() -> SemanticTokensOptions {
    let legend = SemanticTokensLegend {
        token_types: TYPES.map(|(_, name)| name).into(),
        token_modifiers: MODIFIERS.map(SemanticTokenModifier::new).into(),
    };
    SemanticTokensOptions {
        legend,
        range: Some(true),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    }
}

pub fn semantic_tokens(context: &Context, _: SemanticTokensParams) -> Option<SemanticTokensResult> {
    Some(encode(context, (0..context.snapshot.source().len()).into()).into())
}

pub fn semantic_tokens_in(context: &Context, params: SemanticTokensRangeParams) -> Option<SemanticTokensRangeResult> {
    Some(encode(context, context.convert.span(params.range)).into())
}

fn encode(Context { snapshot, convert, .. }: &Context, visible: Span) -> SemanticTokens {
    let source = snapshot.source();
    let (mut line, mut previous) = (0, 0);
    let encode = |token: ide::Token| {
        let passed = &source[std::mem::replace(&mut previous, token.span.start)..token.span.start];
        // Counting along a line is much cheaper than looking a position up.
        let (delta_line, delta_start) = if passed.contains(['\r', '\n']) {
            let position = convert.position(token.span.start);
            (position.line - std::mem::replace(&mut line, position.line), position.character)
        } else {
            (0, columns(passed, convert.encoding))
        };
        SemanticToken {
            delta_line,
            delta_start,
            length: columns(&source[token.span.range()], convert.encoding),
            token_type: TYPES.iter().position(|(kind, _)| *kind == token.kind).expect("each kind has a type") as u32,
            token_modifiers_bitset: modifiers(token),
        }
    };
    SemanticTokens {
        result_id: None,
        data: ide::semantic_tokens(snapshot, visible).into_iter().take(MOST_TOKENS).map(encode).collect(),
    }
}
