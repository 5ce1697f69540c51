//! `.aag` files in the editor, and verifying them.

use serde_json::{Value, json};

use crate::client::{Client, range};
use crate::specifications::{DELAY, DELAYS, INVALID, UNREALIZABLE, tlsf};

#[test]
fn a_circuit_gets_diagnostics_hover_and_navigation_and_never_a_verdict() {
    let mut client = Client::new();
    let uri = client.uri("a.aag");
    client.open_as(&uri, "aiger", &DELAY.replace("4 2", "4 8"));
    let found = client.diagnostics(&uri);
    assert_eq!((&found[0]["severity"], &found[0]["range"]["start"]["line"]), (&json!(1), &json!(2)));
    client.edit(&uri, (2, 2), (2, 3), "2");
    assert_eq!(client.diagnostics(&uri), [] as [Value; 0]);

    assert!(client.at("hover", &uri, (2, 2), json!({}))["contents"]["value"].as_str().unwrap().contains("req"));
    assert_eq!(client.at("definition", &uri, (2, 2), json!({}))["range"], range((1, 0), (1, 1)));
    let uses = client.at("references", &uri, (1, 0), json!({"context": {"includeDeclaration": false}}));
    assert_eq!(uses, json!([{"uri": uri, "range": range((2, 2), (2, 3))}]));
    assert!(client.feature("codeLens", &uri).is_empty() && client.seen("ltlsp/verdict").is_empty());
    client.close(&uri);
    client.expect("textDocument/publishDiagnostics", |params| params["version"].is_null());
}

#[test]
fn the_lens_verifies_the_editors_text_against_the_specification_beside_it() {
    let mut client = Client::new();
    let specification = client.save("a.ltl", DELAYS);
    let uri = client.open("a.aag", DELAY);
    let result = client.click("codeLens", &uri, "Verify against a.ltl");
    assert_eq!(json!([result["outcome"], result["specification"]]), json!(["holds", specification]));
    assert_eq!(client.shown(3), "a.aag is a controller for a.ltl, confirmed by the built-in checker");

    // Now `ack` stays low, which only a request shows to be wrong.
    client.edit(&uri, (3, 0), (3, 1), "0");
    let result = client.click("codeAction", &uri, "Verify against a.ltl");
    assert_eq!((&result["outcome"], &result["message"]), (&json!("violated"), &json!(client.shown(1))));
    assert!(result["message"].as_str().unwrap().contains("The guarantee on line 3 fails"), "{result}");
    let replayed = client.request("ltlsp/simulate", json!({"uri": uri, "actions": result["actions"]}));
    assert_eq!(replayed["failures"][0]["text"], "G (req <-> X ack)");

    client.open("a.ltl", ".inputs req\n.outputs ack\nG !ack\n");
    assert_eq!(client.command("verify", json!({"uri": uri}))["outcome"], "holds");
}

#[test]
fn a_counter_strategy_is_known_by_its_ports_and_another_specification_can_be_named() {
    let mut client = Client::new();
    let uri = client.save("a.aag", "aag 2 1 1 1 0\n2\n4 3\n4\ni0 ack\no0 req\n");
    for (text, outcome, words) in [
        (UNREALIZABLE, "holds", "a.aag is a counter-strategy for b.ltl"),
        (".inputs req\n.outputs ack\nG ack\n", "violated", "the system meets every guarantee"),
        (".inputs req stop\n.outputs ack\nG (stop -> ack)\n", "violated", "missing output \"stop\""),
    ] {
        let result = client.command("verify", json!({"uri": uri, "specification": client.save("b.ltl", text)}));
        assert!(result["outcome"] == outcome && result["message"].as_str().unwrap().contains(words), "{result}");
    }
}

#[test]
fn verifying_says_why_it_cannot_and_is_unknown_without_time() {
    let mut client = Client::with(json!({"circuitSeconds": 1e-9}));
    let uri = client.save("a.aag", DELAY);
    assert_eq!(client.command("verify", json!({"uri": uri})), Value::Null);
    assert!(client.shown(1).contains("no .tlsf, .ltl, .ltlf, .json or .bosy file beside a.aag"));
    client.save("a.ltl", INVALID);
    assert_eq!(client.command("verify", json!({"uri": uri})), Value::Null);
    assert_eq!(client.shown(1), "Not verified: a.ltl has errors");
    client.save("a.ltl", DELAYS);
    assert_eq!(client.command("verify", json!({"uri": uri}))["outcome"], "unknown");
}

#[test]
fn a_quoted_comment_is_no_link() {
    let mut client = Client::new();
    client.save("a.tlsf", &tlsf("Mealy", "G /* [here](command:quit) */ ack;"));
    let uri = client.save("a.aag", DELAY);
    client.command("verify", json!({"uri": uri}));
    assert!(client.shown(1).ends_with("G /* [here] (command:quit) */ ack"));
}
