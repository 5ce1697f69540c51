//! Every command with a closed pipe or a full device as standard output or standard error.

use crate::overwrite::Directory;

/// Command lines, each with its exit status when all writes succeed.
const COMMANDS: [(&str, i32); 19] = [
    ("synth good.ltl", 0),
    ("synth bad.ltl", 1),
    ("synth good.ltl --verbose", 0),
    ("synth good.ltl -o /dev/stdout", 0),
    ("synth bad.ltl -o c.aag", 1),
    ("synth good.ltl --timeout 0", 3),
    ("synth -f 'G (r -> g)' --ins r,unused", 0),
    ("ltlsp verify good.ltl wrong.aag --checker-path absent --vcd /dev/stdout", 1),
    ("ltlsp check good.ltl", 0),
    ("ltlsp check bad.ltl --no-explain", 1),
    ("ltlsp check good.ltl bad.ltl --no-explain --format json", 1),
    ("ltlsp check good.ltl --format sarif", 0),
    ("ltlsp check absent.ltl good.ltl --format json", 2),
    ("ltlsp fmt - <good.ltl", 0),
    ("ltlsp fmt notes.txt - <good.ltl", 2),
    ("ltlsp convert good.ltl --to basic", 0),
    ("ltlsp completions bash", 0),
    ("ltlsp doctor", 0),
    ("ltlsp --help", 0),
];

fn create_closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn a_closed_pipe_changes_no_exit_status_and_prints_no_error() {
    let directory = Directory::new();
    for (line, status) in COMMANDS {
        let result = crate::support::run(directory.create_shell(line).stdout(create_closed_pipe()), "");
        assert_eq!(result.code, Some(status), "{line}: {result:?}");
        assert!(!result.stderr.contains("pipe") && !result.stderr.contains("panicked"), "{line}: {result:?}");
    }
}

#[test]
fn check_stops_quietly_and_does_not_pass_the_files_that_it_skips() {
    let directory = Directory::new();
    let mut shell = directory.create_shell("ltlsp check good.ltl bad.ltl");
    let result = crate::support::run(shell.stdout(create_closed_pipe()), "");
    assert_eq!((result.code, &*result.stderr), (Some(141), ""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_error_changes_no_exit_status() {
    let directory = Directory::new();
    for (line, status) in COMMANDS.into_iter().chain([("ltlsp --no-such-flag", 2), ("synth notes.txt", 2)]) {
        assert_eq!(directory.run(&format!("{line} 2>/dev/full")).code, Some(status), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_never_passes() {
    let directory = Directory::new();
    for (line, _) in COMMANDS.into_iter().filter(|&(_, status)| status != 3) {
        let result = directory.run(&format!("{line} >/dev/full"));
        assert!(
            result.code == Some(2) && result.stderr.contains("cannot write to standard output"),
            "{line}: {result:?}"
        );
    }
}
