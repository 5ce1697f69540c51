//! Text as it is saved.

use std::io::{Error, ErrorKind, Read};

use crate::limits::{MAX_FILE_BYTES, too_large};

/// Reads a text. One that is too long or not UTF-8 is an error that says so.
pub fn read_text(reader: impl Read) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    if reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_FILE_BYTES {
        return Err(Error::new(ErrorKind::InvalidData, too_large()));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = line_number(error.as_bytes(), error.utf8_error().valid_up_to());
        Error::new(ErrorKind::InvalidData, format!("line {line} is not UTF-8; save the file as UTF-8"))
    })
}

/// Where each line but the first starts.
pub fn line_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    (1..=text.len()).filter(|&at| text[at - 1] == b'\n' || text[at - 1] == b'\r' && text.get(at) != Some(&b'\n'))
}

/// The line that holds the byte at `offset`, counting from 1. It reads all the text before it.
pub fn line_number(text: &[u8], offset: usize) -> usize {
    1 + line_starts(text).take_while(|&start| start <= offset).count()
}

/// The line end that `text` uses first: `\n`, `\r\n` or `\r`.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}
