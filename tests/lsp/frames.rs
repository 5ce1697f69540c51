//! LSP's frames, written apart from the server's own.

use std::io::BufRead;

use serde_json::Value;

pub fn frame(body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes(), body.as_ref()].concat()
}

/// The next message, or `None` once the server has ended.
pub fn read(stream: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<String> = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.first()?.strip_prefix("Content-Length: ").expect("nothing but LSP on standard output");
    let mut body = vec![0; length.parse().unwrap()];
    stream.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
