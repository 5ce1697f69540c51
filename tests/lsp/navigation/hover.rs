//! Hover on names, operators and properties.

use ltlsp_logic::Formulas;
use ltlsp_spec::Notation;
use ltlsp_syntax::Language;
use serde_json::{Value, json};

use super::{ARBITER, File, guaranteeing, initialize};
use crate::support;

impl File {
    #[track_caller]
    fn hover(&mut self, marked: &str) -> String {
        self.at("hover", marked)["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// Checks that the hover at the mark has all of `phrases`, in that order.
    #[track_caller]
    fn says(&mut self, marked: &str, phrases: &[&str]) {
        let hover = self.hover(marked);
        let rest = phrases.iter().try_fold(hover.as_str(), |rest, phrase| Some(rest.split_once(phrase)?.1));
        assert!(rest.is_some(), "at {marked}, {phrases:?} are not in:\n{hover}");
    }

    /// The classes that the hover claims for the `.ltl` line `(formula)`.
    fn classes(&mut self, formula: &str) -> Vec<&'static str> {
        self.replace(&format!(".inputs a\n({formula})\n"));
        self.says("\n‸(", &["read as"]);
        let hover = self.hover("\n‸(");
        ["Safety", "Co-safety", "Liveness"].into_iter().filter(|class| hover.contains(&format!("**{class}."))).collect()
    }
}

#[test]
fn a_name_shows_its_role_width_value_and_comment_also_in_a_half_typed_file() {
    let mut file = File::open("a.tlsf", "");
    for text in [ARBITER.into(), ARBITER.replace("Fast;", "Fast && (;"), ARBITER.replace('\n', "\r\n")] {
        file.replace(&text);
        file.says("(‸r[i]", &["r[n]", "Input", "2 bits", "One for each client."]);
        file.says("café‸ U", &["café", "Output", "One bit"]);
        file.says("U ‸lever", &["Gear lever", "Input", "2 bits", "a value of Gear"]);
        file.says("‸wait", &["wait = n + 1", "Parameter", "value is 3."]);
        file.says("‸all", &["Constant", "{0, 1, 2}"]);
        file.says("== ‸Fast", &["Fast: 11", "of the enumeration Gear"]);
        file.says("‸mutex(g", &["mutex(bus, k) =", "\n  &&[", "Function", "At most one bit of a bus is high."]);
        file.says("g[‸i]", &["Variable", "big operator"]);
        assert!(!file.hover("U ‸lever").contains("each client"), "that comment ends the line above");
        assert_eq!(file.at("hover", "One ‸for each"), Value::Null);
    }
    let range = file.at("hover", "ca‸fé;")["range"].take();
    assert_eq!(file.under(&range), "café");
}

#[test]
fn operators_and_keywords_say_what_they_mean() {
    let mut file = File::open("a.tlsf", &guaranteeing("X[!] stop W F[1:2] café; SIZEOF g > 1; G (stop ->"));
    for (marked, name) in [
        ("‸W F", "Weak until"),
        ("‸X[!]", "Strong next"),
        ("‸F[1", "Bounded eventually"),
        ("‸SIZEOF", "Width"),
        ("n ‸+ 1", "Plus"),
        ("‸&&[0 <= i < n", "For all"),
        ("‸G (stop", "Always"),
        ("(stop ‸->", "Implies"),
        ("‸ASSERT", "Invariant guarantees"),
        ("SEMANTICS: ‸Mealy", "Mealy"),
    ] {
        file.says(marked, &[&format!("**{name}**")]);
    }
}

#[test]
fn a_property_shows_its_real_grouping_in_each_language() {
    let mut file = File::open("a.tlsf", ARBITER);
    file.says("café ‸U", &["Until", "Guarantee", "(stop -> café) U (lever == Fast)", "(lever[0] && lever[1])"]);
    file.replace(&guaranteeing("&&[0 <= i < n] r[i] // why\n -> G stop || !café && stop;"));
    file.says("‸-> G", &["(&&[0 <= i < n] r[i]) -> ((G stop) || (!café && stop))"]);

    let mut file = File::open("a.ltl", ".inputs a b\n.outputs c\na -> b U c\nassume GFa\n");
    file.says("b ‸U", &["Until", "a -> (b U c)"]);
    file.says("G‸Fa", &["**Eventually**", "Assumption", "Liveness"]);
    file.says("GF‸a", &["Input"]);
}

#[test]
fn a_property_shows_its_expansion_class_and_pattern_while_another_is_broken() {
    let mut file = File::open("a.tlsf", &guaranteeing("G (stop -> ;"));
    let expansion = "G (r[0] -> F g[0])\nG (r[1] -> F g[1])";
    file.says("r[i] ‸->", &["Owed at every step", expansion, "**Liveness.", "Pattern: response", r"Whenever r\[0\]"]);
    file.says("‸mutex(g", &["G !(g[0] && g[1])", "**Safety.", "Pattern: mutual exclusion"]);
    file.replace(&ARBITER.replace("Mealy TARGET", "Mealy,Finite TARGET"));
    assert!(!file.hover("r[i] ‸->").contains("Liveness"), "the classes are about infinite words");
}

#[test]
fn a_huge_property_gets_a_short_hover() {
    let doubling = ARBITER.replace("all =", "twice(p, k) = k == 0 : p otherwise : twice(p U p, k - 1);\nall =");
    let mut file = File::open("a.tlsf", &doubling.replace("stop -> café", "twice(stop, 200) -> café"));
    assert!(file.hover("‸-> café").contains('…') && file.hover("‸-> café").len() < 2_000);
    file.replace(&guaranteeing("&&[0 <= i < 100] X[i] stop; X[99999] café;"));
    file.says("‸X[i]", &["X stop\n", "// and 92 more"]);
    file.says("‸X[9", &["too large to expand"]);
    file.replace(&guaranteeing(&format!("{} F café && stop;", "stop && ".repeat(2_000))));
    file.says("‸F café", &["```tlsf\nF café\n```"]);
    file.replace(&guaranteeing(&format!("{}café;", "! ".repeat(20_000))));
    assert!(file.hover("‸! café").len() < 3_000);
}

#[test]
fn a_class_is_claimed_only_where_it_is_true() {
    let mut file = File::open("a.ltl", "");
    for (formula, classes) in [
        ("G (a -> X b)", &["Safety"][..]),
        ("!(a U b)", &["Safety"]),
        ("a U b", &["Co-safety"]),
        ("F a", &["Co-safety", "Liveness"]),
        ("G (a -> F b)", &["Liveness"]),
        ("G F a & G F !a", &["Liveness"]),
        ("F G a & F G !b", &["Liveness"]),
        ("G (a -> F b) & G !b", &[]),
        ("G (a -> F (b & !b))", &[]),
        ("G (a -> (b U c))", &[]),
        ("F G a & G F !a", &[]),
    ] {
        assert_eq!(file.classes(formula), classes, "{formula}");
    }
}

#[test]
#[ignore = "needs Spot"]
fn spot_confirms_the_classes_of_random_formulas() {
    let (mut file, mut rng) = (File::open("a.ltl", ""), fastrand::Rng::with_seed(7));
    let notation = Notation { language: Language::Ltl, names: ["a", "b", "c"].map(String::from).into() };
    let mut claims = std::collections::BTreeMap::<_, String>::new();
    for round in 0..1_500 {
        let mut formulas = Formulas::default();
        let formula = ltlsp_oracle::random::formula(&mut rng, &mut formulas, 3, 1 + round % 7, false);
        let text = notation.write(&formulas, formula);
        file.classes(&text).into_iter().for_each(|class| claims.entry(class).or_default().extend([&text, "\n"]));
        file.client.unread.clear();
    }
    for (class, filter) in [("Safety", "--safety"), ("Co-safety", "--guarantee"), ("Liveness", "--liveness")] {
        let mut spot = std::process::Command::new(support::required("LTLSP_TEST_SPOT").join("bin/ltlfilt"));
        let refuted = support::run(spot.args([filter, "--invert-match"]), &claims[class]);
        assert_eq!((&*refuted.stdout, &*refuted.stderr), ("", ""), "{class}");
        assert!(claims[class].lines().count() > 100, "{class}");
    }
}

#[test]
fn the_users_text_stays_text() {
    let text = ".inputs \"```<b>\" # <img src=x> [a](command:b) **c**\n.outputs b\nG (\"```<b>\" -> F b)\n";
    let mut file = File::open("a.ltl", text);
    file.says("G (‸\"", &["````ltl\n\"```<b>\"\n````", r"\<img src=x\> \[a\](command\:b) \*\*c\*\*"]);
    file.says("‸->", &[r#"Whenever "\`\`\`\<b\>""#]);

    let mut file = File::open_in(initialize(json!({"hover": {"contentFormat": ["plaintext"]}})), "a.ltl", text);
    assert_eq!(file.at("hover", "G (‸\"")["contents"]["kind"], "plaintext");
    file.says("G (‸\"", &["\n\nInput, driven", "<img src=x> [a](command:b) **c**"]);
}

#[test]
fn a_signal_of_ltl_says_where_its_role_comes_from() {
    let mut file = File::open("a.ltl", "G (a -> F b)\n");
    file.says("(‸a", &["Nothing says yet who drives it"]);
    std::fs::write(file.client.path("a.part"), ".inputs a\n").unwrap();
    file.replace("G (a -> F b)");
    file.says("(‸a", &["Input", "part file"]);
    file.says("F ‸b", &["Output", "leaves it out"]);
}
