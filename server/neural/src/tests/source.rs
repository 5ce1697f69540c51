//! The normal form, its tokens and its limits.

use ltlsp_logic::{Binary, Declaration, Formulas, Ltl, Property, Section, Semantics, Signal, Unary};

use super::*;

fn spelled(source: &Source) -> String {
    let naming = plain_naming(source);
    let words = ["assume", "guarantee", "0", "1", "&", "|", "<->", "U", "R", "W", "X", "F", "G"];
    let spell = |token| match token::as_literal(token) {
        Some((variable, negated)) => {
            let signal = naming.variables.iter().find(|named| named.1 == variable).unwrap().0;
            format!("{}{}", if negated { "!" } else { "" }, source.signals[signal.index()].name)
        }
        None if token == token::MOORE => "moore".into(),
        None => words[usize::from(token - token::ASSUMPTION)].into(),
    };
    source.tokens(&naming).iter().map(|token| spell(token.token)).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_model_cards_example() {
    let source = ltl(ARBITER).unwrap();
    let tokens = source.tokens(&plain_naming(&source));
    let ids: Vec<_> = tokens.iter().map(|token| token.token).collect();
    assert_eq!(ids, [6, 17, 10, 51, 53, 6, 17, 10, 19, 16, 50, 6, 17, 10, 21, 16, 52]);
    let paths: Vec<_> = tokens.iter().map(|token| token.path).collect();
    assert_eq!(paths, [0, 1, 5, 21, 22, 0, 1, 5, 21, 22, 89, 0, 1, 5, 21, 22, 89]);
    let properties: Vec<_> = tokens.iter().map(|token| token.property).collect();
    assert_eq!(properties, [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2]);
}

#[test]
fn the_normal_form() {
    for (formulas, expected) in [
        ("!(a -> X x)", "guarantee a guarantee X !x"),
        ("!(a <-> F x)", "guarantee <-> a G !x"),
        ("a xor x", "guarantee <-> a !x"),
        ("!(a U x)", "guarantee R !a !x"),
        ("!(a R x)", "guarantee U !a !x"),
        ("!(a W x)", "guarantee U !x & !a !x"),
        ("a M x", "guarantee U x & a x"),
        ("!(a M x)", "guarantee W !a !x"),
        ("F (a || (x || (a || false)) || y)", "guarantee F | a | x y"),
        ("F (a && false) || x", "guarantee | F 0 x"),
        ("G (a && G (x && true)) && G x && X (a && x)", "guarantee G a guarantee G x guarantee X & a x"),
        ("G (a || x)\nG (x || a)", "guarantee G | a x"),
        ("G x\nassume G (a && x)", "assume G a assume G x guarantee G x"),
        ("G F a -> (b -> G x && F y)", "assume G F a assume b guarantee G x guarantee F y"),
        ("G F a -> G x\nF y", "guarantee | F G !a G x guarantee F y"),
        ("assume a\ntrue", "assume a guarantee 1"),
    ] {
        assert_eq!(spelled(&ltl(&format!(".inputs a b\n.outputs x y\n{formulas}")).unwrap()), expected, "{formulas}");
    }
}

#[test]
fn weak_until_can_be_spelled_out() {
    let source = Source::without_weak_until(&problem(Language::Ltl, ".inputs a\n.outputs x\na W x")).unwrap();
    assert_eq!(spelled(&source), "guarantee | U a x G a");
}

#[test]
fn sections_become_assumptions_and_guarantees() {
    let sections =
        "INITIALLY { a; } PRESET { x; } REQUIRE { b; } ASSERT { a -> y; } ASSUME { F a; } GUARANTEE { F y; }";
    for semantics in ["Mealy", "Moore", "Mealy,Strict"] {
        let expected = "assume a assume G b assume F a guarantee x guarantee G | !a y guarantee F y";
        let marker = if semantics == "Moore" { " moore" } else { "" };
        assert_eq!(spelled(&tlsf(semantics, sections).unwrap()), format!("{expected}{marker}"));
    }
    assert_eq!(spelled(&tlsf("Mealy", "ASSERT { a -> y; }").unwrap()), "guarantee G | !a y");
}

#[test]
fn a_deep_path_keeps_its_last_48_bits() {
    let source = ltl(&format!(".outputs x\n{}x", "X ".repeat(40))).unwrap();
    assert_eq!(source.tokens(&source.naming(0)).last().unwrap().path, 0x5555_5555_5555);
}

#[test]
fn each_limit_is_exact_and_named() {
    let names = |count: usize| (0..count).map(|index| format!("s{index}")).collect::<Vec<_>>();
    let inputs = |count| format!(".outputs x\n{} || x", names(count).join(" || "));
    let outputs = |count| format!(".inputs a\n{} || a", names(count).join(" || "));
    let properties = |count| {
        (0..count)
            .fold(".outputs x\n".into(), |text: String, n| text + &format!("s{} U {}x\n", n % 16, "X ".repeat(n / 16)))
    };
    let tokens = |count: usize| format!(".outputs x\n{}x", "X ".repeat(count - 2));
    for (most, beyond, expected) in [
        (inputs(16), inputs(17), "at most 16 inputs, and this specification uses 17"),
        (outputs(16), outputs(17), "at most 16 outputs, and this specification uses 17"),
        (properties(64), properties(65), "at most 64 properties, and this specification has 65"),
        (tokens(512), tokens(513), "at most 512 tokens, and this specification has 513"),
    ] {
        assert_eq!(ltl(&most).err(), None);
        let limit = ltl(&beyond).unwrap_err().to_string();
        assert!(limit.contains(expected), "{limit}");
    }
    assert_eq!(ltl(&format!(".inputs {}\n.outputs x\nG (s0 -> x)", names(50).join(" "))).err(), None);
    assert_eq!(tlsf("Finite,Mealy", "GUARANTEE { x; }").unwrap_err(), Limit::Finite);
    assert_eq!(tlsf("Mealy", "GUARANTEE { G (x <-> Y a); }").unwrap_err(), Limit::Past);
}

#[test]
fn huge_formulas_are_measured_without_being_written_out() {
    let nested = |depth: usize, level: fn(&mut Formulas, Ltl) -> Ltl| {
        let mut formulas = Formulas::default();
        let signal = formulas.signal(Signal(0));
        let formula = (0..depth).fold(signal, |inner, _| level(&mut formulas, inner));
        let signals = vec![Declaration { name: "x".into(), driver: Player::System }];
        let properties = vec![Property { section: Section::Guarantee, formula }];
        Source::new(&Problem::new(formulas, signals, properties, Semantics::default()))
    };
    let doubled = |formulas: &mut Formulas, inner| formulas.binary(Binary::Until, inner, inner);
    assert_eq!(nested(40, doubled).unwrap_err(), Limit::Tokens(1 << 41));
    assert!(nested(2000, doubled).unwrap_err().to_string().ends_with(" or more"));
    assert_eq!(nested(100_000, doubled).unwrap_err(), Limit::Operands(200_000));
    let repeated = |formulas: &mut Formulas, inner| {
        let always = formulas.unary(Unary::Globally, inner);
        formulas.and([inner, always])
    };
    assert_eq!(spelled(&nested(1000, repeated).unwrap()), "guarantee x guarantee G x");
}

#[test]
fn a_fingerprint_ignores_only_names_and_order() {
    let print = |text: &str| ltl(&format!(".inputs a b\n.outputs x y\n{text}")).unwrap().fingerprint();
    let original = print("G (a -> F x)\nG (b -> F y)\nx U (a <-> y)");
    assert_eq!(original, print("y U (x <-> b)\nG (F y || !b)\nG (a -> F x)"));
    for other in [
        "G (a -> F x)\nG (b -> F y)\nx U (b <-> y)",
        "G (a -> F x)\nG (b -> F y)\n(a <-> y) U x",
        "G (a -> F x)\nG (b -> F y)\nassume x U (a <-> y)",
        "G (x -> F a)\nG (y -> F b)\na U (x <-> b)",
    ] {
        assert_ne!(original, print(other), "{other}");
    }
}
