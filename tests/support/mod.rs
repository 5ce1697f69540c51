//! What the end-to-end suites share.
#![allow(dead_code, reason = "each suite uses its own part")]

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const BINARY: &str = env!("CARGO_BIN_EXE_ltlsp");

/// How a command ended.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The binary under test, cut off from any checker or runtime that this machine has.
pub fn ltlsp() -> Command {
    isolated(Command::new(BINARY))
}

/// `command`, cut off in the same way.
pub fn isolated(mut command: Command) -> Command {
    command.env("PATH", "").env_remove("LTLSP_CHECKER_PATH").env("LTLSP_ONNXRUNTIME", "none");
    command
}

/// Runs `command` to its end with `input` on standard input.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).unwrap();
    stdin.rewind().unwrap();
    let output = command.stdin(stdin).output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// The binary under test on a disk that is full once a file has 512 bytes. Unlike permissions, this also stops root.
pub fn ltlsp_on_a_full_disk() -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 1; exec "$0" "$@""#, BINARY]);
    isolated(shell)
}

/// Compiles C `code` into the shared library `name` in `folder`.
pub fn library(folder: &Path, name: &str, code: &str) -> PathBuf {
    let path = folder.join(name);
    let result = run(Command::new("cc").args(["-shared", "-fPIC", "-x", "c", "-", "-o"]).arg(&path), code);
    assert_eq!(result.code, Some(0), "{result:?}");
    path
}

/// All of ONNX Runtime 1.20.1 that is used before it is refused.
pub const OLD_RUNTIME: &str = r#"
    static const void *api(unsigned version) { return 0; }
    static const char *version(void) { return "1.20.1"; }
    static const void *base[] = { api, version };
    const void *OrtGetApiBase(void) { return base; }
"#;

/// The names of what is in `folder`, sorted.
pub fn files(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The file or folder that an opt-in test needs. The test fails if `variable` does not name one.
pub fn required(variable: &str) -> PathBuf {
    let path = PathBuf::from(std::env::var_os(variable).unwrap_or_else(|| panic!("this test needs {variable}")));
    assert!(path.exists(), "{variable} names {}, which does not exist", path.display());
    path
}

/// A path in the folder of benchmark files and outside judges.
pub fn shared(path: &str) -> PathBuf {
    required("LTLSP_SHARED").join(path)
}

/// A Python that has Spot's module.
pub fn spot_python() -> Command {
    let mut command = Command::new(required("LTLSP_TEST_SPOT").join("bin/python"));
    command.env("PYTHONDONTWRITEBYTECODE", "1");
    command
}
