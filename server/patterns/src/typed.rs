//! The start of a property, as its author has typed it so far.

use ltlsp_logic::{Player, Unary};
use ltlsp_syntax::operators;
use ltlsp_syntax::tree::{Infix, Junction};

use crate::shape::position_or_push;
use crate::{Slot, Token};

/// The most tokens that a pattern is fitted to.
const LONGEST: usize = 64;

/// The tokens of an unfinished property.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Typed {
    /// The tokens, without the big conjunctions at the start.
    pub tokens: Vec<Token>,
    /// The text in each placeholder: `req`, `r[i]`, `mode == Idle` or `value(bus, 2)`.
    pub atoms: Vec<String>,
    /// Whether it starts with a big conjunction, which covers only one operand.
    pub is_quantified: bool,
}

impl Typed {
    /// Reads a text without comments, unless no pattern can start with it. `role` knows the declared signals and buses.
    pub fn read(text: &str, role: impl Fn(&str) -> Option<Player>) -> Option<Self> {
        let mut typed = Self::default();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let length = typed.take(rest, &role).filter(|_| typed.tokens.len() <= LONGEST)?;
            rest = rest[length..].trim_start();
        }
        Some(typed)
    }

    /// Takes what `text` starts with, and returns its length.
    fn take(&mut self, text: &str, role: &impl Fn(&str) -> Option<Player>) -> Option<usize> {
        let binders = ["&&", "AND", "FORALL"].iter().find_map(|fold| text.strip_prefix(fold)).map(str::trim_start);
        if let Some(binders) = binders.filter(|binders| binders.starts_with('[') && !binders.starts_with("[]")) {
            self.is_quantified = true;
            let is_outermost = self.tokens.iter().all(|&token| token == Token::Unary(Unary::Globally));
            return is_outermost.then_some(text.len() - binders.len() + bracketed(binders)?);
        }
        let word = &text[..name(text)];
        let spelling = match word {
            "" => (1..=3).rev().filter_map(|length| text.get(..length)).find(|start| operator(start).is_some()),
            _ if role(word).is_some() => None,
            _ => Some(if is_run(word, role) { &word[..1] } else { word }),
        };
        if let Some(spelling) = spelling
            && let Some(token) = operator(spelling)
        {
            self.tokens.push(token);
            return Some(spelling.len());
        }
        let atom = &text[..atom(text)?];
        let driver = role(word.trim_matches('"')).or_else(|| atom.split(|c| !is_letter(c)).find_map(role));
        let index = position_or_push(&mut self.atoms, atom.to_owned());
        self.tokens.push(Token::Slot(Slot { index, role: driver.unwrap_or(Player::Environment) }));
        Some(atom.len())
    }
}

/// The parenthesis or logical operator that has this spelling in either language.
fn operator(spelling: &str) -> Option<Token> {
    let junction = operators::junction(spelling, false).or(operators::junction(spelling, true));
    match (spelling, operators::unary(spelling), junction, operators::infix(spelling)) {
        ("(", ..) => Some(Token::Open),
        (")", ..) => Some(Token::Close),
        (_, Some(operator), ..) => Some(Token::Unary(operator)),
        (_, _, Some(junction), _) => Some(if junction == Junction::And { Token::And } else { Token::Or }),
        (.., Some(Infix::Logic(operator))) => Some(Token::Binary(operator)),
        _ => None,
    }
}

/// Whether `word` is operators run together, perhaps with a signal, as `GFa` is.
fn is_run(word: &str, role: &impl Fn(&str) -> Option<Player>) -> bool {
    let operators = word.len() - word.trim_start_matches(['F', 'G', 'X']).len();
    operators == word.len() || (1..=operators.min(LONGEST)).any(|start| role(&word[start..]).is_some())
}

/// Whether a character can stand in a name.
pub fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '@' | '\'' | '\u{300}'..='\u{36f}')
}

/// The length of the name that `text` starts with.
fn name(text: &str) -> usize {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map_or(0, |end| end + 2),
        None => text.len() - text.trim_start_matches(is_letter).len(),
    }
}

/// The length of a name with its index or arguments, and the value that it is compared with.
fn atom(text: &str) -> Option<usize> {
    let mut end = Some(name(text)).filter(|&end| end > 0)?;
    if text[end..].starts_with(['[', '(']) {
        end += bracketed(&text[end..])?;
    }
    let value = ["==", "!="].iter().find_map(|sign| text[end..].trim_start().strip_prefix(sign)).map(str::trim_start);
    match value {
        Some(value) => (name(value) > 0).then(|| text.len() - value.len() + name(value)),
        None => Some(end),
    }
}

/// The length of the brackets that `text` starts with, if they are closed.
fn bracketed(text: &str) -> Option<usize> {
    let mut depth = 0;
    let last = text.bytes().position(|byte| {
        depth += i32::from(b"[(".contains(&byte)) - i32::from(b"])".contains(&byte));
        depth == 0
    })?;
    Some(last + 1)
}
