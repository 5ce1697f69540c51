//! Each mistake in TLSF gets one error, at its place, that says what to do.

use ltlsp_syntax::Language;

use crate::{file, finds, guarantee};

#[track_caller]
fn entries(definitions: &str, cases: &[(&str, &str)]) {
    for (marked, words) in cases {
        finds(Language::Tlsf, &guarantee(definitions, marked), &[words]);
    }
}

#[track_caller]
fn definitions(cases: &[(&str, &str, &str)]) {
    for (marked, entry, words) in cases {
        finds(Language::Tlsf, &guarantee(marked, entry), &[words]);
    }
}

#[track_caller]
fn sections(cases: &[(&str, &str)]) {
    for (marked, words) in cases {
        finds(Language::Tlsf, &file("Mealy", "", marked), &[words]);
    }
}

#[test]
fn unfinished_entries() {
    entries(
        "",
        &[
            ("G (a «->» );", "an operand is missing after `->`"),
            ("a «&&» && b;", "an operand is missing after `&&`"),
            ("«->» b;", "an operand is missing before `->`"),
            ("G «(»a -> b;", "add `)`"),
            ("G «(»a -> b\nF c;", "add `)`"),
            ("G «(»a -> b];", "add `)`"),
            ("r«[»1 -> c;", "add `]`"),
            ("G (a -> b)«)»;", "closes nothing"),
            ("a -> «b»\nF c;", "`;` is missing"),
            ("a -> «b»\n(c -> d);", "`;` is missing"),
            ("a -> «b»\n&&[0 <= i < 3] r[i];", "`;` is missing"),
            ("G (a «b»);", "an operator is missing before `b`"),
            ("a«,» b;", "separate entries with `;`"),
            ("a «$» b;", "out of place"),
            ("&&[«0 < i»] a;", "write `0 <= i < n`"),
            ("F«[3]» a;", "`F[1:3]`"),
            ("1 IN «{0 .. 3}»;", "`{0, 1 .. n}`"),
            ("«otherwise»;", "whole guard"),
        ],
    );
}

#[test]
fn operators_of_other_languages() {
    entries(
        "",
        &[
            ("c <-> (a «&» b);", "wrong-operator: a single `&` is not an operator here; write `&&`"),
            ("c <-> (a «|» b);", "write `||`"),
            ("a «|» b | c;", "write `||`"),
            ("a «=>» b;", "write `->`"),
            ("G (a «=» b);", "`<->`"),
            ("c «=» a;", "`<->`"),
            ("a «xor» b;", "!(a <-> b)"),
            ("«GF» a;", "write `G F`"),
            ("«GF»(a);", "write `G F`"),
            ("«GFa»;", "write `G F a`"),
            ("«a == b»;", "use `<->`"),
            ("«1»;", "write `true`"),
        ],
    );
    definitions(&[("f(x) = x «|» a;", "f(b)", "write `||`"), ("f(x) = (x «|» a);", "f(b)", "write `||`")]);
}

#[test]
fn names() {
    entries(
        "ready = a;",
        &[
            ("G «raedy»;", "unknown-name: `raedy` is not declared; did you mean `ready`?"),
            ("||[0 <= j < 3] r[j] -> X r[«j»];", "`j` is not in scope here"),
        ],
    );
    definitions(&[
        ("unused(x) = «y»;", "", "`y` is not declared"),
        ("f(x, «x») = x;", "", "declared twice"),
        ("«X» = 1;", "", "reserved"),
        ("«f(x→y) =» x;", "f(a)", "not a list of names"),
    ]);
    sections(&[
        ("OUTPUTS { «a»; }", "`a` is declared twice"),
        ("OUTPUTS { «r_2»; }", "`r_2` is declared twice after flattening"),
        ("OUTPUTS { «R»; }", "reserved"),
        ("OUTPUTS { «G»; }", "reserved"),
        ("OUTPUTS { «x» y; } ASSERT { x && y }", "not an enumeration"),
        ("OUTPUTS { x«,» y; } ASSERT { x && y }", "separate entries with `;`"),
        ("OUTPUTS { «x»\n y; } ASSERT { x && y }", "`;` is missing"),
        ("OUTPUTS { «x»[0 - 1]; } ASSERT { x[0] }", "width -1"),
    ]);
}

#[test]
fn values() {
    entries(
        "f(x) = x > 0 : a;",
        &[
            ("&&[0 < i <= 3] «r[i]»;", "out-of-range: index 3 is outside `r[3]`; its indices run from 0 to 2"),
            ("G «r»;", "`r[0]`"),
            ("«a»[0];", "a bus is needed"),
            ("X[«a»] b;", "a number is needed"),
            ("X[«0 - 1»] b;", "-1 is not a number of steps"),
            ("«f»(1, 2);", "takes 1 argument, but is given 2"),
            ("«a»(b);", "not a function"),
            ("«f(0)»;", "no guard holds for `f(0)`"),
            ("«1 / 0» == 1;", "divides by zero"),
            ("MIN «{}» == 1;", "empty"),
            ("«CAP[i IN {}] {i}» == {};", "empty range"),
            ("«{1, 1 .. 2}» == {};", "step of 0"),
        ],
    );
    definitions(&[
        ("f(x) = «x» : a  otherwise : b;", "f(c)", "cannot depend on signals"),
        ("grow(n) = F grow(n + 1) && grow(n + 2);", "«grow(0)»", "recursion: the expansion does not terminate"),
        ("«p» = q; q = p;", "", "`p` depends on itself"),
        ("enum E = A: 0* B: «01»;", "", "`B` overlaps `A`"),
        ("enum E = A: 00 B: «1»;", "", "width 1"),
        ("enum E = A: 00 «B: 12»;", "r == A", "patterns of `0`, `1` and `*`"),
        ("enum E = A: 00;", "«r == A»", "cannot hold"),
    ]);
}

#[test]
fn the_outline() {
    sections(&[
        ("«GUARANTIES» { c }", "did you mean `GUARANTEES`?"),
        ("«INPUT» { e; } ASSERT { e }", "did you mean `INPUTS`?"),
        ("«ASSERT» { c;\n GUARANTEE { d }", "ASSERT is never closed"),
        ("«ASSERT» { c;", "ASSERT is never closed"),
        ("«ASSERT» c; }", "`{` is missing"),
        ("«c» -> d;", "outside every section"),
        ("} «ASSERT» { c } PRESET { d }", "belongs inside MAIN"),
        ("ASSERT { c; «/*» /* */ }", "never closed"),
    ]);
    let sound = guarantee("", "c");
    for (old, new, words) in [
        ("SEMANTICS: Mealy", "«SEMANTICS: Mealy,Moore»", "`,Strict`"),
        ("SEMANTICS: Mealy", "«SEMANTIC»: Mealy", "not a field"),
        ("TARGET: Mealy", "TARGET: Mealy «TARGET»: Moore", "twice"),
        ("TITLE: \"\" ", "TITLE: «\"»abc\n", "never closed"),
        ("MAIN", "«MAIM»", "did you mean `MAIN`?"),
    ] {
        finds(Language::Tlsf, &sound.replacen(old, new, 1), &[words]);
    }
    finds(Language::Tlsf, &format!("{sound}«G» a;"), &["outside every block"]);
    finds(Language::Tlsf, "«»«»", &["INFO block is missing", "MAIN block is missing"]);
}

#[test]
fn all_mistakes_are_found_at_once() {
    let definitions = "f(x) = x «+»\ng(x) = «r[x]»;\nh = «3»\nk = «nowhere»;";
    let marked = "G «(»a ->\n«typo» -> c;\na «&» b;\nf(1) || «lost» || g(7);\n«c»\n«d»\nX «r»;";
    let expected =
        ["operand", "index 7", "`;`", "nowhere", "never closed", "typo", "`&&`", "lost", "`;`", "`;`", "a bus"];
    finds(Language::Tlsf, &guarantee(definitions, marked), &expected);
}
