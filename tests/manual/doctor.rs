//! `ltlsp doctor` on the way to a GPU, with mocks of `pip` and of NVIDIA's files.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::pages::{User, commands};
use crate::support::{required, run};

const FOLDER: &str = "home/.local/share/ltlsp";

fn mock(user: &User, name: &str, script: &str) {
    let path = user.path("bin").join(name);
    fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn create(user: &User, file: &str) {
    let path = user.path(FOLDER).join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, "").unwrap();
}

/// The report, as on a system without ONNX Runtime in its own folders.
fn doctor(user: &User) -> String {
    user.types("LTLSP_ONNXRUNTIME=none ltlsp doctor").stdout
}

#[track_caller]
fn expect(report: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(report.contains(phrase), "no {phrase:?} in\n{report}"));
}

#[test]
fn it_prints_the_manuals_commands_ready_to_paste() {
    let user = User::with_ltlsp();
    mock(&user, "pip", r#"printf '[%s]' "$@""#);
    let arguments = |lines: Vec<&str>| -> Vec<String> {
        lines.into_iter().filter(|line| line.starts_with("pip ")).map(|line| user.types(line).stdout).collect()
    };
    let printed = arguments(doctor(&user).lines().map(str::trim).collect());
    assert_eq!(printed, arguments(commands("docs/install.md").iter().map(|shown| &*shown.command).collect()));
    expect(&printed[1], &[&format!("[--target][{}][onnxruntime-gpu", user.path(FOLDER).display())]);
    assert_eq!(user.path("home").read_dir().unwrap().count(), 0);
}

#[test]
fn the_folder_follows_xdg_data_home_unless_that_is_relative() {
    let user = User::with_ltlsp();
    let report = |value| run(user.shell("ltlsp doctor").env("XDG_DATA_HOME", value), "").stdout;
    expect(&report("/my/data"), &["--target '/my/data/ltlsp' "]);
    expect(&report("data"), &["/home/.local/share/ltlsp' "]);
}

#[test]
fn it_names_each_missing_part() {
    let user = User::with_ltlsp();
    let nothing = ["driver: missing", "library: missing", "has no cudart, cublas, cudnn", "unset LTLSP_ONNXRUNTIME"];
    expect(&doctor(&user), &nothing);

    mock(&user, "nvidia-smi", "echo 'No devices were found'; exit 6");
    create(&user, "nvidia/cu13/lib/libcudart.so.13");
    create(&user, "nvidia/cudnn/include/cudnn.h");
    expect(&doctor(&user), &["driver: missing: nvidia-smi failed: No devices", "has no cublas, cudnn"]);

    mock(&user, "nvidia-smi", "echo 'Mock card, 580.1'");
    create(&user, "nvidia/cu13/lib/libcublas.so.13");
    create(&user, "nvidia/cudnn/lib/libcudnn.so.9");
    expect(&doctor(&user), &["driver: Mock card, 580.1", "library: missing", "CUDA libraries: in /"]);
}

#[test]
#[ignore = "needs ONNX Runtime"]
fn onnx_runtime_is_used_from_where_the_command_puts_it() {
    let user = User::with_ltlsp();
    let library = required("LTLSP_TEST_ONNXRUNTIME");
    let folder = user.path(FOLDER).join("onnxruntime/capi");
    fs::create_dir_all(&folder).unwrap();
    fs::copy(&library, folder.join(library.file_name().unwrap())).unwrap();
    let phrases = ["back end: ONNX Runtime", folder.to_str().unwrap(), "this ONNX Runtime is for the CPU alone"];
    expect(&user.types("ltlsp doctor").stdout, &phrases);
}
