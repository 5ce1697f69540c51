//! Large input, and input past the limits.

use crate::shapes::{EXCESSES, ONE_LINE, SHAPES};
use crate::support::Run;
use crate::{folder, ltlsp_in};

/// Runs the binary after the shell command `limit`, such as one of `ulimit`.
#[cfg(unix)]
fn limited(limit: &str, folder: &std::path::Path, arguments: &str) -> Run {
    let mut shell = std::process::Command::new("/bin/sh");
    shell.arg("-c").arg(format!("{limit} && exec \"$0\" {arguments}")).arg(env!("CARGO_BIN_EXE_ltlsp"));
    crate::support::run(shell.current_dir(folder), "")
}

/// 512 MiB of address space, in which the program's code and stacks count too.
#[cfg(target_os = "linux")]
const CAP: &str = "ulimit -v 524288";

#[test]
#[cfg(target_os = "linux")]
fn past_each_limit_comes_a_located_refusal_under_a_memory_cap() {
    for (limit, extension, text, message) in EXCESSES {
        let name = format!("x.{extension}");
        let run = limited(CAP, folder(&[(&name, &text())]).path(), &format!("convert {name} --to json"));
        let place = if limit == "file size" { format!("cannot read {name}") } else { format!("--> {name}:") };
        let is_located = run.stderr.split("\n\n").any(|error| error.contains(message) && error.contains(&place));
        assert!(run.code == Some(2) && is_located, "{limit}: {:?} {:.900}", run.code, run.stderr);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ten_times_the_largest_benchmark_file_fits_under_that_cap() {
    let run =
        limited(CAP, folder(&[("x.tlsf", &ONE_LINE.text(4_000_000))]).path(), "check x.tlsf --no-solve --timeout 600");
    assert_eq!(run.stdout, "x.tlsf: valid\n", "{}", run.stderr);
}

#[test]
fn the_shapes_of_the_benchmark_are_what_they_claim() {
    for shape in SHAPES {
        let run = ltlsp_in(folder(&[]).path(), "check - --no-solve", &shape.text(5000));
        assert_eq!(run.code, Some((shape.name == "many typos").into()), "{run:?}");
    }
}

#[test]
fn reading_ends_with_the_time_and_the_memory() {
    let text = ONE_LINE.text(4_000_000);
    let folder = folder(&[("x.tlsf", &text), ("x.aag", "not read"), ("y.ltl", ".inputs a\nG (a -> b)")]);
    for (flag, reason) in [("--timeout 0", "out of time"), ("--memory 8", "out of memory")] {
        let run = ltlsp_in(folder.path(), &format!("verify x.tlsf x.aag {flag}"), "");
        assert_eq!((run.code, run.stdout), (Some(3), format!("UNKNOWN: {reason}\n")));
        let run = ltlsp_in(folder.path(), &format!("check x.tlsf y.ltl --no-solve {flag}"), "");
        assert_eq!((run.code, run.stdout.as_str()), (Some(2), "y.ltl: valid\n"));
        assert!(run.stderr.contains(&format!("cannot read x.tlsf: {reason}")), "{run:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_leaves_the_old_file() {
    let circuit = "aag 1 1 0 1 0\n2\n0\ni0 r\no0 g\n";
    let folder = folder(&[("x.ltl", ".inputs r\nG(g|r)"), ("x.aag", circuit), ("x.vcd", "mine")]);
    for (arguments, name) in [
        ("fmt x.ltl", "x.ltl"),
        ("synth x.ltl --checker builtin -o x.aag", "x.aag"),
        ("verify x.ltl x.aag --checker builtin --vcd x.vcd --force", "x.vcd"),
    ] {
        let read = || std::fs::read(folder.path().join(name)).unwrap();
        let (before, run) = (read(), limited("trap '' XFSZ && ulimit -f 0", folder.path(), arguments));
        assert!(run.stderr.contains(&format!("cannot write {name}: ")) && !run.stderr.contains(".tmp"), "{run:?}");
        assert_eq!((run.code, read(), folder.path().read_dir().unwrap().count()), (Some(2), before, 3));
    }
}

#[test]
#[cfg(unix)]
fn a_file_with_two_names_keeps_both_and_a_pipe_is_not_formatted() {
    let folder = folder(&[("x.ltl", ".inputs r\nG(g|r)"), ("x.aag", "old")]);
    std::fs::hard_link(folder.path().join("x.aag"), folder.path().join("y.aag")).unwrap();
    assert_eq!(ltlsp_in(folder.path(), "synth x.ltl --checker builtin -o x.aag --force", "").code, Some(0));
    assert!(std::fs::read_to_string(folder.path().join("y.aag")).unwrap().starts_with("aag "));
    let run = limited("mkfifo pipe.ltl && (cat x.ltl >pipe.ltl &)", folder.path(), "fmt pipe.ltl");
    assert!(run.code == Some(2) && run.stderr.contains("not a plain file"), "{run:?}");
}

#[test]
fn a_string_over_two_lines_does_not_hide_the_nesting_after_it() {
    let text =
        format!("INFO {{ DESCRIPTION: \"see\nall/*.tlsf\" }} MAIN {{ GUARANTEE {{ {}a; }} }}", "!".repeat(500_001));
    let run = ltlsp_in(folder(&[("x.tlsf", &text)]).path(), "convert x.tlsf --to json", "");
    assert!(run.stderr.contains("levels of nesting"), "{:.900}", run.stderr);
}
