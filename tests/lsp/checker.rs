//! A stand-in for NuSMV, for tests of where the server finds one and what happens while it runs.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

/// Writes a program that runs the shell `commands` and then agrees with everything.
pub fn install(path: PathBuf, version: &str, commands: &str) -> PathBuf {
    let answer = format!("echo '*** This is NuSMV {version} '\necho '-- specification x is true'");
    fs::write(&path, format!("#!/bin/sh\n{commands}\n{answer}\n")).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}
