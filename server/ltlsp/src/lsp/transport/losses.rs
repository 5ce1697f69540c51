//! Which files are no longer known after a message that could not be read.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use tower_lsp_server::ls_types::{MessageType, TextDocumentItem, Uri};

use super::frames::Garbage;
use crate::lsp::from_proto;
use crate::lsp::session::Session;

/// Gives up each text that `garbage` may have changed.
pub fn note(session: &Arc<Session>, Garbage { error, text, holds_header, .. }: &Garbage) {
    for message in text.split("\r\n\r\n") {
        if message.contains("didChange\"") || message.contains("\"contentChanges\"") {
            session.lose_edit(field(message, "uri").as_ref());
        } else if message.contains("didOpen\"") || message.contains("\"text\"") {
            lose_opening(session, message, &error.message);
        }
    }
    // A wrong length has swallowed other messages, and may have cut the last one anywhere.
    if *holds_header || text.matches("\"uri\"").count() > 1 {
        session.lose_edit(None);
    }
}

/// Counts the file of a damaged `didOpen` as open and out of step, so that the saved file never stands in for it.
pub fn lose_opening(session: &Arc<Session>, message: &str, why: &str) {
    let uri: Option<Uri> = field(message, "uri");
    let name = uri.as_ref().map_or("a file".into(), from_proto::name);
    let (shared, complaint) = (Arc::clone(session), format!("Cannot open {name}. {why}"));
    tokio::spawn(async move { shared.tell(MessageType::ERROR, &complaint).await });
    if let Some(uri) = uri {
        let language = field(message, "languageId").unwrap_or_default();
        let version = field(message, "version").unwrap_or_default();
        session.open(TextDocumentItem::new(uri.clone(), language, version, String::new()));
        session.lose_edit(Some(&uri));
    }
}

/// The first value under `key` in a damaged message, if that much of it can be read.
fn field<T: DeserializeOwned>(message: &str, key: &str) -> Option<T> {
    let value = message.split_once(&format!("\"{key}\""))?.1.trim_start().strip_prefix(':')?;
    T::deserialize(&mut serde_json::Deserializer::from_str(value)).ok()
}
