//! The bridge to nuXmv and NuSMV, with shell scripts in their place and with a real NuSMV.

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{self, Run};
use crate::{COPY, NEVER, Spec, expect};

const NUXMV: [&str; 2] = ["--checker", "nuxmv"];

/// A program that starts like nuXmv and runs `script` when it is asked for IC3. Its name is that of the other one.
struct Mock(Spec);

impl Mock {
    fn new(script: &str) -> Self {
        let spec = Spec::response();
        std::fs::write(spec.path("script"), script).unwrap();
        symlink(support::repository("tests/verify/mock-nuxmv"), spec.path("NuSMV")).unwrap();
        std::fs::create_dir(spec.path("tmp")).unwrap();
        Self(spec)
    }

    fn answering(verdict: &str) -> Self {
        let progress = "echo '-- no proof or counterexample found with bound 0'";
        Self::new(&format!("{progress}\necho '-- LTL specification  G (s0_r ->  F s1_g)  is {verdict}'\n"))
    }

    /// Starts a child of its own, notes both process ids, and waits.
    fn hanging() -> Self {
        Self::new("sleep 300 &\necho $$ $! >\"$home/new\"\nmv \"$home/new\" \"$home/pids\"\nwait\n")
    }

    fn command(&self, flags: &[&str]) -> Command {
        let mut command = self.0.command(flags);
        command.env("PATH", self.0.path("")).env("TMPDIR", self.0.path("tmp"));
        command
    }

    fn verify(&self, circuit: &str, flags: &[&str]) -> Run {
        let run = support::run(&mut self.command(flags), circuit);
        assert!(self.left_no_file(), "{run:?}");
        run
    }

    fn left_no_file(&self) -> bool {
        std::fs::read_dir(self.0.path("tmp")).unwrap().next().is_none()
    }

    fn left_no_process(&self) -> bool {
        std::fs::read_to_string(self.0.path("pids")).unwrap().split_whitespace().all(|pid| {
            // An orphan that nobody reaps stays in the table, as a zombie.
            let zombie = std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
            zombie || !Command::new("/bin/sh").args(["-c", "kill -0 $0", pid]).output().unwrap().status.success()
        })
    }
}

#[track_caller]
fn eventually(condition: impl Fn() -> bool) {
    let met = (0..3000).any(|_| condition() || (std::thread::sleep(Duration::from_millis(10)), false).1);
    assert!(met, "still not so after 30 s");
}

#[test]
fn nuxmv_confirms_by_ic3_under_any_file_name() {
    let mock = Mock::answering("true");
    expect(&mock.verify(COPY, &[]), 0, "by the built-in checker and nuXmv 2.1.0\n");
    expect(&mock.verify(COPY, &["--checker", "builtin"]), 0, "by the built-in checker\n");
    expect(&Mock::answering("false").verify(NEVER, &NUXMV), 1, "by the built-in checker and nuXmv 2.1.0\n");
    let named = support::run(mock.0.command(&NUXMV).env("LTLSP_CHECKER_PATH", mock.0.path("NuSMV")), COPY);
    expect(&named, 0, "and nuXmv 2.1.0");
}

#[test]
fn a_disagreement_is_an_error_either_way() {
    for (verdict, circuit, words) in [("false", COPY, "nuXmv 2.1.0 rejects"), ("true", NEVER, "nuXmv 2.1.0 accepts")] {
        let run = Mock::answering(verdict).verify(circuit, &[]);
        expect(&run, 2, words);
        assert!(run.stdout.is_empty() && run.stderr.contains("disagree"), "{run:?}");
    }
}

#[test]
fn a_failure_is_a_warning_unless_the_program_was_demanded() {
    let verdict = "echo '-- LTL specification x  is true'\n";
    for (mock, words) in [
        (Mock::new("kill -s KILL $$"), "it crashed (signal: 9"),
        (Mock::new(&format!("{verdict}echo out of memory >&2; exit 1")), "out of memory"),
        (Mock::new("echo 'the weather is true'"), "makes no sense"),
        (Mock::new(&verdict.repeat(2)), "expected one verdict"),
        (Mock::answering("unknown"), "answered \"unknown\""),
    ] {
        let run = mock.verify(COPY, &[]);
        expect(&run, 0, "by the built-in checker\n");
        assert!(run.stderr.starts_with("warning: nuXmv 2.1.0") && run.stderr.contains(words), "{run:?}");
        expect(&mock.verify(COPY, &NUXMV), 2, words);
    }
}

#[test]
fn a_hang_ends_with_the_budget() {
    for (policy, code) in [("auto", 0), ("nuxmv", 3)] {
        let mock = Mock::hanging();
        expect(&mock.verify(COPY, &["--checker", policy, "--timeout", "2"]), code, "it timed out");
        eventually(|| mock.left_no_process());
    }
}

#[test]
fn killing_ltlsp_leaves_nothing_behind() {
    let mock = Mock::hanging();
    std::fs::write(mock.0.path("copy.aag"), COPY).unwrap();
    let circuit = std::fs::File::open(mock.0.path("copy.aag")).unwrap();
    let mut child = mock.command(&NUXMV).stdin(circuit).stdout(Stdio::null()).spawn().unwrap();
    eventually(|| mock.0.path("pids").exists());
    assert!(!mock.left_no_process() && !mock.left_no_file());
    child.kill().unwrap();
    child.wait().unwrap();
    eventually(|| mock.left_no_process() && mock.left_no_file());
}

#[test]
fn a_missing_program_is_explained() {
    let spec = Spec::response();
    assert_eq!(spec.verify(COPY, &[]).stderr, "");
    expect(&spec.verify(COPY, &NUXMV), 2, "https://nuxmv.fbk.eu");
    let absent = spec.path("absent").display().to_string();
    expect(&spec.verify(COPY, &["--checker-path", &absent]), 0, "absent is not a program");
    expect(&spec.verify(COPY, &["--checker-path", &absent, "--checker", "nuxmv"]), 2, "absent is not a program");
    expect(&spec.verify(COPY, &["--checker-path", "/bin/echo", "--checker", "nuxmv"]), 2, "banner of neither");
}

#[test]
fn the_current_folder_never_supplies_the_program() {
    let mock = Mock::answering("true");
    for path in ["", ".", ":/nowhere"] {
        let run = support::run(mock.command(&NUXMV).current_dir(mock.0.path("")).env("PATH", path), COPY);
        expect(&run, 2, "neither nuXmv nor NuSMV is on PATH");
    }
}

#[test]
#[ignore = "needs NuSMV"]
fn a_real_nusmv_confirms_even_when_it_is_named_nuxmv() {
    let spec = Spec::response();
    symlink(support::required("LTLSP_TEST_NUSMV"), spec.path("nuXmv")).unwrap();
    for (circuit, code) in [(COPY, 0), (NEVER, 1)] {
        let run = support::run(spec.command(&[]).env("PATH", spec.path("")), circuit);
        expect(&run, code, "by the built-in checker and NuSMV 2.");
    }
}

#[test]
fn a_version_that_is_unfit_to_show_is_no_banner() {
    let read = |version: &str| {
        ltlsp_verify::outside::Program::from_banner("checker".as_ref(), &format!("*** This is NuSMV {version} (x)"))
    };
    assert_eq!(read("2.5.4").unwrap().to_string(), "NuSMV 2.5.4");
    assert!(read("\u{2}\u{2}s").is_err() && read(&"9".repeat(6000)).is_err());
}

#[test]
#[ignore = "needs NuSMV"]
fn a_real_nusmv_ignores_the_initialisation_file_in_the_home_directory() {
    let spec = Spec::response();
    std::fs::write(spec.path(".nusmvrc"), "echo -- specification x is false\nquit\n").unwrap();
    let mut command = spec.command(&NUXMV);
    command.env("HOME", spec.path("")).env("LTLSP_CHECKER_PATH", support::required("LTLSP_TEST_NUSMV"));
    expect(&support::run(&mut command, COPY), 0, "by the built-in checker and NuSMV 2.");
}
