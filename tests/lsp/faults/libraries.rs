//! An ONNX Runtime that is missing, broken or too old, and a GPU that fails.

use std::path::Path;

use serde_json::{Value, json};

use super::assert_it_goes_on;
use crate::client::Client;
use crate::specifications::{REALIZABLE, UNREALIZABLE, format_factoring};
use crate::support::{OLD_RUNTIME, library};

/// An ONNX Runtime that starts and has CUDA, and runs `FAILURE` in every other call. The numbers are those of its C API.
pub const GPU_RUNTIME: &str = r#"
    #include <stdlib.h>
    #include <sys/resource.h>
    static char thing, *providers[] = { "CUDAExecutionProvider", "CPUExecutionProvider" };
    static void *fail(void) { setrlimit(RLIMIT_CORE, &(struct rlimit) { 0, 0 }); FAILURE; return &thing; }
    static void *succeed(void) { return 0; }
    static int code(void) { return 1; }
    static const char *message(void) { return "CUDA failure 719: unspecified launch failure"; }
    static void *create(int level, char *name, void **made) { *made = &thing; return 0; }
    static void *create_logging(void *log, void *data, int level, char *name, void **made) { *made = &thing; return 0; }
    static void *list(char ***names, int *count) { *names = providers; *count = 2; return 0; }
    static void *table[1024] = {
        [0 ... 1023] = fail, [1] = code, [2] = message, [3] = create, [4] = create_logging, [5] = succeed,
        [6] = succeed, [92] = succeed, [93] = succeed, [125] = list, [126] = succeed,
    };
    static const void *api(unsigned version) { return table; }
    static const char *version(void) { return "1.30.0"; }
    static const void *base[] = { api, version };
    const void *OrtGetApiBase(void) { return base; }
"#;

pub const CRASH_ON_LOAD: &str = r#"
    #include <signal.h>
    #include <sys/resource.h>
    __attribute__((constructor)) static void load(void) { setrlimit(RLIMIT_CORE, &(struct rlimit) { 0, 0 }); signal(SIGSEGV, SIG_DFL); raise(SIGSEGV); }
"#;

/// The network alone has no answer and says `words`. With the default engine there is a circuit, and a warning.
fn assert_reported(runtime: &Path, words: &str) {
    let settings =
        |engine| json!({"onnxRuntimePath": runtime, "engine": engine, "verdictSeconds": 600, "circuitSeconds": 600});
    let mut client = Client::with(settings("neural"));
    let uri = client.open("a.ltl", UNREALIZABLE);
    let settled = client.settled(&uri);
    assert!(settled["verdict"] == "unknown" && settled["reason"].as_str().unwrap().contains(words), "{settled}");
    assert_eq!(client.synthesize(&uri), Value::Null);
    let message = client.expect("window/showMessage", |_| true);
    assert!(message["message"].as_str().unwrap().contains(words), "{message}");
    assert!(client.files().is_empty());

    client.configure(settings("auto"));
    assert_eq!(client.verdict(&uri), "unrealizable");
    // The network starts only beside a game that takes long.
    let uri = client.open("b.ltl", &format_factoring(10, 1009 * 1013));
    assert_eq!(client.synthesize(&uri)["engine"], "symbolic", "{:?}", client.seen("window/showMessage"));
    let warning = client.shown(2);
    assert!(warning.contains(words), "{warning}");
    assert_it_goes_on(&mut client);
}

#[test]
fn a_missing_broken_or_old_runtime_costs_only_the_network() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("text.so"), "not a library\n".repeat(20)).unwrap();
    assert_reported(&folder.join("absent.so"), "No such file");
    assert_reported(&folder.join("text.so"), "ELF");
    assert_reported(&library(folder, "old.so", OLD_RUNTIME), "version 1.20.1, and 1.24 or later is needed");
}

#[test]
fn a_library_that_crashes_the_worker_costs_only_the_network() {
    let folder = tempfile::tempdir().unwrap();
    assert_reported(&library(folder.path(), "load.so", CRASH_ON_LOAD), "the solver process died (signal: 11");
    let aborting = library(folder.path(), "gpu.so", &GPU_RUNTIME.replace("FAILURE", "abort()"));
    assert_reported(&aborting, "the solver process died (signal: 6");
}

#[test]
fn a_gpu_that_fails_is_an_error_if_it_was_demanded_and_another_setting_mends_it() {
    let mut client = Client::new();
    let runtime = library(client.folder.path(), "gpu.so", &GPU_RUNTIME.replace("FAILURE", ""));
    client.configure(json!({"onnxRuntimePath": runtime, "device": "cuda"}));
    let uri = client.open("a.ltl", REALIZABLE);
    assert_eq!(client.synthesize(&uri), Value::Null);
    let message = client.shown(1);
    assert!(message.contains("cannot run the network on CUDA: CUDA failure 719"), "{message}");
    client.configure(json!({"onnxRuntimePath": "none", "device": "auto", "engine": "neural"}));
    assert_eq!(client.synthesize(&uri)["engine"], "neural");
}
