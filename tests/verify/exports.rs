//! The exported formats, as the tools that they are meant for read them.

use std::path::{Path, PathBuf};
use std::process::Command;

use ltlsp_circuit::{Aig, Format, Simulator, read, write};
use tempfile::TempDir;

use crate::support::{self, Run};

/// Signals named like keywords, markup, comments and the exports' own wires.
const AWKWARD: &str = r#".inputs "module" "a<b>&c" "x -- y" "clk"
.outputs "next" "say \"hi\"; /* `x" "é*/" "l0"
G ("module" & "clk" -> X "next")
G ("say \"hi\"; /* `x" <-> "a<b>&c" & !"x -- y")
G ("x -- y" <-> X X "é*/")
G ("l0" xor "next")
"#;

/// A title and a comment that would end a comment or an element in some format, and names that are keywords there.
const TITLED: &str = r#"INFO { TITLE: "*/ \"q\" </svg> -->
endmodule
LTLSPEC FALSE" DESCRIPTION: "<script>" SEMANTICS: Mealy TARGET: Mealy }
MAIN { INPUTS { wire; /* --> */ init; } OUTPUTS { reg; case; digraph; }
GUARANTEE { G (wire -> X reg); G (case <-> init); G (digraph <-> !reg); } }
"#;

/// A specification and its circuit in one folder.
struct Case {
    folder: TempDir,
    specification: PathBuf,
}

fn cases() -> Vec<Case> {
    let example = |name| std::fs::read_to_string(support::repository("examples").join(name)).unwrap();
    let texts = [
        ("a.ltl", AWKWARD.to_owned()),
        ("a.tlsf", TITLED.to_owned()),
        ("a.tlsf", TITLED.replace("Mealy TARGET", "Mealy,Finite TARGET")),
        ("a.tlsf", example("arbiter.tlsf")),
        ("a.ltl", ".inputs data\n.outputs guess\nG (guess <-> X data)\n".to_owned()),
    ];
    let case = |(name, text)| {
        let folder = TempDir::new().unwrap();
        let specification = folder.path().join(name);
        std::fs::write(&specification, text).unwrap();
        Case { folder, specification }
    };
    texts.into_iter().map(case).collect()
}

impl Case {
    /// Runs `synth`, which takes the format from the ending of `name`. Returns the path of the circuit that it wrote.
    fn export(&self, name: &str) -> PathBuf {
        let (mut command, path) = (support::ltlsp(), self.folder.path().join(name));
        let run =
            support::run(command.args(["synth", "--engine", "symbolic", "-o"]).arg(&path).arg(&self.specification), "");
        assert!(matches!(run.code, Some(0 | 1)), "{run:?}");
        if run.code == Some(0) { path } else { self.folder.path().join(name.replace('.', ".counter.")) }
    }

    fn circuit(&self) -> Aig {
        read(&std::fs::read(self.export("a.aag")).unwrap()).unwrap().aig
    }

    fn save(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.folder.path().join(name), contents).unwrap();
    }

    /// Runs a tool in the folder. It has to succeed.
    fn tool(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Run {
        let run = support::run(Command::new(program.as_ref()).args(arguments).current_dir(&self.folder), "");
        assert_eq!(run.code, Some(0), "{run:?}");
        run
    }
}

fn bits(values: &[bool]) -> String {
    values.iter().map(|&value| if value { '1' } else { '0' }).collect()
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn icarus_runs_the_verilog_as_the_aiger_runs_also_after_a_reset() {
    let mut rng = fastrand::Rng::with_seed(1);
    for case in cases() {
        let aig = case.circuit();
        let (inputs, outputs) = (aig.inputs().len(), aig.outputs().len());
        let ports = (0..inputs).map(|at| format!(", in[{at}]")).chain((0..outputs).map(|at| format!(", out[{at}]")));
        let mut bench = format!(
            "module bench; reg clk = 0, rst = 0; reg [0:{}] in; wire [0:{}] out; strategy it(clk, rst{});\ninitial begin\n",
            inputs - 1,
            outputs - 1,
            ports.collect::<String>(),
        );
        let (mut simulator, mut expected) = (Simulator::new(&aig), String::new());
        for _ in 0..500 {
            let (values, reset): (Vec<_>, _) = ((0..inputs).map(|_| rng.bool()).collect(), rng.u8(..20) == 0);
            bench += &format!("in = 'b{}; rst = {}; ", bits(&values), u8::from(reset));
            bench += "#1 $display(\"%b\", out); clk = 1; #1 clk = 0;\n";
            simulator.step(&values);
            expected += &(bits(&simulator.outputs()) + "\n");
            if reset {
                simulator = Simulator::new(&aig);
            }
        }
        case.save("bench.v", bench + "end endmodule\n");
        case.save("a.v", write(&aig, Format::Verilog));
        assert_eq!(case.tool("iverilog", &["-g2001", "-Wall", "-o", "bench", "a.v", "bench.v"]).stderr, "");
        assert_eq!(case.tool("vvp", &["bench"]).stdout, expected, "{}", case.specification.display());
    }
}

#[test]
#[ignore = "needs ABC"]
fn abc_reads_the_aiger_and_what_it_writes_back_still_wins() {
    for case in cases() {
        std::fs::rename(case.export("a.aig"), case.folder.path().join("a.aig")).unwrap();
        let report = case.tool("berkeley-abc", &["-q", "read_aiger a.aig; dc2; write_aiger -s b.aig"]);
        let mut verify = support::ltlsp();
        verify.arg("verify").arg(&case.specification).arg(case.folder.path().join("b.aig"));
        let run = support::run(&mut verify, "");
        assert!(run.stdout.starts_with("HOLDS"), "{report:?} {run:?}");
    }
}

#[test]
#[ignore = "needs NuSMV"]
fn nusmv_proves_the_smv_and_refutes_it_with_its_outputs_stuck_at_0() {
    let nusmv = support::required("LTLSP_TEST_NUSMV");
    for case in cases() {
        let verdicts = || {
            let output = case.tool(&nusmv, &["a.smv"]).stdout;
            let lines = output.lines().filter(|line| line.starts_with("-- specification"));
            lines.map(|line| line.trim_end().ends_with("is true")).collect::<Vec<_>>()
        };
        let model = std::fs::read_to_string(case.export("a.smv")).unwrap();
        case.save("a.smv", &model);
        assert_eq!(verdicts(), [true], "{model}");
        let comments: Vec<_> = case.circuit().outputs().iter().map(|output| format!("-- {:?}", output.name)).collect();
        let spoil = |line: &str| {
            let is_output = comments.iter().any(|comment| line.ends_with(comment));
            line.replacen(" := ", " := FALSE & ", usize::from(is_output)) + "\n"
        };
        let spoilt: String = model.lines().map(spoil).collect();
        case.save("a.smv", &spoilt);
        assert_eq!(verdicts(), [false], "{spoilt}");
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_the_names_as_they_are_written() {
    let case = cases().remove(0);
    case.export("a.dot");
    let run = case.tool("dot", &["-Tsvg", "a.dot"]);
    assert_eq!(run.stderr, "");
    for label in [">module<", ">a&lt;b&gt;&amp;c<", ">say &quot;hi&quot;; /* `x<", ">é*/<"] {
        assert!(run.stdout.contains(label), "{label} is not in {}", run.stdout);
    }
}
