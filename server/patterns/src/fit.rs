//! Fitting a pattern to the start of a property.

use std::ops::Range;

use ltlsp_logic::{Binary, Unary};

use crate::shape::position_or_push;
use crate::{Slot, Token};

/// What each liberty costs a pattern's score: a signal of the other role, a condition for a signal, more parentheses.
const OTHER_ROLE: f64 = 0.03;
const CONDITION: f64 = 0.02;
const PARENTHESES: f64 = 0.01;
/// A fit that takes more liberties is given up, which also bounds the search.
const FAINTEST: f64 = 1e-9;

/// How a pattern goes on after the typed tokens.
#[derive(Clone)]
pub(crate) struct Fit {
    /// The pattern's tokens, with the parentheses that the author added.
    tokens: Vec<Token>,
    /// How many of them are typed.
    done: usize,
    /// The typed tokens that each of the first placeholders stands for.
    bound: Vec<Range<usize>>,
    /// 1 if the author typed the pattern as it is, and less for each liberty taken.
    pub closeness: f64,
}

impl Fit {
    /// The first way in which `tokens` start with `typed`.
    pub fn find(tokens: Vec<Token>, typed: &[Token]) -> Option<Self> {
        Self { tokens, done: 0, bound: Vec::new(), closeness: 1.0 }.advance(typed, 0)
    }

    fn advance(mut self, typed: &[Token], mut at: usize) -> Option<Self> {
        loop {
            let next = *self.tokens.get(self.done).filter(|_| self.closeness > FAINTEST)?;
            match (next, typed.get(at)) {
                (_, None) => return Some(self),
                (Token::Slot(slot), _) => {
                    let found =
                        self.ends(typed, at).find_map(|end| self.bind(slot, typed, at..end)?.advance(typed, end));
                    return found.or_else(|| self.enclose(typed, at));
                }
                (_, Some(&token)) if token == next => (self.done, at) = (self.done + 1, at + 1),
                _ => return self.enclose(typed, at),
            }
        }
    }

    /// Where a condition that starts at `at` may end. It may be a chain of `&&` or `||` if that binds tighter than
    /// what is around the placeholder.
    fn ends<'a>(&self, typed: &'a [Token], at: usize) -> impl Iterator<Item = usize> + 'a {
        let is_loose = |place: Option<usize>| place.and_then(|place| self.tokens.get(place)).is_none_or(is_boundary);
        let may_chain = is_loose(self.done.checked_sub(1)) && is_loose(Some(self.done + 1));
        let longer = move |&end: &usize| {
            (may_chain && matches!(typed.get(end), Some(Token::And | Token::Or)))
                .then(|| operand_end(typed, end + 1))?
        };
        let is_boolean = |token: &Token| match token {
            Token::Unary(operator) => *operator == Unary::Not,
            Token::Binary(_) => is_boundary(token),
            _ => true,
        };
        std::iter::successors(operand_end(typed, at), longer)
            .take_while(move |&end| typed[at..end].iter().all(is_boolean))
    }

    fn bind(&self, slot: Slot, typed: &[Token], range: Range<usize>) -> Option<Self> {
        let same = self.bound.iter().position(|bound| typed[bound.clone()] == typed[range.clone()]);
        if same.unwrap_or(self.bound.len()) != slot.index {
            return None;
        }
        let mut fit = Self { done: self.done + 1, ..self.clone() };
        if same.is_none() {
            let condition = &typed[range.clone()];
            let is_foreign = |token: &Token| matches!(token, Token::Slot(typed) if typed.role != slot.role);
            fit.closeness *= if condition.iter().any(is_foreign) { OTHER_ROLE } else { 1.0 };
            fit.closeness *= if condition.len() > 1 { CONDITION } else { 1.0 };
            fit.bound.push(range);
        }
        Some(fit)
    }

    /// Takes a typed `(` that the pattern lacks, and closes it after a subformula that starts there, the widest first.
    fn enclose(&self, typed: &[Token], at: usize) -> Option<Self> {
        if typed[at] != Token::Open {
            return None;
        }
        let before = self.done.checked_sub(1).map(|before| self.tokens[before]);
        let mut ends = vec![operand_end(&self.tokens, self.done)?];
        let mut end = ends[0];
        while let Some(operator) = self.tokens.get(end).filter(|&&token| token != Token::Close) {
            let is_junction = matches!(operator, Token::And | Token::Or);
            if !before.is_none_or(|before| before == Token::Open || is_junction && is_boundary(&before)) {
                break;
            }
            end = operand_end(&self.tokens, end + 1)?;
            ends.extend(self.tokens.get(end).is_none_or(|next| !matches!(next, Token::And | Token::Or)).then_some(end));
        }
        ends.into_iter().rev().find_map(|end| {
            let mut fit = Self { done: self.done + 1, closeness: self.closeness * PARENTHESES, ..self.clone() };
            fit.tokens.insert(end, Token::Close);
            fit.tokens.insert(self.done, Token::Open);
            fit.advance(typed, at + 1)
        })
    }

    /// The tokens that are still to come, with new placeholders numbered from `atoms` up.
    pub fn rest(&self, typed: &[Token], atoms: usize) -> Vec<Token> {
        let (mut rest, mut fresh) = (Vec::new(), Vec::new());
        for &token in &self.tokens[self.done..] {
            match token {
                Token::Slot(slot) if let Some(range) = self.bound.get(slot.index) => {
                    let is_chain = operand_end(typed, range.start) != Some(range.end);
                    rest.extend(is_chain.then_some(Token::Open));
                    rest.extend(&typed[range.clone()]);
                    rest.extend(is_chain.then_some(Token::Close));
                }
                Token::Slot(slot) => {
                    rest.push(Token::Slot(Slot { index: atoms + position_or_push(&mut fresh, slot.index), ..slot }));
                }
                _ => rest.push(token),
            }
        }
        rest
    }
}

/// Whether `&&` and `||` bind tighter than `token` in both languages.
fn is_boundary(token: &Token) -> bool {
    matches!(token, Token::Open | Token::Close | Token::Binary(Binary::Implies | Binary::Iff))
}

/// The end of the prefix operators and the placeholder or parentheses that start at `start`, if they are complete.
fn operand_end(tokens: &[Token], start: usize) -> Option<usize> {
    let mut depth = 0;
    for (place, token) in tokens.iter().enumerate().skip(start) {
        match token {
            Token::Unary(_) => continue,
            Token::Open => depth += 1,
            Token::Slot(_) => {}
            _ if depth == 0 => return None,
            Token::Close => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(place + 1);
        }
    }
    None
}
