//! `.part` files: `.inputs` and `.outputs`, each followed by names. As for `ltlsynt`, line breaks are white space.

use ltlsp_logic::Player;
use unicode_normalization::char::is_combining_mark;

use super::excerpt;
use super::ltl::unquote;
use crate::limits::string as measure_string;
use crate::tree::{Name, Port, Shape};
use crate::{Code, Diagnostic, Language, Span, Syntax};

/// Reads the lists up to the first error.
pub(crate) fn lower_partition(text: &str) -> Syntax {
    let mut syntax = Syntax::new(Language::Partition);
    let error = read_lists(text, &mut syntax).err();
    syntax.report(error.map(|error| *error));
    syntax
}

fn read_lists(text: &str, syntax: &mut Syntax) -> Result<(), Box<Diagnostic>> {
    let (mut end, mut driver) = (0, None);
    while let Some(gap) = text[end..].find(|c: char| !c.is_whitespace() && !matches!(c, ',' | '\u{feff}')) {
        let (start, starts_line) = (end + gap, text[end..end + gap].contains(['\r', '\n']));
        end = start + measure_token(&text[start..]);
        let (token, span) = (&text[start..end], Span::from(start..end));
        if token.starts_with('#') || token.starts_with("//") {
            syntax.comments.push(span);
            continue;
        }
        if token.starts_with('.') {
            driver = Some(parse_directive(token, span)?);
            syntax.listed.extend(driver);
            end = text[end..].trim_start().strip_prefix(':').map_or(end, |rest| text.len() - rest.len());
            continue;
        }
        // Read as a name, a directive without its dot would silently give the next list to the wrong side.
        let lacks_dot = starts_line && ["inputs", "outputs"].iter().any(|word| token.eq_ignore_ascii_case(word));
        let Some(driver) = driver.filter(|_| !lacks_dot) else {
            return Err(Diagnostic::new(Code::Syntax, span, "write `.inputs` or `.outputs` first").into());
        };
        let symbol = match token.as_bytes() {
            [b'"', .., b'"'] => syntax.intern(&unquote(token)),
            _ if token.starts_with(is_name_character) => syntax.intern(token),
            _ => return Err(diagnose_name_character(&token[..token.ceil_char_boundary(1)], span).into()),
        };
        syntax.ports.push(Port { name: Name { symbol, span }, driver, shape: Shape::Signal, span });
    }
    Ok(())
}

/// The length of the comment, quoted name, word or other character that starts `rest`.
fn measure_token(rest: &str) -> usize {
    let length = match rest.as_bytes() {
        [b'#', ..] | [b'/', b'/', ..] => rest.find(['\r', '\n']),
        [b'"', ..] => measure_string(rest.as_bytes(), Language::Partition),
        _ => rest.find(|c| !is_name_character(c)),
    };
    length.unwrap_or(rest.len()).max(rest.ceil_char_boundary(1))
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric()
        || matches!(character, '_' | '@' | '\'' | '.' | '[' | ']')
        || is_combining_mark(character) && character != '\u{305}'
}

/// The player whose signals follow `directive`.
pub(super) fn parse_directive(directive: &str, span: Span) -> Result<Player, Box<Diagnostic>> {
    match directive {
        ".inputs" => Ok(Player::Environment),
        ".outputs" => Ok(Player::System),
        _ => {
            let message = format!("{} is not a declaration", excerpt(directive));
            Err(Diagnostic::new(Code::Syntax, span, message).advise("write `.inputs` or `.outputs`").into())
        }
    }
}

/// The error for a `character` that stands in a list of names.
pub(super) fn diagnose_name_character(character: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::Syntax, span, format!("{} cannot be part of a name", excerpt(character)))
        .advise("list names with spaces between them, and put an unusual one in double quotes")
}
