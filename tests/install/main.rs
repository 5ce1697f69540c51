//! The ways to install the program, as `docs/install.md` gives them. `tests/editors` installs the two clients.
#![cfg(unix)]

#[path = "../manual/pages.rs"]
mod pages;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::process::Command;

use pages::{User, command_with};
use support::{repository, required, run};

const PAGE: &str = "docs/install.md";

/// Gets a circuit from each engine, as a user whose home stays empty.
fn expect_the_main_job(program: &std::path::Path) {
    let user = User::new();
    user.add_program(program);
    for engine in ["symbolic", "neural"] {
        let result = user.types(&format!("ltlsp synth --engine {engine} examples/arbiter.tlsf -o {engine}.aag"));
        assert!(result.stdout == "REALIZABLE\n" && result.stderr.contains(&format!("{engine} engine")), "{result:?}");
        user.types(&format!("ltlsp verify examples/arbiter.tlsf {engine}.aag"));
    }
    assert_eq!(user.path("home").read_dir().unwrap().count(), 0);
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let result = run(command, "");
    assert_eq!(result.code, Some(0), "{result:?}");
    result.stdout
}

#[test]
#[ignore = "needs Node.js and bash"]
fn the_archive_runs_the_main_job_and_has_its_manual_and_notices() {
    let user = User::new();
    let mut pack = Command::new("node");
    pack.arg(repository("release/archive.mjs")).args(["--server", env!("CARGO_BIN_EXE_ltlsp"), "--out"]);
    succeed(pack.arg(user.path("work")));
    user.follows(&command_with(PAGE, "tar -xzf"));
    expect_the_main_job(&user.path("home/.local/bin/ltlsp"));

    let read = |file: &str| fs::read_to_string(user.path("home/.local/share").join(file)).unwrap();
    for (file, words) in [
        ("man/man1/ltlsp-synth.1", "realizability"),
        ("zsh/site-functions/_ltlsp", "#compdef ltlsp"),
        ("fish/vendor_completions.d/ltlsp.fish", "complete -c ltlsp"),
        ("doc/ltlsp/docs/tutorial.md", "arbiter"),
        ("doc/ltlsp/LICENSE-MIT", "Permission is hereby granted"),
        ("doc/ltlsp/LICENSE-APACHE", "Apache License"),
        ("doc/ltlsp/THIRD-PARTY-NOTICES.txt", "==== SYNTCOMP benchmarks (CC-BY-4.0)"),
    ] {
        assert!(read(file).contains(words), "{file}");
    }

    // `cargo tree` finds the crates by another route than the script does.
    let tree = ["tree", "--locked", "--package", "ltlsp", "--edges", "normal", "--prefix", "none"];
    let crates = succeed(Command::new(env!("CARGO")).args(tree).current_dir(repository("")));
    let notices = read("doc/ltlsp/THIRD-PARTY-NOTICES.txt");
    assert!(crates.contains("tokio v"));
    let first_tree = crates.lines().take_while(|line| !line.is_empty());
    for (name, rest) in first_tree.filter(|it| !it.starts_with("ltlsp")).filter_map(|it| it.split_once(" v")) {
        assert!(notices.contains(&format!("==== {name} {} (", rest.split(' ').next().unwrap())), "{name}");
    }

    user.add_program(&which::which("bash").unwrap());
    let tab = "COMP_WORDS=(ltlsp synth --engine ne); COMP_CWORD=3; _ltlsp ltlsp ne --engine; echo ${COMPREPLY[@]}";
    let offered = user.types(&format!("bash -c '. ~/.local/share/bash-completion/completions/ltlsp; {tab}'"));
    assert_eq!(offered.stdout, "neural\n");
}

/// This installs the last commit. The folder in `LTLSP_TEST_TARGET_DIR` keeps the dependencies for the next run.
#[test]
#[ignore = "needs git, and a folder for a build of its own"]
fn cargo_installs_from_the_git_url_a_program_that_runs_the_main_job() {
    let builder = User::new();
    let url = format!("file://{}", repository("").canonicalize().unwrap().display());
    // Cargo and the C compiler need this user's own environment.
    let mut install = Command::new("/bin/sh");
    install.args(["-c", &command_with(PAGE, "cargo install").command]).current_dir(builder.path("work"));
    install.env("URL", url).env("CARGO_INSTALL_ROOT", builder.path("home/.cargo"));
    succeed(install.env("CARGO_TARGET_DIR", required("LTLSP_TEST_TARGET_DIR").canonicalize().unwrap()));
    expect_the_main_job(&builder.path("home/.cargo/bin/ltlsp"));
}
