//! The overwrite policy of `synth -o`, `verify --vcd` and `man`.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{BINARY, Run, files, isolated, run};

const REALIZABLE: &str = ".inputs r\n.outputs g\nG (g <-> r)\n";
const UNREALIZABLE: &str = ".inputs r\n.outputs g\nG (g <-> X r)\n";
/// The controller `g = 0`, which violates [`REALIZABLE`].
const WRONG_CONTROLLER: &str = "aag 1 1 0 1 0\n2\n0\ni0 r\no0 g\n";
const NOTES: &str = "the only copy\n";

/// A temporary directory with specifications, a circuit and an unrelated file.
pub struct Directory(TempDir);

impl Directory {
    pub fn new() -> Self {
        let directory = Self(TempDir::new().unwrap());
        directory.write("good.ltl", REALIZABLE);
        directory.write("bad.ltl", UNREALIZABLE);
        directory.write("wrong.aag", WRONG_CONTROLLER);
        directory.write("notes.txt", NOTES);
        directory
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into_owned()
    }

    /// A shell for `line`, in which `ltlsp` is the binary under test and `synth` uses the symbolic engine.
    pub fn create_shell(&self, line: &str) -> Command {
        let script = format!(r#"ltlsp() {{ "$0" "$@"; }}; synth() {{ ltlsp synth --engine symbolic "$@"; }}; {line}"#);
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &script, BINARY]).current_dir(&self.0);
        isolated(shell)
    }

    pub fn run(&self, line: &str) -> Run {
        run(&mut self.create_shell(line), "")
    }

    /// Asserts that `line` exits with 2, prints no verdict, gives `reason`, and leaves the file `name` unchanged.
    #[track_caller]
    fn assert_refused(&self, line: &str, name: &str, reason: &str) {
        let (before, result) = (self.read(name), self.run(line));
        assert_eq!((result.code, &*result.stdout, self.read(name)), (Some(2), "", before), "{line}: {result:?}");
        assert!(result.stderr.contains(reason) && result.stderr.contains("--force"), "{line}: {result:?}");
    }
}

#[test]
fn a_file_of_another_kind_is_replaced_only_with_force() {
    let directory = Directory::new();
    symlink("notes.txt", directory.0.path().join("link.aag")).unwrap();
    for extension in ["aag", "aig", "v", "dot", "svg", "smv", "vcd", "part", "tlsf"] {
        let name = format!("notes.{extension}");
        for (command, status) in [("synth good.ltl -o", 0), ("ltlsp verify good.ltl wrong.aag --vcd", 1)] {
            directory.write(&name, NOTES);
            directory.assert_refused(&format!("{command} {name}"), &name, "it exists and is not");
            assert_eq!(directory.run(&format!("{command} {name} --force")).code, Some(status));
            assert_ne!(directory.read(&name), NOTES);
        }
    }
    directory.assert_refused("synth good.ltl -o link.aag", "notes.txt", "is not an AIGER circuit");
    directory.assert_refused("synth good.ltl -o bad.ltl", "bad.ltl", "is not an AIGER circuit");
    directory.assert_refused("synth good.ltl -o wrong.aag --format verilog", "wrong.aag", "is not a Verilog module");
    directory.assert_refused("synth good.ltl -o /dev/fd/3 3<notes.txt", "notes.txt", "is not an AIGER circuit");
}

#[test]
fn an_empty_file_and_a_file_of_the_same_kind_are_replaced() {
    let directory = Directory::new();
    directory.write("inverted.ltl", &REALIZABLE.replace("<-> r", "<-> !r"));
    for name in ["c.aag", "c.aig", "c.v", "c.dot", "c.svg", "c.smv", "c"] {
        directory.write(name, "");
        let synthesize = |specification| {
            assert_eq!(directory.run(&format!("synth {specification} -o {name}")).code, Some(0), "{name}");
            directory.read(name)
        };
        assert_ne!(synthesize("good.ltl"), synthesize("inverted.ltl"));
    }
    directory.write("run.vcd", "$date today $end\n");
    assert_eq!(directory.run("ltlsp verify good.ltl wrong.aag --vcd run.vcd").code, Some(1));
    assert!(directory.read("run.vcd").starts_with("$timescale"));
}

#[test]
fn an_input_is_refused_under_every_name() {
    let directory = Directory::new();
    let root = directory.0.path();
    directory.write("good.part", "");
    fs::hard_link(root.join("good.ltl"), root.join("hard.aag")).unwrap();
    symlink("good.ltl", root.join("soft.aag")).unwrap();
    for (line, name) in [
        ("synth good.ltl -o ./good.ltl", "good.ltl"),
        ("synth good.ltl -o hard.aag", "good.ltl"),
        ("synth good.ltl -o soft.aag", "good.ltl"),
        ("synth good.ltl -o good.part", "good.part"),
        ("synth - -o good.ltl <good.ltl", "good.ltl"),
        ("synth - -o /dev/stdin <good.ltl", "good.ltl"),
        ("synth good.ltl -o /dev/stdout >>good.ltl", "good.ltl"),
        ("ltlsp verify - wrong.aag --vcd hard.aag <good.ltl", "good.ltl"),
        ("ltlsp verify good.ltl - --vcd wrong.aag <wrong.aag", "wrong.aag"),
        ("ltlsp verify good.ltl wrong.aag --vcd good.part", "good.part"),
    ] {
        directory.assert_refused(line, name, "it is an input of this command");
    }
}

#[test]
fn a_refusal_comes_before_the_specification_is_read() {
    let directory = Directory::new();
    for (output, reason) in [("notes.txt", "is not an AIGER"), (".", "a directory"), ("a/c.aag", "does not exist")] {
        let result = directory.run(&format!("synth absent.ltl -o {output}"));
        assert!(result.code == Some(2) && result.stderr.contains(reason), "{result:?}");
    }
}

#[test]
fn a_counter_strategy_is_written_beside_the_controller() {
    let directory = Directory::new();
    for (name, counter_name) in [("c.aag", "c.counter.aag"), ("c.2.v", "c.2.counter.v"), ("c", "c.counter")] {
        assert!(!directory.run(&format!("synth good.ltl -o {name}")).stderr.contains("note:"));
        let controller = directory.read(name);
        let result = directory.run(&format!("synth bad.ltl -o {name}"));
        assert_eq!((result.code, &*result.stdout, directory.read(name)), (Some(1), "UNREALIZABLE\n", controller));
        assert!(result.stderr.contains(&format!("the counter-strategy is in {counter_name}\n")), "{result:?}");
        assert!(result.stderr.contains(&format!("note: {name} is kept unchanged")), "{result:?}");
        let result = directory.run(&format!("synth good.ltl -o {name}"));
        assert!(result.stderr.contains(&format!("note: {counter_name} is kept unchanged")), "{result:?}");
    }
    assert_eq!(directory.run("ltlsp verify bad.ltl c.counter.aag --role counter-strategy").code, Some(0));
    for name in ["new.aag", "new.counter.aag"] {
        assert!(!directory.run(&format!("synth bad.ltl -o {name}")).stderr.contains("kept"));
        let created: Vec<_> = files(directory.0.path()).into_iter().filter(|name| name.starts_with("new")).collect();
        assert_eq!(created, ["new.counter.aag"]);
    }
}

#[test]
fn the_path_of_the_counter_strategy_is_under_the_same_policy() {
    let directory = Directory::new();
    directory.write("c.counter.aag", NOTES);
    directory.assert_refused("synth bad.ltl -o c.aag", "c.counter.aag", "cannot write c.counter.aag");
    assert_eq!(directory.run("synth good.ltl -o c.aag").code, Some(0));
    symlink("wrong.aag", directory.0.path().join("wrong.counter.aag")).unwrap();
    directory.assert_refused("synth bad.ltl -o wrong.aag", "wrong.aag", "it is a link to");
}

#[test]
fn a_stream_gets_either_circuit_and_is_never_truncated() {
    let directory = Directory::new();
    for (specification, status) in [("good.ltl", 0), ("bad.ltl", 1)] {
        let expected = directory.run(&format!("synth {specification}")).stdout;
        let (verdict, circuit) = expected.split_at(expected.find("aag").unwrap());
        let synthesize = |output| directory.run(&format!("synth {specification} -o {output}"));
        let discarded = synthesize("/dev/null");
        assert_eq!((discarded.code, &*discarded.stdout), (Some(status), verdict));
        assert_eq!(synthesize("/dev/stdout").stdout, expected);
        directory.write("log", NOTES);
        synthesize("/dev/stdout >>log");
        assert_eq!(directory.read("log"), format!("{NOTES}{expected}"));
        directory.write("log", NOTES);
        synthesize("/dev/stderr 2>>log");
        assert!(directory.read("log").starts_with(&format!("{NOTES}{circuit}")));
        synthesize("/dev/fd/3 3>log");
        assert_eq!(directory.read("log"), circuit);
    }
    assert!(directory.run("ltlsp verify good.ltl wrong.aag --vcd -").stdout.contains("$enddefinitions"));
    assert_eq!(files(directory.0.path()), ["bad.ltl", "good.ltl", "log", "notes.txt", "wrong.aag"]);
}

#[test]
fn man_replaces_only_manual_pages() {
    let directory = Directory::new();
    directory.write("ltlsp.1", NOTES);
    directory.assert_refused("ltlsp man .", "ltlsp.1", "is not a manual page");
    assert!(!files(directory.0.path()).contains(&"ltlsp-synth.1".into()));
    assert_eq!(["ltlsp man . --force", "ltlsp man ."].map(|line| directory.run(line).code), [Some(0); 2]);
}

#[test]
fn a_counter_strategy_replaces_a_controller_only_with_force() {
    let directory = Directory::new();
    for extension in ["aag", "aig", "v", "dot", "svg", "smv"] {
        let name = format!("gray.counter.{extension}");
        for output in [name.clone(), format!("gray.{extension}")] {
            assert_eq!(directory.run(&format!("synth good.ltl -o {name}")).code, Some(0));
            let line = format!("synth bad.ltl -o {output}");
            directory.assert_refused(&line, &name, "it may be a controller");
            assert_eq!(directory.run(&format!("{line} --force")).code, Some(1));
            assert_eq!(directory.run(&line).code, Some(1), "a counter-strategy must replace its predecessor: {line}");
        }
    }
}

#[test]
fn the_part_file_of_the_specification_is_not_created() {
    let directory = Directory::new();
    symlink("good.part", directory.0.path().join("link.aag")).unwrap();
    for command in ["synth good.ltl -o", "ltlsp verify good.ltl wrong.aag --vcd"] {
        for output in ["good.part", "./good.part", "\"$PWD\"/good.part", "link.aag"] {
            let result = directory.run(&format!("{command} {output}"));
            assert!(result.code == Some(2) && result.stderr.contains("would be an input"), "{result:?}");
            assert!(!directory.0.path().join("good.part").exists());
        }
    }
}
