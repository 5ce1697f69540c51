//! The code actions and the command behind them.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::client::{Client, path_of, range};
use crate::specifications::{DELAYS, INVALID, REALIZABLE, UNREALIZABLE, factoring, tlsf};
use crate::support::{ltlsp, run};

const REQUEST_CANCELLED: i32 = -32800;

fn assert_verified(specification: &str, circuit: &Path) {
    let file = tempfile::Builder::new().suffix(".ltl").tempfile().unwrap();
    fs::write(&file, specification).unwrap();
    let role = if circuit.to_str().unwrap().contains(".counter.") { "counter-strategy" } else { "controller" };
    let verified = run(ltlsp().args(["verify", "--role", role]).arg(file.path()).arg(circuit), "");
    assert_eq!(verified.code, Some(0), "{verified:?}");
}

/// The name of the file that the command writes.
fn generate(client: &mut Client, uri: &str) -> String {
    path_of(&client.synthesize(uri)["uri"]).file_name().unwrap().to_str().unwrap().into()
}

#[test]
fn both_actions_are_offered_everywhere_in_a_valid_file_only() {
    let mut client = Client::new();
    let titles = |client: &mut Client, uri: &str, at| -> Vec<Value> {
        client.feature_in("codeAction", uri, range(at, at)).iter().map(|action| action["title"].clone()).collect()
    };
    let uri = client.open("a.ltl", REALIZABLE);
    for at in [(0, 0), (1, 4), (2, 9), (3, 0), (50, 50)] {
        assert_eq!(titles(&mut client, &uri, at), ["Generate circuit", "Generate circuit with the neural network"]);
    }
    let on_save = json!({"diagnostics": [], "only": ["source.fixAll"]});
    let params = json!({"textDocument": {"uri": uri}, "range": range((0, 0), (0, 0)), "context": on_save});
    assert_eq!(client.request("textDocument/codeAction", params), json!([]));
    client.replace(&uri, UNREALIZABLE);
    client.settled(&uri);
    assert_eq!(titles(&mut client, &uri, (0, 0))[0], "Generate counter-strategy");
    client.replace(&uri, INVALID);
    assert!(titles(&mut client, &uri, (0, 0)).is_empty());
}

#[test]
fn each_action_writes_a_checked_circuit_opens_it_and_says_how_it_was_made() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    for (text, action, engine, name) in [
        (REALIZABLE, 0, "symbolic", "v1.2 é.aag"),
        (UNREALIZABLE, 0, "symbolic", "v1.2 é.counter.aag"),
        (REALIZABLE, 1, "neural", "v1.2 é.aag"),
    ] {
        let uri = client.open("v1.2 é.ltl", text);
        let command = client.feature_in("codeAction", &uri, range((0, 0), (0, 0)))[action]["command"].take();
        let result = client.request("workspace/executeCommand", command);
        assert!(result.is_object(), "{:?}", client.seen("window/showMessage"));
        assert_eq!(path_of(&result["uri"]), client.path(name));
        assert_verified(text, &client.path(name));
        assert_eq!(client.expect("window/showDocument", |_| true)["uri"], result["uri"]);

        let message = client.shown(3);
        assert_eq!(result["engine"], engine);
        let size = [format!("{} latch", result["latches"]), format!("{} gate", result["gates"])];
        let makers = [&result["device"], &result["checkers"][0]].map(|fact| fact.as_str().unwrap());
        assert!([name, engine, &size[0], &size[1]].iter().chain(&makers).all(|it| message.contains(it)), "{message}");

        let token = client.expect("window/workDoneProgress/create", |_| true)["token"].take();
        let steps = client.seen("$/progress").into_iter().filter(|params| params["token"] == token);
        let mut kinds: Vec<_> = steps.map(|params| params["value"]["kind"].as_str().unwrap()).collect();
        kinds.dedup();
        assert_eq!(kinds, ["begin", "report", "end"]);
    }
    assert_eq!(client.files(), ["v1.2 é.aag", "v1.2 é.counter.aag"]);
}

#[test]
fn only_its_own_unchanged_file_is_replaced_even_after_a_restart() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let uri = client.open("a.ltl", REALIZABLE);
    assert_eq!(generate(&mut client, &uri), "a.aag");

    let mut restarted = Client::with(json!({"engine": "symbolic"}));
    let other = ".inputs req\n.outputs ack\nG (req <-> X ack)\n";
    restarted.open_as(&uri, "ltl", other);
    assert_eq!(generate(&mut restarted, &uri), "a.aag");
    assert_verified(other, &client.path("a.aag"));

    let changed = fs::read_to_string(client.path("a.aag")).unwrap().replace("req", "rex");
    fs::write(client.path("a.aag"), &changed).unwrap();
    assert_eq!([(); 2].map(|()| generate(&mut client, &uri)), ["a.2.aag", "a.2.aag"]);
    assert_eq!(fs::read_to_string(client.path("a.aag")).unwrap(), changed);

    // A copy is the user's, and so are an empty file and a folder.
    fs::rename(client.path("a.2.aag"), client.path("a.3.aag")).unwrap();
    fs::write(client.path("a.2.aag"), "").unwrap();
    fs::create_dir(client.path("a.4.aag")).unwrap();
    assert_eq!(generate(&mut client, &uri), "a.5.aag");
    let permissions = |name| fs::metadata(client.path(name)).unwrap().permissions();
    assert_eq!(permissions("a.5.aag"), permissions("a.2.aag"));

    let namesake = client.open("a.tlsf", &tlsf("Mealy", "G ack;"));
    assert_eq!(generate(&mut client, &namesake), "a.6.aag");
}

#[test]
fn a_moore_target_that_the_circuit_misses_is_a_warning() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    for (target, guarantee, warnings) in
        [("Mealy", "G (req <-> ack);", 0), ("Moore", "G ack;", 0), ("Moore", "G (req <-> ack);", 1)]
    {
        let uri = client.open("a.tlsf", &tlsf(target, guarantee));
        assert_eq!(client.synthesize(&uri)["warnings"].as_array().unwrap().len(), warnings, "{target} {guarantee}");
    }
    assert!(client.shown(2).contains("TARGET is Moore"));
}

#[test]
fn each_reason_for_having_no_circuit_reaches_the_user() {
    let mut client = Client::with(json!({"circuitSeconds": 0.1, "verdictSeconds": 0.01}));
    let cases = [
        (client.open("invalid.ltl", INVALID), 1, "has errors"),
        (client.open("missing/a.ltl", REALIZABLE), 1, "cannot write in"),
        (client.open("hard.ltl", &factoring()), 2, "unknown: out of time"),
        (client.open("closed.ltl", REALIZABLE), 1, "not open"),
    ];
    client.close(&cases[3].0);
    for (uri, kind, words) in cases {
        assert_eq!(client.synthesize(&uri), Value::Null);
        let message = client.shown(kind);
        assert!(message.contains(words), "{message}");
    }
    assert!(client.files().is_empty() && client.seen("window/showDocument").is_empty());
}

#[test]
fn a_malformed_command_is_an_error_reply() {
    let mut client = Client::new();
    for params in [json!({"command": "ltlsp.other"}), json!({"command": "ltlsp.synthesize", "arguments": [7]})] {
        let id = client.ask("workspace/executeCommand", params);
        assert_eq!(client.response(id)["error"]["code"], -32602);
    }
}

#[test]
fn both_kinds_of_cancellation_stop_the_job_and_end_the_progress() {
    let mut client = Client::with(json!({"logLevel": "debug", "verdictSeconds": 0.01}));
    let uri = client.open("a.ltl", &factoring());
    client.settled(&uri);
    for (run, method) in [(2, "$/cancelRequest"), (3, "window/workDoneProgress/cancel")] {
        let token = format!("the client's token {run}");
        let params = json!({"command": "ltlsp.synthesize", "arguments": [{"uri": uri}], "workDoneToken": token});
        let id = client.ask("workspace/executeCommand", params);
        client.expect("$/progress", |params| params["token"] == token && params["value"]["kind"] == "report");
        client.notify(method, json!({"id": id, "token": token}));
        assert_eq!(client.response(id)["error"]["code"], REQUEST_CANCELLED);
        client.expect("$/progress", |params| params["token"] == token && params["value"]["kind"] == "end");
        client.wait_for_cancellation(run);
    }
    assert!(client.files().is_empty() && client.seen("window/showMessage").is_empty());
}

#[test]
fn an_edit_or_a_close_stops_the_command() {
    let mut client = Client::with(json!({"verdictSeconds": 0.01}));
    for stop in [|client: &mut Client, uri: &str| client.replace(uri, REALIZABLE), Client::close] {
        let uri = client.open("a.ltl", &factoring());
        let id = client.begin_synthesis(&uri);
        client.wait_for_stage();
        stop(&mut client, &uri);
        assert_eq!(client.response(id).get("result"), Some(&Value::Null));
        assert!(client.shown(2).contains("changed or closed"));
        client.unread.clear();
    }
    assert!(client.files().is_empty());
}

#[cfg(unix)]
#[test]
fn a_part_file_that_changes_at_the_last_moment_stops_the_command() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    fs::write(client.path("a.part"), ".inputs a").unwrap();
    let change = format!("echo '.inputs b' > '{}'", client.path("a.part").display());
    client.configure(json!({"checkerPath": crate::checker::install(client.path("checker"), "1.0", &change)}));
    let uri = client.open("a.ltl", "G (a -> F b)");
    assert_eq!(client.synthesize(&uri), Value::Null);
    assert!(client.shown(2).contains("changed or closed"));
    assert_eq!(client.files(), ["a.part", "checker"]);
}

#[test]
fn a_circuit_that_is_not_to_be_shown_is_made_once_for_each_meaning_and_choice_of_settings() {
    let mut client = Client::with(json!({"engine": "symbolic", "logLevel": "debug"}));
    let uri = client.open("a.ltl", REALIZABLE);
    let jobs_after = |client: &mut Client, show: bool, text: &str| {
        client.replace(&uri, text);
        assert_verified(text, &path_of(&client.command("synthesize", json!({"uri": uri, "show": show}))["uri"]));
        fs::remove_file(client.path("a.aag")).unwrap();
        client.log().matches("rank=Command").count()
    };
    assert_eq!(jobs_after(&mut client, true, REALIZABLE), 1);
    assert_eq!(jobs_after(&mut client, false, &format!("# A comment\n{REALIZABLE}")), 1);
    assert_eq!(jobs_after(&mut client, false, DELAYS), 2);
    assert_eq!(jobs_after(&mut client, true, DELAYS), 3);
    client.configure(json!({"checker": "builtin"}));
    assert_eq!(jobs_after(&mut client, false, DELAYS), 4);
}

#[test]
fn simulating_or_exporting_keeps_a_circuit_from_the_network_even_after_a_restart() {
    for (text, name) in [(DELAYS, "a.aag"), (UNREALIZABLE, "a.counter.aag")] {
        let mut client = Client::with(json!({"engine": "symbolic"}));
        let uri = client.open("a.ltl", text);
        let generated = client.command("synthesize", json!({"uri": uri, "engine": "neural"}));
        assert_eq!(generated["engine"], "neural");
        let content = fs::read(client.path(name)).unwrap();
        let mut restarted = Client::with(json!({"engine": "symbolic"}));
        restarted.open_as(&uri, "ltl", &format!("# A comment\n{text}"));
        for client in [&mut client, &mut restarted] {
            assert_eq!(client.command("synthesize", json!({"uri": uri, "show": false})), generated);
        }
        assert_eq!(fs::read(client.path(name)).unwrap(), content);

        // It is replaced on request, and once it is stale.
        assert_eq!(client.synthesize(&uri)["engine"], "symbolic");
        client.command("synthesize", json!({"uri": uri, "engine": "neural"}));
        client.replace(&uri, &text.replace(".outputs", ".outputs spare"));
        assert_eq!(client.command("synthesize", json!({"uri": uri, "show": false}))["engine"], "symbolic");
    }
}

#[test]
fn the_message_says_that_the_network_found_no_circuit() {
    let mut client = Client::with(json!({"circuitSeconds": 0.1, "verdictSeconds": 0.01}));
    let uri = client.open("a.ltl", &factoring());
    assert_eq!(client.command("synthesize", json!({"uri": uri, "engine": "neural"})), Value::Null);
    let message = client.shown(2);
    assert!(
        message.starts_with("No circuit: the neural network found none (") && !message.contains("unknown"),
        "{message}"
    );
}

#[test]
fn a_circuit_from_the_network_is_generated_again_by_the_network() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let uri = client.open("a.ltl", REALIZABLE);
    let circuit = client.command("synthesize", json!({"uri": uri, "engine": "neural"}))["uri"].take();
    client.replace(&uri, DELAYS);
    assert_eq!(client.command("synthesize", json!({"uri": circuit}))["engine"], "neural");
    assert_verified(DELAYS, &path_of(&circuit));
}

#[cfg(target_os = "linux")]
#[test]
fn typing_a_comment_does_not_stop_the_command() {
    use crate::processes::{signal, worker_of};
    let mut client = Client::with(json!({"engine": "symbolic", "explainSeconds": 0, "logLevel": "debug"}));
    let uri = client.open("a.ltl", REALIZABLE);
    client.settled(&uri);
    signal(worker_of(&client), "STOP");
    let params = json!({"command": "ltlsp.synthesize", "arguments": [{"uri": uri}], "workDoneToken": "token"});
    let id = client.ask("workspace/executeCommand", params);
    client.wait_for_log("rank=Command");
    client.edit(&uri, (0, 0), (0, 0), "/\n");
    assert_eq!(client.verdict(&uri), "invalid");
    client.edit(&uri, (0, 1), (0, 1), "/ a comment");
    signal(worker_of(&client), "CONT");
    assert_eq!(path_of(&client.response(id)["result"]["uri"]), client.path("a.aag"));
}

#[test]
fn a_circuit_generated_by_the_first_release_is_current_and_is_replaced() {
    const CIRCUIT: &str = "aag 2 1 1 1 0\n2\n4 2\n4\ni0 req\no0 ack\nc\n\
        specification {\"file\":\"a.ltl\",\"meaning\":2253309392,\"verdict\":\"realizable\"}\n\
        Generated by ltlsp, which replaces this file only while it is unchanged.\nchecksum 88a3bcc2\n";
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let uri = client.open("a.ltl", ".inputs req\n.outputs ack\nG (req <-> X ack) & GF(req=0 | ack=1 | Xack)\n");
    let circuit = client.save("a.aag", CIRCUIT);
    assert_eq!(client.request("ltlsp/circuit", json!({"uri": circuit}))["stale"], false);
    assert_eq!(generate(&mut client, &uri), "a.aag");
}
