//! When explanations run, and how findings of any kind reach the client.

use serde_json::{Value, json};

use crate::client::{Client, apply, eventually, range};
use crate::specifications::{REALIZABLE, factoring};

const CONFLICT: &str = ".inputs req\n.outputs ack\nG (req -> F ack)\nG (req -> !ack)\n";
const CORE: &str = "unrealizable-core";

fn start() -> Client {
    Client::with(json!({"engine": "symbolic", "logLevel": "debug", "verdictSeconds": 600, "explainSeconds": 600}))
}

fn lines_with(diagnostics: &[Value], code: &str) -> Vec<Value> {
    diagnostics.iter().filter(|it| it["code"] == code).map(|it| it["range"]["start"]["line"].clone()).collect()
}

#[test]
fn the_verdict_comes_first_and_the_findings_outlive_comments_and_half_typed_lines() {
    let mut client = start();
    let uri = client.open("a.ltl", CONFLICT);
    assert_eq!(client.verdict(&uri), "unrealizable");
    assert!(!json!(client.seen("textDocument/publishDiagnostics")).to_string().contains(CORE));
    let found = client.diagnostics_with(&uri, CORE);
    assert_eq!(lines_with(&found, CORE), [2, 3]);
    let first = found.iter().find(|it| it["code"] == CORE).unwrap();
    assert_eq!(first["relatedInformation"][0]["location"]["range"]["start"]["line"], 3);
    client.wait_for_log("an explanation ended");

    client.edit(&uri, (0, 0), (0, 0), "/\n");
    assert!(lines_with(&client.diagnostics(&uri), CORE).is_empty());
    client.edit(&uri, (0, 1), (0, 1), "/ a comment");
    assert_eq!(lines_with(&client.diagnostics(&uri), CORE), [3, 4]);
    assert_eq!(client.log().matches("starting a run").count(), 2);

    client.replace(&uri, REALIZABLE);
    assert_eq!(client.diagnostics(&uri), [] as [Value; 0]);
}

#[test]
fn a_repair_is_a_quick_fix_with_its_diagnostic_and_its_edit() {
    let mut client = start();
    let uri = client.open("a.ltl", CONFLICT);
    let asked = json!({"range": range((2, 3), (2, 3)), "context": {"diagnostics": [], "only": ["quickfix"]}});
    let mut fixes = Value::Null;
    eventually("there is a repair", || {
        fixes = client.at("codeAction", &uri, (0, 0), asked.clone());
        fixes[0].is_object()
    });
    assert!(
        fixes.as_array().unwrap().iter().all(|fix| fix["kind"] == "quickfix" && fix["diagnostics"][0]["code"] == CORE)
    );
    client.replace(&uri, &apply(CONFLICT, &fixes[0]["edit"]["changes"][&uri]));
    assert_eq!(client.verdict(&uri), "realizable");
}

#[test]
fn an_explanation_waits_for_the_verdicts_of_all_files() {
    let mut client = start();
    let hard = client.open("hard.ltl", &factoring());
    client.wait_for_log("starting a run id=1");
    let uri = client.open("a.ltl", CONFLICT);
    client.settled(&uri);
    client.synthesize(&uri);
    assert!(!client.log().contains("rank=Explanation"));
    client.close(&hard);
    client.diagnostics_with(&uri, CORE);
}

#[cfg(target_os = "linux")]
#[test]
fn an_edit_cancels_the_explanation_and_its_verdict_does_not_wait_for_that() {
    use crate::processes::{signal, worker_of};

    let mut client = start();
    client.configure(json!({"explainSeconds": 0}));
    let uri = client.open("a.ltl", CONFLICT);
    client.settled(&uri);
    signal(worker_of(&client), "STOP");
    client.configure(json!({}));
    client.wait_for_log("id=2 rank=Explanation");
    client.replace(&uri, REALIZABLE);
    client.wait_for_log("id=3 rank=Verdict");
    assert!(client.log().contains("cancelling a run id=2") && !client.log().contains("a run ended id=2"));
    // The stopped worker ignores the cancellation, so it is replaced.
    assert_eq!(client.verdict(&uri), "realizable");
}

#[test]
fn the_settings_turn_off_explanations_and_single_codes_at_once() {
    let mut client = start();
    let uri = client.open("a.ltl", &format!("{REALIZABLE}G (req -> X ack)\n"));
    let code = "unnecessary-guarantee";
    let found = client.diagnostics_with(&uri, code);
    let marked = found.iter().find(|it| it["code"] == code).unwrap();
    assert_eq!((&marked["tags"], &marked["severity"]), (&json!([1]), &json!(4)));
    client.wait_for_log("an explanation ended");
    for off in [json!({"disabledLints": [code]}), json!({"explainSeconds": 0})] {
        client.configure(off);
        while !lines_with(&client.diagnostics(&uri), code).is_empty() {}
        assert!(client.feature("codeAction", &uri).iter().all(|action| action["kind"] != "quickfix"));
        client.configure(json!({}));
        client.diagnostics_with(&uri, code);
    }
    for refused in ["unrealizable", "no-such-lint"] {
        client.configure(json!({"disabledLints": [refused]}));
        assert!(client.shown(2).contains(refused));
    }
}
