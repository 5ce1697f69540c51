//! Times the commands and the editor's features on generated input, and prints Markdown tables.
//!
//! `cargo bench -p ltlsp --bench input [-- TABLE...]`, for some of `commands`, `scale`, `refusals`, `folder` and
//! `features`. `--every N` takes every Nth shape. It needs Linux.

#[path = "shapes.rs"]
mod shapes;

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use indexmap::IndexMap;
use ltlsp_ide::completion::{self, Occasion, completions};
use ltlsp_ide::navigation::{folds, hover, outline, rename, selections, semantic_tokens, signature};
use ltlsp_ide::{Analyser, Edit, Status, diagnostics, inlay_hints};
use ltlsp_spec::Context;
use ltlsp_syntax::{Language, format_parsed};
use shapes::{EXCESSES, ONE_LINE, SHAPES, Shape};

const COMMANDS: [&str; 3] = ["check --no-solve --timeout 600", "fmt --check", "convert --to json"];
const SIZES: [usize; 2] = [100_000, 1_000_000];

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let every = arguments.iter().skip_while(|it| *it != "--every").nth(1).map_or(1, |it| it.parse().expect("a number"));
    let shapes: Vec<_> = SHAPES.iter().step_by(every).collect();
    let scratch = tempfile::tempdir().unwrap();
    // A child's peak memory starts from this process's, so the tables that need little here come first.
    let tables: [(&str, &dyn Fn()); 5] = [
        ("commands", &|| commands(scratch.path(), &shapes)),
        ("scale", &|| scale(scratch.path())),
        ("refusals", &|| refusals(scratch.path())),
        ("folder", &|| folder(scratch.path())),
        ("features", &|| features(&shapes)),
    ];
    let is_named = |name: &str| arguments.iter().any(|argument| argument == name);
    for (_, print) in tables.iter().filter(|table| is_named(table.0) || !tables.iter().any(|it| is_named(it.0))) {
        print();
    }
}

fn head(cells: &[&str]) {
    println!("\n| {} |\n{}|", cells.join(" | "), "|---".repeat(cells.len()));
}

/// What one run of the binary took. Times are in seconds.
struct Cost {
    wall: f64,
    cpu: f64,
    megabytes: i64,
    status: i32,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.0} ms, {} MB", self.cpu * 1e3, self.megabytes)
    }
}

#[allow(unsafe_code, clippy::zombie_processes, reason = "only `wait4` tells the peak memory of one child")]
fn run(command: &str, paths: &[&Path]) -> Cost {
    let began = Instant::now();
    let mut ltlsp = Command::new(env!("CARGO_BIN_EXE_ltlsp"));
    let child = ltlsp.args(command.split(' ')).args(paths).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut status = 0;
    // SAFETY: all zeros are a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        assert!(libc::wait4(child.id().cast_signed(), &mut status, 0, &mut usage) > 0);
        usage
    };
    assert!(libc::WIFEXITED(status) && libc::WEXITSTATUS(status) <= 2, "`{command}` failed on {paths:?}");
    let cpu = [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum();
    Cost { wall: began.elapsed().as_secs_f64(), cpu, megabytes: usage.ru_maxrss >> 10, status }
}

fn save(scratch: &Path, extension: &str, text: String) -> std::path::PathBuf {
    let path = scratch.join("input").with_extension(extension);
    std::fs::write(&path, text).unwrap();
    path
}

fn commands(scratch: &Path, shapes: &[&Shape]) {
    head(&[
        "CPU time and peak memory",
        "`check`, 0.1 MB",
        "1 MB",
        "`fmt`, 0.1 MB",
        "1 MB",
        "`convert`, 0.1 MB",
        "1 MB",
    ]);
    for shape in shapes {
        let [small, large] = SIZES.map(|bytes| {
            let path = save(scratch, shape.extension, shape.text(bytes));
            let applies = |command: &str| shape.extension != "json" || !command.starts_with("fmt");
            COMMANDS.map(|command| if applies(command) { run(command, &[&path]).to_string() } else { String::new() })
        });
        let cells: String = small.iter().zip(large).map(|(small, large)| format!(" {small} | {large} |")).collect();
        println!("| {} |{cells}", shape.name);
    }
}

fn scale(scratch: &Path) {
    head(&["size", "`check`, one huge line", "`convert`, the same", "`verify`, a circuit of that size"]);
    let specification = save(scratch, "ltl", ".inputs a b\nG (g -> a)".into());
    for bytes in [4_000, 400_000, 4_000_000, 40_000_000] {
        let path = save(scratch, "tlsf", ONE_LINE.text(bytes));
        let [check, convert] = [COMMANDS[0], COMMANDS[2]].map(|command| run(command, &[&path]));
        let verify = run("verify --checker builtin", &[&specification, &save(scratch, "aag", chain(bytes))]);
        assert_eq!([check.status, convert.status, verify.status], [0; 3], "a refusal is no measure of speed");
        println!("| {} MB | {check} | {convert} | {verify} |", bytes as f64 / 1e6);
    }
}

/// A circuit of about so many bytes that computes `a && b` over and over.
fn chain(bytes: usize) -> String {
    let gates = bytes / (2 * bytes.ilog10() as usize + 4);
    let lines: String =
        (3..gates + 3).map(|gate| format!("{} {} {}\n", 2 * gate, 2 * gate - 2, 4 - gate % 2 * 2)).collect();
    format!("aag {0} 2 0 1 {gates}\n2\n4\n{1}\n{lines}i0 a\ni1 b\no0 g\n", gates + 2, 2 * gates + 4)
}

fn refusals(scratch: &Path) {
    head(&["past the limit on", "refused after"]);
    for (limit, extension, text, _) in EXCESSES {
        println!("| {limit} | {:.0} ms |", run(COMMANDS[2], &[&save(scratch, extension, text())]).cpu * 1e3);
    }
}

fn folder(scratch: &Path) {
    head(&["2,000 small files", "time", "cores in use"]);
    let folder = scratch.join("folder");
    std::fs::create_dir(&folder).unwrap();
    for number in 0..2000 {
        let shape = &SHAPES[number % 3];
        std::fs::write(folder.join(format!("{number}.{}", shape.extension)), shape.text(1000)).unwrap();
    }
    for command in ["check --no-solve", "check --no-explain", "fmt --check"] {
        let Cost { wall, cpu, .. } = run(command, &[&folder]);
        println!("| `{command}` | {wall:.2} s | {:.1} |", cpu / wall);
    }
}

fn features(shapes: &[&Shape]) {
    head(&["CPU time, over the shapes", "median, 0.1 MB", "slowest", "median, 1 MB", "slowest"]);
    completion::prepare();
    let mut rows: IndexMap<&str, [Vec<(f64, &str)>; 2]> = IndexMap::new();
    for (column, bytes) in SIZES.into_iter().enumerate() {
        for shape in shapes.iter().filter(|shape| shape.extension != "json") {
            for (feature, time) in session(&shape.text(bytes)) {
                rows.entry(feature).or_default()[column].push((time, shape.name));
            }
        }
    }
    for (feature, columns) in rows {
        let cells = columns.map(|mut times| {
            times.sort_by(|one, other| one.0.total_cmp(&other.0));
            let (median, (slowest, shape)) = (times[times.len() / 2].0, times[times.len() - 1]);
            format!("{median:.1} ms | {slowest:.1} ms, {shape}")
        });
        println!("| {feature} | {} |", cells.join(" | "));
    }
}

#[allow(unsafe_code, reason = "the standard library has no clock for CPU time")]
fn cpu_milliseconds() -> f64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer outlives the call.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut now) };
    now.tv_sec as f64 * 1e3 + now.tv_nsec as f64 / 1e6
}

/// The milliseconds of each feature, while someone starts a new property at the end of `text`.
fn session(text: &str) -> Vec<(&'static str, f64)> {
    let mut times = Vec::new();
    let mut time = |feature, work: &mut dyn FnMut()| {
        let began = cpu_milliseconds();
        work();
        times.push((feature, cpu_milliseconds() - began));
    };
    let (context, status, all) = (Context::default(), Status::Solving, (0..text.len()).into());
    let mut analyser = Analyser::new(Language::of_text(text), text.into());
    let mut snapshot = Default::default();
    time("opening", &mut || snapshot = analyser.snapshot(&context));
    time("lints", &mut || _ = black_box(diagnostics(&snapshot, &status, &[], &[])));
    time("index of names", &mut || _ = black_box(snapshot.index()));
    let name = snapshot.index().mentions.last().unwrap().span.start;
    let operator = text.rfind(['G', 'X']).unwrap();
    time("hover", &mut || _ = black_box([name, operator].map(|offset| hover(&snapshot, offset))));
    time("signature", &mut || _ = black_box(signature(&snapshot, name)));
    time("selection", &mut || _ = black_box(selections(&snapshot, name)));
    time("outline", &mut || _ = black_box(outline(&snapshot)));
    time("folds", &mut || _ = black_box(folds(&snapshot)));
    time("semantic tokens", &mut || _ = black_box(semantic_tokens(&snapshot, all)));
    time("inlay hints", &mut || _ = black_box(inlay_hints(&snapshot, &status, all)));
    time("rename", &mut || _ = rename(&snapshot, name, "fresh", None).expect("the name is free"));
    let end = text.rfind("\n}").unwrap_or(text.len());
    time("formatting", &mut || _ = black_box(format_parsed(text, &snapshot.syntax, snapshot.tree())));
    let mut typed = Default::default();
    time("a keystroke", &mut || {
        analyser.edit(&Edit { range: end..end, text: "\nG (".into() });
        typed = analyser.snapshot(&context);
    });
    time("completion", &mut || _ = black_box(completions(&typed, end + 4, Occasion::Request)));
    times
}
