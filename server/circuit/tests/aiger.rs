//! Reading and writing AIGER.

use ltlsp_circuit::{ARBITRARY, Aig, Format, Lit, Simulator, read, write};

/// `g` is `r` and the previous `r`.
const TWICE: &str = "aag 3 1 1 1 1\n2\n4 2\n6\n6 4 2\ni0 r\no0 g\n";

fn outputs(aig: &Aig, steps: &[&[bool]]) -> Vec<Vec<bool>> {
    let mut simulator = Simulator::new(aig);
    let step = |inputs: &&[bool]| {
        simulator.step(inputs);
        simulator.outputs()
    };
    steps.iter().map(step).collect()
}

fn circuit(text: &str) -> Aig {
    read(text.as_bytes()).unwrap().aig
}

fn random_circuit(rng: &mut fastrand::Rng) -> Aig {
    let (mut aig, mut pool) = (Aig::default(), vec![Lit::FALSE]);
    let any = |rng: &mut fastrand::Rng, pool: &[Lit]| pool[rng.usize(..pool.len())].negated_if(rng.bool());
    for index in 0..rng.usize(..400) {
        pool.push(match rng.u8(..8) {
            0 => aig.add_input(format!("entrée {index}")),
            1 => aig.add_latch(),
            _ => aig.and(any(rng, &pool), any(rng, &pool)),
        });
    }
    for latch in aig.latches().to_vec() {
        aig.set_next(latch.current, any(rng, &pool));
    }
    (0..rng.usize(..20)).for_each(|index| aig.add_output(format!("o{index}"), any(rng, &pool)));
    aig
}

#[test]
fn both_forms_keep_ports_size_and_behaviour() {
    for seed in 0..200 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let aig = random_circuit(rng);
        let steps: Vec<Vec<bool>> = (0..12).map(|_| aig.inputs().iter().map(|_| rng.bool()).collect()).collect();
        let steps: Vec<&[bool]> = steps.iter().map(Vec::as_slice).collect();
        for format in [Format::Aag, Format::Aig] {
            let copy = read(&write(&aig, format)).unwrap().aig;
            assert_eq!(outputs(&copy, &steps), outputs(&aig, &steps), "seed {seed}");
            assert_eq!(write(&copy, Format::Aag), write(&aig, Format::Aag), "seed {seed}");
        }
    }
}

#[test]
fn writes_the_documented_bytes() {
    assert_eq!(write(&circuit(TWICE), Format::Aag), TWICE.replace("o0", "l0 latch_0\no0").as_bytes());
    assert_eq!(write(&circuit(TWICE), Format::Aig), b"aig 3 1 1 1 1\n2\n6\n\x02\x02i0 r\nl0 latch_0\no0 g\n");
}

#[test]
fn no_port_name_starts_like_a_latch_name() {
    let aig = circuit(&TWICE.replace("i0 r", "i0 latch_0").replace("o0 g", "o0 latch__0_in"));
    assert!(String::from_utf8(write(&aig, Format::Aag)).unwrap().contains("\nl0 latch___0\n"));
}

#[test]
fn reads_the_binary_comment_section_of_abc() {
    let bytes =
        [&write(&circuit(TWICE), Format::Aig)[..], b"cn\0\0\0\x02\xff\0\nThis file was produced by ABC\n"].concat();
    assert_eq!(read(&bytes).unwrap().aig, circuit(TWICE));
}

#[test]
fn reads_files_as_people_save_them() {
    for text in [
        TWICE.replace('\n', "\r\n"),
        TWICE.replace('\n', "\r"),
        TWICE.replace('\n', " \n\n"),
        TWICE.replace(' ', "\t"),
        TWICE.trim_end().into(),
        format!("\u{feff}{TWICE}"),
        format!("{TWICE}l0 memory\nc\nanything\ni0 other\n"),
        TWICE.replace("1 1 1 1\n", "1 1 1 1 0 0 0 0\n"),
        "aag 90 1 1 1 1\n180\n20 180 0\n8\n8 180 20\no0 g\ni0 r\n".into(),
    ] {
        assert_eq!(circuit(&text), circuit(TWICE), "{text:?}");
    }
}

#[test]
fn reads_the_verdict_line() {
    let verdict = |line: &str| read(format!("{line}{TWICE}").as_bytes()).unwrap().realizable;
    assert_eq!(["", "REALIZABLE\n", "UNREALIZABLE\r\n"].map(verdict), [None, Some(true), Some(false)]);
}

#[test]
fn gates_may_come_in_any_order_and_depth() {
    let depth = 200_000;
    let gates: String = (3..depth).rev().map(|gate| format!("{} {} 2\n", 2 * gate, 2 * gate - 2)).collect();
    let aig = circuit(&format!("aag {depth} 2 0 1 {}\n2\n4\n{}\n{gates}i0 a\ni1 b\no0 c\n", depth - 3, 2 * depth - 2));
    assert_eq!(outputs(&aig, &[&[true, true], &[true, false]]), [[true], [false]]);
}

#[test]
fn reset_values_keep_their_meaning() {
    let toggle = |reset: &str| circuit(&format!("aag 1 0 1 1 0\n2 3 {reset}\n2\no0 q\n"));
    assert_eq!(outputs(&toggle("0"), &[&[], &[], &[]]), [[false], [true], [false]]);
    assert_eq!(outputs(&toggle("1"), &[&[], &[], &[]]), [[true], [false], [true]]);
    let unknown = toggle("2");
    assert_eq!(unknown.inputs()[0].0, ARBITRARY);
    for first in [false, true] {
        assert_eq!(outputs(&unknown, &[&[first], &[first], &[!first]]), [[first], [!first], [first]]);
    }
    assert_eq!(circuit("aig 1 0 1 1 0\n3 1\n2\no0 q\n"), toggle("1"));
}

#[test]
fn each_fault_is_named_at_its_line() {
    for (text, line, words) in [
        (&b""[..], 1, "found the end of the file"),
        (b"REALIZABLE\n", 1, "expected an AIGER header"),
        (b"UNKNOWN\n", 1, "found \"UNKNOWN\""),
        (b"aag 1 1 0 0 0\r\n\r3\ri0 a\r", 3, "even literal"),
        (b"\xff\xfea\0a\0g\0", 1, "not UTF-8"),
        (b"aag 1 1 0\n", 1, "five numbers"),
        (b"aag 1 -1 0 0 0\n", 1, "five numbers"),
        (b"aag 4000000000 4000000000 0 0 0\n", 1, "the limit"),
        (b"aig 60000000 60000000 0 0 0\n", 1, "too short"),
        (b"aag 1 1 0 0 0 1\n2\n2\n", 1, "bad-state"),
        (b"aag 1 2 0 0 0\n2\n4\n", 1, "1 variables for 2"),
        (b"aag 2 2 0 0 0\n2\n", 2, "the file ends"),
        (b"aag 1 1 0 0 0\n3\ni0 a\n", 2, "even literal"),
        (b"aag 2 2 0 0 0\n2\n2\ni0 a\ni1 b\n", 3, "defined twice"),
        (b"aag 1 1 0 1 0\n2\n4\n", 3, "above 3"),
        (b"aag 2 1 0 1 0\n2\n5\ni0 a\no0 b\n", 3, "literal 5 is not"),
        (b"aag 2 0 1 0 0\n2 2 4\n", 2, "reset value"),
        (b"aag 2 1 0 0 1\n2\n4 2\ni0 a\n", 3, "expected a gate"),
        (b"aag 2 0 0 0 2\n2 1 5\n4 3 1\n", 2, "depends on itself"),
        (b"aag 1 1 0 0 0\n2\n", 2, "add a line `i0 NAME`"),
        (b"aag 1 1 0 0 0\n2\ni1 a\n", 3, "no i1"),
        (b"aag 1 1 0 0 0\n2\ni0 a\ni0 b\n", 4, "already named"),
        (b"aag 1 1 0 0 0\n2\ni0 \xe9\n", 3, "UTF-8"),
        (b"aag 2 1 0 0 0\n2\n4 2 2\n", 3, "expected a name"),
        (b"aig 1 0 0 0 1\n\x80", 2, "cut off"),
        (b"aig 1 0 0 0 1\n\x03\x00", 2, "out of range"),
        (b"aig 1 0 0 0 1\n\x00\x00", 2, "depends on itself"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.line == line && error.message.contains(words), "{}: {error}", text.escape_ascii());
    }
}

#[test]
fn damaged_files_are_read_or_refused_at_a_real_line() {
    let mut refused = 0;
    for seed in 0..3000 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut bytes = write(&random_circuit(rng), if rng.bool() { Format::Aag } else { Format::Aig });
        let at = rng.usize(..bytes.len());
        match rng.u8(..3) {
            0 => bytes.truncate(at),
            1 => bytes[at] = rng.u8(..),
            _ => bytes.insert(at, rng.u8(b'0'..=b'9')),
        }
        if let Err(error) = read(&bytes) {
            assert!(
                (1..=bytes.split(|byte| matches!(byte, b'\r' | b'\n')).count()).contains(&error.line),
                "seed {seed}: {error}"
            );
            refused += 1;
        }
    }
    assert!(refused > 1500, "{refused}");
}
