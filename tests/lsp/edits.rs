//! A document that was edited is the same as one that was opened.

use serde_json::{Value, json};

use crate::client::Client;
use crate::random_edits::{STARTS, Typist};

/// All that the server says of the current version: its verdict, diagnostics, and the features that show the tree.
fn observe(client: &mut Client, uri: &str) -> String {
    let mut seen = vec![json!(client.verdict(uri))];
    let published = client.seen("textDocument/publishDiagnostics");
    seen.push(published.into_iter().rfind(|params| params["uri"] == uri).unwrap()["diagnostics"].clone());
    for feature in ["inlayHint", "documentSymbol", "foldingRange"] {
        seen.push(client.feature(feature, uri).into());
    }
    for feature in ["semanticTokens/full", "formatting"] {
        seen.push(client.at(feature, uri, (0, 0), json!({"options": {"tabSize": 2, "insertSpaces": true}})));
    }
    Value::from(seen).to_string().replace(uri, "")
}

#[test]
fn ten_thousand_random_edits_end_like_a_fresh_open() {
    for (seed, encoding) in [(3, "utf-16"), (4, "utf-8")] {
        let mut client =
            Client::counting(encoding, json!({"engine": "symbolic", "explainSeconds": 0, "verdictSeconds": 600}));
        for (language, start) in STARTS {
            let mut typist = Typist::new(start, encoding, seed);
            let uri = client.open(format!("edited.{language}"), start);
            for _ in 0..100 {
                // 25 edits, in messages of one and of several.
                for edits in [1, 1, 2, 1, 5, 1, 1, 3, 1, 1, 7, 1] {
                    client.change(&uri, (0..edits).map(|_| typist.edit()).collect());
                }
                let fresh = client.open(format!("fresh.{language}"), &typist.text);
                assert_eq!(observe(&mut client, &uri), observe(&mut client, &fresh), "{encoding}: {:?}", typist.text);
                client.close(&fresh);
                client.expect("textDocument/publishDiagnostics", |it| it["uri"] == fresh && it["version"].is_null());
                client.unread.clear();
            }
        }
    }
}
