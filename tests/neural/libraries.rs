//! Finding, refusing and running ONNX Runtime.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

use crate::support::{OLD_RUNTIME, library, ltlsp, required, run};
use crate::{arbiter, expect};

const VARIABLE: &str = "LTLSP_ONNXRUNTIME";

#[test]
fn a_named_library_that_cannot_be_used_is_an_error_that_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("text.so"), "not a library\n".repeat(20)).unwrap();
    std::fs::create_dir_all(folder.join("release/lib")).unwrap();
    library(&folder.join("release/lib"), "libonnxruntime.so.1.20.1", OLD_RUNTIME);
    for (path, reason) in [
        (folder.join("absent.so"), "No such file"),
        (folder.into(), "holds no libonnxruntime.so"),
        (folder.join("text.so"), "ELF"),
        (library(folder, "other.so", "int other;"), "some other library"),
        (folder.join("release"), "version 1.20.1, and 1.24 or later is needed"),
        ("release".into(), "must be absolute"),
    ] {
        let phrases = ["cannot use ONNX Runtime at", path.to_str().unwrap(), reason];
        expect(arbiter().env(VARIABLE, &path).current_dir(folder), 2, &phrases);
        expect(ltlsp().arg("doctor").env(VARIABLE, &path).current_dir(folder), 1, &phrases);
    }
}

#[test]
fn the_systems_folders_are_searched_but_never_the_working_folder() {
    let folder = tempfile::tempdir().unwrap();
    library(folder.path(), "libonnxruntime.so", OLD_RUNTIME);
    let doctor = |search: &Path| {
        let mut command = ltlsp();
        expect(
            command.env_remove(VARIABLE).arg("doctor").current_dir(&folder).env("LD_LIBRARY_PATH", search),
            0,
            &["back end: "],
        )
    };
    assert!(doctor(folder.path()).stdout.contains("version 1.20.1"));
    assert!(!doctor(Path::new(".::")).stdout.contains("version 1.20.1"));
}

/// The arbiter on the real library, with any GPU hidden.
fn on_runtime() -> Command {
    let mut command = arbiter();
    command.env(VARIABLE, required("LTLSP_TEST_ONNXRUNTIME")).env("CUDA_VISIBLE_DEVICES", "");
    command
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn without_a_gpu_onnx_runtime_uses_the_cpu_unless_cuda_is_demanded() {
    let result = expect(&mut on_runtime(), 0, &["CPU (ONNX Runtime 1."]);
    assert_eq!(result.stderr.lines().count(), 1, "{result:?}");
    assert!(result.stdout.starts_with("REALIZABLE\naag 3 2 1 2 0\n"), "{result:?}");
    expect(on_runtime().args(["--device", "cuda"]), 2, &["cannot run the network on CUDA"]);
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn onnx_runtime_writes_no_telemetry() {
    let home = tempfile::tempdir().unwrap();
    let mut command = on_runtime();
    // A bare environment, since the library keeps quiet where it sees signs of CI.
    command.env_clear().env(VARIABLE, required("LTLSP_TEST_ONNXRUNTIME"));
    expect(command.env("HOME", home.path()).env("TMPDIR", home.path()).current_dir(&home), 0, &["ONNX Runtime"]);
    let written: Vec<_> = home.path().read_dir().unwrap().collect();
    assert!(written.is_empty(), "{written:?}");
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn the_process_ends_cleanly_at_any_moment_of_a_load_or_search() {
    for milliseconds in (2..300).step_by(5) {
        let result = run(on_runtime().args(["--timeout", &format!("0.{milliseconds:03}")]), "");
        assert!(matches!(result.code, Some(0 | 3)) && result.stderr.lines().count() == 1, "{milliseconds}: {result:?}");
    }
}
