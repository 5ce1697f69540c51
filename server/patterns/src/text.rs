//! Shapes as text. The parentheses are such that TLSF and `.ltl` group a shape alike, although their precedences differ.

use std::fmt;

use ltlsp_logic::{Binary, Player, Unary};

use crate::{Shape, Slot};

/// One token of a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    /// `(`
    Open,
    /// `)`
    Close,
    /// `&&`
    And,
    /// `||`
    Or,
    /// A prefix operator.
    Unary(Unary),
    /// An infix operator.
    Binary(Binary),
    /// A placeholder.
    Slot(Slot),
}

/// The spelling that both languages have for each token.
const SPELLINGS: [(&str, Token); 13] = [
    ("(", Token::Open),
    (")", Token::Close),
    ("&&", Token::And),
    ("||", Token::Or),
    ("!", Token::Unary(Unary::Not)),
    ("X", Token::Unary(Unary::Next)),
    ("F", Token::Unary(Unary::Finally)),
    ("G", Token::Unary(Unary::Globally)),
    ("->", Token::Binary(Binary::Implies)),
    ("<->", Token::Binary(Binary::Iff)),
    ("U", Token::Binary(Binary::Until)),
    ("W", Token::Binary(Binary::WeakUntil)),
    ("R", Token::Binary(Binary::Release)),
];

/// A part of a shape's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// An operator, a parenthesis or a space.
    Text(&'static str),
    /// A placeholder.
    Slot(Slot),
}

impl Token {
    /// Whether a space belongs between this token and the next.
    pub fn is_apart_from(self, next: Self) -> bool {
        !matches!(self, Self::Open | Self::Unary(Unary::Not)) && next != Self::Close
    }

    /// Some tokens, with the spaces between them.
    pub fn pieces(tokens: &[Self]) -> impl Iterator<Item = Piece> {
        tokens.iter().enumerate().flat_map(|(index, &token)| {
            let space = (index > 0 && tokens[index - 1].is_apart_from(token)).then_some(Piece::Text(" "));
            let piece = match token {
                Self::Slot(slot) => Some(Piece::Slot(slot)),
                _ => SPELLINGS.iter().find(|known| known.1 == token).map(|known| Piece::Text(known.0)),
            };
            space.into_iter().chain(piece)
        })
    }

    /// Some tokens as text, with what `name` gives for each placeholder.
    pub fn text(tokens: &[Self], mut name: impl FnMut(Slot) -> String) -> String {
        let mut text = String::new();
        for piece in Self::pieces(tokens) {
            match piece {
                Piece::Text(fixed) => text += fixed,
                Piece::Slot(slot) => text += &name(slot),
            }
        }
        text
    }
}

impl Shape {
    /// Its text in TLSF and in `.ltl`, with `names[k]` in placeholder k. The names must be spelt for the language.
    pub fn text(&self, names: &[impl AsRef<str>]) -> String {
        Token::text(&self.tokens(), |slot| names[slot.index].as_ref().to_owned())
    }

    /// Its tokens.
    pub fn tokens(&self) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.write(false, &mut tokens);
        tokens
    }

    /// Its tokens as they stand after a prefix operator or a big operator.
    pub fn operand_tokens(&self) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.write(!self.is_operand(), &mut tokens);
        tokens
    }

    /// Whether it can follow a prefix operator without parentheses.
    pub(crate) fn is_operand(&self) -> bool {
        self.operands().len() < 2
    }

    fn write(&self, is_enclosed: bool, tokens: &mut Vec<Token>) {
        tokens.extend(is_enclosed.then_some(Token::Open));
        let token = match *self {
            Self::Slot(slot) => Token::Slot(slot),
            Self::Unary(operator, _) => Token::Unary(operator),
            Self::Binary(operator, _) => Token::Binary(operator),
            Self::And(_) => Token::And,
            Self::Or(_) => Token::Or,
        };
        tokens.extend(self.is_operand().then_some(token));
        for (index, operand) in self.operands().iter().enumerate() {
            tokens.extend((index > 0).then_some(token));
            let binds_tighter = matches!(token, Token::Binary(Binary::Implies | Binary::Iff))
                && matches!(operand, Self::And(_) | Self::Or(_));
            operand.write(!operand.is_operand() && !binds_tighter, tokens);
        }
        tokens.extend(is_enclosed.then_some(Token::Close));
    }

    /// Reads what [`fmt::Display`] writes.
    pub fn parse(text: &str) -> Option<Self> {
        let spaced = text.replace('(', "( ").replace(')', " )").replace('!', "! ");
        Self::from_tokens(spaced.split(' ').map(token).collect::<Option<_>>()?)
    }

    /// Reads the tokens of a shape, which may have more parentheses than it needs.
    pub(crate) fn from_tokens(mut tokens: Vec<Token>) -> Option<Self> {
        tokens.reverse();
        formula(&mut tokens).filter(|_| tokens.is_empty())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = |slot: Slot| format!("{}{}", if slot.role == Player::System { 'o' } else { 'i' }, slot.index);
        formatter.write_str(&Token::text(&self.tokens(), name))
    }
}

fn token(word: &str) -> Option<Token> {
    let (role, digits) = match word.split_at_checked(1)? {
        ("i", digits) => (Player::Environment, digits),
        ("o", digits) => (Player::System, digits),
        _ => return SPELLINGS.iter().find(|known| known.0 == word).map(|known| known.1),
    };
    Some(Token::Slot(Slot { index: digits.parse().ok()?, role }))
}

/// The next token is the last of `tokens`, here and below.
fn formula(tokens: &mut Vec<Token>) -> Option<Shape> {
    let left = chain(tokens)?;
    let Some(&Token::Binary(operator)) = tokens.last() else { return Some(left) };
    tokens.pop();
    Some(Shape::Binary(operator, Box::new([left, chain(tokens)?])))
}

fn chain(tokens: &mut Vec<Token>) -> Option<Shape> {
    let first = operand(tokens)?;
    let Some(&junction @ (Token::And | Token::Or)) = tokens.last() else { return Some(first) };
    let mut operands = vec![first];
    while tokens.pop_if(|token| *token == junction).is_some() {
        operands.push(operand(tokens)?);
    }
    Shape::junction(junction == Token::And, operands)
}

fn operand(tokens: &mut Vec<Token>) -> Option<Shape> {
    match tokens.pop()? {
        Token::Slot(slot) => Some(Shape::Slot(slot)),
        Token::Unary(operator) => Some(operand(tokens)?.under(operator)),
        Token::Open => formula(tokens).filter(|_| tokens.pop() == Some(Token::Close)),
        _ => None,
    }
}
