//! The miner, and the measurement of the ranking.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// The exit status, and both outputs together.
fn lab(command: &str, folder: &Path, arguments: &[&str]) -> (Option<i32>, String) {
    let mut lab = Command::new(env!("CARGO_BIN_EXE_ltlsp-lab"));
    let output = lab.arg(command).arg(folder).args(arguments).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn mine(folder: &Path) -> String {
    let table = tempfile::NamedTempFile::new().unwrap();
    let (code, report) = lab("mine", folder, &["-o", table.path().to_str().unwrap()]);
    assert_eq!(code, Some(0), "{report}");
    std::fs::read_to_string(table).unwrap()
}

/// One file for each family, with these sections.
fn corpus(families: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (family, sections) in families {
        let info = "INFO { TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: Mealy TARGET: Mealy }";
        std::fs::create_dir(folder.path().join(family)).unwrap();
        let text = format!("{info} MAIN {{ INPUTS {{ r[3]; }} OUTPUTS {{ g[3]; }} {sections} }}");
        std::fs::write(folder.path().join(family).join("a.tlsf"), text).unwrap();
    }
    folder
}

/// The figures in the row `name`: hidden, by context, by count, instance, known.
fn row(report: &str, name: &str) -> Vec<f64> {
    let figures = report.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_else(|| panic!("{report}"));
    figures.split_whitespace().map(|figure| figure.trim_end_matches('%').parse().unwrap()).collect()
}

fn syntcomp() -> PathBuf {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    std::env::var_os("LTLSP_SHARED").map_or(beside, PathBuf::from).join("corpus/ltl")
}

#[test]
fn the_table_has_shapes_by_side_and_family_and_not_the_unseen_one() {
    let folder = corpus(&[
        ("one", "ASSERT { &&[0 <= i < 3] (r[i] -> F g[i]); } REQUIRE { F r[0]; }"),
        ("two", "GUARANTEE { G (r[0] -> F g[1]); G (r[2] -> F g[0]); }"),
        ("tsl_smart_home_jarvis", "GUARANTEE { F G g[0]; }"),
    ]);
    let table = mine(folder.path());
    let rows: Vec<_> = table.lines().filter(|line| !line.starts_with('#')).collect();
    let expected =
        ["family\tone\t1", "family\ttwo\t1", "assume\tone=1/1\tG F i0", "guarantee\tone=1/1,two=2/1\tG (i0 -> F o1)"];
    assert_eq!(rows, expected);
    assert!(table.contains("CC BY 4.0"));
}

#[test]
fn a_file_with_errors_and_an_empty_folder_are_refused() {
    for (folder, words) in
        [(corpus(&[("one", "ASSERT { q; }")]), "a.tlsf has errors"), (corpus(&[]), "no such specification")]
    {
        let (code, report) = lab("rank", folder.path(), &[]);
        assert!(code == Some(2) && report.contains(words), "{report}");
    }
}

#[test]
fn a_hidden_property_is_learnt_neither_from_its_family_nor_from_its_own_copies() {
    let odd = "ASSERT { &&[0 <= i < 3] (r[i] -> F (g[i] U X X r[i])); }";
    let folder =
        corpus(&[("lone", "ASSERT { &&[0 <= i < 3] (r[i] R X (g[i] U r[i])); }"), ("odd", odd), ("odd_log", odd)]);
    let (_, report) = lab("rank", folder.path(), &[]);
    assert_eq!(row(&report, "lone "), [1.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(row(&report, "odd "), [1.0, 100.0, 100.0, 100.0, 100.0]);
    let (_, report) = lab("rank", folder.path(), &["--without-relatives"]);
    assert_eq!(row(&report, "mean of families")[1], 0.0);
}

#[test]
#[ignore = "needs the SYNTCOMP corpus"]
fn the_committed_table_is_what_the_miner_gives() {
    assert!(mine(&syntcomp()) == include_str!("../../../models/patterns.tsv"), "run `ltlsp-lab mine` again");
}

#[test]
#[ignore = "needs the SYNTCOMP corpus"]
fn context_ranks_better_than_count() {
    let (_, report) = lab("rank", &syntcomp(), &["--per-file", "5"]);
    for name in ["mean of families", "mean of properties", "unseen: tsl_smart_home_jarvis"] {
        let figures = row(&report, name);
        assert!(figures[1] > 40.0 && figures[1] > figures[2] + 10.0, "{report}");
    }
}
