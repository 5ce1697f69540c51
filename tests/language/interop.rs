//! `verify` on circuits whose ports other tools have renamed, added or left out.

use std::path::Path;
use std::process::Command;

use crate::support::{Run, required, run};
use crate::{folder, ltlsp_in};

/// A circuit without gates. Each output is the input at its index.
fn format_wires(inputs: &[&str], outputs: &[(&str, usize)]) -> String {
    let mut lines = vec![format!("aag {0} {0} 0 {1} 0", inputs.len(), outputs.len())];
    lines.extend(
        (0..inputs.len()).chain(outputs.iter().map(|output| output.1)).map(|index| (2 * index + 2).to_string()),
    );
    lines.extend(inputs.iter().enumerate().map(|(index, name)| format!("i{index} {name}")));
    lines.extend(outputs.iter().enumerate().map(|(index, (name, _))| format!("o{index} {name}")));
    lines.join("\n")
}

fn verify_wires(specification: &str, inputs: &[&str], outputs: &[(&str, usize)]) -> Run {
    let directory = folder(&[("x.ltl", specification)]);
    ltlsp_in(directory.path(), "verify x.ltl - --checker builtin", &format_wires(inputs, outputs))
}

/// The standard output of a `program` that has to succeed.
#[track_caller]
fn run_tool(directory: &Path, program: impl AsRef<Path>, arguments: &[&str]) -> String {
    let result = run(Command::new(program.as_ref()).current_dir(directory).args(arguments), "");
    assert_eq!(result.code, Some(0), "{result:?}");
    result.stdout
}

#[track_caller]
fn assert_holds(directory: &Path, files: &str, input: &str) {
    let result = ltlsp_in(directory, &format!("verify {files} --checker builtin"), input);
    assert!(result.code == Some(0) && result.stdout.starts_with("HOLDS: the controller"), "{files}: {result:?}");
}

#[test]
fn ports_match_by_index_spelling_and_case() {
    let specification = ".inputs D_0 D_1 spare\n.outputs Q_0 idle\nG (Q_0 <-> D_1)";
    for (inputs, output) in
        [(["clk", "D[1]", "D[0]"], "Q[0]"), (["d_0", "d_1", "SPARE"], "q_0"), (["x", "d[1]", "y"], "Q")]
    {
        assert_eq!(verify_wires(specification, &inputs, &[(output, 1)]).code, Some(0), "{inputs:?}");
    }
    assert_eq!(verify_wires(specification, &["d[0]", "d[1]"], &[("q[0]", 0)]).code, Some(1));
    let case_sensitive = ".inputs a A\n.outputs b\nG (b <-> A) & F (a | !a)";
    assert_eq!([0, 1].map(|index| verify_wires(case_sensitive, &["a", "A"], &[("B", index)]).code), [Some(1), Some(0)]);
}

#[test]
fn a_port_that_could_change_the_result_is_an_error() {
    let specification = ".inputs Req REQ d_0 d_1\n.outputs ack\nG (ack <-> Req)";
    for (inputs, outputs, expected) in [
        (&["req"][..], &[("ack", 0)][..], "ambiguously named port \"req\""),
        (&["Req", "req"], &[("ack", 0)], "ambiguously named port \"req\""),
        (&["Req", "d_0", "d[0]"], &[("ack", 0)], "unknown or repeated input \"d[0]\""),
        (&["Req", "d"], &[("ack", 1)], "unknown or repeated input \"d\""),
        (&["Req", "rst"], &[("ack", 1)], "unknown or repeated input \"rst\""),
        (&["Req", "ack"], &[("ack", 0)], "unknown or repeated input \"ack\""),
        (&["Req"], &[("ack", 0), ("debug", 0)], "unknown or repeated output \"debug\""),
        (&["REQ"], &[("ack", 0)], "missing input \"Req\""),
        (&["Req"], &[], "missing output \"ack\""),
    ] {
        let result = verify_wires(specification, inputs, outputs);
        assert!(result.code == Some(2) && result.stderr.contains(expected), "{expected}: {result:?}");
    }
}

#[test]
fn a_counterexample_has_the_names_of_the_specification() {
    let directory = folder(&[("x.ltl", ".inputs d_0 spare\n.outputs Q\nG (Q <-> !d_0)")]);
    let circuit = format_wires(&["clk", "d[0]"], &[("q", 1)]);
    let result = ltlsp_in(directory.path(), "verify x.ltl - --checker builtin --vcd x.vcd", &circuit);
    let dump = std::fs::read_to_string(directory.path().join("x.vcd")).unwrap();
    assert_eq!(result.code, Some(1));
    for text in [result.stdout, dump] {
        assert!(["d_0", "spare", "Q"].iter().all(|name| text.contains(name)) && !text.contains("clk"), "{text}");
    }
}

#[test]
#[ignore = "needs Spot"]
fn circuits_of_ltlsynt_and_ltlfsynt_hold() {
    let formula = "G (a -> X b) & G (c | 1) & G (d -> d) & F (b | (e & 0))";
    let lists = ".inputs a c\n d spare\n.outputs b e idle\n";
    let directory = folder(&[("x.ltl", formula), ("x.ltlf", formula), ("x.part", lists)]);
    for (program, file) in [("bin/ltlsynt", "x.ltl"), ("bin/ltlfsynt", "x.ltlf")] {
        let arguments = ["-F", file, "--part-file", "x.part", "--aiger"];
        let circuit = run_tool(directory.path(), required("LTLSP_TEST_SPOT").join(program), &arguments);
        assert_holds(directory.path(), &format!("{file} -"), &circuit);
    }
}

#[test]
#[ignore = "needs ABC"]
fn a_circuit_survives_the_gia_commands_of_abc() {
    let directory = folder(&[("x.ltl", ".inputs latch_0\n.outputs latch_0_in\nG (latch_0 <-> XX latch_0_in)")]);
    let synthesis = ltlsp_in(directory.path(), "synth x.ltl --engine symbolic --checker builtin -o x.aig", "");
    assert_eq!(synthesis.code, Some(0), "{synthesis:?}");
    run_tool(directory.path(), "berkeley-abc", &["-c", "&r x.aig; &w y.aig; &dc2; &put; write_aiger -s z.aig"]);
    assert_holds(directory.path(), "x.ltl y.aig", "");
    assert_holds(directory.path(), "x.ltl z.aig", "");
}

#[test]
#[ignore = "needs Yosys and NuSMV"]
fn circuits_of_yosys_hold_for_both_checkers() {
    let design = "module top(input clk, input [1:0] d, input [0:0] e, output [1:0] q, output reg led);
        initial led = 1; always @(posedge clk) led <= ~led; assign q = {d[1] & e, ~d[0]}; endmodule";
    let specification =
        ".inputs d_0 d_1 e_0\n.outputs q_0 q_1 led\nG (q_0 xor d_0)\nG (q_1 <-> d_1 & e_0)\nled & G (led xor X led)";
    let directory = folder(&[("top.v", design), ("x.ltl", specification)]);
    let script =
        "read_verilog top.v; synth; dffunmap; aigmap; write_aiger -symbols x.aig; write_aiger -ascii -symbols x.aag";
    run_tool(directory.path(), "yosys", &["-q", "-p", script]);
    assert_holds(directory.path(), "x.ltl x.aig", "");
    let command =
        format!("verify x.ltl x.aag --checker nuxmv --checker-path {}", required("LTLSP_TEST_NUSMV").display());
    let result = ltlsp_in(directory.path(), &command, "");
    assert!(result.code == Some(0) && result.stdout.contains("NuSMV"), "{result:?}");
}
