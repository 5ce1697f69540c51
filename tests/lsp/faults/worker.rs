//! What happens to the worker costs one answer at most.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::client::{Client, eventually};
use crate::processes::{children, is_running, niceness, resident_megabytes, signal, worker_of};
use crate::specifications::{INVALID, REALIZABLE, UNREALIZABLE, factoring, tlsf};
use crate::support::ltlsp;

#[test]
fn the_worker_starts_with_the_first_job_and_lasts_until_the_runtime_changes() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let uri = client.open("a.ltl", INVALID);
    client.settled(&uri);
    assert_eq!(children(client.server.id()), [] as [u32; 0]);
    client.replace(&uri, REALIZABLE);
    client.settled(&uri);
    let first = worker_of(&client);
    assert_eq!(niceness(first), (niceness(client.server.id()) + 10).min(19));
    client.configure(json!({"memoryMegabytes": 999, "logLevel": "error"}));
    client.replace(&uri, UNREALIZABLE);
    client.settled(&uri);
    assert_eq!(worker_of(&client), first);
    client.configure(json!({"onnxRuntimePath": client.path("libonnxruntime.so")}));
    eventually("the first worker has ended", || !is_running(first));
    client.replace(&uri, REALIZABLE);
    assert_eq!(client.verdict(&uri), "realizable");
    assert_ne!(worker_of(&client), first);
}

#[test]
fn a_killed_worker_costs_the_answer_that_it_was_working_on() {
    let mut client = Client::with(json!({"verdictSeconds": 600, "logLevel": "debug"}));
    let uri = client.open("a.ltl", &factoring());
    client.wait_for_log("a run is solving id=1");
    signal(worker_of(&client), "KILL");
    let settled = client.settled(&uri);
    assert_eq!(settled["verdict"], "unknown");
    assert!(settled["reason"].as_str().unwrap().contains("the solver process died (signal: 9"), "{settled}");
    client.replace(&uri, REALIZABLE);
    assert_eq!(client.verdict(&uri), "realizable");

    signal(worker_of(&client), "KILL");
    client.replace(&uri, UNREALIZABLE);
    assert_eq!(client.verdict(&uri), "unrealizable");
}

#[test]
fn a_job_that_shared_the_dead_worker_is_started_again() {
    let mut client = Client::with(json!({"verdictSeconds": 600, "logLevel": "debug"}));
    client.open("hard.ltl", &factoring());
    client.wait_for_log("a run is solving id=1");
    let worker = worker_of(&client);
    signal(worker, "STOP");
    let easy = client.open("easy.ltl", REALIZABLE);
    client.wait_for_log("starting a run id=2");
    signal(worker, "KILL");
    assert_eq!(client.verdict(&easy), "realizable");
}

#[test]
fn a_worker_that_ignores_a_cancellation_is_killed() {
    let mut client = Client::with(json!({"verdictSeconds": 600, "logLevel": "debug"}));
    let uri = client.open("a.ltl", &factoring());
    client.wait_for_log("a run is solving id=1");
    let stuck = worker_of(&client);
    signal(stuck, "STOP");
    client.replace(&uri, REALIZABLE);
    assert_eq!(client.verdict(&uri), "realizable");
    assert!(!is_running(stuck));
}

#[test]
fn a_worker_that_ignores_its_time_is_killed() {
    // A stall during the background load of the network would be blamed on that, and the job started again.
    let mut client = Client::with(json!({"circuitSeconds": 0.01, "engine": "symbolic"}));
    let uri = client.open("a.ltl", REALIZABLE);
    client.settled(&uri);
    let stuck = worker_of(&client);
    signal(stuck, "STOP");
    assert_eq!(client.synthesize(&uri), Value::Null);
    assert!(client.shown(2).contains("out of time") && !is_running(stuck));
}

#[test]
fn the_memory_cap_costs_one_answer() {
    // Engines keep below the cap by themselves, but reading 40 MB of names takes the worker twice that.
    let bus = format!("INPUTS {{ {}[4000];", "x".repeat(10_000));
    let mut client = Client::with(json!({"memoryMegabytes": 64, "verdictSeconds": 600}));
    let uri = client.open("a.tlsf", &tlsf("Mealy", "G ack;").replace("INPUTS {", &bus));
    assert_eq!(client.settled(&uri)["reason"], "out of memory: the solver passed 64 MB (ltlsp.memoryMegabytes)");
    client.replace(&uri, &tlsf("Mealy", "G ack;"));
    assert_eq!(client.verdict(&uri), "realizable");
}

#[test]
fn the_worker_keeps_watching_its_memory() {
    let mut worker = ltlsp().arg("worker").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = worker.stdin.take().unwrap();
    writeln!(input, "{}", json!({"Configure": {"memory": 1, "log_level": "off"}})).unwrap();
    eventually("the worker has ended", || !is_running(worker.id()));
    assert_eq!(worker.wait_with_output().unwrap().stdout, b"\"OverCap\"\n");
}

#[test]
fn the_idle_server_and_worker_are_small() {
    let mut client = Client::new();
    let uri = client.open("a.tlsf", &tlsf("Mealy", "G (req -> F ack);"));
    client.settled(&uri);
    let sizes = [client.server.id(), worker_of(&client)].map(resident_megabytes);
    assert!(sizes.iter().all(|&megabytes| megabytes < 50.0), "{sizes:?}");
}
