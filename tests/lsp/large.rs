//! Replies about a large file stay small, and right.

use serde_json::json;

use crate::client::{Client, apply};
use crate::requests::about;

#[test]
fn long_lists_are_cut_short_but_a_rename_reaches_every_use() {
    let mut client = Client::with(json!({"engine": "symbolic", "explainSeconds": 0}));
    let text = format!(".inputs req\n.outputs ack\n{}", "G (req -> X ack) // é\n".repeat(8_000));
    let uri = client.open("a.ltl", &text);
    let mut ask = |feature: &str| client.request(&format!("textDocument/{feature}"), about(&uri, (8_001, 4), (0, 0)));
    let edits = ask("rename")["changes"][&uri].take();
    assert_eq!(edits.as_array().unwrap().len(), 2_001);
    assert!(apply(&text, &edits) == text.replace("req", "renamed"));
    let [references, outline] = ["references", "documentSymbol"].map(|feature| ask(feature).as_array().unwrap().len());
    assert_eq!([references, outline], [5_000; 2]);
    let highlights = ask("documentHighlight").as_array().unwrap().clone();
    assert!(highlights.len() <= 5_001 && highlights.iter().any(|it| it["range"]["start"]["line"] == 8_001));
    assert_eq!(client.shown(3), "Only the first 5000 references are listed");
}
