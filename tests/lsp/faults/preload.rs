//! The worker loads the network in the background and keeps it. A fault of that load costs no job.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::assert_it_goes_on;
use super::libraries::{CRASH_ON_LOAD, GPU_RUNTIME};
use crate::client::{Client, eventually};
use crate::processes::{is_running, resident_megabytes, worker_of};
use crate::specifications::{REALIZABLE, UNREALIZABLE};
use crate::support::library;

const PRELOAD_STARTED: &str = "preloading the network";

/// Starts a server with `settings`, and waits for its first verdict.
fn start_client(mut settings: Value) -> (Client, String) {
    settings["logLevel"] = json!("debug");
    let mut client = Client::with(settings);
    let uri = client.open("a.ltl", REALIZABLE);
    assert_eq!(client.verdict(&uri), "realizable");
    (client, uri)
}

/// A library whose constructor runs the C `statements`.
fn build_library(directory: &Path, name: &str, statements: &str) -> PathBuf {
    let headers = "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\nchar *volatile block;";
    library(
        directory,
        name,
        &format!("{headers}\n__attribute__((constructor)) static void load(void) {{ {statements} }}"),
    )
}

#[test]
fn the_network_is_loaded_once_after_the_first_job() {
    let (mut client, uri) = start_client(json!({}));
    client.wait_for_log("preloaded the network");
    assert_eq!(client.command("synthesize", json!({"uri": uri, "engine": "neural"}))["engine"], "neural");
    assert_it_goes_on(&mut client);
    let log = client.log();
    assert_eq!(log.matches(PRELOAD_STARTED).count(), 1);
    assert!(log.find("a run ended id=1").unwrap() < log.find(PRELOAD_STARTED).unwrap(), "{log}");
}

#[test]
fn the_network_is_not_preloaded_for_the_symbolic_engine_or_with_little_memory() {
    for settings in [json!({"engine": "symbolic"}), json!({"memoryMegabytes": 255})] {
        let (mut client, _) = start_client(settings);
        assert_it_goes_on(&mut client);
        assert!(!client.log().contains(PRELOAD_STARTED));
        client.configure(json!({"engine": "auto", "memoryMegabytes": 256}));
        client.wait_for_log("preloaded the network");
    }
}

#[test]
fn only_the_solvers_memory_counts_against_the_cap_and_retires_an_idle_worker() {
    let directory = tempfile::tempdir().unwrap();
    let runtime = build_library(directory.path(), "large.so", "memset(block = malloc(300 << 20), 1, 300 << 20);");
    let (mut large_network, _) = start_client(json!({"onnxRuntimePath": runtime, "memoryMegabytes": 256}));
    let kept_worker = worker_of(&large_network);

    // The worker's history keeps this problem, with 40 MB of signal names.
    let (mut large_history, _) =
        start_client(json!({"engine": "symbolic", "verdictSeconds": 600, "explainSeconds": 0}));
    let bus = format!("INPUTS {{ {}[4000];", "x".repeat(10_000));
    let uri = large_history.open("b.tlsf", &crate::specifications::tlsf("Mealy", "G ack;").replace("INPUTS {", &bus));
    assert_eq!(large_history.verdict(&uri), "realizable");
    let retired_worker = worker_of(&large_history);

    large_network.wait_for_log("the worker is idle");
    eventually("the worker with the large history has ended", || !is_running(retired_worker));
    [&mut large_network, &mut large_history].into_iter().for_each(assert_it_goes_on);
    assert_eq!(worker_of(&large_network), kept_worker);
    assert!(resident_megabytes(kept_worker) > 300.0);
}

#[test]
fn a_load_that_crashes_is_not_repeated_and_fails_no_job() {
    let directory = tempfile::tempdir().unwrap();
    let runtime = library(directory.path(), "crash.so", CRASH_ON_LOAD);
    let (mut client, _) = start_client(json!({"onnxRuntimePath": runtime}));
    let uri = client.open("b.ltl", UNREALIZABLE);
    client.diagnostics_with(&uri, "unrealizable-core");
    client.wait_for_log("while it loaded the network in the background");
    assert_it_goes_on(&mut client);
    assert_eq!(client.log().matches(PRELOAD_STARTED).count(), 1);
    assert!(client.seen("window/showMessage").is_empty());
}

#[test]
fn a_load_that_hangs_fails_no_job_and_does_not_block_shutdown() {
    let directory = tempfile::tempdir().unwrap();
    let runtime = build_library(directory.path(), "hang.so", r#"write(2, "hanging\n", 8); for (;;) pause();"#);
    let [mut solving, mut exiting] =
        [(); 2].map(|()| start_client(json!({"onnxRuntimePath": runtime, "verdictSeconds": 4})).0);
    solving.wait_for_log("hanging");
    assert_it_goes_on(&mut solving);
    assert_eq!(solving.log().matches(PRELOAD_STARTED).count(), 1);

    exiting.wait_for_log("hanging");
    let worker = worker_of(&exiting);
    exiting.request("shutdown", Value::Null);
    exiting.notify("exit", Value::Null);
    assert!(exiting.wait_for_exit().success() && !is_running(worker));
}

#[test]
fn a_load_inside_the_first_job_does_not_count_against_the_cap() {
    let directory = tempfile::tempdir().unwrap();
    let allocate =
        "static char *volatile block; if (!block) { memset(block = malloc(200 << 20), 1, 200 << 20); usleep(300000); }";
    let code = format!("#include <string.h>\n#include <unistd.h>\n{}", GPU_RUNTIME.replace("FAILURE", allocate));
    let runtime = library(directory.path(), "gpu.so", &code);
    let mut client =
        Client::with(json!({"onnxRuntimePath": runtime, "engine": "neural", "device": "cuda", "memoryMegabytes": 64}));
    let uri = client.open("a.ltl", REALIZABLE);
    let settled = client.settled(&uri);
    assert!(settled["reason"].as_str().unwrap().contains("CUDA failure 719"), "{settled}");
}
