//! The server never answers about another text than the editor's.

use serde_json::{Value, json};

use crate::client::{Client, apply, range};
use crate::frames::frame;
use crate::requests::{FEATURES, about};
use crate::specifications::{DELAY, DELAYS, REALIZABLE, UNREALIZABLE};

const LOST: &str = "an edit was lost";
const CONTENT_MODIFIED: i32 = -32801;

fn notification(method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "method": format!("textDocument/{method}"), "params": params}).to_string()
}

fn change(uri: &str, version: i32, change: Value) -> String {
    notification("didChange", json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}))
}

fn whole(uri: &str, version: i32, text: &str) -> Vec<u8> {
    frame(change(uri, version, json!({"text": text})))
}

fn insertion(uri: &str, version: i32, line: usize, text: &str) -> String {
    change(uri, version, json!({"range": range((line, 0), (line, 0)), "text": text}))
}

/// Puts half a surrogate pair, which no JSON reader takes, in place of `HALF`.
fn spoilt(message: String) -> Vec<u8> {
    frame(message.replace("HALF", r"\ud83d"))
}

/// What verifying `circuit` comes to: its outcome, or else why there is none.
fn verify(client: &mut Client, circuit: &str) -> String {
    let result = client.command("verify", json!({"uri": circuit}));
    let is_refusal = |it: &Value| it["message"].as_str().unwrap().starts_with("Not verified");
    let answer = match &result {
        Value::Null => client.expect("window/showMessage", is_refusal)["message"].take(),
        result => result["outcome"].clone(),
    };
    answer.as_str().unwrap().into()
}

fn verdict_of(client: &mut Client, uri: &str, version: i32) -> Value {
    client.expect("ltlsp/verdict", |it| it["uri"] == uri && it["version"] == version)["verdict"].take()
}

#[test]
fn the_saved_circuit_never_stands_in_for_one_with_a_lost_edit() {
    let mut client = Client::new();
    client.save("a.ltl", DELAYS);
    client.save("a.aag", DELAY);
    let (uri, broken) = (client.open("a.aag", DELAY), DELAY.replace("\n4\n", "\n0\n"));
    client.replace(&uri, &broken);
    client.write_bytes(&spoilt(insertion(&uri, 3, 6, "HALF")));
    assert!(client.shown(1).starts_with(&format!("a.aag: {LOST}")));
    client.write_bytes(&frame(insertion(&uri, 4, 6, "c\n")));
    assert!(verify(&mut client, &uri).contains(&format!("a.aag: {LOST}")));
    client.write_bytes(&whole(&uri, 5, &broken));
    assert_eq!(verify(&mut client, &uri), "violated");
    client.write_bytes(&whole(&uri, 4, DELAY));
    assert!(verify(&mut client, &uri).contains(LOST));
    client.close(&uri);
    assert_eq!(verify(&mut client, &uri), "holds");
}

#[test]
fn the_saved_file_never_stands_in_for_one_that_could_not_be_opened() {
    let mut client = Client::new();
    client.save("a.ltl", DELAYS);
    let circuit = client.save("a.aag", DELAY);
    for (name, text) in [("a.aag", &*DELAY.replace("\n4\n", "\n0\n")), ("a.ltl", UNREALIZABLE)] {
        for unreadable in [json!("HALF"), json!(7)] {
            let uri = client.uri(name);
            let document = json!({"uri": uri, "languageId": "", "version": 1, "text": unreadable});
            client.write_bytes(&spoilt(notification("didOpen", json!({"textDocument": document}))));
            assert!(verify(&mut client, &circuit).contains(&format!("{name}: {LOST}")));
            client.write_bytes(&whole(&uri, 2, text));
            assert_eq!(verify(&mut client, &circuit), "violated");
            client.close(&uri);
        }
    }
}

#[test]
fn a_whole_text_out_of_order_is_lost_and_only_opening_starts_the_versions_again() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let uri = client.open("a.ltl", REALIZABLE);
    client.write_bytes(&[whole(&uri, 4, UNREALIZABLE), whole(&uri, 2, REALIZABLE), whole(&uri, 3, DELAYS)].concat());
    client.write_bytes(&frame(insertion(&uri, 5, 3, "\n")));
    assert_eq!(verdict_of(&mut client, &uri, 5), "unknown");
    assert!(client.shown(1).starts_with(&format!("a.ltl: {LOST}")));
    client.write_bytes(&whole(&uri, 6, UNREALIZABLE));
    assert_eq!(verdict_of(&mut client, &uri, 6), "unrealizable");
    client.close(&uri);
    client.open("a.ltl", UNREALIZABLE);
    client.replace(&uri, REALIZABLE);
    assert_eq!(client.verdict(&uri), "realizable");
}

#[test]
fn a_file_that_is_out_of_step_has_no_features() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let uri = client.open("a.ltl", REALIZABLE);
    client.write_bytes(&spoilt(insertion(&uri, 2, 3, "HALF")));
    for method in FEATURES.into_iter().filter(|&method| method != "workspace/symbol") {
        assert_eq!(client.request(method, about(&uri, (2, 4), (2, 4))), Value::Null, "{method}");
    }
}

#[test]
fn a_position_is_never_read_in_a_later_text() {
    let mut client = Client::with(json!({"engine": "symbolic", "explainSeconds": 0}));
    // It takes long enough to read that the rename is still waiting when the next edit comes.
    let text = format!(".inputs req\n.outputs ack\n{}", "G (req -> X ack)\n".repeat(500));
    let uri = client.open("a.ltl", REALIZABLE);
    for version in [2, 4, 6] {
        let (id, params) = (100 + i64::from(version), about(&uri, (2, 4), (2, 4)));
        let rename = json!({"jsonrpc": "2.0", "id": id, "method": "textDocument/rename", "params": params});
        let later = insertion(&uri, version + 1, 2, "G (ack | req)\n");
        client.write_bytes(&[whole(&uri, version, &text), frame(rename.to_string()), frame(later)].concat());
        let reply = client.response(id);
        if reply["error"]["code"] != CONTENT_MODIFIED {
            assert!(apply(&text, &reply["result"]["changes"][&uri]) == text.replace("req", "renamed"));
        }
    }
}

#[test]
fn garbage_that_may_hide_an_edit_of_any_file_puts_all_out_of_step() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let [first, second] = ["a.ltl", "b.ltl"].map(|name| client.open(name, REALIZABLE));
    let [one, other] = [&first, &second].map(|uri| insertion(uri, 1, 3, "G !ack"));
    let other_frame = String::from_utf8(frame(&other)).unwrap();
    let without_uri = json!({"textDocument": {"version": 1}, "contentChanges": [{"text": UNREALIZABLE}]});
    for garbage in [
        one.clone() + &other_frame,
        one.clone() + other_frame.split_once("method").unwrap().0,
        one + &other,
        notification("didChange", without_uri),
        r#"{"jsonrpc": "2.0", "method": "textDocument/didChange"}"#.into(),
    ] {
        assert_eq!(client.verdict(&second), "realizable");
        client.write_bytes(&frame(&garbage));
        client.edit(&second, (0, 0), (0, 0), "\n");
        assert_eq!(client.verdict(&second), "unknown", "{garbage}");
        client.replace(&second, REALIZABLE);
    }
}
