//! The formats that are only written.

use ltlsp_circuit::{Aig, Format, Lit, Simulator, StateMachine, schematic, vcd, write};

fn export(input: &str, output: &str, format: Format) -> String {
    let mut aig = Aig::default();
    let (input, latch) = (aig.add_input(input), aig.add_latch());
    let gate = aig.and(input, !latch);
    aig.set_next(latch, gate);
    aig.add_output(output, !gate);
    aig.add_output("high", Lit::TRUE);
    String::from_utf8(write(&aig, format)).unwrap()
}

#[test]
fn verilog_names_never_clash() {
    let expected = r"module strategy (
  input clk_,
  input rst,
  input \clk ,
  output \l0 ,
  output \high 
);
  reg l0_ = 1'b0;
  wire n3 = \clk  & ~l0_;
  assign \l0  = ~n3;
  assign \high  = 1'b1;
  always @(posedge clk_) l0_ <= rst ? 1'b0 : n3;
endmodule
";
    assert_eq!(export("clk", "l0", Format::Verilog), expected);
    let text = export("a b", "a\u{e9}b", Format::Verilog);
    assert!(text.contains(r"input \a_b ,") && text.contains(r"output \a_b_ ,"), "{text}");
}

#[test]
fn drawings_show_every_wire_and_negation() {
    let dot = export("r", "g", Format::Dot);
    assert_eq!((dot.matches(" -> ").count(), dot.matches("odot").count()), (5, 3), "{dot}");
    let svg = export("r", "g", Format::Svg);
    assert_eq!((svg.matches("class=\"wire\"").count(), svg.matches("<circle").count()), (5, 3), "{svg}");
}

#[test]
fn names_stay_text() {
    let name = "</text><script>&\"\\N\n`x; //";
    let escaped = "&lt;/text&gt;&lt;script&gt;&amp;\"";
    assert!(export(name, "g", Format::Svg).contains(&format!(">{escaped}\\N\u{fffd}`x; //</text>")));
    assert!(export(name, "g", Format::Dot).contains(&format!("label=<{escaped}\\\\N\u{fffd}`x; //>]")));
    assert!(export(name, "g", Format::Verilog).contains("input \\<_text><script>&__N__x;___ ,\n"));
    assert!(export(name, "g", Format::Aag).contains("\\N\u{fffd}`x; //\nl0 latch_0\no0 g\n"));
}

fn shift_register(length: usize, name: &str) -> Aig {
    let mut aig = Aig::default();
    let mut last = aig.add_input(name);
    for _ in 0..length {
        let latch = aig.add_latch();
        aig.set_next(latch, last);
        last = latch;
    }
    aig.add_output("out", last);
    aig
}

#[test]
fn every_transition_that_matches_a_step_predicts_it() {
    for seed in 0..300 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut aig = Aig::default();
        let mut pool: Vec<_> = (0..3).flat_map(|index| [aig.add_input(format!("i{index}")), aig.add_latch()]).collect();
        let any = |rng: &mut fastrand::Rng, pool: &[Lit]| pool[rng.usize(..pool.len())].negated_if(rng.bool());
        (0..12).for_each(|_| pool.push(aig.and(any(rng, &pool), any(rng, &pool))));
        aig.latches().to_vec().iter().for_each(|latch| aig.set_next(latch.current, any(rng, &pool)));
        (0..2).for_each(|index| aig.add_output(format!("o{index}"), any(rng, &pool)));

        let (machine, mut simulator) = (StateMachine::of(&aig).unwrap(), Simulator::new(&aig));
        for _ in 0..60 {
            let (state, inputs) = (machine.state_of(simulator.state()).unwrap(), [(); 3].map(|()| rng.bool()));
            simulator.step(&inputs);
            let mut predicted: Vec<_> = (machine.transitions(state).iter())
                .filter(|way| way.inputs.iter().zip(inputs).all(|(wanted, value)| *wanted != Some(!value)))
                .map(|way| (Some(way.target), way.outputs.clone()))
                .collect();
            predicted.dedup();
            assert_eq!(predicted, [(machine.state_of(simulator.state()), simulator.outputs())], "seed {seed}");
        }
    }
}

#[test]
fn a_machine_draws_each_state_and_transition_with_names_as_text() {
    let svg = StateMachine::of(&shift_register(2, "<b>\"&\n")).unwrap().svg();
    assert_eq!((svg.matches("data-state=").count(), svg.matches("data-from=").count()), (4, 8), "{svg}");
    assert!(svg.contains(">!&lt;b&gt;\"&amp;\u{fffd}</text>") && !svg.contains("<b>"), "{svg}");
}

#[test]
fn a_large_circuit_has_no_drawings() {
    assert_eq!(StateMachine::of(&shift_register(5, "in")).map(|machine| machine.state_count()), Some(32));
    assert!(StateMachine::of(&shift_register(6, "in")).is_none());
    assert!(schematic(&shift_register(150, "in")).is_some() && schematic(&shift_register(151, "in")).is_none());

    let (mut parity, mut sum) = (Aig::default(), Lit::FALSE);
    for index in 0..10_000 {
        let input = parity.add_input(format!("i{index}"));
        sum = parity.ite(input, !sum, sum);
    }
    parity.add_output("odd", sum);
    assert!(StateMachine::of(&parity).is_none());
}

#[test]
fn a_dump_has_the_changes_and_marks_the_loop() {
    let expected = r"$timescale 1 ns $end
$scope module strategy $end
$var wire 1 s0 loop $end
$var wire 1 s1 \$end_#1 $end
$var wire 1 s2 loop_ $end
$upscope $end
$enddefinitions $end
#0
1s0
0s1
0s2
#1
1s1
1s2
#2
";
    assert_eq!(vcd(&["loop", "$end\n#1"], &[vec![true, false], vec![true, true]], Some(1)), expected);
}
