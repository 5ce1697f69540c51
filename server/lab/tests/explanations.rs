//! The commands that measure conflicts and repairs, and Spot's opinion of a slice of the corpus.

use std::path::{Path, PathBuf};
use std::process::Command;

fn lab(command: &str, folder: &Path, arguments: &[&str]) -> String {
    let output =
        Command::new(env!("CARGO_BIN_EXE_ltlsp-lab")).arg(command).arg(folder).args(arguments).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{printed}");
    printed
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[test]
fn the_benchmarks_take_only_the_files_that_they_are_about() {
    let folder = tempfile::tempdir().unwrap();
    let pump = ".inputs low dry\n.outputs pump\nG (dry -> !pump)\nG (low -> F pump)\n";
    for (name, assumptions) in
        [("lost", ""), ("needs", "assume F low\nassume G F !dry\n"), ("twice", "assume G !dry\nassume G !low\n")]
    {
        std::fs::write(folder.path().join(format!("{name}.ltl")), format!("{pump}{assumptions}")).unwrap();
    }
    for (command, file) in [("conflicts", "lost.ltl\t"), ("repairs", "needs.ltl:6\t")] {
        let printed = lab(command, folder.path(), &[]);
        assert!(printed.starts_with(file) && printed.contains(" of 1 (") && printed.lines().count() == 2, "{printed}");
    }
}

#[test]
#[ignore = "needs Spot and the corpus"]
fn spot_confirms_conflicts_and_repairs() {
    let shared = std::env::var_os("LTLSP_SHARED").map_or_else(|| repository("../shared"), PathBuf::from);
    let printed =
        lab("confirm", &shared.join("corpus/ltl"), &["--every", "29", "--seconds", "1", "--spot-seconds", "1"]);
    let claims: Vec<&str> = printed.lines().filter(|line| line.ends_with(" 0 refuted")).collect();
    assert!(claims.len() == 4 && !printed.contains(": 0 confirmed"), "{printed}");
}
