//! The engine's benchmark and cross-check, at a small size.

use std::process::{Command, Output};

fn lab(args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_ltlsp-lab")).current_dir(env!("CARGO_MANIFEST_DIR")).args(args).output().unwrap()
}

fn printed(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Spot"]
fn the_methods_agree_with_each_other_and_with_spot() {
    let tally = printed(lab(&["crosscheck", "--count", "2000"]));
    assert!(
        tally.contains("strategies: 8000, runs_out_of_budget: 0, unanswered_by_spot: 0, spot_refuted: 0"),
        "{tally}"
    );
}

#[test]
#[ignore = "needs Spot and the ltlsp binary"]
fn a_race_gives_a_table_and_a_plot_and_asks_spot_once() {
    let folder = tempfile::tempdir().unwrap();
    let [cache, plot] = ["cache", "plot.svg"].map(|name| folder.path().join(name).display().to_string());
    let args = ["race", "families", "--only", "ring.tlsf", "--every", "99", "--circuits", "--limit", "60"];
    for _ in 0..2 {
        let table = printed(lab(&[&args[..], &["--cache", &cache, "--plot", &plot]].concat()));
        assert!(table.contains("| ring | 1 | 0 | 0 | 0 | ") && table.contains("verdicts by racer: "), "{table}");
        assert!((1..=2).contains(&std::fs::read_to_string(&cache).unwrap().lines().count()));
    }
    assert!(std::fs::read_to_string(plot).unwrap().contains("specifications decided"));
}

#[test]
#[cfg(unix)]
#[ignore = "needs Spot"]
fn a_race_fails_on_a_wrong_verdict() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let [cache, liar] = ["cache", "liar"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&liar, "#!/bin/sh\necho UNREALIZABLE\nexit 1\n").unwrap();
    std::fs::set_permissions(&liar, PermissionsExt::from_mode(0o755)).unwrap();
    let output =
        lab(&["race", "families", "--only", "ring.tlsf", "--every", "99", "--cache", &cache, "--binary", &liar]);
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("the verdicts differ"));
}
