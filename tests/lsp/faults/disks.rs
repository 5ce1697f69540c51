//! A read-only folder and a full disk leave no half-written file, and replace none.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::{Value, json};

use super::assert_it_goes_on;
use crate::client::{Client, editor};
use crate::support::{ltlsp, ltlsp_on_a_full_disk};

/// The binary under test without root's right to ignore permissions. Other users have none to give up.
#[expect(unsafe_code, reason = "the standard library cannot drop a capability")]
fn unprivileged() -> Command {
    const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
    let mut command = ltlsp();
    // SAFETY: the closure makes one system call, which takes no pointers.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
            Ok(())
        })
    };
    command
}

/// A server that `cannot_write` fails to make new files and to replace its own, and says `words`.
fn assert_nothing_changes(cannot_write: Command, mode: u32, words: &str) {
    // Its name alone takes a circuit past the room on a full disk.
    let long = "a".repeat(600);
    let text = |formula: &str| format!(".inputs req\n.outputs {long}\nG ({formula} {long})\n");
    let mut healthy = Client::with(json!({"engine": "symbolic"}));
    let old = healthy.open("old.ltl", &text("req <->"));
    let circuit = healthy.synthesize(&old)["uri"].take();
    healthy.command("export", json!({"uri": circuit, "format": "verilog"}));
    healthy.save("old.dot", "the user's own");
    let contents = || healthy.files().into_iter().map(|name| (fs::read(healthy.path(&name)).unwrap(), name));
    let before: Vec<_> = contents().collect();
    assert_eq!(healthy.files(), ["old.aag", "old.dot", "old.v"]);

    fs::set_permissions(&healthy.folder, Permissions::from_mode(mode)).unwrap();
    let (mut client, new) =
        (Client::start(cannot_write, editor(json!({"engine": "symbolic"}))), healthy.uri("new.ltl"));
    [&old, &new].into_iter().for_each(|uri| client.open_as(uri, "ltl", &text("req <-> X")));
    let circuits = [&old, &new].map(|uri| ("synthesize", json!({"uri": uri})));
    let exports =
        ["aig", "verilog", "smv", "dot", "svg", "vcd"].map(|it| ("export", json!({"uri": circuit, "format": it})));
    for (command, argument) in circuits.into_iter().chain(exports) {
        assert_eq!(client.command(command, argument), Value::Null);
        let message = client.shown(1);
        assert!(message.contains("cannot write in") && message.contains(words), "{message}");
        assert!(contents().eq(before.clone()), "{:?}", healthy.files());
    }
    assert_it_goes_on(&mut client);
    fs::set_permissions(&healthy.folder, Permissions::from_mode(0o700)).unwrap();
}

#[test]
fn a_read_only_folder() {
    assert_nothing_changes(unprivileged(), 0o500, "Permission denied");
}

#[test]
fn a_full_disk() {
    assert_nothing_changes(ltlsp_on_a_full_disk(), 0o700, "File too large");
}
