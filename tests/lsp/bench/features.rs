//! Every feature and command on files of odd shapes, as Markdown tables.

use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::client::{Client, place_of};
use crate::processes::megabytes;
use crate::requests::{FEATURES, about};
use crate::shapes::{SPECIFICATIONS, circuit};
use crate::specifications::{DELAYS, REALIZABLE, arbiter};
use crate::{cpu_seconds, server};

/// The lines that an editor shows.
const SCREEN: usize = 60;

#[derive(clap::Args, Default)]
pub struct Args {
    /// The size of the large files [default: 1000]
    #[arg(long)]
    kilobytes: Option<usize>,
    /// Take only the column with this label
    #[arg(long)]
    only: Option<String>,
}

/// Cells by row, under a list of columns.
#[derive(Default)]
struct Table {
    columns: Vec<String>,
    rows: IndexMap<String, Vec<String>>,
}

impl Table {
    fn put(&mut self, row: &str, cell: String) {
        self.rows.entry(row.into()).or_default().push(cell);
    }

    fn time<T>(&mut self, row: &str, work: impl FnOnce() -> T) -> T {
        let (began, result) = (Instant::now(), work());
        self.put(row, milliseconds(began.elapsed()));
        result
    }

    fn print(&self) {
        if !self.columns.is_empty() {
            println!("| ms | {} |\n|---|{}", self.columns.join(" | "), "---|".repeat(self.columns.len()));
            self.rows.iter().for_each(|(row, cells)| println!("| {row} | {} |", cells.join(" | ")));
            println!();
        }
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.*}", usize::from(time.as_millis() < 10), time.as_secs_f64() * 1e3)
}

pub fn run(args: &Args) {
    let bytes = args.kilobytes.unwrap_or(1000) * 1000;
    let is_wanted = |label: &str| args.only.as_ref().is_none_or(|only| only == label);
    let mut table = Table::default();
    for (label, extension, generate) in SPECIFICATIONS.into_iter().filter(|shape| is_wanted(shape.0)) {
        table.columns.push(label.into());
        specification(&mut table, extension, &generate(bytes));
    }
    std::mem::take(&mut table).print();
    for gates in [10, 300, bytes / 15].into_iter().filter(|_| is_wanted("gates")) {
        table.columns.push(format!("{gates} gates"));
        open_circuit(&mut table, &circuit(gates));
    }
    std::mem::take(&mut table).print();
    for clients in [2, 12].into_iter().filter(|_| is_wanted("clients")) {
        table.columns.push(format!("{clients} clients"));
        commands(&mut table, clients);
    }
    table.print();
}

/// Each request is the first about its version, so it also pays for the indexes that it needs.
fn specification(table: &mut Table, extension: &str, text: &str) {
    // The worker still gets each new problem, and gives it up at once.
    let mut client = server(json!({"verdictSeconds": 0.001, "explainSeconds": 0}));
    let small = client.open("small.ltl", REALIZABLE);
    client.settled(&small);
    let uri = client.uri(format!("a.{extension}"));
    table.time("open, to diagnostics", || {
        client.open_as(&uri, extension, text);
        client.diagnostics(&uri)
    });
    let (edited, name) = (place_of(text, text.find("true").unwrap()), place_of(text, text.rfind("req").unwrap()));
    let press = |client: &mut Client| {
        client.unread.clear();
        client.edit(&uri, edited, (edited.0, edited.1 + 1), "t");
    };
    table.time("key, to diagnostics", || {
        press(&mut client);
        client.diagnostics(&uri)
    });
    for method in FEATURES {
        press(&mut client);
        client.diagnostics(&uri);
        let is_of_screen = method.ends_with("range") || method.ends_with("Hint");
        let end = if is_of_screen { (name.0.saturating_sub(SCREEN), name.1.saturating_sub(10_000)) } else { name };
        table.time(method.trim_start_matches("textDocument/"), || client.request(method, about(&uri, name, end)));
    }
    // A burst of keys, each with its requests, while the user of another file waits for a hover.
    let mut worst = Duration::ZERO;
    for _ in 0..10 {
        press(&mut client);
        FEATURES.into_iter().take(3).for_each(|method| _ = client.ask(method, about(&uri, name, name)));
        let began = Instant::now();
        client.at("hover", &small, (2, 4), json!({}));
        worst = worst.max(began.elapsed());
        std::thread::sleep(Duration::from_millis(30));
    }
    table.put("hover in another file during a burst of keys, worst", milliseconds(worst));
    table.time("from the burst's end to diagnostics", || client.diagnostics(&uri));
    table.put("the server's peak memory, MB", format!("{:.0}", megabytes(client.server.id(), "VmHWM:")));
    table.put("CPU time of all this, s", format!("{:.1}", cpu_seconds(client.server.id())));
}

fn open_circuit(table: &mut Table, text: &str) {
    let mut client = server(json!({}));
    client.save("a.ltl", DELAYS);
    let specification = client.open("a.ltl", DELAYS);
    client.settled(&specification);
    let uri = client.uri("a.aag");
    table.time("open, to diagnostics", || {
        client.open_as(&uri, "aiger", text);
        client.diagnostics(&uri)
    });
    table.time("key, to diagnostics", || {
        client.edit(&uri, (1, 0), (1, 1), "2");
        client.diagnostics(&uri)
    });
    for feature in ["hover", "definition", "references", "codeLens", "codeAction"] {
        table.time(feature, || client.request(&format!("textDocument/{feature}"), about(&uri, (1, 0), (1, 0))));
    }
    let argument = |format: &str| json!({"uri": uri, "format": format, "actions": vec!["step"; 100], "show": false});
    table.time("draw", || client.request("ltlsp/circuit", argument("")));
    table.time("simulate 100 steps", || client.request("ltlsp/simulate", argument("")));
    assert_eq!(table.time("verify", || client.command("verify", argument("")))["outcome"], "holds");
    for format in ["aig", "verilog", "smv", "dot", "vcd"] {
        assert_ne!(table.time(&format!("export {format}"), || client.command("export", argument(format))), Value::Null);
    }
}

/// The commands that solve, on an arbiter.
fn commands(table: &mut Table, clients: usize) {
    let mut client = server(json!({}));
    let text = arbiter(clients).replace("F[0:most - 1]", "F");
    let uri = client.uri("a.tlsf");
    let verdict = table.time("open, to the verdict", || {
        client.open_as(&uri, "tlsf", &text);
        client.verdict(&uri)
    });
    assert_eq!(verdict, "realizable");
    for engine in ["symbolic", "auto"] {
        let argument = json!({"uri": uri, "engine": engine});
        assert_ne!(table.time(&format!("circuit, {engine}"), || client.command("synthesize", argument)), Value::Null);
    }
    assert_ne!(
        table.time("sweep 11 values", || client.command("sweep", json!({"uri": uri, "parameter": "n"}))),
        Value::Null
    );
    table.time("another value, to the verdict", || {
        client.command("setParameters", json!({"uri": uri, "values": {"n": clients + 1}}));
        client.expect("ltlsp/verdict", |params| !params["parameters"].is_null())
    });
    table.time("a contradiction, to its conflict", || {
        client.replace(&uri, &text.replace("GUARANTEE {", "GUARANTEE { G (req[0] -> !ack[0]);"));
        client.diagnostics_with(&uri, "unrealizable-core")
    });
}
