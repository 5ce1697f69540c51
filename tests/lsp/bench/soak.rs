//! A long session at a typist's pace, and whether memory ends flat.

use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::client::{Client, path_of, place_of};
use crate::processes::{children, megabytes};
use crate::requests::{FEATURES, about};
use crate::support::repository;
use crate::{cpu_seconds, end_of_main, server};

/// The examples that are edited, each with an input and an output.
const FILES: [(&str, [&str; 2]); 3] = [
    ("arbiter.tlsf", ["request[0]", "grant[1]"]),
    ("impatient_arbiter.tlsf", ["request[1]", "grant[0]"]),
    ("pump.ltl", ["low", "pump"]),
];
/// What an editor asks for after each key.
const AT_EACH_KEY: [&str; 4] = [
    "textDocument/completion",
    "textDocument/inlayHint",
    "textDocument/semanticTokens/full",
    "textDocument/codeAction",
];
const SAMPLES: u32 = 120;
const PRINTED: u32 = 15;
/// Memory is flat if it grows by less than this many megabytes and this share, taken together.
const SLACK: (f64, f64) = (1.0, 0.05);

#[derive(clap::Args)]
pub struct Args {
    /// How long the session lasts
    #[arg(long, default_value_t = 30.0)]
    minutes: f64,
    /// The milliseconds between two keys; 0 is full tilt
    #[arg(long, default_value_t = 200)]
    pause: u64,
}

struct File {
    uri: String,
    text: String,
    signals: [&'static str; 2],
}

struct Session {
    client: Client,
    random: Rng,
    pause: Duration,
    keys: usize,
    opened: usize,
    circuits: usize,
}

pub fn run(args: &Args) {
    let (began, length) = (Instant::now(), Duration::from_secs_f64(args.minutes * 60.0));
    let (client, pause) = (server(json!({})), Duration::from_millis(args.pause));
    let process = client.server.id();
    let sampler = std::thread::spawn(move || sample(process, began, length));
    let mut session = Session { client, random: Rng::with_seed(1), pause, keys: 0, opened: 0, circuits: 0 };
    let mut files: Vec<File> = (0..2 * FILES.len()).map(|index| session.open(index)).collect();
    for round in (0..).take_while(|_| !sampler.is_finished()) {
        let index = session.random.usize(..files.len());
        session.try_a_guarantee(&files[index], round % 4 == 0);
        if round % 3 == 0 {
            session.client.close(&files[index].uri);
            files[index] = session.open(index);
        }
    }
    let Session { keys, opened, circuits, .. } = session;
    let load = 100.0 * cpu_seconds(process) / began.elapsed().as_secs_f64();
    println!("{keys} keys, {opened} files opened, {circuits} circuits; {load:.0}% of one core");
    let samples = sampler.join().unwrap();
    let flat = [0, 1].map(|side| is_flat(["server", "worker"][side], samples.iter().map(|it| it[side]).collect()));
    assert_eq!(flat, [true; 2], "memory grows");
}

/// Resident megabytes without mapped files, whose pages come and go as the system pleases and could hide a leak.
fn held(process: u32) -> f64 {
    megabytes(process, "RssAnon:")
}

/// What the server and its worker hold, at even intervals.
fn sample(server: u32, began: Instant, length: Duration) -> Vec<[f64; 2]> {
    println!("minute  server MB  worker MB  worker");
    let take = |number| {
        std::thread::sleep((length * number / SAMPLES).saturating_sub(began.elapsed()));
        let worker = children(server).pop();
        let sizes = [held(server), worker.map_or(0.0, held)];
        if number % (SAMPLES / PRINTED) == 0 {
            let minute = began.elapsed().as_secs_f64() / 60.0;
            println!("{minute:6.1} {:10.1} {:10.1}  {}", sizes[0], sizes[1], worker.unwrap_or(0));
        }
        sizes
    };
    (1..=SAMPLES).map(take).collect()
}

/// Compares the last quarter with the second, since the first fills the caches. It takes the 90th percentiles, because
/// the worker holds the network only part of the time.
fn is_flat(name: &str, mut sizes: Vec<f64>) -> bool {
    let quarter = sizes.len() / 4;
    let [early, late] = [1, 3]
        .map(|index| *sizes[index * quarter..][..quarter].select_nth_unstable_by(quarter * 9 / 10, f64::total_cmp).1);
    let is_flat = late - early < SLACK.0 + SLACK.1 * early;
    let word = if is_flat { "flat" } else { "growing" };
    println!("{name}: {word}, mostly within {early:.1} MB in the second quarter and {late:.1} MB in the last");
    is_flat
}

impl Session {
    /// Opens an example under a new name.
    fn open(&mut self, index: usize) -> File {
        let (name, signals) = FILES[index % FILES.len()];
        let text = std::fs::read_to_string(repository("examples").join(name)).unwrap();
        self.opened += 1;
        File { uri: self.client.open(format!("{}-{name}", self.opened), &text), text, signals }
    }

    fn formula(&mut self, signals: [&str; 2], depth: u32) -> String {
        if depth == 0 {
            return self.random.choice(signals).unwrap().into();
        }
        let [left, right] = [depth - 1, self.random.u32(..depth)].map(|depth| self.formula(signals, depth));
        match self.random.choice(["G", "F", "X", "!", "->", "&&", "||", "U", "W"]).unwrap() {
            unary @ ("G" | "F" | "X" | "!") => format!("{unary} {left}"),
            binary => format!("({left} {binary} {right})"),
        }
    }

    /// Types a new guarantee, looks at it in every way, and deletes it key by key.
    fn try_a_guarantee(&mut self, file: &File, wants_circuit: bool) {
        let (File { uri, text, signals }, is_tlsf) = (file, file.uri.ends_with(".tlsf"));
        let (line, column) = place_of(text, if is_tlsf { end_of_main(text) } else { text.len() });
        let (frame, start) = if is_tlsf { ("GUARANTEE { ; }", column + "GUARANTEE { ".len()) } else { ("", column) };
        self.client.edit(uri, (line, column), (line, column), frame);
        let typed = format!("G {}", self.formula(*signals, 3));
        for (index, key) in typed.char_indices() {
            self.press(uri, (line, start + index), 0, &key.to_string());
        }
        let verdict = self.client.verdict(uri);
        assert!(verdict.ends_with("realizable"), "{typed} is {verdict}");
        std::thread::sleep(self.pause * 10);
        let on_a_name = (line, start + typed.find(|key: char| key.is_lowercase()).unwrap());
        FEATURES.into_iter().for_each(|method| drop(self.client.request(method, about(uri, on_a_name, (0, 0)))));
        if wants_circuit {
            self.use_a_circuit(uri, text.contains("PARAMETERS"));
        }
        for index in (0..typed.len()).rev() {
            self.press(uri, (line, start + index), 1, "");
        }
        self.client.edit(uri, (line, column), (line, column + frame.len()), "");
    }

    fn press(&mut self, uri: &str, (line, column): (usize, usize), deleted: usize, key: &str) {
        self.client.unread.clear();
        self.client.edit(uri, (line, column), (line, column + deleted), key);
        for method in AT_EACH_KEY {
            self.client.request(method, about(uri, (line, column + key.len()), (0, 0)));
        }
        self.keys += 1;
        std::thread::sleep(self.pause);
    }

    fn use_a_circuit(&mut self, specification: &str, has_parameter: bool) {
        let client = &mut self.client;
        let made = client.synthesize(specification)["uri"].take();
        let (uri, path) = (made.as_str().expect("a circuit"), path_of(&made));
        client.open_as(uri, "aiger", &std::fs::read_to_string(path).unwrap());
        let argument = json!({"uri": uri, "format": "verilog", "actions": vec!["step"; 20]});
        ["ltlsp/circuit", "ltlsp/simulate"].into_iter().for_each(|it| drop(client.request(it, argument.clone())));
        assert_eq!(client.command("verify", argument.clone())["outcome"], "holds");
        assert_ne!(client.command("export", argument), Value::Null);
        client.close(uri);
        if has_parameter {
            assert_ne!(client.command("sweep", json!({"uri": specification, "parameter": "n", "to": 3})), Value::Null);
        }
        self.circuits += 1;
    }
}
