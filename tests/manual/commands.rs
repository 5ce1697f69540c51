//! Runs the commands of every page, or knows why not.

use std::fs;

use crate::pages::{Shown, User, commands, pages, text};
use crate::support::repository;

/// Commands that need other tools or a build: how each starts, the test that runs it, and words of that test.
const RUN_ELSEWHERE: &[(&str, &str, &str)] = &[
    ("cargo test --release --workspace", ".ci/run", "cargo test --release --workspace"),
    ("cargo install --locked --git", "tests/install/main.rs", "fn cargo_installs_"),
    ("mkdir -p ~/.local && tar", "tests/install/main.rs", "fn the_archive_"),
    ("node release/archive.mjs", "tests/install/main.rs", "fn the_archive_"),
    ("cd editors/vscode", "tests/editors/run", "npm run package"),
    ("code --install-extension", "tests/editors/vscode.js", "--install-extension"),
    ("LTLSP_TEST_DEVICE=cuda node --test", "tests/editors/run", "*.test.js"),
    ("ltlsynt ", "tests/manual/moving.rs", "fn ltlsynt_prints_"),
];

/// Commands that no test runs: words in each, and why.
const NOT_RUN: &[(&str, &str)] = &[
    ("cargo install --locked --path", "it is the same long build as the one from the git URL"),
    ("pip install", "it downloads; a test of `doctor` gives ltlsp's own two to a mock"),
    ("helix", "Helix is not installed"),
    ("cargo bench", "it is a benchmark"),
    ("bench.js", "it is a benchmark"),
    ("tools/race.py", "it is a benchmark"),
    ("cargo build", "the tests need the same build"),
    ("python models/", "it needs PyTorch and a checkpoint"),
];

/// Whether this is a subcommand of `ltlsp-lab` that the lab's tests run, on less data.
fn is_run_by_the_lab(command: &str) -> bool {
    let Some((_, rest)) = command.split_once("ltlsp-lab ") else { return false };
    let subcommand = format!("{:?}", rest.trim_start_matches("-- ").split(' ').next().unwrap());
    let mut tests = repository("server/lab/tests").read_dir().unwrap();
    tests.any(|file| fs::read_to_string(file.unwrap().path()).is_ok_and(|test| test.contains(&subcommand)))
}

fn is_run_here(command: &str) -> bool {
    !(RUN_ELSEWHERE.iter().any(|(start, ..)| command.starts_with(start))
        || NOT_RUN.iter().any(|(words, _)| command.contains(words))
        || is_run_by_the_lab(command))
}

#[test]
fn the_commands_of_every_page_run_and_print_what_it_shows() {
    let mut count = 0;
    for page in pages() {
        let user = User::with_ltlsp();
        for shown in commands(&page).into_iter().filter(|shown| is_run_here(&shown.command)) {
            println!("{page}: {}", shown.command);
            user.follows(&Shown { command: shown.command.replace("cargo run --release -- ", "ltlsp "), ..shown });
            count += 1;
        }
    }
    assert!(count >= 9, "only {count} commands were found");
}

#[test]
fn each_exception_is_still_needed_and_its_test_exists() {
    let all: Vec<_> = pages().iter().flat_map(|page| commands(page)).collect();
    for words in RUN_ELSEWHERE.iter().map(|it| it.0).chain(NOT_RUN.iter().map(|it| it.0)) {
        assert!(all.iter().any(|shown| shown.command.contains(words)), "no page shows {words:?}");
    }
    for (_, test, words) in RUN_ELSEWHERE {
        assert!(text(test).contains(words), "{test} lacks {words:?}");
    }
}

#[test]
fn the_manual_pages_and_completions_have_the_commands_and_flags_of_the_help() {
    let user = User::with_ltlsp();
    user.types("ltlsp man pages");
    let page = |name: &str| fs::read_to_string(user.path(&format!("work/pages/{name}.1"))).unwrap().replace('\\', "");
    let scripts = ["bash", "zsh", "fish", "powershell"].map(|it| user.types(&format!("ltlsp completions {it}")).stdout);
    let help = user.types("ltlsp --help").stdout;
    let listed = help.split_once("Commands:\n").unwrap().1.lines().map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = listed.filter(|&name| name != "help").collect();
    assert!(commands.contains(&"synth"), "{help}");
    for name in commands {
        assert!(page("ltlsp").contains(&format!("ltlsp-{name}(1)")), "{name}");
        let help = user.types(&format!("ltlsp {name} -h")).stdout;
        for flag in help.split([' ', ',', '\n', ';']).filter_map(|word| word.strip_prefix("--")) {
            assert!(page(&format!("ltlsp-{name}")).contains(flag), "{name} --{flag}");
            assert!(scripts.iter().all(|script| script.contains(flag)), "{name} --{flag}");
        }
    }
    assert!(!scripts.iter().chain([&page("ltlsp")]).any(|text| text.contains("worker")));
}
