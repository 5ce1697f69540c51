//! What is printed reads back with the same meaning, or is refused.

use ltlsp_logic::{Flavour, Node, Problem, Timing};
use ltlsp_oracle::Oracle;
use ltlsp_oracle::random::{self, Rng, Shape};
use ltlsp_spec::Specification;
use ltlsp_spec::print::{self, Refusal};

use crate::{TOUR, problem, specification};

/// Compares two problems on random words, with an evaluator that shares nothing with the printer.
fn assert_alike(rng: &mut Rng, original: &Problem, text: &str) {
    assert_equivalent(rng, original, &problem(text), text);
}

pub fn assert_equivalent(rng: &mut Rng, original: &Problem, copy: &Problem, text: &str) {
    let place = |signal| original.signals().iter().position(|known| known == signal).unwrap();
    let places: Vec<_> = copy.signals().iter().map(place).collect();
    assert_eq!((original.signals().len(), original.is_finite()), (places.len(), copy.is_finite()), "{text}");
    assert_eq!(original.semantics().timing, copy.semantics().timing, "{text}");
    let oracles = [Oracle::new(original), Oracle::new(copy)];
    for _ in 0..20 {
        let length = rng.usize(1..5);
        let step = |_| original.signals().iter().map(|_| rng.bool()).collect();
        let word: Vec<Vec<bool>> = (0..length).map(step).collect();
        let reordered: Vec<Vec<bool>> = word.iter().map(|step| places.iter().map(|&at| step[at]).collect()).collect();
        let start = rng.usize(..length);
        assert_eq!(oracles[0].satisfies(&word, start), oracles[1].satisfies(&reordered, start), "{word:?} in {text}");
    }
}

#[test]
fn random_problems_read_back() {
    let (mut rng, frame) = (Rng::with_seed(5), specification(TOUR));
    let mut printed = [0; 2];
    for round in 0..300 {
        let shape = Shape {
            inputs: 2,
            outputs: 1,
            properties: 4,
            operators: 3,
            temporal: 4,
            past: round % 4 == 0,
            semantics: None,
        };
        let original = random::problem(&mut rng, shape);
        assert_alike(
            &mut rng,
            &original,
            &print::basic(&Specification { problem: original.clone(), ..frame.clone() }).unwrap(),
        );
        let has_past = original
            .formulas()
            .subformulas(original.goal())
            .iter()
            .map(|&id| &original.formulas()[id])
            .any(Node::is_past);
        let bosy = if original.semantics().flavour == Flavour::Finite {
            Some(Refusal::Finite)
        } else {
            has_past.then_some(Refusal::Past)
        };
        let ltl = bosy.clone().or((original.semantics().timing == Timing::Moore).then_some(Refusal::Moore));
        for (index, (text, refusal)) in
            [(print::bosy(&original), bosy), (print::ltl(&original), ltl)].into_iter().enumerate()
        {
            assert_eq!(text.clone().err(), refusal);
            if let Ok(text) = text {
                assert_alike(&mut rng, &original, &text);
                printed[index] += 1;
            }
        }
    }
    assert!(printed.iter().all(|&count| count > 50), "{printed:?}");
}

#[test]
fn basic_keeps_the_header() {
    let (original, copy) = (specification(TOUR), specification(&print::basic(&specification(TOUR)).unwrap()));
    assert_eq!((copy.title.as_str(), copy.description.as_str()), ("A tour", "Every part of the \"language\""));
    assert_eq!(copy.problem.semantics(), original.problem.semantics());
}

#[test]
fn unusual_names_stay_names() {
    let names = r#""Fa" "U" "true" "assume" "a b" "x\"y\\" "é" "1" "//" "tt" "last" "WXa""#;
    let original = specification(&format!(".inputs {names}\n.outputs a\n{}", names.replace("\" \"", "\"\n\"")));
    assert_eq!(problem(&print::ltl(&original.problem).unwrap()), original.problem);
    assert_eq!(print::basic(&original), Err(Refusal::Name("U".into())));
}

#[test]
fn bosy_output_has_only_tokens_of_bosy() {
    let text = print::bosy(&problem(".inputs Req xOff\n.outputs Grant\nReq M Grant\nxOff xor X[!] Grant")).unwrap();
    let expected = serde_json::json!({
        "semantics": "mealy", "inputs": ["req", "xOff"], "outputs": ["grant"], "assumptions": [],
        "guarantees": ["(! ((! req) W (! grant)))", "(! (xOff <-> (X grant)))"],
    });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap(), expected);
    for name in ["a b", "_a", "a'", "a.b", "True", "forall", "1", "A"] {
        let refusal = print::bosy(&problem(&format!(".inputs a \"{name}\"")));
        assert_eq!(refusal, Err(Refusal::BosyName(name.into())));
    }
}
