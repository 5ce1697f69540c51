use super::*;

const CIRCUIT: &str =
    "aag 5 2 1 1 2\n2\n4\n6 11 1\n10\n8 2 5\n10 9 6\ni0 req\ni1 <stop>\nl0 busy\no0 ack\nc\n8 words\n";

/// The circuit and the offset of the `‸` in `marked`, which without it stands in `text`.
fn at(text: &str, marked: &str) -> (Circuit, usize) {
    (Circuit::new(text.into()), text.find(&marked.replace('‸', "")).unwrap() + marked.find('‸').unwrap())
}

fn findings(text: &str) -> Vec<String> {
    let found = Circuit::new(text.into()).diagnostics();
    found.iter().map(|it| format!("{} {}: {}", it.severity.as_str(), &text[it.span.range()], it.message)).collect()
}

#[test]
fn a_literal_says_what_it_is_also_beside_a_half_typed_line() {
    for text in [CIRCUIT.into(), format!("\u{feff}REALIZABLE\n{CIRCUIT}"), CIRCUIT.replace("6 11 1", "6 11 1 1")] {
        let says = |marked| {
            let (circuit, offset) = at(&text, marked);
            circuit.hover(offset).map(|hover| hover.plain.replace("\n\n", " ")).unwrap_or_default()
        };
        assert_eq!(says("8 2 ‸5"), "Negation of literal 4: Input 1. <stop>");
        assert_eq!(says("10 9‸ 6"), "Negation of literal 8: AND gate. gate8 = req && !<stop>");
        assert_eq!(says("9 ‸6"), "Latch 0. It starts high. next(busy) = !(!(req && !<stop>) && busy)");
        assert_eq!(says("o0 ‸ack"), "Output 0. ack = !(req && !<stop>) && busy");
        assert_eq!(says("aag 5 ‸2"), "I. The number of inputs. Each has a line with its literal.");
        assert_eq!(says("‸8 words"), "");
    }
}

#[test]
fn a_literal_leads_to_its_definition_and_its_uses() {
    let text = CIRCUIT.replace('\n', "\r\n");
    let start = |marked| at(&text, marked).1;
    let (circuit, negated) = at(&text, "6 ‸11");
    assert_eq!(circuit.definition(negated).unwrap().start, start("‸10 9"));
    assert_eq!(circuit.definition(start("l0 ‸busy")).unwrap().start, start("‸6 11"));
    assert_eq!(circuit.definition(start("11 ‸1")), None);
    let uses: Vec<_> = circuit.references(negated).iter().map(|span| span.start).collect();
    assert_eq!(uses, [negated, start("‸10\r"), start("‸10 9")]);
}

#[test]
fn each_faulty_line_is_marked_and_so_is_what_is_idle() {
    assert_eq!(findings(CIRCUIT), [""; 0]);
    assert_eq!(
        findings(&CIRCUIT.replace("8 2 5", "8 2").replace("10 9 6", "10 9 60")),
        [
            "error 8 2: expected a gate (three literals), found \"8 2\"",
            "error 10 9 60: literal 60 is above 11, the header's limit"
        ]
    );
    let cycle = CIRCUIT.replace("8 2 5", "8 2 10");
    assert_eq!(findings(&cycle), ["error 8 2 10: gate 8 depends on itself with no latch between"]);
    assert!(Circuit::new(cycle.as_str().into()).hover(cycle.find("8 2").unwrap()).unwrap().plain.len() < 300);
    assert_eq!(
        findings(&CIRCUIT.replace("1\n10\n", "1\n8\n").replace("i0 req\n", "")),
        [
            "hint 6 11 1: no output depends on this latch",
            "hint 10 9 6: no output depends on this gate",
            "warning 2: this port has no name"
        ]
    );
}

#[test]
fn every_prefix_is_read_and_asked_about_without_a_panic() {
    for end in 0..CIRCUIT.find("i0").unwrap() {
        let circuit = Circuit::new(CIRCUIT[..end].into());
        assert!(!circuit.diagnostics().is_empty() && circuit.header().end <= end);
        for offset in 0..=end {
            assert!(circuit.hover(offset).is_some() || circuit.definition(offset).is_none());
        }
    }
}

#[test]
fn the_specification_has_the_circuits_stem_and_among_several_its_ports() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    assert_eq!(specification_of(&path("v1.5.aag")), None);
    std::fs::write(path("v1.5.ltl"), ".inputs req \"<stop>\"\n.outputs ack\n").unwrap();
    for name in ["v1.5.aag", "v1.5.2.aag", "v1.5.counter.aag", "v1.5.counter.3.aag"] {
        assert_eq!(specification_of(&path(name)), Some(path("v1.5.ltl")), "{name}");
    }
    assert_eq!(specification_of(&path("v1.5.other.aag")), None);
    std::fs::write(path("v1.5.tlsf"), "INFO {}").unwrap();
    std::fs::write(path("v1.5.aag"), CIRCUIT).unwrap();
    assert_eq!(specification_of(&path("v1.5.aag")), Some(path("v1.5.ltl")));
}
