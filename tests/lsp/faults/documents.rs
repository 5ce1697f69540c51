//! Buffers that are not saved, and very many of them.

use serde_json::{Value, json};

use crate::client::Client;
use crate::processes::{children, resident_megabytes};
use crate::specifications::{DELAY, DELAYS, INVALID, REALIZABLE, UNREALIZABLE};

#[test]
fn a_buffer_without_a_name_gets_its_verdict_and_is_asked_to_be_saved_for_a_file() {
    let (mut client, uri, circuit) = (Client::new(), "untitled:Untitled-1", "untitled:Untitled-2");
    client.open_as(uri, "ltl", REALIZABLE);
    assert_eq!(client.verdict(uri), "realizable");
    assert_eq!(client.synthesize(uri), Value::Null);
    assert!(client.shown(1).contains("save the specification first"));
    client.open_as(circuit, "aiger", DELAY);
    assert_eq!(client.command("export", json!({"uri": circuit, "format": "dot"})), Value::Null);
    assert!(client.shown(1).contains("save the circuit first"));
    assert_eq!(client.command("verify", json!({"uri": circuit, "specification": uri}))["outcome"], "holds");
    assert!(client.files().is_empty());
}

#[test]
fn unsaved_edits_count_and_the_saved_file_is_left_alone() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    client.save("a.ltl", UNREALIZABLE);
    let uri = client.open("a.ltl", UNREALIZABLE);
    client.replace(&uri, DELAYS);
    let circuit = client.synthesize(&uri)["uri"].take();
    assert_eq!(client.command("verify", json!({"uri": circuit}))["outcome"], "holds");
    assert_eq!(client.files(), ["a.aag", "a.ltl"]);
    assert_eq!(std::fs::read_to_string(client.path("a.ltl")).unwrap(), UNREALIZABLE);
}

#[test]
fn two_hundred_open_files_each_get_their_own_verdicts_from_one_worker() {
    let mut client = Client::with(json!({"engine": "symbolic", "verdictSeconds": 600}));
    let texts = [(REALIZABLE, "realizable"), (UNREALIZABLE, "unrealizable"), (INVALID, "invalid")];
    let text = |number: usize| texts[number % 3].0.replace("req", &format!("req{number}"));
    let uris: Vec<_> = (0..200).map(|number| client.open(format!("{number}.ltl"), &text(number))).collect();
    for round in 0..2 {
        for (number, uri) in uris.iter().enumerate() {
            assert_eq!(client.verdict(uri), texts[(number + round) % 3].1);
        }
        client.unread.clear();
        uris.iter().enumerate().for_each(|(number, uri)| client.replace(uri, &text(number + round + 1)));
    }
    let found = client.request("workspace/symbol", json!({"query": "req201"}));
    assert_eq!(found[0]["location"]["uri"], uris[199]);
    assert_eq!(children(client.server.id()).len(), 1);
    assert!(resident_megabytes(client.server.id()) < 150.0);
    assert!(client.seen("window/showMessage").is_empty());
}
