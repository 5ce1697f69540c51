//! The formatter. It changes white space and nothing else.
//!
//! [`tokens`] reads the tree, [`spacing`] decides what stands between two tokens, and [`print`] indents and wraps.
//! An author's line breaks inside an entry stay, and wrapping only adds breaks to a formula that has none. So a
//! second pass finds every decision made.

mod print;
mod spacing;
mod tokens;

use tree_sitter::Tree;

use crate::parse::{Parsed, Parser};
use crate::{Code, Diagnostic, Language, MAX_FILE_BYTES, Span, Syntax, line_end};
use tokens::Layout;

/// A formula that would pass this column is wrapped.
const WIDTH: usize = 100;
/// One level of indentation.
const STEP: usize = 2;

/// A text after formatting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formatted {
    /// The new text, with the byte-order mark and the line ends of the old.
    pub text: String,
    /// Why a part of it, or all, is left as it was.
    pub errors: Vec<Diagnostic>,
}

/// Formats TLSF or `.ltl`. A section or line with a syntax error stays as it is, and so does the whole text if its
/// braces do not match.
pub fn format(language: Language, text: &str) -> Formatted {
    let (errors, tree) = read(language, text);
    // The tree is large, and goes before the next one is made.
    let draft = tree.and_then(|tree| draft(language, text, &tree, &errors));
    approve(language, text, errors, draft)
}

/// As [`format()`], for a text whose trees are at hand.
pub fn format_parsed(text: &str, syntax: &Syntax, tree: Option<&Tree>) -> Formatted {
    let errors = sorted_errors(syntax);
    let draft = tree.and_then(|tree| draft(syntax.language, text, tree, &errors));
    approve(syntax.language, text, errors, draft)
}

fn read(language: Language, text: &str) -> (Vec<Diagnostic>, Option<Tree>) {
    let Parsed { syntax, tree, .. } = Parser::new(language).finish(text, None, None);
    (sorted_errors(&syntax), tree)
}

fn sorted_errors(syntax: &Syntax) -> Vec<Diagnostic> {
    let mut errors: Vec<_> = syntax.diagnostics.iter().filter(|found| found.is_error()).cloned().collect();
    errors.sort_by_key(|error| error.span);
    errors
}

/// The new text, and the fingerprint of the old.
fn draft(language: Language, text: &str, tree: &Tree, errors: &[Diagnostic]) -> Option<(String, u64)> {
    let mut layout = Layout::read(text, tree, errors)?;
    spacing::decide(&mut layout, language);
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let body = print::print(&mut layout, line_end(text.trim_start()), language == Language::Tlsf);
    Some((mark.to_owned() + &body, layout.fingerprint()))
}

/// Takes the draft if it reads as `text` does.
fn approve(language: Language, text: &str, errors: Vec<Diagnostic>, draft: Option<(String, u64)>) -> Formatted {
    let refuse = |code, message: &str| Formatted {
        text: text.to_owned(),
        errors: vec![Diagnostic::new(code, Span::default(), message)],
    };
    let fingerprint = |text: &str| {
        let (errors, tree) = read(language, text);
        Some(Layout::read(text, &tree?, &errors)?.fingerprint())
    };
    match draft {
        _ if language == Language::Bosy => refuse(Code::Syntax, "only TLSF and .ltl files are formatted; this is JSON"),
        None => Formatted { text: text.to_owned(), errors },
        Some((new, _)) if new.len() > MAX_FILE_BYTES => {
            refuse(Code::Limit, "the formatted file would be too large to read")
        }
        // Two tokens that lose the space between them may become one, as the bars of `| |s| |` do.
        Some((new, old)) if new != text && fingerprint(&new) != Some(old) => {
            refuse(Code::Syntax, "formatting would change how this file is read, so it is left as it is")
        }
        Some((text, _)) => Formatted { text, errors },
    }
}
