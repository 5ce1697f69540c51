//! LSP's frames. Reading finds its way to the next one after any garbage.

use std::io::{self, BufRead, Read, Write};

use ltlsp_syntax::MAX_FILE_BYTES;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

const LENGTH_HEADER: &[u8] = b"content-length:";
/// The largest body, and the longest line between bodies. It has room for the largest file with its escapes.
const MOST_BYTES: u64 = 3 * MAX_FILE_BYTES as u64;
/// How much of a larger body is kept, to see what it was about.
const SAMPLE_BYTES: u64 = 4096;

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Message {
    /// A request or a notification.
    Call(Request),
    Answer(Response),
}

/// Input that is no message.
#[derive(Debug)]
pub struct Garbage {
    /// Its `id`, if it has one that can be read.
    pub id: Id,
    pub error: Error,
    pub text: Box<str>,
    /// Whether it runs on into another frame, as it does after a length that is too long.
    pub holds_header: bool,
}

impl Garbage {
    fn new(bytes: &[u8], kind: Error, why: impl std::fmt::Display) -> Self {
        let error = Error { message: format!("{}: {why}", kind.message).into(), ..kind };
        let holds_header = last_length_header(bytes).is_some();
        Self { id: Id::Null, error, text: String::from_utf8_lossy(bytes).into(), holds_header }
    }
}

/// Hands each frame of `input` to `take`, until the input ends or `take` fails.
pub fn read(
    mut input: impl BufRead,
    mut take: impl FnMut(Result<Message, Garbage>) -> io::Result<()>,
) -> io::Result<()> {
    let unframed = |bytes: &[u8], why: &str| Err(Garbage::new(bytes, Error::parse_error(), why));
    let (mut length, mut has_headers) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MOST_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        if line.trim_ascii().is_empty() {
            match (length.take(), std::mem::take(&mut has_headers)) {
                (Some(length), _) => take(read_body(&mut input, length)?)?,
                (None, true) => take(unframed(&[], "the header has no valid Content-Length"))?,
                (None, false) => {}
            }
            continue;
        }
        // After a wrong length, the next header stands at the end of a line.
        let start = last_length_header(&line);
        let (stray, header) = line.split_at(start.unwrap_or(if is_header(&line) { 0 } else { line.len() }));
        if !stray.trim_ascii().is_empty() {
            take(unframed(stray, "there is text between messages"))?;
        }
        has_headers |= !header.is_empty();
        if start.is_some() {
            length = String::from_utf8_lossy(&header[LENGTH_HEADER.len()..]).trim().parse().ok();
        }
    }
}

fn read_body(input: impl BufRead, length: u32) -> io::Result<Result<Message, Garbage>> {
    let (mut body, mut rest) = (Vec::new(), input.take(length.into()));
    if rest.limit() <= MOST_BYTES {
        rest.read_to_end(&mut body)?;
        return Ok(parse(&body));
    }
    rest.by_ref().take(SAMPLE_BYTES).read_to_end(&mut body)?;
    // Editors write a body on one line, so a line break belongs to a header.
    rest.skip_until(b'\n')?;
    let has_more_lines = io::copy(&mut rest, &mut io::sink())? > 0;
    let why = format!("the message is larger than the limit of {} MiB", MOST_BYTES >> 20);
    let sample = Garbage::new(&body, Error::invalid_request(), why);
    Ok(Err(Garbage { holds_header: sample.holds_header || has_more_lines, ..sample }))
}

fn last_length_header(bytes: &[u8]) -> Option<usize> {
    bytes.windows(LENGTH_HEADER.len()).rposition(|name| name.eq_ignore_ascii_case(LENGTH_HEADER))
}

fn is_header(line: &[u8]) -> bool {
    line.iter().find(|&&byte| !byte.is_ascii_alphabetic() && byte != b'-') == Some(&b':')
}

fn parse(body: &[u8]) -> Result<Message, Garbage> {
    let json: Value = serde_json::from_slice(body).map_err(|why| Garbage::new(body, Error::parse_error(), why))?;
    let is_answer = json.get("method").is_none() && json.get("result").or(json.get("error")).is_some();
    // The id of an answer is one of the server's own.
    let id = json.get("id").filter(|_| !is_answer).and_then(|id| Id::deserialize(id).ok()).unwrap_or_default();
    let message = match json.get("method") {
        Some(_) => serde_json::from_value(json).map(Message::Call),
        None if is_answer => serde_json::from_value(json).map(Message::Answer),
        None => Err(serde::de::Error::missing_field("method")),
    };
    message.map_err(|why| Garbage { id, ..Garbage::new(body, Error::invalid_request(), why) })
}

pub fn write(output: &mut impl Write, message: &Message) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    output.write_all(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes())?;
    output.write_all(&body)?;
    output.flush()
}
