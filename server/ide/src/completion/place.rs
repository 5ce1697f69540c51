//! Where the cursor is. The text around it is unfinished, so this reads braces and semicolons rather than the tree.

use ltlsp_logic::{Player, Section};
use ltlsp_patterns::is_letter;
use ltlsp_syntax::{Language, Span};

use crate::Snapshot;

/// What belongs in a stretch of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    /// `INFO`, `GLOBAL` and `MAIN`.
    File,
    /// The fields of `INFO`.
    Info,
    /// The sections of `GLOBAL`.
    Global,
    /// The sections of `MAIN`.
    Main,
    Parameters,
    Definitions,
    /// Declarations of signals.
    Ports,
    Properties(Section),
}

/// A block or section: its spellings, the usual one first, where it stands, what it holds, and a few words on it.
pub type Header = (&'static [&'static str], Area, Area, &'static str);

pub const HEADERS: [Header; 13] = [
    (&["INFO"], Area::File, Area::Info, "the title and the semantics"),
    (&["GLOBAL"], Area::File, Area::Global, "parameters and definitions"),
    (&["MAIN"], Area::File, Area::Main, "signals and properties"),
    (&["PARAMETERS"], Area::Global, Area::Parameters, "numbers that can be overridden"),
    (&["DEFINITIONS"], Area::Global, Area::Definitions, "functions and enumerations"),
    (&["INPUTS"], Area::Main, Area::Ports, "the environment's signals"),
    (&["OUTPUTS"], Area::Main, Area::Ports, "the system's signals"),
    (&["INITIALLY"], Area::Main, Area::Properties(Section::Initially), "assumed at the first step"),
    (&["PRESET"], Area::Main, Area::Properties(Section::Preset), "owed at the first step"),
    (&["REQUIRE", "REQUIREMENTS"], Area::Main, Area::Properties(Section::Require), "assumed at every step"),
    (&["ASSERT", "INVARIANTS"], Area::Main, Area::Properties(Section::Assert), "owed at every step"),
    (&["ASSUME", "ASSUMPTIONS"], Area::Main, Area::Properties(Section::Assume), "assumed"),
    (&["GUARANTEE", "GUARANTEES"], Area::Main, Area::Properties(Section::Guarantee), "owed"),
];

pub struct Place {
    /// The text, with spaces in place of comments and of TLSF's strings.
    pub code: String,
    pub area: Area,
    /// Where the entry that is being typed starts.
    pub entry: usize,
    /// The word that ends at the cursor; perhaps empty.
    pub word: Span,
    /// The usual spellings of the blocks and sections that the file has.
    pub present: Vec<&'static str>,
    /// The players whose signals must be declared. In `.ltl`, any other name is a signal of the other one.
    pub listed: Vec<Player>,
}

impl Place {
    /// `None` in a comment or a string.
    pub fn find(snapshot: &Snapshot, offset: usize) -> Option<Self> {
        let source = snapshot.source();
        let mut bytes = source.as_bytes().to_vec();
        for comment in &snapshot.syntax.comments {
            let is_closed = source[comment.range()].starts_with("/*") && source[comment.range()].ends_with("*/");
            if comment.start < offset && offset + usize::from(is_closed) <= comment.end {
                return None;
            }
            bytes[comment.range()]
                .iter_mut()
                .filter(|byte| !matches!(byte, b'\r' | b'\n'))
                .for_each(|byte| *byte = b' ');
        }
        if source.starts_with('\u{feff}') {
            bytes[..3].fill(b' ');
        }
        let is_tlsf = snapshot.language() == Language::Tlsf;
        let mut from = 0;
        while let Some(open) = bytes[from..].iter().position(|&byte| is_tlsf && byte == b'"').map(|open| from + open) {
            let close = closing_quote(&bytes, open);
            if open < offset && offset <= close {
                return None;
            }
            bytes[open + 1..close].fill(b' ');
            from = bytes.len().min(close + 1);
        }
        let code = String::from_utf8(bytes).expect("whole characters became spaces");
        let word = (last_word(&code[..offset])..offset).into();
        let outside = &snapshot.context.partition;
        let listed = [(Player::Environment, &outside.inputs), (Player::System, &outside.outputs)]
            .into_iter()
            .filter(|(player, list)| is_tlsf || list.is_some() || snapshot.syntax.listed.contains(player))
            .map(|(player, _)| player)
            .collect();
        let mut place = Self { code, area: Area::File, entry: 0, word, present: Vec::new(), listed };
        if is_tlsf {
            place.read_braces()
        } else {
            place.read_line()
        }
        Some(place)
    }

    fn read_braces(&mut self) {
        let (mut area, mut sets) = (Area::File, 0);
        for (at, byte) in self.code.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'{' | b'}' | b';')) {
            let before = self.code[..at].trim_end();
            let header = || HEADERS.iter().find(|header| header.0.contains(&&before[last_word(before)..]));
            match byte {
                b'{' if let Some(header) = header() => {
                    self.present.push(header.0[0]);
                    area = header.2;
                }
                b'{' => {
                    sets += 1;
                    continue;
                }
                b'}' if sets > 0 => {
                    sets -= 1;
                    continue;
                }
                b'}' => area = HEADERS.iter().find(|header| header.2 == area).map_or(Area::File, |header| header.1),
                _ => {}
            }
            sets = 0;
            if at < self.word.end {
                (self.area, self.entry) = (area, at + 1);
            }
        }
    }

    fn read_line(&mut self) {
        let before = &self.code[..self.word.end];
        self.entry = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let line = before[self.entry..].trim_start();
        let mut from = self.entry;
        while let Some(open) = before[from..].find('"').map(|open| from + open) {
            from = before.len().min(closing_quote(before.as_bytes(), open) + 1);
            if from == before.len() {
                self.word.start = open;
            }
        }
        if line.strip_prefix('.') == Some(&before[self.word.start..]) {
            self.word.start -= 1;
        }
        self.area = match line.strip_prefix("assume") {
            Some(rest) if rest.starts_with(|next| !is_letter(next)) => {
                self.entry = before.len() - rest.len();
                Area::Properties(Section::Assume)
            }
            _ if line.starts_with('.') && line.contains(char::is_whitespace) => Area::Ports,
            _ => Area::Properties(Section::Guarantee),
        };
    }

    /// The word that ends at the cursor.
    pub fn word(&self) -> &str {
        &self.code[self.word.range()]
    }

    /// The entry up to that word.
    pub fn before(&self) -> &str {
        self.code[self.entry..self.word.start].trim()
    }

    /// Whether there is nothing but the word and comments.
    pub fn is_blank_file(&self) -> bool {
        self.code.trim() == self.word()
    }

    /// Whether the letters of the word occur in `name` in their order, in either case, from its first.
    pub fn finds(&self, name: &str) -> bool {
        let mut letters = name.trim_start_matches('"').chars().flat_map(char::to_lowercase);
        let mut word = self.word().trim_matches('"').chars().flat_map(char::to_lowercase);
        word.next().is_none_or(|first| letters.next() == Some(first))
            && word.all(|wanted| letters.any(|it| it == wanted))
    }

    /// Whether a list is welcome although nobody asked. After most spaces it would be in the way.
    pub fn is_inviting(&self) -> bool {
        let is_field = self.area == Area::Info && self.before().ends_with(':');
        let awaits = ["->", "(", "[", "==", "!="].iter().any(|sign| self.before().ends_with(sign));
        let line = self.code[..self.word.start].trim_end_matches([' ', '\t']);
        (is_field || awaits) && !line.ends_with(['\r', '\n']) || self.word() == "."
    }

    /// The bus that the word is compared with.
    pub fn compared(&self) -> Option<&str> {
        let left = ["==", "!="].iter().find_map(|sign| self.before().strip_suffix(sign))?.trim_end();
        Some(&left[last_word(left)..])
    }

    /// Whether the cursor is inside square brackets, where numbers belong.
    pub fn is_in_brackets(&self) -> bool {
        let count = |bracket| self.before().bytes().filter(|&byte| byte == bracket).count();
        count(b'[') > count(b']')
    }
}

/// Where the word that ends `text` starts.
pub fn last_word(text: &str) -> usize {
    text.trim_end_matches(is_letter).len()
}

/// The quote that matches the one at `open`, or else the end.
fn closing_quote(bytes: &[u8], open: usize) -> usize {
    let mut at = open + 1;
    while bytes.get(at).is_some_and(|&byte| byte != b'"') {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}
