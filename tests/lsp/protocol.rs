//! The server uses only the capabilities that a client declares, and tolerates what it does not know.

use serde_json::{Value, json};

use crate::client::{Client, apply, editor};
use crate::specifications::{REALIZABLE, tlsf};
use crate::support::ltlsp;

#[test]
fn options_that_need_a_capability_are_announced_only_to_a_client_that_has_it() {
    let minimal = Client::start(ltlsp(), json!({"capabilities": {}})).initialized["capabilities"].take();
    assert_eq!((&minimal["renameProvider"], &minimal["codeActionProvider"]), (&json!(true), &json!(true)));
    let full = Client::new().initialized["capabilities"].take();
    assert_eq!(full["renameProvider"]["prepareProvider"], true);
    assert_eq!(full["codeActionProvider"]["codeActionKinds"][0], "quickfix");
}

#[test]
fn a_client_without_code_action_literals_gets_commands() {
    let mut client = Client::start(ltlsp(), json!({"capabilities": {"workspace": {"applyEdit": true}}}));
    let valid = tlsf("Mealy", "G (req -> F ack);");
    let misspelt = valid.replace("F ack", "F akc");
    let uri = client.open("a.tlsf", &misspelt);
    let commands = client.feature("codeAction", &uri);
    let fix = commands.into_iter().find(|command| command["title"] == "Change to `ack`").unwrap();
    assert_eq!((&fix["command"], &fix["kind"]), (&json!("ltlsp.applyFix"), &Value::Null));
    client.request("workspace/executeCommand", fix.clone());
    assert_eq!(apply(&misspelt, &client.expect("workspace/applyEdit", |_| true)["edit"]["changes"][&uri]), valid);

    client.replace(&uri, &valid);
    client.request("workspace/executeCommand", fix);
    assert!(client.shown(2).contains("changed or closed") && client.seen("workspace/applyEdit").is_empty());
    assert_eq!(client.feature("codeAction", &uri)[0]["command"], "ltlsp.synthesize");

    let mut without_edits = Client::start(ltlsp(), json!({"capabilities": {}}));
    let uri = without_edits.open("a.tlsf", &misspelt);
    assert_eq!(without_edits.feature("codeAction", &uri), [] as [Value; 0]);
}

#[test]
fn an_unknown_dollar_request_gets_method_not_found_and_such_a_notification_is_ignored() {
    let mut client = Client::new();
    client.notify("$/unknown", json!({}));
    let id = client.ask("$/unknown", json!({}));
    assert_eq!(client.response(id)["error"]["code"], -32601);
    assert!(client.unread.iter().all(|message| message["error"].is_null()));
}

#[test]
fn unknown_enumeration_values_are_ignored() {
    let (mut initialize, formats, kinds) =
        (editor(json!({})), json!(["asciidoc", "plaintext"]), json!({"valueSet": [1, 99]}));
    initialize["trace"] = json!("compact");
    let capabilities = &mut initialize["capabilities"];
    capabilities["general"] = json!({"positionEncodings": ["utf-7", "utf-8"]});
    capabilities["workspace"]["workspaceEdit"] =
        json!({"resourceOperations": ["create", "link"], "failureHandling": "retry"});
    capabilities["textDocument"] = json!({
        "hover": {"contentFormat": formats},
        "completion": {"completionItem": {"documentationFormat": formats, "tagSupport": kinds}, "completionItemKind": kinds},
        "signatureHelp": {"signatureInformation": {"documentationFormat": formats}},
        "foldingRange": {"foldingRangeKind": {"valueSet": ["comment", "section"]}},
        "documentSymbol": {"symbolKind": kinds, "tagSupport": kinds},
        "publishDiagnostics": {"tagSupport": kinds},
        "rename": {"prepareSupportDefaultBehavior": 99},
    });
    let mut client = Client::start(ltlsp(), initialize);
    assert_eq!(client.initialized["capabilities"]["positionEncoding"], "utf-8");
    let uri = client.open("a.ltl", REALIZABLE);
    assert_eq!(client.at("hover", &uri, (2, 4), json!({}))["contents"]["kind"], "plaintext");
    assert_eq!(
        client.at("completion", &uri, (2, 4), json!({"context": {"triggerKind": 99}}))["items"][0]["label"],
        "req"
    );
}
