//! How much a text may hold. Past a limit it gets a located error, and no tree.
//!
//! Parsing takes memory for each token, and more for each level of nesting. A rough lexer counts both beforehand, in a
//! small part of the time.

use crate::{Code, Diagnostic, Language, Span, operators};

/// The bytes of a text.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// The names, numbers, operators, brackets and comments of a text.
pub const TOKENS: usize = 16_000_000;
/// The brackets that are open at one place, and the operators between them that wait for an operand.
pub const NESTING: usize = 500_000;
/// The syntax errors of a text.
pub const SYNTAX_ERRORS: usize = 10_000;

/// What to say of a text past [`MAX_FILE_BYTES`].
pub fn too_large() -> String {
    format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
}

/// Why the text is not parsed, if it is not.
pub(crate) fn refusal(language: Language, text: &str) -> Option<Diagnostic> {
    if text.len() > MAX_FILE_BYTES {
        return Some(Diagnostic::new(Code::Limit, Span::default(), too_large()));
    }
    if let Some(zero) = text.find('\0') {
        let diagnostic = Diagnostic::new(Code::Syntax, (zero..zero + 1).into(), "a zero byte: this is not UTF-8 text");
        return Some(diagnostic.advise("save the file as UTF-8"));
    }
    if text.len() <= NESTING {
        return None;
    }
    let mut nesting = Nesting::default();
    Lexer { language, text, at: 0, is_string_open: false }.enumerate().find_map(|(count, (token, span))| {
        let (limit, unit, advice) = if count == TOKENS {
            (TOKENS, "tokens", "use big operators and definitions for what repeats")
        } else if nesting.after(token) > NESTING {
            (NESTING, "levels of nesting", "write a long conjunction as separate entries, or without parentheses")
        } else {
            return None;
        };
        let message = format!("the text passes the limit of {limit} {unit} here");
        Some(Diagnostic::new(Code::Limit, span, message).advise(advice))
    })
}

/// If `errors` are past their limit, those to show.
pub(crate) fn too_many_errors(errors: &[Diagnostic]) -> Option<Vec<Diagnostic>> {
    /// More would only hide the last.
    const SHOWN: usize = 100;
    let message = || format!("the text passes the limit of {SYNTAX_ERRORS} syntax errors here");
    let last = Diagnostic::new(Code::Limit, errors.get(SYNTAX_ERRORS)?.span, message());
    Some(errors[..SHOWN].iter().cloned().chain([last.advise("mend the first ones")]).collect())
}

/// What a token does to the nesting.
#[derive(Clone, Copy)]
enum Token {
    Open,
    Close,
    /// So many prefix operators, as `GF` is two.
    Prefix(usize),
    Infix,
    /// `&&` or `||`, whose chains are flat.
    Junction,
    /// What ends an expression.
    Separator,
    Other,
}

#[derive(Default)]
struct Nesting {
    /// For each open bracket, `base`, `prefixes` and `infixes` before it.
    outer: Vec<[usize; 3]>,
    /// The depth just inside the innermost bracket.
    base: usize,
    prefixes: usize,
    infixes: usize,
}

impl Nesting {
    /// The depth after one more token.
    fn after(&mut self, token: Token) -> usize {
        match token {
            Token::Open => {
                self.outer.push([self.base, self.prefixes, self.infixes]);
                [self.base, self.prefixes, self.infixes] = [self.base + self.prefixes + self.infixes + 1, 0, 0];
            }
            Token::Close => [self.base, self.prefixes, self.infixes] = self.outer.pop().unwrap_or_default(),
            Token::Prefix(count) => self.prefixes += count,
            Token::Infix => self.infixes += 1,
            Token::Junction => self.prefixes = 0,
            Token::Separator => [self.prefixes, self.infixes] = [0, 0],
            Token::Other => {}
        }
        self.base + self.prefixes + self.infixes
    }
}

/// It takes the formulas in BoSy's strings for part of the text.
struct Lexer<'a> {
    language: Language,
    text: &'a str,
    at: usize,
    /// Whether a string has run to the end of the text. Then so would every later one.
    is_string_open: bool,
}

impl Iterator for Lexer<'_> {
    type Item = (Token, Span);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let is_ltl = self.language == Language::Ltl;
        let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t') || !is_ltl && matches!(byte, b'\r' | b'\n');
        let start = self.at + self.text.as_bytes()[self.at..].iter().position(|byte| !is_blank(byte))?;
        let (token, length) = self.token(&self.text[start..]);
        self.at = start + length;
        Some((token, (start..self.at).into()))
    }
}

impl Lexer<'_> {
    /// The token that starts `rest`, and its length.
    #[inline]
    fn token(&mut self, rest: &str) -> (Token, usize) {
        let run = |goes_on: fn(u8) -> bool| rest.bytes().take_while(|&byte| goes_on(byte)).count();
        let length = match (self.language, rest.as_bytes()) {
            (_, [b'(' | b'[' | b'{', ..]) => return (Token::Open, 1),
            (_, [b')' | b']' | b'}', ..]) => return (Token::Close, 1),
            (_, [b';' | b',' | b'\r' | b'\n', ..]) => return (Token::Separator, 1),
            (_, [b'!', ..]) => return (Token::Prefix(1), 1),
            (_, [b'&', b'&', ..] | [b'|', b'|', ..]) => return (Token::Junction, 2),
            (Language::Tlsf | Language::Ltl, [b'/', b'/', ..]) | (Language::Ltl, [b'#', ..]) => {
                return (Token::Other, run(|byte| !matches!(byte, b'\r' | b'\n')));
            }
            (Language::Tlsf | Language::Ltl, [b'/', b'*', ..]) => {
                return (Token::Other, block_comment(rest.as_bytes()));
            }
            (Language::Tlsf | Language::Ltl, [b'"', ..]) if !self.is_string_open => {
                let length = string(rest.as_bytes(), self.language);
                self.is_string_open = length.is_none();
                return (Token::Other, length.unwrap_or(1));
            }
            (Language::Ltl | Language::Bosy, [b'<', b'>', ..]) => return (Token::Prefix(1), 2),
            (_, [b'<', b'-', b'>', ..] | [b'-', b'-', b'>', ..]) => return (Token::Infix, 3),
            (_, [b'-', b'>', ..] | [b'/', b'\\', ..] | [b'\\', b'/', ..]) => 2,
            _ => run(|byte| byte.is_ascii_alphanumeric() || byte == b'_').max(rest.ceil_char_boundary(1)),
        };
        let spelling = &rest[..length];
        let token = match spelling.as_bytes() {
            [b'a'..=b'w' | b'0'..=b'9', ..] => Token::Other,
            _ if operators::junction(spelling, self.language == Language::Tlsf).is_some() => Token::Junction,
            _ if operators::unary(spelling).is_some() || operators::measure(spelling).is_some() => Token::Prefix(1),
            _ if operators::infix(spelling).is_some() => Token::Infix,
            word if self.language != Language::Tlsf && word.iter().all(|it| b"FGX".contains(it)) => {
                Token::Prefix(length)
            }
            _ => Token::Other,
        };
        (token, length)
    }
}

/// The length of the comment that starts `bytes`. Comments nest.
pub(crate) fn block_comment(bytes: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < bytes.len() {
        (at, depth) = match bytes[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

/// The length of the string that starts `bytes`, unless the text ends in it. Only in TLSF can it span lines.
pub(crate) fn string(bytes: &[u8], language: Language) -> Option<usize> {
    let mut at = 1;
    loop {
        match bytes[at..] {
            [] => return None,
            [b'\r' | b'\n', ..] if language != Language::Tlsf => return Some(at),
            [b'"', ..] => return Some(at + 1),
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}
