//! What correct TLSF means.

use ltlsp_logic::{Flavour, Player, Section, Timing};
use ltlsp_spec::{Context, analyse, print};
use ltlsp_syntax::{Code, Document, Language};

use crate::{TOUR, file, goal, guarantee, problem, specification};

#[track_caller]
fn expands(definitions: &str, cases: &[(&str, &str)]) {
    for (written, meant) in cases {
        assert_eq!(goal(&guarantee(definitions, written)), *meant, "{written}");
    }
}

#[track_caller]
fn hold(definitions: &str, claims: &[&str]) {
    claims.iter().for_each(|claim| expands(definitions, &[(claim, "true")]));
}

#[test]
fn connectives_bind_tighter_than_binary_temporal_operators() {
    expands(
        "",
        &[
            ("a -> b U c", "((a -> b) U c)"),
            ("a U b || c", "(a U (b || c))"),
            ("a || b && !c", "(a || (b && (! c)))"),
            ("a -> b <-> c -> d", "(a -> (b <-> (c -> d)))"),
            ("a W b U c R d", "(((a W b) U c) R d)"),
            ("a R b U c W d", "(a R (b U (c W d)))"),
            ("a U b U c", "(a U (b U c))"),
            ("a R b R c", "((a R b) R c)"),
            ("G a -> F X b", "((G a) -> (F (X b)))"),
            ("!1 == 2", "(! false)"),
            ("!(!a <-> b)", "(! ((! a) <-> b))"),
        ],
    );
    let past = |formula| problem(&guarantee("", formula));
    assert_eq!(past("a R b S c S d T a T b"), past("(((a R b) S (c S d)) T a) T b"));
}

#[test]
fn words_and_tight_spacing_read_like_symbols() {
    expands(
        "",
        &[
            ("NOT a AND b OR c IMPLIES d EQUIV a", "((((! a) && b) || c) -> (d <-> a))"),
            ("X!a->(b U(c&&!d));;", "((X (! a)) -> (b U (c && (! d))))"),
            ("FORALL[0 <= i < 2] EXISTS [i < j <= 2] r[j] || G\r\nc", "(((r_1 || r_2) && r_2) || (G c))"),
        ],
    );
    hold(
        "",
        &["1 LE 2", "2 LEQ 2", "2 GEQ 2", "3 GE 2", "1 NEQ 2", "1 /= 2", "7 MOD 4 PLUS 2 MUL 3 EQ 10 MINUS 2 DIV 2"],
    );
    expands("", &[("2 LE 2", "false"), ("2 GE 2", "false")]);
}

#[test]
fn arithmetic_groups_and_rounds_as_syfco_does() {
    hold("", &["24 / 2 * 4 == 3", "16 / 8 / 2 == 4", "9 - 3 - 2 == 4", "1 + 2 * 3 == 7"]);
    hold("", &["(0 - 7) / 2 == 0 - 4", "(0 - 7) % 2 == 1", "7 % (0 - 2) == 0 - 1", "7 / (0 - 2) == 0 - 4"]);
    hold("", &["+[1 <= i <= 4] i + 1 == 11", "PROD[1 < i < 5] i == 24", "SUM[i IN {}] i == 0", "*[0 < i < 1] i == 1"]);
}

#[test]
fn sets() {
    hold(
        "",
        &[
            "{1, 3 .. 8} == {7, 5, 3, 1, 1}",
            "{5, 3 .. 0} == {1, 3, 5}",
            "{2, 3 .. 1} == {}",
            "CUP[0 <= i < 4] {i, 9} == {0, 1, 2, 3, 9}",
            "(*)[0 <= i < 2] {i, 9} == {9}",
            "{1, 2} (+) {2, 3} (*) {3} == {1, 2, 3}",
            "{1, 2, 3} (\\) {1, 2} (-) {1} == {1, 3}",
            "|{4, 6}| + SIZE {{}} + MIN {4, 6} + MAX {4, 6} + SIZEOF r == 16",
            "2 <- {1, 2}",
            "a ELEM {a, b}",
        ],
    );
    expands(
        "",
        &[("||[p IN {a, X b}] p", "(a || (X b))"), ("X &&[i IN {}] a", "(X true)"), ("||[1 < i < 2] a", "false")],
    );
}

#[test]
fn bounded_operators() {
    expands(
        "n = 2;",
        &[
            ("X[n] a", "(X (X a))"),
            ("X[0] a", "a"),
            ("F[1:n] a", "((X a) || (X (X a)))"),
            ("G[0:n - 1] a", "(a && (X a))"),
            ("F[2:1] a", "false"),
            ("G[2:1] a", "true"),
        ],
    );
    let finite = |formula| goal(&file("Finite,Moore", "", &format!("GUARANTEE {{ {formula} }}")));
    assert_eq!(finite("F X a || X[!] b"), "((F (X a)) || (X[!] b))");
    assert_eq!(finite("X[!1 + 1] a || X[ 1 ! ] b"), "((X[!] (X[!] a)) || (X[!] b))");
    assert_eq!(finite("F[!0:1] a || G[1:1!] b"), "((a || (X[!] a)) || (X[!] b))");
    let past = |formula| problem(&guarantee("", formula));
    assert_eq!(past("O[1:2] a || H[0:1] b || Y[2] c"), past("(Y a || Y Y a) || (b && Y b) || Y Y c"));
}

#[test]
fn the_first_guard_that_holds_wins_and_otherwise_comes_last() {
    let definitions =
        "size(n) = otherwise : 1  n > 2 : 9  n > 1 : 4;  safe(n) = n != 0 && 6 / n == 2 : 1  !(n == 3) : 2;";
    hold(definitions, &["size(3) == 9", "size(2) == 4", "size(0) == 1", "safe(0) == 2", "safe(3) == 1"]);
}

#[test]
fn patterns_take_formulas_apart() {
    let definitions = "flip(p) = p ~ x W y : y W x  p ~ !(x && y) : flip(y) -> x  p ~ X _ : false  otherwise : p;";
    expands(
        definitions,
        &[
            ("flip(a W b)", "(b W a)"),
            ("flip(!(a && b && X c))", "(false -> (a && b))"),
            ("flip(!(a || b))", "(! (a || b))"),
        ],
    );
}

#[test]
fn names_are_scoped_lexically_and_keep_their_case() {
    expands(
        "i = 0; first(s) = s[i]; both(a, A) = a || A;",
        &[("||[1 <= i < 3] (first(r) -> r[i])", "((r_0 -> r_1) || (r_0 -> r_2))"), ("both(c, d)", "(c || d)")],
    );
    let odd = file(
        "Mealy",
        "",
        "INPUTS { A; GFb; @x'; TARGET; M } ASSERT { /* /* */ false; */ A || GFb || @x' || TARGET || M }",
    );
    assert_eq!(goal(&odd), "(G (A || GFb || @x' || TARGET || M))");
}

#[test]
fn enumerations_read_from_index_0_and_forbid_unnamed_patterns() {
    let mode = "enum Mode = Off: 00 On: 01, 1*; enum Lamp = Red: 10 Green: 01;";
    assert_eq!(
        goal(&file("Mealy", mode, "INPUTS { Mode m; } PRESET { m != On }")),
        "((! (((! m_0) && m_1) || m_0)) && true)"
    );
    let named = "(G ((l_0 && (! l_1)) || ((! l_0) && l_1)))";
    assert_eq!(goal(&file("Mealy", mode, "OUTPUTS { Lamp l; }")), named);
    assert_eq!(goal(&file("Mealy", mode, "INPUTS { Lamp\nl; } GUARANTEE { c }")), format!("({named} -> c)"));
}

#[test]
fn sections_accumulate_under_both_their_names() {
    let sections = "GUARANTEES { d } INVARIANTS { c } ASSUMPTIONS { F b } REQUIREMENTS { b } PRESET { !c } INITIALLY { a } ASSUME { } GUARANTEE { F d; }";
    assert_eq!(goal(&file("Mealy", "", sections)), "(a -> ((! c) && (((G b) && (F b)) -> ((G c) && (d && (F d))))))");
    assert_eq!(
        goal(&file("Strict, Mealy", "", sections)),
        "(a -> ((! c) && (c W (! b)) && (((G b) && (F b)) -> (d && (F d)))))"
    );
    assert_eq!(goal(&file("Mealy", "", "")), "true");
}

#[test]
fn the_target_does_not_shift_the_formula() {
    let text = file("Moore,Finite", "", "ASSERT { c <-> a }");
    let found = specification(&text);
    let (semantics, (target, span)) = (found.problem.semantics(), found.target.unwrap());
    assert_eq!((semantics.timing, semantics.flavour, target), (Timing::Moore, Flavour::Finite, Timing::Mealy));
    assert_eq!((&text[span.range()], &text[found.anchor.range()]), ("Mealy", "MAIN"));
    assert_eq!(goal(&text), "(G (c <-> a))");
}

#[test]
fn conjuncts_become_properties_that_remember_their_source() {
    let text = file("Mealy", "", "ASSERT { (c && &&[0 <= i < 2, p IN {a}] (r[i] -> p)); G (a && b) }");
    let found = specification(&text);
    let sources: Vec<_> =
        found.origins.iter().map(|origin| format!("{} {:?}", &text[origin.span.range()], origin.bindings)).collect();
    assert_eq!(
        sources,
        ["c []", r#"(r[i] -> p) [("i", "0"), ("p", "a")]"#, r#"(r[i] -> p) [("i", "1"), ("p", "a")]"#, "G (a && b) []"]
    );
    assert_eq!(found.problem.properties().iter().filter(|property| property.section == Section::Assert).count(), 4);
}

#[test]
fn layout_and_comments_do_not_change_the_problem() {
    let saved = [
        format!("\u{feff}{}", TOUR.replace('\n', "\r\n")),
        TOUR.replace('\n', "\r"),
        TOUR.replacen('é', "e\u{301}", 1),
        TOUR.replace("  ", "\t").trim_end().to_owned(),
        TOUR.replace(" = ", " /* é */ // x\n = ").replace(", ", " ,\u{a0}/**/"),
        TOUR[..TOUR.find("//#").unwrap()].replace('\n', " "),
    ];
    saved.iter().for_each(|text| assert_eq!(problem(text), problem(TOUR)));
    assert_ne!(problem(&TOUR.replace("n = 3", "n = 4")), problem(TOUR));
}

#[test]
fn an_override_reaches_the_parameters_that_depend_on_it() {
    let syntax = Document::new(Language::Tlsf, TOUR.to_owned()).parse();
    let with = |name: &str| analyse(&syntax, &Context { parameters: vec![(name.to_owned(), 4)], ..Context::default() });
    assert_eq!(with("n").specification.unwrap().problem, problem(&TOUR.replace("n = 3", "n = 4")));
    let refused = with("all");
    assert!(refused.specification.is_none());
    assert_eq!(
        (refused.diagnostics[0].code, refused.diagnostics[0].advice.as_deref()),
        (Code::UnknownParameter, Some("it has: n, wait"))
    );
    assert_eq!(print::names(&problem(TOUR), Player::System), ["grant_0", "grant_1", "grant_2", "busy"]);
}

#[test]
fn a_verdict_is_compared_with_the_status_comment() {
    let found = specification(TOUR);
    assert_eq!(found.verdict_diagnostics(Player::System), []);
    let lost: Vec<_> =
        found.verdict_diagnostics(Player::Environment).iter().map(|it| (it.code, &TOUR[it.span.range()])).collect();
    assert_eq!(lost, [(Code::Unrealizable, "MAIN"), (Code::StaleStatus, "realizable")]);
}
