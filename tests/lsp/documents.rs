//! Sync, positions and diagnostics.

use std::fs;

use serde_json::{Value, json};

use crate::client::{Client, range};
use crate::specifications::{INVALID, REALIZABLE, tlsf};

#[test]
fn an_error_is_marked_in_the_clients_units_and_an_edit_there_mends_it() {
    for (encoding, column) in [("utf-16", 34), ("utf-8", 37)] {
        let mut client = Client::counting(encoding, json!({"engine": "symbolic"}));
        assert_eq!(client.initialized["capabilities"]["textDocumentSync"]["change"], 2);
        let uri = client.open("a.tlsf", &tlsf("Mealy", "/* é😀 */ G (req -> akc);"));
        let [error] = &client.diagnostics(&uri)[..] else { panic!("not one diagnostic") };
        assert_eq!(error["range"], range((9, column), (9, column + 3)));
        assert_eq!((&error["code"], &error["severity"]), (&json!("unknown-name"), &json!(1)));
        assert_eq!(client.verdict(&uri), "invalid");
        client.edit(&uri, (9, column + 1), (9, column + 3), "ck");
        assert_eq!(client.diagnostics(&uri), [] as [Value; 0]);
        assert_eq!(client.verdict(&uri), "realizable");
    }
}

#[test]
fn a_byte_order_mark_and_crlf_read_like_the_clean_file() {
    let mut client = Client::new();
    let clean = tlsf("Mealy", "G (req -> akc);");
    let [clean, saved] = [("a.tlsf", clean.clone()), ("b.tlsf", format!("\u{feff}{}", clean.replace('\n', "\r\n")))]
        .map(|(name, text)| client.open(name, &text));
    let errors = client.diagnostics(&clean);
    assert_eq!((errors.len(), client.diagnostics(&saved)), (1, errors));
    client.edit(&saved, (9, 24), (9, 999), "ack); }");
    assert_eq!(client.verdict(&saved), "realizable");
}

#[test]
fn edits_beyond_the_text_are_taken_at_its_end() {
    let mut client = Client::new();
    let uri = client.open("a.ltl", REALIZABLE);
    client.edit(&uri, (2, 500), (2, 900), " & G !ack");
    assert_eq!(client.verdict(&uri), "unrealizable");
    client.edit(&uri, (70, 3), (4_000_000_000, 0), "assume G !req\n");
    assert_eq!(client.verdict(&uri), "realizable");
    client.edit(&uri, (99, 0), (3, 0), "");
    assert_eq!(client.verdict(&uri), "unrealizable");
}

#[test]
fn closing_clears_the_diagnostics() {
    let mut client = Client::new();
    let uri = client.open("a.ltl", INVALID);
    assert!(!client.diagnostics(&uri).is_empty());
    client.close(&uri);
    client.expect("textDocument/publishDiagnostics", |params| params["diagnostics"] == json!([]));
    assert!(client.feature("codeLens", &uri).is_empty());
}

#[test]
fn a_part_file_declares_the_signals_and_its_changes_are_seen() {
    let mut client = Client::new();
    let uri = client.open("a.ltl", "G (a <-> X b)\n");
    assert_eq!(client.diagnostics(&uri)[0]["code"], "no-signals");
    assert_eq!(client.verdict(&uri), "invalid");
    let save = |client: &Client, text: &str| {
        fs::write(client.path("new"), text).unwrap();
        fs::rename(client.path("new"), client.path("a.part")).unwrap();
    };
    save(&client, ".inputs a\n.outputs b\n");
    assert_eq!(client.verdict(&uri), "realizable");
    save(&client, ".inputs b\n.outputs a\n");
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert_eq!(client.verdict(&uri), "unrealizable");
}

#[test]
fn a_bosy_file_gets_its_verdict() {
    let mut client = Client::new();
    let bosy = json!({
        "semantics": "moore", "inputs": ["a"], "outputs": ["b"], "assumptions": [], "guarantees": ["G (a <-> b)"],
    });
    let uri = client.open("a.json", &bosy.to_string());
    assert_eq!(client.verdict(&uri), "unrealizable");
}
