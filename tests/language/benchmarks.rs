//! The benchmark files, against outside references.

use crate::support::{repository, run, shared, spot_python};
use crate::{json, ltlsp_in};

fn spot(script: &str) {
    let script = repository("tests/language").join(script);
    let run = run(spot_python().arg(script).arg(env!("CARGO_BIN_EXE_ltlsp")).arg(shared("corpus")), "");
    println!("{}", run.stdout);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
}

#[test]
#[ignore = "needs Spot and the benchmark files"]
fn every_file_expands_like_the_reference() {
    spot("expansions.py");
}

#[test]
#[ignore = "needs Spot and the benchmark files"]
fn what_spot_prints_reads_as_spot_reads_it() {
    spot("spot_syntax.py");
}

#[test]
#[ignore = "needs Spot and the benchmark files"]
fn ltlf_files_get_the_verdicts_of_ltlfsynt() {
    spot("ltlf_verdicts.py");
}

/// Each file starts with `// expect: error MESSAGE`, or with a verdict.
#[test]
#[ignore = "needs the benchmark files"]
fn the_known_traps_get_their_results() {
    let report = json(&ltlsp_in(&shared("cases"), "check . --format json --timeout 60", ""));
    let mut errors = 0;
    for file in report.as_array().unwrap() {
        let text = std::fs::read_to_string(shared("cases").join(file["path"].as_str().unwrap())).unwrap();
        let expected = text.lines().next().unwrap().strip_prefix("// expect: ").unwrap();
        let Some(message) = expected.strip_prefix("error ") else {
            assert_eq!(file["verdict"], expected, "{file}");
            continue;
        };
        let [only] = file["diagnostics"].as_array().unwrap().as_slice() else { panic!("not one error: {file}") };
        assert!(only["message"].as_str().unwrap().replace('`', "").contains(message), "{file}");
        errors += 1;
    }
    assert!(errors >= 5);
}
