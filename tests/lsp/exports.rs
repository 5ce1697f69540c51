//! A circuit in other formats.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::client::{Client, path_of};
use crate::specifications::{DELAY, DELAYS, REALIZABLE};
use crate::support::{ltlsp, required, run};

/// Each format with its extension and how its file starts or what it holds.
const FORMATS: [(&str, &str, &str); 6] = [
    ("aig", "aig", "aig 2 1 1 1 0"),
    ("verilog", "v", "endmodule"),
    ("smv", "smv", "LTLSPEC"),
    ("dot", "dot", "digraph"),
    ("svg", "svg", "</svg>"),
    ("vcd", "vcd", "$enddefinitions"),
];

fn start() -> (Client, String) {
    let client = Client::new();
    client.save("a.ltl", DELAYS);
    let uri = client.save("a.aag", DELAY);
    (client, uri)
}

fn export(client: &mut Client, uri: &str, format: &str) -> std::path::PathBuf {
    let actions = json!([{"toggle": 0}, "step", {"toggle": 0}, "step"]);
    path_of(&client.command("export", json!({"uri": uri, "format": format, "actions": actions}))["uri"])
}

#[test]
fn each_format_is_written_beside_the_circuit_and_never_over_a_users_file() {
    let (mut client, uri) = start();
    for (format, extension, words) in FORMATS {
        let path = client.path(&format!("a.{extension}"));
        assert_eq!([(); 2].map(|()| export(&mut client, &uri, format)), [&*path; 2]);
        assert_eq!(client.seen("window/showDocument").len(), if format == "aig" { 0 } else { 2 });
        let written = fs::read_to_string(&path).unwrap();
        assert!(written.contains(words), "{written}");

        let changed = written.replace("req", "rex");
        fs::write(&path, &changed).unwrap();
        assert_eq!(export(&mut client, &uri, format), client.path(&format!("a.2.{extension}")));
        assert_eq!(fs::read_to_string(&path).unwrap(), changed);
        client.unread.clear();
    }
    assert_eq!(run(ltlsp().arg("verify").arg(client.path("a.ltl")).arg(client.path("a.2.aig")), "").code, Some(0));
    let expected =
        ltlsp_circuit::vcd(&["req", "ack"], &[vec![true, false], vec![false, true], vec![false, false]], None);
    assert!(fs::read_to_string(client.path("a.2.vcd")).unwrap().starts_with(&expected));
}

#[test]
fn a_code_action_exports_and_a_stale_circuit_is_a_warning() {
    let mut client = Client::with(json!({"engine": "symbolic"}));
    let specification = client.open("a.ltl", REALIZABLE);
    let circuit = path_of(&client.synthesize(&specification)["uri"]);
    let uri = client.open("a.aag", &fs::read_to_string(circuit).unwrap());
    client.replace(&specification, DELAYS);
    assert_eq!(path_of(&client.click("codeAction", &uri, "Export as Verilog")["uri"]), client.path("a.v"));
    assert_eq!(client.shown(2), "The specification has changed since a.aag was generated");
}

#[test]
fn smv_needs_a_specification_that_fits() {
    let (mut client, uri) = start();
    client.save("a.ltl", ".inputs go\n.outputs ack\nG ack\n");
    assert_eq!(client.command("export", json!({"uri": uri, "format": "smv"})), Value::Null);
    assert!(client.shown(1).contains("missing input \"go\"") && !client.path("a.smv").exists());
}

#[test]
#[ignore = "needs Icarus Verilog, ABC and NuSMV"]
fn other_tools_read_the_exports_with_their_checksums() {
    let (mut client, uri) = start();
    for (format, program, arguments, words) in [
        ("verilog", "iverilog".into(), &["-tnull", "a.v"][..], ""),
        ("aig", "berkeley-abc".into(), &["-c", "read a.aig; print_stats"], "lat =    1"),
        ("smv", required("LTLSP_TEST_NUSMV"), &["a.smv"], "is true"),
    ] {
        export(&mut client, &uri, format);
        let read = run(Command::new::<std::path::PathBuf>(program).args(arguments).current_dir(&client.folder), "");
        assert!(read.code == Some(0) && read.stdout.contains(words), "{read:?}");
    }
}
