//! Seeded typing, with accents, emoji and every kind of line end. It shares no code with the server's positions.

use std::ops::Range;

use serde_json::{Value, json};

const PIECES: [&str; 20] = [
    "", "", "é", "😀", "\r\n", "\n", "\r", " ", "req", "X ", "(", ")", ";", "}", "\"", "/* ü */", "/*", "// ", "!",
    " && ack",
];
/// The most edits that have not been taken back, which keeps the text near a valid one.
const MOST_OPEN: usize = 6;

/// The two texts that typing starts from, by language.
pub const STARTS: [(&str, &str); 2] = [
    (
        "tlsf",
        "INFO {\r\n  TITLE: \"Café 😀\"\r\n  DESCRIPTION: \"\"\r\n  SEMANTICS: Mealy\r\n  TARGET: Mealy\r\n}\r\n\
         GLOBAL {\r\n  PARAMETERS { n = 2; }\r\n  DEFINITIONS { any(b) = ||[0 <= i < n] b[i]; }\r\n}\r\n\
         MAIN {\r\n  INPUTS { req; /* né 😀 */ stop[n]; }\r\n  OUTPUTS { ack; }\r\n  ASSUME { G F !any(stop); }\r\n\
         \tGUARANTEE { /* 😀 */ G (req -> F ack); G (any(stop) -> !ack); } // ü\r\n}\r\n",
    ),
    (
        "ltl",
        "# é😀\r\n.inputs req \"é😀\"\r\n.outputs ack\r\nassume GF !\"é😀\"\r\nG (req -> F ack) // ü\r\nG (\"é😀\" -> !ack)",
    ),
];

pub struct Typist {
    /// What the editor shows.
    pub text: String,
    encoding: &'static str,
    random: fastrand::Rng,
    undo: Vec<(Range<usize>, String)>,
}

impl Typist {
    pub fn new(text: &str, encoding: &'static str, seed: u64) -> Self {
        Self { text: text.into(), encoding, random: fastrand::Rng::with_seed(seed), undo: Vec::new() }
    }

    /// Makes one edit, and returns it as an entry of `contentChanges`.
    pub fn edit(&mut self) -> Value {
        let takes_back = self.undo.len() == MOST_OPEN || self.random.u8(..10) < 6;
        let (bytes, piece) = self.undo.pop_if(|_| takes_back).unwrap_or_else(|| {
            let places: Vec<usize> = (0..=self.text.len()).filter(|&at| self.is_place(at)).collect();
            let first = self.random.usize(..places.len());
            let bytes = places[first]..places[(first + self.random.usize(..3)).min(places.len() - 1)];
            let piece = self.random.choice(PIECES).unwrap();
            self.undo.push((bytes.start..bytes.start + piece.len(), self.text[bytes.clone()].into()));
            (bytes, piece.into())
        });
        // An edit may have joined a CR to an LF, and no position lies between the two.
        let (start, end) = (
            bytes.start - usize::from(!self.is_place(bytes.start)),
            bytes.end + usize::from(!self.is_place(bytes.end)),
        );
        let piece = [&self.text[start..bytes.start], &piece, &self.text[bytes.end..end]].concat();
        let range = json!({"start": self.position(start), "end": self.position(end)});
        self.text.replace_range(start..end, &piece);
        json!({"range": range, "text": piece})
    }

    fn is_place(&self, at: usize) -> bool {
        self.text.is_char_boundary(at) && !(self.text[..at].ends_with('\r') && self.text[at..].starts_with('\n'))
    }

    fn position(&self, offset: usize) -> Value {
        let before = self.text[..offset].replace("\r\n", "\n").replace('\r', "\n");
        let line = before.rsplit('\n').next().unwrap();
        let character = if self.encoding == "utf-8" { line.len() } else { line.encode_utf16().count() };
        json!({"line": before.matches('\n').count(), "character": character})
    }
}
