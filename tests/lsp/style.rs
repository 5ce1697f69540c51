//! Formatting and lints over stdio.

use serde_json::{Value, json};

use crate::client::{Client, apply};

const UNTIDY: &str = include_str!("../../server/syntax/tests/format/untidy.tlsf");
const TIDY: &str = include_str!("../../server/syntax/tests/format/tidy.tlsf");

fn edits(client: &mut Client, name: &str, text: &str) -> Value {
    let uri = client.open(name, text);
    let options = json!({"tabSize": 4, "insertSpaces": true});
    client.request("textDocument/formatting", json!({"textDocument": {"uri": uri}, "options": options}))
}

#[test]
fn formatting_edits_only_white_space() {
    let mut client = Client::new();
    assert_eq!(client.initialized["capabilities"]["documentFormattingProvider"], true);
    let save = |text: &str| text.replace("An arbiter", "Un médiateur 🚦").replace('\n', "\r\n");
    let found = edits(&mut client, "untidy.tlsf", &save(UNTIDY));
    assert_eq!(apply(&save(UNTIDY), &found), save(TIDY));
    assert!(found.as_array().unwrap().iter().all(|edit| edit["newText"].as_str().unwrap().trim().is_empty()));
    assert_eq!(edits(&mut client, "tidy.tlsf", TIDY), json!([]));
}

#[test]
fn a_long_half_typed_file_is_formatted_around_its_error() {
    let text = format!("G(a ->\n{}", "\"🚦\"&b\n".repeat(1500));
    let found = edits(&mut Client::new(), "long.ltl", &text);
    assert_eq!(apply(&text, &found), text.replace('&', " & "));
}

#[test]
fn a_quick_fix_makes_its_lint_go() {
    let mut client = Client::new();
    let mut text = ".inputs r spare\r\n.outputs grant\r\nr -> grnat\r\n".to_owned();
    let uri = client.open("lints.ltl", &text);
    for (code, title) in [
        ("unknown-name", "Change to `grant`"),
        ("unused-signal", "Remove `spare`"),
        ("initial-only", "Owe it at every step"),
    ] {
        let diagnostics = client.diagnostics_with(&uri, code);
        let marked = diagnostics.iter().find(|it| it["code"] == code).unwrap();
        assert_eq!(marked["tags"] == json!([1]), code == "unused-signal");
        let actions = client.feature_in("codeAction", &uri, marked["range"].clone());
        let fix = actions.iter().find(|it| it["title"] == title && it["kind"] == "quickfix").unwrap();
        text = apply(&text, &fix["edit"]["changes"][&uri]);
        client.replace(&uri, &text);
    }
    assert_eq!(text, ".inputs r\r\n.outputs grant\r\nG (r -> grant)\r\n");
    assert_eq!(client.diagnostics(&uri), [] as [Value; 0]);
}

#[test]
fn a_lint_is_turned_off_by_its_code() {
    let mut client = Client::with(json!({"disabledLints": ["unused-signal"]}));
    let uri = client.open("lints.ltl", ".inputs r spare\nr -> g\n");
    assert!(client.diagnostics(&uri).iter().map(|it| &it["code"]).eq(["initial-only"].iter()));
}
