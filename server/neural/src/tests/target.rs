//! The grammar of targets, and circuits as targets and as lines.

use ltlsp_circuit::{Node, Simulator};

use super::*;
use crate::decode::decode;
use crate::encode::encode;
use crate::grammar::{Draft, Grammar};
use crate::token::Token;
use crate::{BadPair, Pair};

#[test]
fn gates_are_numbered_as_they_open_and_unused_ports_are_named() {
    let source = ltl(".inputs idle a b\n.outputs x spare y\nG (a && b -> x || y)").unwrap();
    let naming = plain_naming(&source);
    let [a, b, latch, outer, inner] = [1, 2, 32, 40, 41].map(|variable| token::literal(variable, false));
    // x = a || (b && latch), y = !(b && latch), next latch = x
    let target = [3, 242, token::OR, a, token::AND, b, latch, 244, inner + 1, 258, outer];
    let grammar = Grammar { source: &source, naming: &naming };
    let mut tags = Vec::new();
    let draft = target.iter().fold(Draft::default(), |draft, token| {
        assert!(!draft.is_finished() && grammar.allowed(&draft).contains(token), "{token}");
        tags.push(draft.last_and_tag().1);
        grammar.extend(draft, *token)
    });
    assert!(draft.is_finished());
    assert_eq!(tags, [0, 0, 0, outer, 0, inner, 0, 0, 0, 0, 0]);

    let aig = decode(&grammar, &target).aig;
    assert_eq!(aig.inputs().iter().map(|input| &input.0).collect::<Vec<_>>(), ["idle", "a", "b"]);
    assert_eq!(aig.outputs().iter().map(|output| &output.name).collect::<Vec<_>>(), ["x", "spare", "y"]);
    let mut simulator = Simulator::new(&aig);
    for (a, b, x, y) in [(false, true, false, true), (true, false, true, true), (false, true, true, false)] {
        simulator.step(&[true, a, b]);
        assert_eq!(simulator.outputs(), [x, false, y]);
    }
}

#[test]
fn every_walk_through_the_grammar_is_a_circuit_that_respects_the_order_of_moves() {
    let mut random = fastrand::Rng::with_seed(1);
    for (semantics, first_mover) in [("Mealy", Player::Environment), ("Moore", Player::System)] {
        let source = tlsf(semantics, "GUARANTEE { G (a && b -> x || y); }").unwrap();
        let (mut most_latches, mut most_gates, mut second_mover_looked) = (0, 0, false);
        for seed in 0..500 {
            let grammar = Grammar { source: &source, naming: &source.naming(seed) };
            let mut draft = Draft::default();
            while !draft.is_finished() {
                let allowed = grammar.allowed(&draft);
                let gate = allowed.contains(&token::AND) && random.bool();
                draft = grammar.extend(draft, if gate { token::AND } else { *random.choice(&allowed).unwrap() });
            }
            let count = |wanted: fn(&&Token) -> bool| draft.tokens().iter().filter(wanted).count();
            most_latches = most_latches.max(count(|&&token| token >= token::FIRST_DEFINE + token::FIRST_LATCH));
            most_gates = most_gates.max(count(|&&token| token == token::AND || token == token::OR));

            let candidate = decode(&grammar, draft.tokens());
            let mut looks: Vec<bool> = Vec::new();
            for node in candidate.aig.nodes() {
                looks.push(match *node {
                    Node::And(left, right) => looks[left.node()] || looks[right.node()],
                    other => matches!(other, Node::Input(_)),
                });
            }
            let looked = candidate.aig.outputs().iter().any(|output| looks[output.value.node()]);
            assert!(!(looked && candidate.player == first_mover), "{:?}", draft.tokens());
            second_mover_looked |= looked;
        }
        assert_eq!((most_latches, most_gates, second_mover_looked), (8, 64, true));
    }
}

#[test]
fn a_pair_survives_its_line_and_every_naming_spells_the_same_circuit() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut sizes = Vec::new();
    for seed in 0..400 {
        let text = r#"{"semantics": "SEMANTICS", "inputs": ["i0", "i1"], "outputs": ["o0", "o1"],
            "assumptions": ["G F i0"], "guarantees": ["G (i1 -> X (o0 W !o1))", "o0 <-> (i0 R o1)"]}"#;
        let problem = problem(Language::Bosy, &text.replace("SEMANTICS", ["mealy", "moore"][seed as usize % 2]));
        let source = Source::new(&problem).unwrap();
        let grammar = Grammar { source: &source, naming: &source.naming(seed) };
        let mut draft = Draft::default();
        while !draft.is_finished() {
            let allowed = grammar.allowed(&draft);
            let gate = draft.tokens().len() < 40 && allowed.contains(&token::AND) && random.u8(..3) == 0;
            draft = grammar.extend(draft, if gate { token::OR } else { *random.choice(&allowed).unwrap() });
        }
        let label = decode(&grammar, draft.tokens());
        let read = Pair::parse(&Pair { problem, label: Some(label.clone()) }.line().unwrap()).unwrap();
        assert_eq!(Source::new(&read.problem).unwrap().fingerprint(), source.fingerprint());
        let respelled = decode(&grammar, &encode(&grammar, &label).unwrap());
        for copy in [read.label.unwrap(), respelled] {
            assert!(copy.player == label.player && copy.aig.size() <= label.aig.size());
            let (mut first, mut second) = (Simulator::new(&label.aig), Simulator::new(&copy.aig));
            for _ in 0..30 {
                let inputs = [random.bool(), random.bool()];
                first.step(&inputs);
                second.step(&inputs);
                assert_eq!(first.outputs(), second.outputs());
            }
        }
        sizes.push(label.aig.size());
    }
    assert!(sizes.iter().filter(|&&size| size >= 8).count() > 20, "{sizes:?}");
}

#[test]
fn a_damaged_line_is_no_pair() {
    let output = token::literal(token::SLOTS, false);
    let define = token::FIRST_DEFINE + token::SLOTS;
    assert!(Pair::parse(&format!("6 17 {output} | 3 {define} 8")).unwrap().label.is_some());
    assert!(Pair::parse(&format!("6 17 {output} |")).unwrap().label.is_none());
    for (line, expected) in [
        ("6 x |".into(), BadPair::Word("x".into())),
        ("6 17 |".into(), BadPair::Source),
        (format!("17 {output} |"), BadPair::Source),
        (format!("6 17 {output}"), BadPair::Target),
        (format!("6 17 {output} | 3 {define} 9 8"), BadPair::Target),
        (format!("6 17 {output} | 3 {define} {output}"), BadPair::Target),
        (format!("6 17 {output} | 3 {define} 8 8"), BadPair::Target),
    ] {
        assert_eq!(Pair::parse(&line).unwrap_err(), expected, "{line}");
        assert_eq!(Pair::parse_example(&line, true, 0).unwrap_err(), expected, "{line}");
    }
}

#[test]
fn a_line_yields_the_example_of_its_problem_in_both_spellings_of_weak_until() {
    let header = ".inputs i0 i1\n.outputs o0 o1 o2\n";
    let contract = "G !((o0 && !o1) <-> (o1 && !o0))\n(G F i0 && G (o0 -> X i1)) -> (G (i1 -> (o2 W o0)) && G F o1)";
    for body in [contract, "assume G F i0\nG (i1 -> X (o0 W !o1) || o2 || (i0 W o2))\no0 <-> (i0 R o1)"] {
        let problem = problem(Language::Ltl, &format!("{header}{body}"));
        let source_text = Pair { problem: problem.clone(), label: None }.line().unwrap();
        // o0 = i0 && (i1 || latch), o1 = !o0, o2 = latch, next latch = the inner gate
        let line = format!("{source_text} 3 242 9 18 10 20 82 243 99 244 82 258 100");
        let parsed = Pair::parse(&line).unwrap();
        assert_eq!(Source::new(&parsed.problem).unwrap().fingerprint(), Source::new(&problem).unwrap().fingerprint());
        for (seed, spells_out_weak) in (0..20).zip([false, true].into_iter().cycle()) {
            let source = [Source::new, Source::without_weak_until][usize::from(spells_out_weak)](&parsed.problem);
            let expected = source.unwrap().example(parsed.label.as_ref().unwrap(), seed).unwrap();
            assert_eq!(expected.0.iter().any(|it| it.token == 14), !spells_out_weak);
            assert_eq!(Pair::parse_example(&line, spells_out_weak, seed).unwrap(), expected);
        }
    }
}
