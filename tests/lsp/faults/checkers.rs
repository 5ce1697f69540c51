//! An outside checker that hangs, crashes or prints nonsense.

use serde_json::{Value, json};

use super::assert_it_goes_on;
use crate::checker::install;
use crate::client::{Client, eventually};
use crate::processes::children;
use crate::specifications::REALIZABLE;

/// Generates a circuit with a checker that runs `commands` when it is given the circuit.
fn generate(policy: &str, seconds: u32, commands: &str) -> (Client, Value) {
    let mut client = Client::new();
    let checker = install(
        client.path("checker"),
        "1.0",
        &format!("if command -p grep -q LTLSPEC model.smv; then {commands}; fi"),
    );
    client
        .configure(json!({"engine": "symbolic", "checker": policy, "checkerPath": checker, "circuitSeconds": seconds}));
    let uri = client.open("a.ltl", REALIZABLE);
    let result = client.synthesize(&uri);
    eventually("the checker has ended", || children(client.server.id()).into_iter().flat_map(children).count() == 0);
    assert_it_goes_on(&mut client);
    (client, result)
}

fn assert_no_opinion(seconds: u32, commands: &str, words: &str) {
    std::thread::scope(|scope| {
        for (policy, files) in [("auto", &["a.aag", "checker"][..]), ("nuxmv", &["checker"])] {
            scope.spawn(move || {
                let (mut client, result) = generate(policy, seconds, commands);
                let warning = client.shown(2);
                assert!(warning.contains(words), "{warning}");
                assert_eq!(client.files(), files);
                assert_eq!(
                    result["checkers"],
                    if policy == "auto" { json!(["the built-in checker"]) } else { Value::Null }
                );
            });
        }
    });
}

#[test]
fn a_checker_that_hangs_is_stopped_and_costs_the_circuit_only_if_it_was_demanded() {
    assert_no_opinion(4, "command -p sleep 600", "it timed out");
}

#[test]
fn nonsense_and_a_crash_are_no_opinion() {
    assert_no_opinion(600, r"printf '\377\000 all is fine\n'; exit", "its output makes no sense");
    assert_no_opinion(600, "echo '-- specification y is false'", "expected one verdict");
    assert_no_opinion(600, "echo 'no room'; kill -KILL $$", "it crashed (signal: 9");
}

#[test]
fn a_circuit_with_a_warning_is_taken_again_only_under_the_same_limits() {
    for (setting, value) in [("circuitSeconds", 900), ("memoryMegabytes", 4096)] {
        let (mut client, _) = generate("auto", 600, "echo nonsense; exit");
        let (uri, checker) = (client.uri("a.ltl"), install(client.path("checker"), "1.0", ""));
        let warnings = |client: &mut Client| {
            client.command("synthesize", json!({"uri": uri, "show": false}))["warnings"].as_array().unwrap().len()
        };
        assert_eq!(warnings(&mut client), 1);
        let mut settings = json!({"engine": "symbolic", "checkerPath": checker, "circuitSeconds": 600});
        settings[setting] = json!(value);
        client.configure(settings.clone());
        assert_eq!(warnings(&mut client), 0, "{setting}");

        // A circuit without warnings stays good, or else this checker would reject it.
        install(checker, "1.0", "echo '-- specification x is false'; exit");
        settings[setting] = json!(value + 1);
        client.configure(settings);
        assert_eq!(warnings(&mut client), 0, "{setting}");
    }
}

#[test]
fn a_checker_that_rejects_the_circuit_is_an_error_and_nothing_is_written() {
    let (mut client, result) = generate("auto", 600, "echo '-- specification x is false'; exit");
    assert!(client.shown(1).contains("the checkers disagree"));
    assert_eq!((result, client.files()), (Value::Null, vec!["checker".into()]));
}
