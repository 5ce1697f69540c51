//! ltlsp opens no network connection and writes only what it was asked for, as `strace` sees it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, editor};
use crate::requests::{FEATURES, about};
use crate::specifications::{UNREALIZABLE, arbiter};
use crate::support::{BINARY, files, required, run};

/// The calls that take a path and change nothing, unless their flags say so.
const READING: &str = "open openat openat2 stat lstat statx newfstatat statfs access faccessat faccessat2 readlink \
    readlinkat getcwd chdir execve inotify_add_watch";

/// An empty home and temporary folder, and a log of the calls of all processes.
struct Trace {
    root: TempDir,
    runtime: PathBuf,
}

impl Trace {
    fn new(runtime: &Path) -> Self {
        let root = tempfile::tempdir().unwrap();
        ["home", "tmp"].into_iter().for_each(|name| fs::create_dir(root.path().join(name)).unwrap());
        Self { root, runtime: runtime.into() }
    }

    fn ltlsp(&self) -> Command {
        let (mut strace, inside) = (Command::new("strace"), |name| self.root.path().join(name));
        strace
            .args(["-f", "--seccomp-bpf", "-A", "-qq", "-e", "signal=none", "-e", "trace=%network,%file", "-o"])
            .arg(inside("log"));
        // ONNX Runtime keeps quiet where it sees signs of CI.
        strace.args(["-E", "PATH=", BINARY]).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        strace.env("HOME", inside("home")).env("TMPDIR", inside("tmp")).env("LTLSP_ONNXRUNTIME", &self.runtime);
        strace
    }

    /// Fails at any use of the network, and at a change to a file that is neither `wanted` nor a draft of one.
    fn assert_only(&self, wanted: &[&str]) {
        let log = fs::read_to_string(self.root.path().join("log")).unwrap();
        let calls = log.lines().filter_map(|line| line.split_once(' ')?.1.trim_start().split_once('('));
        let mut written = Vec::new();
        // `???` is a call that a thread never made, because the process ended first.
        for (name, arguments) in calls.filter(|(name, _)| !name.starts_with('<') && *name != "???") {
            let is_writing = ["O_WRONLY", "O_RDWR", "O_CREAT"].iter().any(|flag| arguments.contains(flag));
            if READING.split(' ').any(|reading| reading == name) && !is_writing {
                continue;
            }
            // A pair of sockets has no address, and serves as a pipe.
            if matches!(name, "socketpair" | "recvfrom" | "sendto") {
                continue;
            }
            let paths: Vec<_> = arguments.split('"').skip(1).step_by(2).collect();
            assert!(!paths.is_empty() && name != "connect", "{name}({arguments}");
            written.extend(paths.into_iter().map(|path| path.rsplit('/').next().unwrap()));
        }
        let is_draft = |name: &str| name.starts_with(".ltlsp-") || name.starts_with(".tmp");
        written.retain(|name| !is_draft(name) && *name != "null");
        written.sort_unstable();
        written.dedup();
        assert_eq!(written, wanted);
        assert_eq!(["home", "tmp"].map(|name| files(&self.root.path().join(name)).len()), [0, 0]);
    }
}

fn back_ends() -> [(PathBuf, &'static str); 2] {
    [("none".into(), "embedded"), (required("LTLSP_TEST_ONNXRUNTIME"), "ONNX Runtime")]
}

#[test]
#[ignore = "needs strace and ONNX Runtime"]
fn a_whole_session() {
    for (runtime, device) in back_ends() {
        let trace = Trace::new(&runtime);
        let mut client = Client::start(trace.ltlsp(), editor(json!({"verdictSeconds": 600})));
        let (uri, lost) = (client.open("a.tlsf", &arbiter(2)), client.open("b.ltl", UNREALIZABLE));
        client.diagnostics_with(&lost, "unrealizable-core");
        FEATURES.into_iter().for_each(|method| drop(client.request(method, about(&uri, (6, 12), (12, 0)))));
        client.command("sweep", json!({"uri": uri, "parameter": "n", "to": 3}));
        let made = client.command("synthesize", json!({"uri": lost, "engine": "neural"}));
        assert!(made["device"].as_str().unwrap().contains(device), "{made}");
        let circuit = json!({"uri": client.synthesize(&uri)["uri"], "format": "verilog"});
        ["ltlsp/circuit", "ltlsp/simulate"].into_iter().for_each(|it| drop(client.request(it, circuit.clone())));
        ["verify", "export"].into_iter().for_each(|command| drop(client.command(command, circuit.clone())));
        client.request("shutdown", Value::Null);
        client.notify("exit", Value::Null);
        assert!(client.wait_for_exit().success());
        let wanted = ["a.aag", "a.v", "b.counter.aag"];
        trace.assert_only(&wanted);
        assert_eq!(client.files(), wanted);
    }
}

#[test]
#[ignore = "needs strace and ONNX Runtime"]
fn each_command() {
    for (runtime, device) in back_ends() {
        let (trace, folder) = (Trace::new(&runtime), tempfile::tempdir().unwrap());
        fs::write(folder.path().join("a.tlsf"), arbiter(2)).unwrap();
        let ltlsp = |arguments: &str| {
            let result = run(trace.ltlsp().args(arguments.split(' ')).current_dir(&folder), "");
            assert_eq!(result.code, Some(0), "{arguments}: {result:?}");
            result.stdout + &result.stderr
        };
        assert!(ltlsp("synth -f G(a<->Xb) --ins a --engine neural").contains(device));
        assert!(ltlsp("doctor").contains(device));
        ["completions bash", "check .", "convert a.tlsf --to smv", "synth a.tlsf"]
            .into_iter()
            .for_each(|it| drop(ltlsp(it)));
        trace.assert_only(&[]);
        ["synth a.tlsf -o a.aag", "verify a.tlsf a.aag", "fmt ."].into_iter().for_each(|it| drop(ltlsp(it)));
        trace.assert_only(&["a.aag", "a.tlsf"]);
        assert_eq!(files(folder.path()), ["a.aag", "a.tlsf"]);
    }
}
