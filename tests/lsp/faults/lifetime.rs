//! However the session ends, no process remains.

use std::process::Command;

use serde_json::{Value, json};

use crate::checker::install;
use crate::client::{Client, editor, eventually};
use crate::processes::{descendants, is_running, signal, worker_of};
use crate::specifications::{REALIZABLE, factoring};
use crate::support::{files, ltlsp};

/// Does `end` to a server that is solving and whose outside checker hangs, and returns its exit code.
fn code_after(editor_process: Option<u32>, end: impl FnOnce(&mut Client)) -> Option<i32> {
    let (tools, temporary) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let checker = install(tools.path().join("checker"), "1.0", "command -p sleep 600");
    let mut initialize = editor(json!({
        "engine": "symbolic", "verdictSeconds": 600, "circuitSeconds": 600, "checker": "nuxmv", "checkerPath": checker,
    }));
    initialize["processId"] = json!(editor_process);
    let mut command = ltlsp();
    command.env("TMPDIR", temporary.path());
    let mut client = Client::start(command, initialize);
    let uri = client.open("a.ltl", REALIZABLE);
    client.begin_synthesis(&uri);
    client.wait_for_stage();
    let server = client.server.id();
    eventually("the worker, the warden, the checker and its child run", || descendants(server).len() == 4);
    let started = descendants(server);
    let hard = client.open("hard.ltl", &factoring());
    client.diagnostics(&hard);
    end(&mut client);
    let status = client.wait_for_exit();
    eventually("they have all ended", || !started.iter().any(|&process| is_running(process)));
    assert!(files(temporary.path()).is_empty() && client.files().is_empty());
    status.code()
}

#[test]
fn shutdown_and_exit_with_standard_input_left_open() {
    let end = |client: &mut Client| {
        client.request("shutdown", Value::Null);
        client.notify("exit", Value::Null);
    };
    assert_eq!(code_after(None, end), Some(0));
}

#[test]
fn exit_without_shutdown() {
    assert_eq!(code_after(None, |client| client.notify("exit", Value::Null)), Some(1));
}

#[test]
fn the_end_of_standard_input() {
    assert_eq!(code_after(None, |client| client.stdin = None), Some(1));
}

#[test]
fn the_death_of_the_editor_with_standard_input_left_open() {
    let mut editor = Command::new("sleep").arg("120").spawn().unwrap();
    let code = code_after(Some(editor.id()), |_| {
        editor.kill().unwrap();
        editor.wait().unwrap();
    });
    assert_eq!(code, Some(1));
}

#[test]
fn the_death_of_the_server() {
    assert_eq!(code_after(None, |client| client.server.kill().unwrap()), None);
}

#[test]
fn the_death_of_the_server_and_the_worker_at_once() {
    let end = |client: &mut Client| {
        let worker = worker_of(client);
        signal(client.server.id(), "STOP");
        signal(worker, "KILL");
        client.server.kill().unwrap();
    };
    assert_eq!(code_after(None, end), None);
}
