//! The commands that run or feed the network, and its accuracy as they measure it.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use flate2::write::GzEncoder;

/// The exit status, and both outputs together.
fn evaluate(set: &Path, arguments: &[&str], library: &Path) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ltlsp-lab"));
    let output = command.arg("evaluate").arg(set).args(arguments).env("LTLSP_ONNXRUNTIME", library).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn evaluate_cases(cases: &[(&str, &str)]) -> (Option<i32>, String) {
    let file = tempfile::NamedTempFile::with_suffix(".jsonl.gz").unwrap();
    let mut set = GzEncoder::new(&file, flate2::Compression::fast());
    for (guarantee, verdict) in cases {
        let case = serde_json::json!({
            "semantics": "mealy", "inputs": ["r"], "outputs": ["g"],
            "assumptions": [], "guarantees": [guarantee], "verdict": verdict,
        });
        writeln!(set, "{case}").unwrap();
    }
    set.finish().unwrap();
    evaluate(file.path(), &["--beam", "4", "--seeds", "1,2"], Path::new("none"))
}

#[test]
fn a_verdict_against_its_label_is_reported_and_not_counted() {
    let (code, report) = evaluate_cases(&[("G (r <-> g)", "realizable"), ("G (r && g)", "realizable")]);
    assert_eq!(code, Some(1), "{report}");
    for line in ["CONTRADICTION: seed 2, line 2", "| all | 4 | 50.0% |", "contradictions: 2"] {
        assert!(report.contains(line), "{report}");
    }
}

#[test]
fn a_bad_set_is_refused_with_its_line() {
    let (code, report) = evaluate_cases(&[("G g", "realizable"), ("G (", "realizable")]);
    assert!(code == Some(2) && report.contains("line 2"), "{report}");
    let (code, report) = evaluate_cases(&[]);
    assert!(code == Some(2) && report.contains("empty"), "{report}");
}

/// A shard with an easy specification three times: with its smallest circuit, with a wasteful one, and with none.
fn shard(folder: &Path) -> PathBuf {
    // G (o0 <-> i0); o0 = i0, or o0 = i0 && (i0 || latch) with a latch that stays low.
    let lines = ["3 242 18", "3 242 9 18 10 82 18 258 7", ""].map(|target| format!("6 17 11 18 50 | {target}"));
    let path = folder.join("easy.pairs");
    std::fs::write(&path, lines.map(|line| line.trim().to_owned() + "\n").concat()).unwrap();
    path
}

#[test]
fn a_shard_is_scored_by_width_verdict_and_size_and_against_its_own_circuits() {
    let folder = tempfile::tempdir().unwrap();
    let (code, report) = evaluate(&shard(folder.path()), &["--beam", "1,4", "--seeds", "0"], Path::new("none"));
    assert_eq!(code, Some(0), "{report}");
    for row in [
        "| | searches | beam 1 | beam 4 |",
        "| all | 3 | 100.0% | 100.0% |",
        "| realizable | 2 | 100.0% (50.0%) | 100.0% (50.0%) |",
        "| size 0 | 1 | 100.0% (100.0%) |",
        "| size 1 to 3 | 1 | 100.0% (0.0%) |",
    ] {
        assert!(report.contains(row), "{report}");
    }
}

#[test]
fn improving_keeps_only_new_and_smaller_circuits_and_batches_then_prefer_them() {
    let folder = tempfile::tempdir().unwrap();
    let (shard, out) = (shard(folder.path()), folder.path().join("better"));
    let lab = |subcommand| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ltlsp-lab"));
        command.arg(subcommand).arg(&shard).env("LTLSP_ONNXRUNTIME", "none");
        command
    };
    let improve = || String::from_utf8(lab("improve").arg("--out").arg(&out).output().unwrap().stdout).unwrap();
    assert!(improve().contains("of 3 specifications, 1 newly solved and 1 made smaller"));
    assert_eq!(
        std::fs::read_to_string(out.join("easy.pairs.improved")).unwrap(),
        "6 17 11 18 50 | 3 242 18\n".repeat(2)
    );
    assert_eq!(improve(), "");

    let second_batch = |options: [&str; 2], skipped: usize| {
        let mut child = lab("batches").arg("--rows=1").args(options).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stream, mut header) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        stream.read_line(&mut header).unwrap();
        assert!(header.contains(r#""pairs":1"#) && header.contains(r#""lengths":[512,160]"#), "{header}");
        let mut batch = vec![0; 8 * (4 * 512 + 5 * 160)];
        (0..=skipped).for_each(|_| stream.read_exact(&mut batch).unwrap());
        drop(stream);
        assert!(child.wait().unwrap().success());
        batch.as_chunks().0.iter().map(|bytes| u64::from_le_bytes(*bytes)).collect::<Vec<_>>()
    };
    let batch = second_batch(["--seed=1", "--first=0"], 1);
    assert_eq!(batch[4 * 512 + 2 * 160..][..6], [0, 1, 2, 0, 1, 2], "the positions of targets of three tokens");
    assert_eq!(batch, second_batch(["--seed=1", "--first=1"], 0));
    assert_ne!(batch, second_batch(["--seed=2", "--first=1"], 0));
}

fn share(report: &str, row: &str) -> f64 {
    report.split_once(&format!("| {row} | ")).unwrap().1.split_once('%').unwrap().0.parse().unwrap()
}

fn required(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("this test needs {variable}")).into()
}

fn test_set(name: &str) -> PathBuf {
    required("LTLSP_SHARED").join(format!("neural/test-{name}.jsonl.gz"))
}

#[test]
#[ignore = "needs ONNX Runtime and the test sets"]
fn a_fifth_of_each_test_set_is_solved_as_often_as_the_model_card_says() {
    // Two standard errors of a sample of 100 below the card's figures.
    for (name, least) in [("paper", 89.0), ("hard", 30.0)] {
        for (back_end, library) in [("embedded", "none".into()), ("ONNX Runtime", required("LTLSP_TEST_ONNXRUNTIME"))] {
            let (code, report) = evaluate(&test_set(name), &["--every", "5", "--seeds", "0"], &library);
            assert!(code == Some(0) && report.contains(back_end), "{report}");
            let mean = share(&report, "all | 100");
            assert!(mean >= least, "{report}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn benchmarks_are_grouped_by_what_training_saw_of_them() {
    let corpus = required("LTLSP_SHARED").join("corpus/ltl");
    let (code, report) = evaluate(&corpus, &["--every", "20", "--seeds", "0", "--beam", "1"], Path::new("none"));
    assert_eq!(code, Some(0), "{report}");
    for group in ["smart home", "held out", "mined and excerpted"] {
        assert!(report.contains(&format!("\n| {group} | ")), "{report}");
    }
}

#[test]
#[ignore = "needs the test sets"]
fn the_guided_search_solves_most_of_a_sample_of_the_hard_set() {
    let (code, report) = evaluate(&test_set("hard"), &["--plan", "--every", "25", "--seeds", "0"], Path::new("none"));
    assert!(code == Some(0) && report.contains("| guided |") && share(&report, "all | 20") >= 75.0, "{report}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_comparison_groups_files_by_the_size_of_their_symbolic_circuit() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ltlsp-lab"));
    command.arg("compare").arg(required("LTLSP_SHARED").join("corpus/ltl"));
    let output =
        command.args(["--only", "ltl2dba03", "--beam", "16"]).env("LTLSP_ONNXRUNTIME", "none").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    let file_counts: Vec<_> = report.lines().skip(2).filter_map(|row| row.split(" | ").nth(1)).collect();
    assert!(output.status.success() && file_counts == ["1"], "{report}");
}
