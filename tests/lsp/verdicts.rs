//! The verdict, in each of the ways that it is shown.

use serde_json::{Value, json};

use crate::client::Client;
use crate::specifications::{INVALID, REALIZABLE, UNREALIZABLE, arbiter, factoring, tlsf};
use crate::support::ltlsp;

/// The hint's label, after checking that the lens agrees with it.
fn label(client: &mut Client, uri: &str) -> String {
    let (label, lens) = (client.hint(uri), &client.feature("codeLens", uri)[0]);
    assert!(lens["command"]["title"].as_str().unwrap().starts_with(&label), "{lens} and {label}");
    label
}

#[test]
fn the_verdict_is_a_notification_a_hint_a_lens_and_when_lost_a_diagnostic() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let uri = client.open("a.tlsf", &tlsf("Mealy", "G (req -> F ack);"));
    let mut settled = client.settled(&uri);
    assert!(settled["millis"].take().is_u64());
    assert_eq!(
        settled,
        json!({"uri": uri, "version": 1, "verdict": "realizable", "engine": "symbolic", "millis": null})
    );
    assert_eq!(label(&mut client, &uri), "realizable");

    client.replace(&uri, &tlsf("Mealy", "G (ack <-> X req);"));
    assert_eq!(client.diagnostics(&uri), [] as [Value; 0]);
    assert_eq!(client.diagnostics(&uri)[0]["code"], "unrealizable");
    assert_eq!(client.verdict(&uri), "unrealizable");
    assert_eq!(label(&mut client, &uri), "unrealizable");

    client.replace(&uri, &tlsf("Mealy", "G (ack <->"));
    assert!(client.diagnostics(&uri).iter().all(|diagnostic| diagnostic["code"] != "unrealizable"));
    assert_eq!(client.verdict(&uri), "invalid");
    assert!(client.feature("inlayHint", &uri).is_empty() && client.feature("codeLens", &uri).is_empty());
    assert_eq!(client.seen("ltlsp/verdict"), [] as [&Value; 0]);
}

#[test]
fn an_edit_withdraws_the_verdict_at_once_and_cancels_the_outdated_job() {
    let mut client = Client::with(json!({"logLevel": "debug", "verdictSeconds": 600, "explainSeconds": 0}));
    let uri = client.open("a.ltl", REALIZABLE);
    client.settled(&uri);
    client.replace(&uri, &factoring());
    assert_eq!(label(&mut client, &uri), "solving…");
    client.wait_for_log("starting a run id=2");
    client.replace(&uri, UNREALIZABLE);
    assert_eq!(client.verdict(&uri), "unrealizable");
    client.wait_for_cancellation(2);
    assert_eq!(client.seen("ltlsp/verdict"), [] as [&Value; 0]);
    assert_eq!(client.log().matches("started a worker").count(), 1);
}

#[test]
fn running_out_of_time_is_unknown_with_its_reason_and_the_labels_are_refreshed() {
    let mut client = Client::with(json!({"verdictSeconds": 0.2}));
    let uri = client.open("a.ltl", &factoring());
    let settled = client.settled(&uri);
    assert_eq!((&settled["verdict"], &settled["engine"]), (&json!("unknown"), &Value::Null));
    assert!(settled["reason"].as_str().unwrap().contains("out of time"), "{settled}");
    assert_eq!(label(&mut client, &uri), format!("unknown: {} · Keep solving", settled["reason"].as_str().unwrap()));
    for _solving_then_unknown in 0..2 {
        client.expect("workspace/inlayHint/refresh", |_| true);
        client.expect("workspace/codeLens/refresh", |_| true);
    }
}

/// A file whose verdict has run out of time.
fn unknown(client: &mut Client) -> String {
    client.configure(json!({"verdictSeconds": 1e-9, "engine": "symbolic", "logLevel": "debug"}));
    let uri = client.open("a.tlsf", &arbiter(3));
    assert_eq!(client.verdict(&uri), "unknown");
    uri
}

#[test]
fn the_hint_the_lens_and_a_code_action_each_offer_to_keep_solving() {
    for feature in ["inlayHint", "codeLens", "codeAction"] {
        let mut client = Client::new();
        let uri = unknown(&mut client);
        if feature == "inlayHint" {
            let command = client.feature(feature, &uri).iter().find_map(|it| it["label"][1].get("command").cloned());
            client.request("workspace/executeCommand", command.unwrap());
        } else {
            client.click(feature, &uri, "Keep solving");
        }
        assert_eq!(client.verdict(&uri), "realizable");
        assert!(!json!(client.feature(feature, &uri)).to_string().contains("Keep solving"));
    }
}

#[test]
fn keeping_going_says_solving_and_may_end_unknown_again() {
    let mut client = Client::with(json!({"verdictSeconds": 0.01, "circuitSeconds": 0.02}));
    let uri = client.open("a.ltl", &factoring());
    assert_eq!(client.verdict(&uri), "unknown");
    client.command("keepSolving", json!({"uri": uri}));
    assert_eq!(client.verdict(&uri), "unknown");
    client.configure(json!({"circuitSeconds": 600}));
    client.command("keepSolving", json!({"uri": uri}));
    assert_eq!(label(&mut client, &uri), "solving… · Stop solving");
}

#[test]
fn extended_solving_outlives_the_typing_of_a_comment_and_can_be_stopped() {
    let mut client = Client::with(json!({"verdictSeconds": 0.01, "circuitSeconds": 600, "logLevel": "debug"}));
    let uri = client.open("a.ltl", &factoring());
    assert_eq!(client.verdict(&uri), "unknown");
    client.command("keepSolving", json!({"uri": uri}));
    client.wait_for_log("starting a run id=2");
    client.edit(&uri, (0, 0), (0, 0), "/\n");
    assert_eq!(client.verdict(&uri), "invalid");
    client.edit(&uri, (0, 1), (0, 1), "/ a comment");
    assert_eq!(label(&mut client, &uri), "solving… · Stop solving");
    let log = client.log();
    assert_eq!((log.matches("starting a run").count(), log.matches("cancelling").count()), (2, 0), "{log}");

    client.click("codeAction", &uri, "Stop solving");
    assert_eq!(client.settled(&uri)["reason"], "cancelled");
    assert_eq!(label(&mut client, &uri), "unknown: cancelled · Keep solving");
    client.wait_for_cancellation(2);
}

#[test]
fn a_generated_circuit_settles_an_unknown_verdict() {
    let mut client = Client::new();
    let uri = unknown(&mut client);
    assert_eq!(client.synthesize(&uri)["verdict"], "realizable");
    assert_eq!(client.verdict(&uri), "realizable");
    assert_eq!(label(&mut client, &uri), "realizable");
    assert_eq!(client.log().matches("rank=Verdict").count(), 1);
}

#[test]
fn even_a_comment_moves_a_waiting_file_to_the_front() {
    let mut client = Client::with(json!({"verdictSeconds": 600, "logLevel": "debug"}));
    let first = client.open("first.ltl", &factoring());
    client.wait_for_log("starting a run id=1");
    for number in 0..4 {
        let other = client.open(format!("{number}.ltl"), &factoring());
        assert_eq!(label(&mut client, &other), "solving…");
    }
    client.wait_for_log("cancelling a run id=1");
    client.wait_for_log("starting a run id=5");
    client.edit(&first, (0, 0), (0, 0), "# mine\n");
    client.wait_for_log("starting a run id=6");
}

#[test]
fn in_a_burst_each_verdict_belongs_to_its_version_and_comes_once() {
    let texts = [(REALIZABLE, "realizable"), (UNREALIZABLE, "unrealizable"), (INVALID, "invalid")];
    let mut client = Client::new();
    let uri = client.open("a.ltl", texts[1].0);
    let mut random = fastrand::Rng::with_seed(3);
    for version in 2..=400 {
        client.replace(&uri, texts[version % 3].0);
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..3000).saturating_sub(1000)));
    }
    assert_eq!(client.verdict(&uri), "unrealizable");
    assert_eq!(label(&mut client, &uri), "unrealizable");
    let version = |params: &Value| params["version"].as_u64().unwrap() as usize;
    let earlier = client.seen("ltlsp/verdict");
    assert!(earlier.iter().all(|params| params["verdict"] == texts[version(params) % 3].1), "{earlier:?}");
    assert!(earlier.iter().map(|params| version(params)).chain([400]).is_sorted_by(|a, b| a < b), "{earlier:?}");
    let published = client.seen("textDocument/publishDiagnostics");
    assert!(published.iter().is_sorted_by_key(|params| version(params)));
    let mut lost = published.iter().filter(|params| params["diagnostics"][0]["code"] == "unrealizable").peekable();
    assert!(lost.peek().is_some() && lost.all(|params| version(params) % 3 == 1));
}

#[test]
fn comments_and_layout_cost_no_solving_and_move_the_hint() {
    let mut client = Client::with(json!({"logLevel": "debug"}));
    let uri = client.open("a.ltl", UNREALIZABLE);
    client.settled(&uri);
    let line = |client: &mut Client| client.feature("inlayHint", &uri)[0]["position"]["line"].as_u64().unwrap();
    let before = line(&mut client);
    client.edit(&uri, (0, 0), (0, 0), "/\n");
    assert_eq!(client.verdict(&uri), "invalid");
    client.edit(&uri, (0, 1), (0, 1), "/ a comment");
    assert_eq!(client.diagnostics(&uri)[0]["code"], "unrealizable");
    assert_eq!(client.verdict(&uri), "unrealizable");
    assert_eq!(line(&mut client), before + 1);
    assert_eq!(client.log().matches("rank=Verdict").count(), 1);
}

#[test]
fn the_previous_answer_settles_an_edit_that_cannot_help_the_loser() {
    let mut client = Client::with(json!({"logLevel": "debug", "verdictSeconds": 600, "explainSeconds": 0}));
    let uri = client.open("a.ltl", UNREALIZABLE);
    client.settled(&uri);
    client.edit(&uri, (3, 0), (3, 0), "G F ack\n");
    assert_eq!(client.verdict(&uri), "unrealizable");
    client.wait_for_log("answered by the previous racer");
    client.edit(&uri, (2, 0), (3, 0), "");
    assert_eq!(client.verdict(&uri), "realizable");
}

#[test]
fn a_comment_leaves_running_jobs_alone() {
    let mut client = Client::with(json!({"logLevel": "debug", "verdictSeconds": 600}));
    let uri = client.open("a.ltl", &factoring());
    client.begin_synthesis(&uri);
    client.wait_for_stage();
    client.edit(&uri, (0, 0), (0, 0), "# a comment\n");
    assert_eq!(label(&mut client, &uri), "solving…");
    let log = client.log();
    assert_eq!((log.matches("starting a run").count(), log.matches("cancelling").count()), (2, 0), "{log}");
}

#[test]
fn the_latest_edit_goes_before_other_files_and_circuits() {
    let mut client = Client::with(json!({"verdictSeconds": 600, "circuitSeconds": 600}));
    let hard = factoring();
    let uri = client.open("easy.ltl", REALIZABLE);
    for number in 0..4 {
        let other = client.open(format!("{number}.ltl"), &hard);
        client.begin_synthesis(&other);
        assert_eq!(label(&mut client, &other), "solving…");
    }
    client.wait_for_stage();
    client.replace(&uri, UNREALIZABLE);
    assert_eq!(client.verdict(&uri), "unrealizable");
    assert!(client.seen("ltlsp/verdict").iter().all(|params| params["uri"] == uri));
    assert_eq!(client.seen("window/showMessage"), [] as [&Value; 0]);
}

#[test]
fn a_client_without_capabilities_gets_standard_messages_only() {
    let mut client = Client::start(ltlsp(), json!({"capabilities": {}}));
    let uri = client.open("a.ltl", UNREALIZABLE);
    client.expect("textDocument/publishDiagnostics", |params| params["diagnostics"][0]["code"] == "unrealizable");
    assert_eq!(label(&mut client, &uri), "unrealizable");
    assert_eq!(client.synthesize(&uri)["verdict"], "unrealizable");
    let standard = ["textDocument/publishDiagnostics", "window/showMessage"];
    assert!(client.unread.iter().all(|it| standard.contains(&it["method"].as_str().unwrap())), "{:?}", client.unread);
}

#[test]
fn an_ltlf_file_is_solved_on_finite_words_whatever_its_scheme() {
    let (mut client, text) = (Client::new(), ".inputs c\n.outputs v\nG (v <-> X c) & v\n");
    let uris = [client.uri("a.ltl"), client.uri("a.ltlf"), "git:/a.ltlf".into()];
    uris.iter().for_each(|uri| client.open_as(uri, "ltl", text));
    assert_eq!(uris.map(|uri| client.verdict(&uri)), ["unrealizable", "realizable", "realizable"]);
}
