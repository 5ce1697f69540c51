//! A verdict that a checker refutes is withdrawn everywhere.

use serde_json::{Value, json};

use crate::checker::install;
use crate::client::{Client, eventually};
use crate::processes::{is_running, worker_of};
use crate::specifications::{REALIZABLE, arbiter};

#[test]
fn a_refuted_verdict_is_withdrawn_and_stays_unknown_until_a_circuit_is_confirmed() {
    let mut client = Client::new();
    let checker = install(client.path("checker"), "1.0", "");
    client.configure(json!({"engine": "symbolic", "checkerPath": checker, "logLevel": "debug"}));
    let [uri, copy] = ["a.tlsf", "copy.tlsf"].map(|name| client.open(name, &arbiter(2)));
    let other = client.open("other.ltl", REALIZABLE);
    assert_eq!([&uri, &copy, &other].map(|uri| client.verdict(uri)), ["realizable"; 3]);
    client.synthesize(&uri);
    client.command("sweep", json!({"uri": uri, "parameter": "n", "to": 2}));
    let worker = worker_of(&client);

    install(
        checker.clone(),
        "1.0",
        "if command -p grep -q LTLSPEC model.smv; then echo '-- specification x is false'; exit; fi",
    );
    assert_eq!(client.synthesize(&uri), Value::Null);
    client.expect("window/showMessage", |it| {
        it["type"] == 1 && it["message"].as_str().unwrap().starts_with("A verdict was withdrawn: internal error")
    });
    let assert_withdrawn = |client: &mut Client, uri: &str| {
        let settled = client.settled(uri);
        assert!(settled["reason"].as_str().is_some_and(|it| it.starts_with("internal error")), "{settled}");
        assert!(!json!(client.feature("inlayHint", uri)).to_string().contains("realizable"));
    };
    [&uri, &copy].into_iter().for_each(|uri| assert_withdrawn(&mut client, uri));
    eventually("the worker with the cached verdict has ended", || !is_running(worker));
    eventually("the other file is solved again", || client.hint(&other) == "realizable");

    // No cache and no second attempt brings it back.
    assert_eq!(client.command("synthesize", json!({"uri": uri, "show": false})), Value::Null);
    client.command("keepSolving", json!({"uri": uri}));
    assert_withdrawn(&mut client, &uri);
    let reopened = client.open("reopened.tlsf", &arbiter(2));
    assert_withdrawn(&mut client, &reopened);

    install(checker, "1.0", "");
    assert_eq!(client.synthesize(&uri)["verdict"], "realizable");
    assert_eq!(client.hint(&uri), "realizable");
}
