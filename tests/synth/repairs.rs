//! The repairs that `check` offers, for premises that are nested or not spelt with `->`.

use crate::support::{ltlsp, run};

/// The output of `check` for the unrealizable `.ltl` text in which ` / ` separates the `lines`.
fn check_lines(lines: &str) -> String {
    let result = run(ltlsp().args(["check", "-", "--timeout=120"]), lines.replace(" / ", "\n"));
    assert!(result.code == Some(1) && result.stdout.contains("unrealizable"), "{result:?}");
    result.stdout
}

#[test]
fn no_repair_falsifies_a_premise_in_any_spelling() {
    let (press, exclusive) = (".inputs p ok m / .outputs d", ".inputs r / .outputs g h / G!(g&h)");
    let idle = ".inputs r s / .outputs g / G !g";
    for (header, guarantee, vacuous_repairs) in [
        (press, "m | (G(d -> X !p) -> G ok)", &["G F p", "X p"][..]),
        (press, "F(G(d -> X !p) -> G ok)", &["G F p", "X p"]),
        (press, "(G(d -> X !p) -> G ok) W m", &["G F p", "X p"]),
        (press, "!(G(d -> X !p) & F !ok)", &["G F p", "X p"]),
        (press, "G(G(d -> X !p) -> G ok)", &["G (!ok -> X F p)"]),
        (press, "G(G(d -> X !p) -> ok)", &["G (!ok -> X F p)"]),
        (exclusive, "FG !r | G(r -> g & h)", &["G (g -> X !r)"]),
        (exclusive, "!(GF r & F(r & !(g & h)))", &["G (g -> X !r)"]),
        (exclusive, "G F r <-> G F (g & h)", &["G (g -> X !r)"]),
        (idle, "G((r -> g) | g)", &["G !r"]),
        (".inputs r / .outputs g", "G !(r & g) / G !(r & !g)", &["G !r"]),
        (idle, "G(!r | !s | g)", &["G !(r && s)"]),
        (idle, "G((r -> g) | (s -> g))", &["G !(r && s)"]),
    ] {
        let output = check_lines(&format!("{header} / {guarantee}"));
        for repair in vacuous_repairs {
            assert!(!output.contains(&format!("Assume {repair}\n")), "{repair} is offered: {output}");
        }
    }
}

#[test]
fn exclusive_requests_repair_an_arbiter_in_any_spelling() {
    for grants in ["G(r -> g) / G(s -> h)", "G(!r | g) / G !(s & !h)", "G(r <-> g) / G(h <-> s)"] {
        let output = check_lines(&format!(".inputs r s / .outputs g h / G !(g & h) / {grants}"));
        assert!(output.contains("Assume G !(r && s)\n"), "{output}");
    }
}
