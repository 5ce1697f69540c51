//! Malformed messages.

use serde_json::{Value, json};

use super::assert_it_goes_on;
use crate::client::{Client, range};
use crate::frames::frame;
use crate::processes::megabytes;
use crate::requests::{FEATURES, about};
use crate::specifications::{DELAY, REALIZABLE, UNREALIZABLE, arbiter};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const LOST: &str = "an edit was lost";

#[test]
fn input_that_is_not_json_rpc_gets_an_error_and_the_next_message_is_served() {
    let mut client = Client::new();
    let uri = client.open("a.ltl", REALIZABLE);
    for (input, id, code) in [
        (frame("{not json"), Value::Null, PARSE_ERROR),
        (frame(""), Value::Null, PARSE_ERROR),
        (frame(b"\"\xff\""), Value::Null, PARSE_ERROR),
        (frame("[".repeat(100_000)), Value::Null, PARSE_ERROR),
        (frame("[1, 2]"), Value::Null, INVALID_REQUEST),
        (frame(r#"{"jsonrpc": "2.0"}"#), Value::Null, INVALID_REQUEST),
        (frame(r#"{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}"#), Value::Null, INVALID_REQUEST),
        (frame(r#"{"jsonrpc": "2.0", "id": 0, "error": 7}"#), Value::Null, INVALID_REQUEST),
        (frame(r#"{"id": "a", "method": "shutdown"}"#), json!("a"), INVALID_REQUEST),
        (frame(r#"{"jsonrpc": "2.0", "id": "b", "method": 7}"#), json!("b"), INVALID_REQUEST),
        (frame(r#"{"jsonrpc": "2.0", "id": "c", "method": "other"}"#), json!("c"), METHOD_NOT_FOUND),
        (b"hello\n".into(), Value::Null, PARSE_ERROR),
        (b"Content-Type: text\r\n\r\n{}".into(), Value::Null, PARSE_ERROR),
        (b"Content-Length: many\r\n\r\n".into(), Value::Null, PARSE_ERROR),
        (b"Content-Length: 99999999999999\r\n\r\n".into(), Value::Null, PARSE_ERROR),
        (b"Content-Length: 3\r\n\r\n{\"too\": \"short\"}".into(), Value::Null, PARSE_ERROR),
    ] {
        client.write_bytes(&input);
        let reply = client.take(|message| !message["error"].is_null());
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{}", input.escape_ascii());
        assert!(client.at("hover", &uri, (2, 4), json!({})).is_object());
        client.unread.clear();
    }
    client.edit(&uri, (3, 0), (3, 0), "G !ack");
    assert_eq!(client.verdict(&uri), "unrealizable");
}

#[test]
fn a_file_too_large_for_a_message_is_refused_and_never_held() {
    let mut client = Client::new();
    let start = r#"{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "file:///a.ltl", "text": ""#;
    let (piece, pieces) = (vec![b'a'; 1 << 20], 4 * (ltlsp_syntax::MAX_FILE_BYTES >> 20));
    client.write_bytes(format!("Content-Length: {}\r\n\r\n{start}", start.len() + pieces * piece.len()).as_bytes());
    (0..pieces).for_each(|_| client.write_bytes(&piece));
    assert!(client.shown(1).starts_with("Cannot open a.ltl. Invalid request: the message is larger than the limit"));
    assert!(megabytes(client.server.id(), "VmHWM:") < pieces as f64);
    assert_it_goes_on(&mut client);
}

#[test]
fn headers_may_come_in_any_order_and_case_and_a_stray_answer_is_ignored() {
    let mut client = Client::new();
    client.write_bytes(&frame(r#"{"jsonrpc": "2.0", "id": 999, "result": null}"#));
    let body = r#"{"jsonrpc": "2.0", "id": 77, "method": "workspace/symbol", "params": {"query": ""}}"#;
    client.write_bytes(
        format!("Content-Type: json\r\ncontent-length:{}\r\nOther: 1\r\n\r\n{body}", body.len()).as_bytes(),
    );
    assert_eq!(client.response(77)["result"], json!([]));
    assert!(client.unread.iter().all(|message| message["error"].is_null()));
}

#[test]
fn parameters_of_the_wrong_type_are_an_error_in_a_request_and_survived_in_a_notification() {
    let mut client = Client::new();
    let uri = client.open("a.ltl", REALIZABLE);
    let others = ["workspace/executeCommand", "ltlsp/circuit", "ltlsp/simulate"];
    for params in [Value::Null, json!("text"), json!({"textDocument": 7, "uri": 7, "query": 7, "command": 7})] {
        for method in FEATURES.into_iter().chain(others) {
            let id = client.ask(method, params.clone());
            assert_eq!(client.response(id)["error"]["code"], INVALID_PARAMS, "{method} {params}");
        }
        for method in ["textDocument/didOpen", "textDocument/didChange", "textDocument/didClose", "$/cancelRequest"] {
            client.notify(method, params.clone());
        }
    }
    let id = client
        .ask("textDocument/hover", json!({"textDocument": {"uri": uri}, "position": {"line": -1, "character": 0}}));
    assert_eq!(client.response(id)["error"]["code"], INVALID_PARAMS);
    client.replace(&uri, UNREALIZABLE);
    assert_eq!(client.verdict(&uri), "unrealizable");
}

#[test]
fn no_feature_fails_past_the_end_inside_a_character_or_in_a_file_that_is_not_open() {
    let most = u32::MAX as usize;
    for encoding in ["utf-8", "utf-16"] {
        let mut client = Client::counting(encoding, json!({}));
        let texts = [("a.tlsf", format!("//😀\n{}", arbiter(2))), ("b.ltl", String::new()), ("c.aag", DELAY.into())];
        let uris = texts.map(|(name, text)| client.open(name, &text));
        for uri in uris.into_iter().chain([client.uri("closed.ltl")]) {
            for place in [(0, 3), (0, most), (most, 0), (most, most)] {
                for method in FEATURES {
                    let id = client.ask(method, about(&uri, place, (0, 0)));
                    let error = client.response(id)["error"].take();
                    assert!(
                        error.is_null() || error["message"] == "there is no declared name here",
                        "{method}: {error}"
                    );
                }
            }
        }
    }
}

#[test]
fn an_edit_or_a_close_of_a_file_that_is_not_open_is_ignored() {
    let mut client = Client::with(json!({"logLevel": "info"}));
    let uri = client.uri("closed.ltl");
    client.notify("textDocument/didChange", edit(&uri, 2, json!([{"text": REALIZABLE}])));
    client.close(&uri);
    assert_it_goes_on(&mut client);
    client.wait_for_log("ignoring an edit of a file that is not open");
    assert!(client.unread.iter().all(|message| message["params"]["uri"] != uri));
}

#[test]
fn a_command_runs_without_a_progress_bar_if_the_client_never_grants_one() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    client.ignored = Some("window/workDoneProgress/create");
    let uri = client.open("a.ltl", REALIZABLE);
    assert_eq!(client.synthesize(&uri)["verdict"], "realizable");
    assert_eq!(["window/workDoneProgress/create", "$/progress"].map(|method| client.seen(method).len()), [1, 0]);
}

fn edit(uri: &str, version: i32, changes: Value) -> Value {
    json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": changes})
}

/// After `lose` has spoilt an edit, the file has no verdict or circuit until its whole text comes again.
fn assert_out_of_step(lose: impl Fn(&mut Client, &str)) -> (Client, String) {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let [uri, other] = ["a.ltl", "b.ltl"].map(|name| client.open(name, REALIZABLE));
    assert_eq!([&uri, &other].map(|uri| client.verdict(uri)), ["realizable"; 2]);
    lose(&mut client, &uri);
    client.expect("window/showMessage", |it| it["message"].as_str().unwrap().starts_with(&format!("a.ltl: {LOST}")));
    client.edit(&uri, (0, 0), (0, 0), "\n");
    assert!(client.settled(&uri)["reason"].as_str().unwrap().starts_with(LOST));
    assert_eq!(client.synthesize(&uri), Value::Null);
    client
        .expect("window/showMessage", |it| it["message"].as_str().unwrap().starts_with(&format!("No circuit: {LOST}")));
    assert_eq!(client.at("formatting", &uri, (0, 0), about(&uri, (0, 0), (0, 0))), Value::Null);
    client.replace(&uri, UNREALIZABLE);
    assert_eq!(client.verdict(&uri), "unrealizable");
    client.edit(&other, (3, 0), (3, 0), "G !ack");
    (client, other)
}

#[test]
fn a_lost_edit_or_one_out_of_order_never_leads_to_a_verdict_about_another_text() {
    let insertion = || json!([{"range": range((3, 0), (3, 0)), "text": "G !ack"}]);
    let whole = |uri: &str| {
        json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": edit(uri, 2, insertion())}).to_string()
    };
    type Loss<'a> = &'a dyn Fn(&mut Client, &str);
    let losses: [Loss; 3] = [
        &|client, uri| client.notify("textDocument/didChange", edit(uri, 0, insertion())),
        &|client, uri| client.notify("textDocument/didChange", edit(uri, 2, json!([{"range": 7, "text": "G !ack"}]))),
        &|client, uri| client.write_bytes(&frame(whole(uri).replace("G !ack", r"\ud83d").replace('/', r"\/"))),
    ];
    for lose in losses {
        let (mut client, other) = assert_out_of_step(lose);
        assert_eq!(client.verdict(&other), "unrealizable");
    }
    let (mut client, other) = assert_out_of_step(|client, uri| {
        client.write_bytes(&frame(whole(uri).split_once("file:").unwrap().0));
    });
    assert_eq!(client.verdict(&other), "unknown", "the edit may have been for any file");
    client.close(&other);
    client.open("b.ltl", UNREALIZABLE);
    client.expect("ltlsp/verdict", |it| it["uri"] == other && it["verdict"] == "unrealizable");
}

#[test]
fn versions_may_repeat_or_skip_and_a_circuit_with_one_out_of_order_has_no_features() {
    let mut client = Client::new();
    let [uri, circuit] = [("a.ltl", REALIZABLE), ("a.aag", DELAY)].map(|(name, text)| client.open(name, text));
    let insertion = |text| json!([{"range": range((3, 0), (3, 0)), "text": text}]);
    client.notify("textDocument/didChange", edit(&uri, 9, insertion("!ack")));
    client.notify("textDocument/didChange", edit(&uri, 9, insertion("G ")));
    client.expect("ltlsp/verdict", |it| it["version"] == 9 && it["verdict"] == "unrealizable");
    client.notify("textDocument/didChange", edit(&circuit, 0, insertion("")));
    assert!(client.shown(1).starts_with(&format!("a.aag: {LOST}")));
    assert_eq!(client.at("hover", &circuit, (1, 0), json!({})), Value::Null);
}
