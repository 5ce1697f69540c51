//! Output, exit status and flags.

use crate::support::{Run, ltlsp, repository, run};

fn synth(args: &[&str]) -> Run {
    run(ltlsp().current_dir(repository("")).arg("synth").args(args), "")
}

fn formula(formula: &str, args: &[&str]) -> Run {
    synth(&[&["-f", formula, "--ins", "i,j", "--outs", "o,p"], args].concat())
}

#[test]
fn the_readme_example_prints_a_checked_controller() {
    let answer = synth(&["examples/arbiter.tlsf"]);
    assert_eq!(answer.code, Some(0), "{answer:?}");
    assert!(answer.stdout.starts_with("REALIZABLE\naag "), "{answer:?}");
    assert!(answer.stderr.contains("engine on CPU") && answer.stderr.contains("confirmed by the built-in checker"));
    let verified = run(ltlsp().arg("verify").arg(repository("examples/arbiter.tlsf")).arg("-"), &answer.stdout);
    assert_eq!(verified.code, Some(0), "{verified:?}");
}

#[test]
fn a_circuit_names_every_declared_signal() {
    let answer = formula("G (o <-> i)", &[]);
    assert_eq!(answer.stdout, "REALIZABLE\naag 2 2 0 2 0\n2\n4\n2\n0\ni0 i\ni1 j\no0 o\no1 p\n");
}

#[test]
fn a_counter_strategy_reads_the_outputs() {
    let answer = formula("G (o <-> X i)", &["--engine", "symbolic"]);
    assert_eq!(answer.code, Some(1));
    assert!(answer.stdout.starts_with("UNREALIZABLE\naag "), "{answer:?}");
    let port_symbols: Vec<_> = answer.stdout.lines().filter(|line| line.starts_with(['i', 'o'])).collect();
    assert_eq!(port_symbols, ["i0 o", "i1 p", "o0 i", "o1 j"]);
}

#[test]
fn realizability_prints_the_verdict_alone() {
    for (text, code, line) in [("G (i -> F o)", 0, "REALIZABLE\n"), ("G F i", 1, "UNREALIZABLE\n")] {
        let answer = formula(text, &["--realizability"]);
        assert_eq!((answer.code, answer.stdout.as_str(), answer.stderr.as_str()), (Some(code), line, ""));
    }
}

#[test]
fn parameters_apply_to_standard_input() {
    let text = std::fs::read(repository("examples/arbiter.tlsf")).unwrap();
    let answer = run(ltlsp().args(["synth", "-", "--param", "n=7", "--engine", "symbolic"]), text);
    assert!(answer.stdout.contains("\ni6 ") && !answer.stdout.contains("\ni7 "), "{answer:?}");
}

#[test]
fn errors_exit_with_2_and_print_no_verdict() {
    for args in [
        &["no such file.tlsf"][..],
        &["-f", "G (i ->", "--ins", "i"],
        &["-f", "G i", "--ins", "i", "--timeout=-1"],
        &["-f", "G i", "--ins", "i", "--beam", "0"],
        &["-f", "G i", "--ins", "i", "-o", "no such folder/circuit.aag"],
    ] {
        let answer = synth(args);
        assert_eq!((answer.code, answer.stdout.as_str()), (Some(2), ""), "{args:?}: {answer:?}");
    }
}

#[test]
fn an_output_file_takes_its_format_from_its_ending() {
    let folder = tempfile::tempdir().unwrap();
    for (ending, mark) in
        [("aag", "aag "), ("aig", "aig "), ("v", "module "), ("dot", "digraph"), ("svg", "<svg"), ("smv", "LTLSPEC")]
    {
        let path = folder.path().join("copy").with_extension(ending);
        assert_eq!(formula("G (o <-> i)", &["-o", path.to_str().unwrap()]).stdout, "REALIZABLE\n");
        assert!(std::fs::read_to_string(&path).unwrap().contains(mark), "{ending}");
    }
    assert!(formula("G (o <-> i)", &["--format", "verilog"]).stdout.contains("endmodule"));
}

#[test]
fn the_network_alone_gives_a_checked_circuit() {
    let answer = formula("G (!o | !p) & G (i -> F o) & G (j -> F p)", &["--engine", "neural", "--beam", "4"]);
    assert!(answer.stderr.starts_with("controller with 1 latch and 0 gates, from the neural engine"), "{answer:?}");
}

#[test]
fn further_searches_solve_the_readme_example() {
    let answer = synth(&["examples/arbiter.tlsf", "--engine", "neural"]);
    assert!(answer.code == Some(0) && answer.stderr.contains("from the neural engine"), "{answer:?}");
}

#[test]
fn beyond_the_network_the_other_engine_answers() {
    let inputs: Vec<String> = (0..17).map(|index| format!("i{index}")).collect();
    let text = format!("G (o <-> ({}))", inputs.join(" & "));
    let alone = synth(&["-f", &text, "--outs", "o", "--engine", "neural"]);
    assert_eq!((alone.code, alone.stdout.as_str()), (Some(3), "UNKNOWN\n"));
    assert!(alone.stderr.contains("16 inputs") && alone.stderr.contains("17"), "{alone:?}");
    let raced = synth(&["-f", &text, "--outs", "o"]);
    assert!(raced.code == Some(0) && raced.stderr.contains("from the symbolic engine"), "{raced:?}");
}

#[test]
fn demanding_a_missing_nuxmv_says_how_to_get_it() {
    let answer = formula("G (o <-> i)", &["--checker", "nuxmv"]);
    assert_eq!((answer.code, answer.stdout.as_str()), (Some(2), ""));
    assert!(answer.stderr.contains("https://nuxmv.fbk.eu"), "{answer:?}");
}

#[test]
fn demanding_a_missing_gpu_is_an_error_however_easy_the_problem() {
    let answer = formula("G (o <-> i)", &["--device", "cuda"]);
    assert_eq!((answer.code, answer.stdout.as_str()), (Some(2), ""));
    assert!(answer.stderr.contains("ltlsp doctor"), "{answer:?}");
}

#[test]
fn a_dash_as_the_output_file_is_standard_output() {
    assert_eq!(formula("G (o <-> i)", &["-o", "-"]).stdout, formula("G (o <-> i)", &[]).stdout);
}

#[test]
fn verbose_names_the_racer_and_where_the_time_went() {
    let chain = (1..40).fold("p0".to_owned(), |chain, index| format!("({chain} U p{index})"));
    let answer = synth(&["-f", &format!("{chain} <-> GF o"), "--outs", "o", "--realizability", "--verbose"]);
    assert!(answer.code == Some(0) && answer.stderr.contains("answered by the abstraction racer"), "{answer:?}");
    for start in ["main: reading ", "game: monitors ", "abstraction: monitors "] {
        assert!(answer.stderr.lines().any(|line| line.starts_with(start) && line.ends_with(" ms")), "{answer:?}");
    }
}
