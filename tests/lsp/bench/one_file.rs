//! Edits of one file, and idle memory.

use std::path::Path;
use std::time::{Duration, Instant};

use ltlsp_syntax::Language;

use crate::client::{Client, place_of};
use crate::{end_of_main, processes, spread};

pub fn run(path: &Path, rounds: usize) {
    let path = &path.canonicalize().expect("a .tlsf or .ltl file");
    let text = std::fs::read_to_string(path).unwrap();

    let began = Instant::now();
    let mut client = crate::server(serde_json::json!({}));
    let uri = client.open(path, &text);
    let verdict = client.verdict(&uri);
    println!("start to first verdict ({verdict}): {:.1?}", began.elapsed());
    assert_ne!(verdict, "invalid");
    print_memory(&client, "after the first verdict");

    // Each edit replaces the one before. A new guarantee changes the problem, and not the verdict.
    let (offset, guarantee) = match Language::of_path(path) {
        Some(Language::Tlsf) => (end_of_main(&text), (|true_| format!("GUARANTEE {{ {true_}; }}")) as fn(_) -> _),
        Some(Language::Ltl) => (text.len(), (|true_: &str| true_.to_owned()) as _),
        _ => panic!("name a .tlsf or .ltl file"),
    };
    let (line, column) = place_of(&text, offset);
    client.edit(&uri, (line, column), (line, column), "\n\n");
    client.settled(&uri);
    let edits = [
        ("comment", ["// one".into(), "// two".into()]),
        ("guarantee", [guarantee("true || false"), guarantee("false || true")]),
    ];
    for (name, texts) in edits {
        let (mut diagnostics, mut verdicts) = (Vec::new(), Vec::new());
        for round in 0..rounds {
            let began = Instant::now();
            client.edit(&uri, (line + 1, 0), (line + 1, 999), &texts[round % 2]);
            client.diagnostics(&uri);
            diagnostics.push(began.elapsed());
            assert_ne!(client.verdict(&uri), "invalid");
            verdicts.push(began.elapsed());
            client.unread.clear();
        }
        println!("{name} edit to diagnostics: {}", spread(diagnostics));
        println!("{name} edit to verdict: {}", spread(verdicts));
    }
    print_memory(&client, "after the edits");
}

fn print_memory(client: &Client, when: &str) {
    std::thread::sleep(Duration::from_secs(1));
    let [server, worker] = [client.server.id(), processes::worker_of(client)].map(processes::resident_megabytes);
    println!("resident when idle, {when}: server {server:.1} MB, worker {worker:.1} MB");
}
