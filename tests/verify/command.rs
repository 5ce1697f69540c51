//! The built-in checker through the command line.

use crate::{COPY, NEVER, Spec, expect, support};

/// The counter-strategy `r = !g`.
const CONTRARY: &str = "aag 1 1 0 1 0\n2\n3\ni0 g\no0 r\n";
const COUNTER_ROLE: [&str; 2] = ["--role", "counter-strategy"];

#[test]
fn a_controller_holds_in_either_form_and_from_a_file() {
    let spec = Spec::response();
    let run = spec.verify(format!("REALIZABLE\n{COPY}").replace('\n', "\r\n"), &[]);
    assert_eq!((run.code, &*run.stdout), (Some(0), "HOLDS: the controller wins every run, by the built-in checker\n"));
    std::fs::write(spec.path("copy.aig"), "aig 1 1 0 1 0\n2\ni0 r\no0 g\n").unwrap();
    let text = std::fs::read(spec.path("spec.tlsf")).unwrap();
    expect(&support::run(support::ltlsp().args(["verify", "-"]).arg(spec.path("copy.aig")), text), 0, "HOLDS");
}

#[test]
fn a_counterexample_is_a_table_with_its_loop() {
    let spec = Spec::new("Mealy", "!(r && X G !r) || F g");
    let run = spec.verify(NEVER, &["--vcd", spec.path("run.vcd").to_str().unwrap()]);
    let expected = "VIOLATED: the controller loses this run, by the built-in checker

step      0 | 1
input  r  1 | 0
output g  0 | 0

Step 1 repeats for ever.

spec.tlsf:2: this guarantee fails
    !(r && X G !r) || F g
";
    assert_eq!((run.code, &*run.stdout.replace(spec.path("").to_str().unwrap(), "")), (Some(1), expected));
    let dump = std::fs::read_to_string(spec.path("run.vcd")).unwrap();
    assert!(dump.contains(" s0 r $end") && dump.ends_with("#0\n1s0\n0s1\n0s2\n#1\n0s0\n1s2\n#2\n"), "{dump}");
}

#[test]
fn only_the_broken_property_is_quoted_with_its_line_and_instance() {
    let run = Spec::new("Mealy", "G !g;\r\n// é\r\n&&[0 <= i < 3] X[i] (g || i != 2);\r\nF !g").verify(NEVER, &[]);
    expect(&run, 1, "spec.tlsf:4: this guarantee fails at step 2, i = 2\n    ");
    assert_eq!(run.stdout.matches("spec.tlsf:").count(), 1, "{run:?}");

    let many = Spec::new("Mealy", &format!("&&[0 <= i < 13] X[i] (g{})", " || g".repeat(99))).verify(NEVER, &[]);
    expect(&many, 1, " ...\n\n3 more fail.\n");
}

#[test]
fn a_counter_strategy_is_told_the_assumption_that_it_breaks() {
    let spec = Spec::new("Mealy", "false; } ASSUME {\nG F r");
    let run = spec.verify("aag 1 1 0 1 0\n2\n0\ni0 g\no0 r\n", &[]);
    expect(&run, 1, "spec.tlsf:3: this assumption fails\n    G F r\n");
    assert!(run.stdout.find("assumption") < run.stdout.find("guarantee"), "{run:?}");
}

#[test]
fn a_correct_counter_strategy_passes_only_with_its_role() {
    let spec = Spec::new("Mealy", "G (g <-> X r)");
    let piped = support::run(support::ltlsp().args(["synth", "--engine", "symbolic"]).arg(spec.path("spec.tlsf")), "");
    let without_verdict_line = piped.stdout.strip_prefix("UNREALIZABLE\n").unwrap();
    for circuit in [&piped.stdout, without_verdict_line] {
        expect(&spec.verify(circuit, &[]), 1, "the specification is unrealizable; give --role counter-strategy");
        expect(&spec.verify(circuit, &COUNTER_ROLE), 0, "HOLDS: the counter-strategy wins every run");
    }
    expect(&Spec::response().verify(&piped.stdout, &COUNTER_ROLE), 1, "VIOLATED");
}

#[test]
fn whoever_moves_first_may_not_peek() {
    expect(&Spec::new("Mealy", "G (r <-> g)").verify(COPY, &[]), 0, "controller");
    expect(&Spec::new("Moore", "G (r <-> g)").verify(COPY, &[]), 1, "output \"g\" reads \"r\" at the same step");
    expect(&Spec::new("Moore", "G (r <-> g)").verify(CONTRARY, &COUNTER_ROLE), 0, "counter-strategy");
    expect(&Spec::new("Mealy", "G (r <-> g)").verify(CONTRARY, &[]), 1, "output \"r\" reads \"g\" at the same step");
}

#[test]
fn ports_must_match_by_name() {
    let spec = Spec::response();
    expect(&spec.verify("aag 1 1 0 0 0\n2\ni0 r\n", &[]), 2, "missing output \"g\"");
    expect(&spec.verify("aag 0 0 0 1 0\n0\no0 g\n", &[]), 2, "missing input \"r\"");
    expect(&spec.verify(COPY.replace("o0 g", "o0 h"), &[]), 2, "unknown or repeated output \"h\"");
    expect(&spec.verify("aag 1 1 0 2 0\n2\n2\n3\ni0 r\no0 g\no1 g\n", &[]), 2, "repeated output \"g\"");
}

#[test]
fn a_claimed_role_is_the_one_that_is_checked() {
    let spec = Spec::new("Moore", "G (r <-> g)");
    expect(&spec.verify(format!("UNREALIZABLE\n{CONTRARY}"), &[]), 1, "HOLDS: the counter-strategy");
    expect(&spec.verify(format!("REALIZABLE\n{CONTRARY}"), &[]), 2, "a controller, which its verdict line announces");
    expect(&spec.verify(CONTRARY, &["--role", "controller"]), 2, "a controller, which --role asks for");
    expect(&spec.verify(format!("UNREALIZABLE\n{CONTRARY}"), &["--role", "controller"]), 2, "verdict line");
}

#[test]
fn without_signals_the_role_must_be_given() {
    let spec = Spec::response();
    let text = std::fs::read_to_string(spec.path("spec.tlsf")).unwrap();
    std::fs::write(spec.path("spec.tlsf"), format!("{}MAIN {{ }}", text.split("MAIN").next().unwrap())).unwrap();
    expect(&spec.verify("aag 0 0 0 0 0\n", &[]), 2, "--role");
    expect(&spec.verify("aag 0 0 0 0 0\n", &["--role", "controller"]), 0, "HOLDS");
    expect(&spec.verify("UNREALIZABLE\naag 0 0 0 0 0\n", &[]), 1, "counter-strategy loses");
}

#[test]
fn every_reset_value_is_honoured() {
    let keep = |reset: u8| format!("aag 2 1 1 1 0\n2\n4 4 {reset}\n4\ni0 r\no0 g\n");
    for (guarantee, codes) in [("G g", [1, 0, 1]), ("G !g", [0, 1, 1]), ("(G g) || (G !g)", [0, 0, 0])] {
        let spec = Spec::new("Moore", guarantee);
        assert_eq!([0, 1, 4].map(|reset| spec.verify(keep(reset), &[]).code), codes.map(Some), "{guarantee}");
    }
}

#[test]
fn a_finite_controller_must_end_its_word() {
    // `g` is high, the latch 4 is high from step 1, and the latch 6 at step 1 only.
    let controller = |alive: u8| format!("aag 3 1 2 2 0\n2\n4 1\n6 5\n1\n{alive}\ni0 r\no0 g\no1 __SigAlive__\n");
    let spec = Spec::new("Mealy,Finite", "G g && X false");
    expect(&spec.verify(controller(5), &[]), 0, "HOLDS");
    for never_starts_ends_or_stays_dead in [0, 1, 7] {
        expect(&spec.verify(controller(never_starts_ends_or_stays_dead), &[]), 1, "must be 1 at first and then 0");
    }
    expect(&spec.verify(COPY, &[]), 2, "missing output \"__SigAlive__\"");
    expect(&Spec::new("Mealy,Finite", "X[!] g").verify(controller(5), &[]), 1, "The word ends after step 0.");
}

#[test]
fn a_finite_counter_strategy_must_spoil_every_prefix() {
    let low = "aag 1 1 0 1 0\n2\n0\ni0 g\no0 r\n";
    expect(&Spec::new("Mealy,Finite", "F r").verify(low, &COUNTER_ROLE), 0, "HOLDS");
    expect(&Spec::new("Mealy,Finite", "X[!] X r").verify(low, &[]), 1, "ending the word after step 1.");
}

#[test]
fn bad_input_is_located() {
    let spec = Spec::response();
    expect(&spec.verify("aag 1 1 0 1 0\n2\n9\n", &[]), 2, "<stdin>:3: literal 9");
    expect(&Spec::new("Mealy", "G (r -> ").verify(COPY, &[]), 2, "spec.tlsf");
    expect(&support::run(support::ltlsp().args(["verify", "-", "-"]), ""), 2, "only one file");
    let absent = support::run(support::ltlsp().arg("verify").args([spec.path("spec.tlsf"), spec.path("no.aag")]), "");
    expect(&absent, 2, "no.aag");
}

#[test]
fn running_out_of_time_is_unknown() {
    // `g` is the top bit of a 60-bit counter, so the run to a verdict is too long to follow.
    let mut aig = ltlsp_circuit::Aig::default();
    let (mut carry, mut top) = (ltlsp_circuit::Lit::TRUE, aig.add_input("r"));
    for _ in 0..60 {
        top = aig.add_latch();
        let next = aig.ite(carry, !top, top);
        aig.set_next(top, next);
        carry = aig.and(carry, top);
    }
    aig.add_output("g", top);
    let counter = ltlsp_circuit::write(&aig, ltlsp_circuit::Format::Aig);
    expect(&Spec::new("Mealy", "G !g").verify(counter, &["--timeout", "0.2"]), 3, "UNKNOWN: out of time");
}
