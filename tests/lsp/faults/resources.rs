//! An idle server uses no CPU, and a client that stops reading costs bounded memory.

use std::io::{BufReader, Write};
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::client::{Client, eventually};
use crate::frames::{frame, read};
use crate::processes::{megabytes, stat, worker_of};
use crate::specifications::REALIZABLE;
use crate::support::ltlsp;

/// Returns once `processes` have used no clock tick of CPU time for `duration`.
fn wait_until_idle(processes: &[u32], duration: Duration) {
    let count_ticks = || processes.iter().flat_map(|&it| [14, 15].map(|column| stat(it, column).unwrap())).sum::<i64>();
    eventually("the processes use no CPU time", || {
        let before = count_ticks();
        sleep(duration);
        count_ticks() == before
    });
}

#[test]
fn an_idle_server_with_many_open_files_uses_no_cpu_and_notices_a_part_file() {
    let mut client = Client::with(json!({"engine": "symbolic", "explainSeconds": 0}));
    let uris: Vec<_> = (0..1000).map(|index| client.open(format!("{index}.ltl"), ".outputs b\nG (a ->\n")).collect();
    uris.iter().for_each(|uri| assert_eq!(client.verdict(uri), "invalid"));
    client.save("valid.part", ".inputs a\n.outputs b\n");
    let uri = client.open("valid.ltl", "G (a -> X b)\nGF b\n");
    assert_eq!(client.verdict(&uri), "realizable");
    wait_until_idle(&[client.server.id(), worker_of(&client)], Duration::from_secs(2));
    client.save("valid.part", ".inputs b\n.outputs a\n");
    client.expect("ltlsp/verdict", |it| it["uri"] == uri && it["verdict"] == "unrealizable");
}

#[test]
fn replies_do_not_pile_up_while_the_client_does_not_read() {
    const REQUEST_COUNT: u64 = 80;
    let mut server = ltlsp().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = |mut message: Value| {
        message["jsonrpc"] = json!("2.0");
        input.write_all(&frame(message.to_string())).unwrap();
    };
    send(json!({"id": 0, "method": "initialize", "params": {"capabilities": {}}}));
    read(&mut output).unwrap();
    // It has an error, so it needs no worker. Each reply has 20,000 tokens, which take 3 MB as a JSON value.
    let text = format!("{REALIZABLE}{}G (", "req & ack\n".repeat(10_000));
    let document = json!({"uri": "untitled:a", "languageId": "ltl", "version": 1, "text": text});
    send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}));
    for id in 1..=REQUEST_COUNT {
        let params = json!({"textDocument": {"uri": "untitled:a"}});
        send(json!({"id": id, "method": "textDocument/semanticTokens/full", "params": params}));
    }
    wait_until_idle(&[server.id()], Duration::from_secs(1));
    let peak_megabytes = megabytes(server.id(), "VmHWM:");
    assert!(peak_megabytes < 150.0, "{peak_megabytes}");

    let replies = std::iter::from_fn(|| read(&mut output)).filter(|message| message["method"].is_null());
    let lengths = replies.take(REQUEST_COUNT as usize).map(|reply| reply["result"]["data"].as_array().unwrap().len());
    assert_eq!(lengths.filter(|&length| length > 100_000).count() as u64, REQUEST_COUNT);
    drop(input);
    server.wait().unwrap();
}
