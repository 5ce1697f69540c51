//! Answers on the shared files, judged by Spot.

use std::path::Path;

use crate::support::{ltlsp, repository, required, run, shared, spot_python};

/// Spot's opinion of `answer` for the specification at `path`.
fn judge(path: &Path, answer: &str) -> String {
    let row = tempfile::Builder::new().suffix(".json").tempfile().unwrap();
    std::fs::write(&row, run(ltlsp().arg("convert").arg(path).args(["--to", "json"]), "").stdout).unwrap();
    let judged = run(spot_python().arg(shared("tools/judge.py")).arg(row.path()), answer);
    judged.stdout + &judged.stderr
}

#[test]
#[ignore = "needs Spot and the shared cases"]
fn every_case_gives_the_result_in_its_first_line() {
    let cases: Vec<_> = shared("cases").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(cases.len() >= 28);
    for path in cases {
        let text = std::fs::read_to_string(&path).unwrap();
        let expected = text.split_whitespace().nth(2).unwrap();
        let code = ["realizable", "unrealizable", "error"].iter().position(|&result| result == expected).unwrap();
        let answer = run(ltlsp().arg("synth").arg(&path), "");
        assert_eq!(answer.code, Some(code as i32), "{path:?}: {answer:?}");
        if expected != "error" {
            assert_eq!(judge(&path, &answer.stdout), "correct\n", "{path:?}");
        }
    }
}

#[test]
#[ignore = "needs Spot and the shared judge"]
fn the_judge_rejects_a_wrong_circuit() {
    let path = repository("examples/arbiter.tlsf");
    let row = run(ltlsp().arg("convert").arg(&path).args(["--to", "json"]), "").stdout;
    let row: serde_json::Value = serde_json::from_str(&row).unwrap();
    let names =
        |side: &str| row[side].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect::<Vec<_>>();
    let mut idle = ltlsp_circuit::Aig::default();
    names("inputs").into_iter().for_each(|name| _ = idle.add_input(name));
    names("outputs").into_iter().for_each(|name| idle.add_output(name, ltlsp_circuit::Lit::FALSE));
    let circuit = String::from_utf8(ltlsp_circuit::write(&idle, ltlsp_circuit::Format::Aag)).unwrap();
    assert!(judge(&path, &format!("REALIZABLE\n{circuit}")).starts_with("WRONG: it has a run"));
}

#[test]
#[ignore = "needs Spot and the corpus"]
fn a_slice_of_the_corpus_has_no_fault() {
    let race = run(
        spot_python()
            .arg(shared("tools/race.py"))
            .args([env!("CARGO_BIN_EXE_ltlsp"), "--only", "^ltlf?/", "--every", "83", "--circuits", "--recorded"])
            .env("PATH", std::env::join_paths([required("LTLSP_TEST_SPOT").join("bin"), "/usr/bin".into()]).unwrap()),
        "",
    );
    assert_eq!(race.code, Some(0), "{race:#?}");
    assert!(race.stdout.contains(r#""judged": "correct""#), "{race:#?}");
}
