//! Which language a text is in.

use std::path::Path;

use crate::limits::block_comment;

/// The language of a specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// TLSF 1.1 or 1.2.
    Tlsf,
    /// One formula a line, in the syntax of Spot.
    Ltl,
    /// BoSy's JSON.
    Bosy,
    /// The lists of signals in a `.part` file. It is no specification, so no path or text is detected as one.
    Partition,
}

impl Language {
    /// The language that a file's extension names.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "tlsf" => Some(Self::Tlsf),
            "ltl" | "ltlf" => Some(Self::Ltl),
            "json" | "bosy" => Some(Self::Bosy),
            _ => None,
        }
    }

    /// The language that the first token of `text` belongs to.
    pub fn of_text(text: &str) -> Self {
        let mut rest = text.trim_start_matches('\u{feff}').trim_start();
        loop {
            rest = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.trim_start_matches(|c| !matches!(c, '\r' | '\n')).trim_start(),
                [b'/', b'*', ..] => rest[block_comment(rest.as_bytes())..].trim_start(),
                _ => break,
            };
        }
        let word = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next();
        if rest.starts_with('{') {
            Self::Bosy
        } else if matches!(word, Some("INFO" | "GLOBAL" | "MAIN")) {
            Self::Tlsf
        } else {
            Self::Ltl
        }
    }
}
