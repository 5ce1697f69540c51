//! Other parameter values, and sweeps.

use serde_json::{Value, json};

use crate::client::{Client, path_of, range};
use crate::specifications::arbiter;
use crate::support::{ltlsp, run};

fn start(text: &str) -> (Client, String) {
    let mut client = Client::with(json!({"engine": "symbolic", "verdictSeconds": 600, "explainSeconds": 0}));
    let uri = client.open("a.tlsf", text);
    client.settled(&uri);
    (client, uri)
}

fn lenses(client: &mut Client, uri: &str, line: usize) -> Vec<Value> {
    let lenses = client.feature("codeLens", uri).into_iter();
    lenses.filter(|it| it["range"]["start"]["line"] == line).map(|it| it["command"]["title"].clone()).collect()
}

#[test]
fn lenses_and_actions_try_other_values_and_go_back() {
    let (mut client, uri) = start(&(arbiter(4) + "//STATUS : realizable\n"));
    assert_eq!(lenses(&mut client, &uri, 2), ["Try n = 3", "Try n = 5", "Sweep n = 4 to 14"]);
    client.unread.clear();
    client.click("codeLens", &uri, "Try n = 5");
    let settled = client.settled(&uri);
    assert_eq!((&settled["verdict"], &settled["parameters"]), (&json!("unrealizable"), &json!({"n": 5})));
    assert_eq!(client.hint(&uri), "unrealizable with n = 5");
    assert_eq!(client.feature_in("inlayHint", &uri, range((2, 0), (3, 0)))[0]["label"], "(trying 5)");
    assert!(client.diagnostics_with(&uri, "unrealizable").iter().all(|it| it["code"] != "stale-status"));

    client.click("codeAction", &uri, "Try most = 5");
    assert_eq!(client.verdict(&uri), "realizable");
    client.edit(&uri, (0, 0), (0, 0), "/* kept */ ");
    client.settled(&uri);
    assert_eq!(client.hint(&uri), "realizable with most = 5, n = 5");
    client.click("codeLens", &uri, "Use the file's n, not 5");
    assert_eq!(client.settled(&uri)["parameters"], json!({"most": 5}));
    let listed = client.request("ltlsp/parameters", json!({"uri": uri}));
    assert_eq!(listed[0], json!({"name": "n", "value": 4, "overridden": false, "range": range((2, 2), (2, 7))}));
    assert_eq!((&listed[1]["value"], &listed[1]["overridden"]), (&json!(5), &json!(true)));
    let elsewhere = client.feature_in("codeAction", &uri, range((7, 0), (7, 0)));
    assert!(elsewhere.iter().all(|action| action["kind"] == "ltlsp.circuit"), "{elsewhere:?}");
}

#[test]
fn a_value_that_breaks_the_file_can_be_taken_back_and_one_without_a_parameter_waits() {
    let (mut client, uri) = start(&arbiter(2));
    client.command("setParameters", json!({"uri": uri, "values": {"n": -1}}));
    assert_eq!(client.verdict(&uri), "invalid");
    client.click("codeLens", &uri, "Use the file's n, not -1");
    assert_eq!(client.verdict(&uri), "realizable");

    client.command("setParameters", json!({"uri": uri, "values": {"m": 1}}));
    assert_eq!(client.shown(1), "No new values: the specification has no parameter \"m\"");
    for _the_same_values_get_a_verdict_too in 0..2 {
        client.command("setParameters", json!({"uri": uri, "values": {"most": 1}}));
        assert_eq!(client.verdict(&uri), "unrealizable");
    }
    client.replace(&uri, &arbiter(2).replace("most", "limit"));
    assert_eq!(client.verdict(&uri), "realizable");
    client.replace(&uri, &arbiter(2));
    assert_eq!(client.verdict(&uri), "unrealizable");
}

#[test]
fn a_circuit_for_other_values_says_so_in_its_name_and_is_checked_with_them() {
    let (mut client, uri) = start(&arbiter(2));
    client.save("a.tlsf", &arbiter(2));
    client.command("setParameters", json!({"uri": uri, "values": {"n": 3}}));
    let circuit = client.synthesize(&uri)["uri"].take();
    assert_eq!(path_of(&circuit), client.path("a.n=3.aag"));
    let verified =
        run(ltlsp().args(["verify", "--param", "n=3"]).arg(client.path("a.tlsf")).arg(path_of(&circuit)), "");
    assert_eq!(verified.code, Some(0), "{verified:?}");
    client.command("setParameters", json!({"uri": uri, "values": {}}));
    assert_eq!(client.request("ltlsp/circuit", json!({"uri": circuit}))["stale"], false);
    let message = client.command("verify", json!({"uri": circuit}))["message"].take();
    assert!(message.as_str().unwrap().starts_with("a.n=3.aag is a controller for a.tlsf with n = 3,"), "{message}");
}

#[test]
fn a_sweep_gives_each_verdict_and_its_lens_keeps_the_summary_until_an_edit() {
    let (mut client, uri) = start(&arbiter(2).replace("most = 4", "most = 3"));
    let result = client.command("sweep", json!({"uri": uri, "parameter": "n", "from": 1, "to": 5}));
    let summary = "realizable for n = 1 to 3; unrealizable for n = 4 to 5";
    assert_eq!((&result["summary"], client.shown(3)), (&json!(summary), summary.into()));
    assert_eq!((&result["results"][3]["value"], &result["results"][3]["verdict"]), (&json!(4), &json!("unrealizable")));
    assert_eq!(client.hint(&uri), "realizable");
    assert_eq!(lenses(&mut client, &uri, 2)[2], format!("{summary} · Sweep n = 2 to 12"));
    client.click("codeLens", &uri, "Try most = 4");
    assert_eq!(lenses(&mut client, &uri, 2)[2], "Sweep n = 2 to 12");
    client.command("setParameters", json!({"uri": uri, "values": {"n": 3}}));
    assert_eq!(lenses(&mut client, &uri, 2)[3], format!("{summary} · Sweep n = 3 to 13"));
    client.edit(&uri, (3, 9), (3, 10), "2");
    assert_eq!(lenses(&mut client, &uri, 2)[3], "Sweep n = 3 to 13");
}

/// The line, column and label of the hint with a sweep's summary.
fn find_sweep_hint(client: &mut Client, uri: &str) -> Option<Value> {
    let hint =
        client.feature("inlayHint", uri).into_iter().find(|hint| hint["label"].to_string().contains(" for n = "))?;
    Some(json!([hint["position"]["line"], hint["position"]["character"], hint["label"]]))
}

#[test]
fn a_hint_keeps_the_summary_of_a_sweep_while_only_comments_change() {
    let (mut client, uri) = start(&arbiter(2));
    client.command("sweep", json!({"uri": uri, "parameter": "n", "from": 4, "to": 5}));
    let summary = "realizable for n = 4; unrealizable for n = 5";
    assert_eq!(find_sweep_hint(&mut client, &uri), Some(json!([2, 8, summary])));
    client.edit(&uri, (0, 0), (0, 0), "/\n");
    assert_eq!(client.verdict(&uri), "invalid");
    client.edit(&uri, (0, 1), (0, 1), "/ a comment");
    assert_eq!(find_sweep_hint(&mut client, &uri), Some(json!([3, 8, summary])));
    client.edit(&uri, (4, 9), (4, 10), "5");
    assert_eq!(find_sweep_hint(&mut client, &uri), None);
}

#[test]
fn a_cancelled_sweep_keeps_its_verdicts_so_far() {
    // With as many steps as clients, the large values take far longer than the cancellation.
    let (mut client, uri) = start(&arbiter(2).replace("most = 4", "most = n"));
    let argument = json!({"uri": uri, "parameter": "n", "from": 2, "to": 60});
    let id = client.ask("workspace/executeCommand", json!({"command": "ltlsp.sweep", "arguments": [argument]}));
    client.expect("$/progress", |it| it["value"]["message"] == "n = 3 (realizable for n = 2)");
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.response(id)["error"]["code"], -32800);
    let hint = find_sweep_hint(&mut client, &uri).unwrap();
    assert!(
        hint[2].as_str().unwrap().starts_with("realizable for n = 2") && !hint.to_string().contains("to 60"),
        "{hint}"
    );
}

#[test]
fn a_circuit_is_generated_again_with_its_own_values_whether_its_specification_is_open_or_not() {
    let (mut client, uri) = start(&arbiter(2));
    client.command("setParameters", json!({"uri": uri, "values": {"n": 3}}));
    let circuit = client.synthesize(&uri)["uri"].take();
    client.command("setParameters", json!({"uri": uri, "values": {}}));
    let regenerate = |client: &mut Client| {
        assert_eq!(client.request("ltlsp/circuit", json!({"uri": circuit}))["stale"], true);
        assert_eq!(client.command("synthesize", json!({"uri": circuit, "show": false}))["uri"], circuit);
        let drawn = client.request("ltlsp/circuit", json!({"uri": circuit}));
        assert_eq!((&drawn["stale"], &drawn["statistics"]["inputs"]), (&json!(false), &json!(3)));
    };
    client.replace(&uri, &arbiter(2).replace("most = 4", "most = 3"));
    regenerate(&mut client);
    client.close(&uri);
    client.save("a.tlsf", &arbiter(2).replace("most = 4", "most = 5"));
    regenerate(&mut client);
    assert_eq!(client.files(), ["a.n=3.aag", "a.tlsf"]);
}

#[test]
fn the_sweep_lens_takes_ten_more_values() {
    let (mut client, uri) = start(&arbiter(2).replace("    G &&[0 <= i < n, i < j < n] !(ack[i] && ack[j]);\n", ""));
    assert_eq!(client.click("codeLens", &uri, "Sweep n = 2 to 12")["summary"], "realizable for n = 2 to 12");
}

#[test]
fn a_sweep_names_invalid_values_stops_after_two_unknown_and_refuses_a_bad_range() {
    let (mut client, uri) = start(&arbiter(3));
    for (from, to) in [(3, 2), (0, 64), (i64::MIN, i64::MAX)] {
        assert_eq!(client.command("sweep", json!({"uri": uri, "parameter": "n", "from": from, "to": to})), Value::Null);
        assert!(client.shown(1).contains("1 to 64 values"));
    }
    let negative = client.command("sweep", json!({"uri": uri, "parameter": "n", "from": -2, "to": -1}));
    assert_eq!(negative["summary"], "invalid for n = -2 to -1");
    client.configure(json!({"verdictSeconds": 1e-9}));
    let hard = client.command("sweep", json!({"uri": uri, "parameter": "n", "from": 6}));
    assert_eq!(hard["summary"], "unknown for n = 6 to 7");
}

#[test]
fn no_guarantee_is_marked_unnecessary_while_a_value_is_replaced() {
    let mut client = Client::with(json!({"engine": "symbolic", "logLevel": "debug", "explainSeconds": 600}));
    let text = arbiter(1)
        .replace("G &&[0 <= i < n, i < j < n] !(ack[i] && ack[j])", "G (req[0] -> F[0:3] ack[0] || X X X ack[0])");
    let uri = client.open("a.tlsf", &text);
    client.diagnostics_with(&uri, "unnecessary-guarantee");
    client.wait_for_log("an explanation ended");
    client.unread.clear();
    client.command("setParameters", json!({"uri": uri, "values": {"most": 4}}));
    assert!(
        client.feature("codeAction", &uri).iter().all(|it| it["diagnostics"][0]["code"] != "unnecessary-guarantee")
    );
    client.expect("textDocument/publishDiagnostics", |it| !it.to_string().contains("unnecessary-guarantee"));
}

#[test]
fn a_conflict_for_other_values_names_them_and_offers_no_repair() {
    let mut client = Client::with(json!({"engine": "symbolic", "logLevel": "debug", "explainSeconds": 600}));
    let uri = client.open("a.tlsf", &arbiter(1).replace("most = 4", "most = 1"));
    assert_eq!(client.verdict(&uri), "realizable");
    client.wait_for_log("an explanation ended");
    client.command("setParameters", json!({"uri": uri, "values": {"n": 2}}));
    let marks = client.diagnostics_with(&uri, "unrealizable-core");
    let mark = marks.iter().find(|it| it["code"] == "unrealizable-core").unwrap();
    assert!(mark["message"].as_str().unwrap().contains(" with n = 2"), "{mark}");
    client.wait_for_log("an explanation ended");
    let actions = client.feature_in("codeAction", &uri, mark["range"].clone());
    assert!(actions.iter().all(|action| action["kind"] != "quickfix"), "{actions:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn an_edit_that_changes_only_what_other_values_mean_stops_a_sweep() {
    use crate::processes::{signal, worker_of};
    let (mut client, uri) = start(&arbiter(2));
    let worker = worker_of(&client);
    signal(worker, "STOP");
    let argument = json!({"uri": uri, "parameter": "n", "from": 3, "to": 3});
    let id = client.ask("workspace/executeCommand", json!({"command": "ltlsp.sweep", "arguments": [argument]}));
    client.wait_for_stage();
    // It is 4 as before for n = 2, and for n = 3 too little.
    client.edit(&uri, (3, 9), (3, 10), "8 - 2 * n");
    assert_eq!(client.verdict(&uri), "realizable", "the problem is the same, so the stopped worker is not asked");
    signal(worker, "CONT");
    assert_eq!(client.response(id).get("result"), Some(&Value::Null));
    assert!(client.shown(2).contains("changed or closed"));
}
