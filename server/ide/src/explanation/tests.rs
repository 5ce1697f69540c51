use ltlsp_budget::Budget;
use ltlsp_explain::{Conflict, Ending, Member, explain};
use ltlsp_logic::Player;
use ltlsp_spec::Context;
use ltlsp_syntax::{Code, Language};

use super::*;

const ARBITER: &str = "\
INFO { TITLE: \"t\" DESCRIPTION: \"d\" SEMANTICS: Mealy TARGET: Mealy }
GLOBAL { PARAMETERS { n = 3; } }
MAIN {
  INPUTS { r[n]; }
  OUTPUTS { g[n]; }
  GUARANTEE {
    &&[0 <= i < n] G F (r[i] -> g[i]);
    G !(g[0] && g[2]);
    G &&[0 <= i < n] (r[i] -> X g[i]);
  }
}
";

struct Explained {
    snapshot: Snapshot,
    explanation: Explanation,
    diagnostics: Vec<Diagnostic>,
}

impl Explained {
    fn new(language: Language, text: &str, winner: Player) -> Self {
        let (snapshot, mut explanation) = (Snapshot::new(language, text, &Context::default()), Explanation::default());
        let problem = &snapshot.specification.as_ref().unwrap_or_else(|| panic!("{:?}", snapshot.diagnostics)).problem;
        explain(problem, winner, &Budget::default(), &mut |finding| explanation.record(finding)).unwrap();
        Self { diagnostics: diagnostics(&snapshot, &explanation), snapshot, explanation }
    }

    fn marked(&self, code: Code) -> Vec<&str> {
        let own = self.diagnostics.iter().filter(|diagnostic| diagnostic.code == code);
        own.map(|diagnostic| &self.snapshot.source()[diagnostic.span.range()]).collect()
    }

    fn advice(&self) -> String {
        self.diagnostics.iter().filter_map(|diagnostic| diagnostic.advice.as_deref()).collect()
    }

    fn list_fix_titles(&self) -> Vec<&str> {
        self.diagnostics[0].fixes.iter().map(|fix| fix.title.as_str()).collect()
    }

    /// The text after the quick fix with this title.
    fn fixed(&self, title: &str) -> String {
        let fixes = &self.diagnostics[0].fixes;
        let fix = fixes.iter().find(|fix| fix.title == title).unwrap_or_else(|| panic!("{fixes:#?}"));
        let text = fix.apply(self.snapshot.source());
        assert!(Snapshot::new(self.snapshot.language(), &text, &Context::default()).specification.is_some(), "{text}");
        text
    }
}

fn lost(language: Language, text: &str) -> Explained {
    Explained::new(language, text, Player::Environment)
}

fn won(lines: &str) -> Explained {
    Explained::new(Language::Ltl, &format!(".inputs a b\n.outputs x y\n{lines}"), Player::System)
}

fn tlsf(semantics: &str, sections: &str) -> String {
    format!(
        "INFO {{ TITLE: \"t\" DESCRIPTION: \"d\" SEMANTICS: {semantics} TARGET: Mealy }}\n\
         MAIN {{ INPUTS {{ a; }} OUTPUTS {{ x; }} {sections} }}"
    )
}

#[test]
fn a_conflict_names_its_instances_and_links_its_members() {
    let it = lost(Language::Tlsf, ARBITER);
    assert_eq!(it.marked(Code::UnrealizableCore), ["G !(g[0] && g[2])", "(r[i] -> X g[i])"]);
    let [mutex, response] = &it.diagnostics[..] else { panic!() };
    assert_eq!(
        response.message,
        "one of 3 guarantees that cannot be met together (for i = 0 and i = 2): the environment can defeat them"
    );
    assert_eq!((mutex.related[0].span, response.related[0].span), (response.span, mutex.span));
    assert_eq!(mutex.related[0].label, "also in the conflict (for i = 0 and i = 2)");
    assert!(response.advice.as_ref().unwrap().starts_with("the environment wins this play"));
}

#[test]
fn a_long_list_of_instances_is_cut() {
    let text = ARBITER.replace("n = 3", "n = 9").replace("!(g[0] && g[2])", "||[0 <= i < n] !g[i]");
    let text = text.replace("&&[0 <= i < n] G F (r[i] -> g[i]);", "").replace("G &&[0 <= i < n]", "&&[0 <= i < n] G");
    let it = lost(Language::Tlsf, &text);
    assert!(it.diagnostics[1].message.contains("(for i = 0, i = 1, i = 2, i = 3, i = 4 and 4 more)"));
}

#[test]
fn a_conflict_inside_a_function_is_linked_from_its_call() {
    let definitions = "} DEFINITIONS { apart(b) = &&[0 <= k < SIZEOF b - 1] !(b[k] && b[k + 1]); } }";
    let it = lost(Language::Tlsf, &ARBITER.replace("} }", definitions).replace("!(g[0] && g[2])", "apart(g)"));
    let call = it.diagnostics.iter().find(|diagnostic| diagnostic.message.contains("(for k = ")).unwrap();
    assert_eq!(&it.snapshot.source()[call.related.last().unwrap().span.range()], "!(b[k] && b[k + 1])");
}

#[test]
fn a_contradiction_is_told_from_a_defeat() {
    let message = |lines| lost(Language::Ltl, &format!(".inputs a\n.outputs x\n{lines}")).diagnostics.remove(0).message;
    assert!(message("G x\nF !x").ends_with("they contradict each other"));
    assert!(message("assume G F a\nG (a -> x)\nG !x").ends_with("they contradict the assumptions"));
    assert_eq!(message("G (x <-> X a)"), "this guarantee cannot be met: the environment can defeat it");
}

#[test]
fn a_conflict_that_was_cut_short_says_so() {
    let it = lost(Language::Tlsf, ARBITER);
    let members = (0..5).map(|property| Member { property, conjuncts: Vec::new() }).collect();
    let conflict = Some(Conflict { members, is_minimal: false, cause: None });
    let found = diagnostics(&it.snapshot, &Explanation { conflict, ..Explanation::default() });
    assert_eq!(found.iter().filter(|diagnostic| diagnostic.message.ends_with("may not be minimal")).count(), 3);
}

#[test]
fn a_play_is_a_table_with_its_loop() {
    let mut it = lost(Language::Ltl, ".inputs ask\n.outputs g\nG (ask -> X g)\nG (g -> X !g)");
    it.explanation.repairs.clear();
    let play = it.explanation.play.as_mut().unwrap();
    play.steps = [[true, false], [true, true], [true, false]].map(Vec::from).into();
    (play.ending, play.breach.step) = (Ending::Loop(1), Some(2));
    let table = "the environment wins this play, in which this guarantee breaks at step 2:\n  \
                 step  0 1 2\n  ask   1 1 1\n  g     0 1 0\nsteps 1 to 2 repeat for ever";
    assert_eq!(diagnostics(&it.snapshot, &it.explanation)[0].advice.as_deref(), Some(table));

    let long = lost(Language::Ltl, ".inputs a\n.outputs x\nX[40] (a && x)").advice();
    assert!(long.contains("breaks at step 40") && long.contains(" 11 … ") && long.contains(" 40"), "{long}");
    assert!(lost(Language::Tlsf, &tlsf("Mealy,Finite", "GUARANTEE { F (a && x); }")).advice().contains("word ends"));
}

#[test]
fn another_semantics_is_named_if_it_would_do() {
    let copy = lost(Language::Tlsf, &tlsf("Moore", "ASSERT { a <-> x; }"));
    assert!(copy.advice().contains("realizable under Mealy"));
    let strict = lost(Language::Tlsf, &tlsf("Mealy,Strict", "ASSUME { G a; } ASSERT { a && x; }"));
    assert!(strict.advice().contains("realizable without Strict"));
    assert!(strict.fixed("Assume at every step a").contains("REQUIRE { a; } ASSERT"));
    assert!(!lost(Language::Tlsf, ARBITER).advice().contains("would be"));
}

#[test]
fn a_repair_makes_its_section_or_joins_it() {
    let title = "Assume G !(r[0] && r[2])";
    let made = "  ASSUME {\n    G !(r[0] && r[2]);\n  }\n  GUARANTEE {";
    assert_eq!(lost(Language::Tlsf, ARBITER).fixed(title), ARBITER.replace("  GUARANTEE {", made));
    let before = ARBITER.replace("  GUARANTEE {", "  ASSUMPTIONS {\n    G F r[1] // no semicolon\n  }\n  GUARANTEE {");
    let after = before.replace(" // no semicolon\n", "; // no semicolon\n    G !(r[0] && r[2]);\n");
    assert_eq!(lost(Language::Tlsf, &before).fixed(title), after);
}

#[test]
fn a_repair_for_every_bit_is_one_big_operator() {
    let text = ARBITER.replace("G !(g[0] && g[2])", "&&[0 <= i < n] &&[i < j < n] G !(g[i] && g[j])");
    lost(Language::Tlsf, &text).fixed("Assume &&[0 <= i < SIZEOF r] &&[i < j < SIZEOF r] (G !(r[i] && r[j]))");
    let text =
        ARBITER.replace("G !(g[0] && g[2])", "&&[0 <= k < n] G F (g[k] && !r[k])").replace("n = 3", "n = 3; i = 0");
    // Under `G F !r[j]` the guarantee `G F (r[i] -> g[i])` would be vacuous, so that repair needs a file without it.
    let text = text.replace("&&[0 <= i < n] G F (r[i] -> g[i]);", "");
    lost(Language::Tlsf, &text.replace("<= i <", "<= m <").replace("[i]", "[m]")).diagnostics[0]
        .fixes
        .iter()
        .find(|fix| fix.title.starts_with("Assume &&[0 <= j < SIZEOF r] (") && fix.title.contains("r[j]"))
        .unwrap();
}

#[test]
fn a_repair_speaks_the_language_of_its_file() {
    let pump = ".inputs low \"Dry é\"\n.outputs pump\nG (\"Dry é\" -> !pump)\nG (low -> F pump)";
    let (title, line) = ("Assume G F !\"Dry é\"", "assume G F !\"Dry é\"");
    assert_eq!(lost(Language::Ltl, pump).fixed(title), pump.replacen("G (", &format!("{line}\nG ("), 1));
    let pump = format!("{pump}\nassume F low # at last");
    assert_eq!(lost(Language::Ltl, &pump).fixed(title), format!("{pump}\n{line}"));
    let pump = pump.replace("# at last", "/* at\nlast */");
    assert_eq!(lost(Language::Ltl, &pump).fixed(title), format!("{pump}\n{line}"));

    for (before, after) in [
        ("", r#""assumptions": ["G F a"], "#),
        (r#""assumptions": [], "#, r#""assumptions": ["G F a"], "#),
        (
            r#""x": {"assumptions": []}, "assumptions": ["a"], "#,
            r#""x": {"assumptions": []}, "assumptions": ["G F a", "a"], "#,
        ),
    ] {
        let file = |list| {
            format!(r#"{{"semantics": "mealy", "inputs": ["a"], "outputs": [], {list}"guarantees": ["G F a"]}}"#)
        };
        assert_eq!(lost(Language::Bosy, &file(before)).fixed("Assume G F a"), file(after));
    }
}

#[test]
fn only_initially_excuses_a_preset() {
    let it = lost(Language::Tlsf, &tlsf("Mealy", "PRESET { x && !a; }"));
    assert!(it.fixed("Assume initially !a").contains("INITIALLY { !a; } PRESET"));
}

#[test]
fn no_repair_is_one_that_the_system_can_break() {
    let it = lost(Language::Ltl, ".inputs a\n.outputs x\nassume G (x -> X !a)\nG F (a && X x)\nG F x\nF G x");
    assert!(it.diagnostics.iter().all(|diagnostic| diagnostic.fixes.is_empty()), "{:#?}", it.diagnostics);
}

#[test]
fn hollow_wins_are_marked_at_their_assumptions() {
    let it = won("assume G F b\nassume G a\nassume F !a\nG (x <-> X b)");
    assert_eq!((it.marked(Code::ContradictoryAssumptions), it.diagnostics.len()), (vec!["G a", "F !a"], 2));
    let it = won("assume G F b\nassume G (x -> X a)\nassume G (y -> X !a)\nG (x <-> X b)");
    assert_eq!(it.marked(Code::BreakableAssumption), ["G (x -> X a)", "G (y -> X !a)"]);
    let it = won("assume G (a -> (a U x))\nassume G (b -> (b W y))\nG (a -> F x)");
    assert_eq!(it.marked(Code::BreakableAssumption), ["G (a -> (a U x))"]);
    assert_eq!(won("assume G (x -> X a)\nG (b -> F x)\nG (a -> y)").diagnostics, []);
}

#[test]
fn the_premise_of_a_single_formula_counts_as_an_assumption() {
    let formula = "(G F a && G (x -> X !a)) -> G (y <-> X b)";
    assert_eq!(won(formula).marked(Code::BreakableAssumption), [formula]);
    assert_eq!(won("G F a -> G F (a && x)").diagnostics, []);
    let it = lost(Language::Ltl, ".inputs a b\n.outputs x\n(G F a && G (a -> X !a)) -> G (x <-> X b)");
    let titles: Vec<_> = it.diagnostics[0].fixes.iter().map(|fix| &fix.title).collect();
    assert!(!titles.is_empty() && titles.iter().all(|title| title.contains('b')), "{titles:?}");
}

#[test]
fn nothing_is_unnecessary_on_account_of_a_breakable_assumption() {
    assert_eq!(won("assume G (a -> (a U x))\nG (a -> F x)").diagnostics.len(), 1);
}

#[test]
fn no_repair_waits_on_the_system_that_moves_second() {
    let it = lost(Language::Tlsf, &tlsf("Mealy", "PRESET { !x; } ASSERT { a -> x; }"));
    let titles: Vec<_> = it.diagnostics[0].fixes.iter().map(|fix| &fix.title).collect();
    assert!(!titles.is_empty() && titles.iter().all(|title| !title.contains("x W")), "{titles:?}");
}

#[test]
fn a_conflict_too_deep_to_split_marks_its_whole_property() {
    let property = format!("G (x && y && {}(!x && z))", "X ".repeat(17));
    let it = lost(Language::Ltl, &format!(".inputs a\n.outputs x y z\n{property}"));
    assert_eq!(it.marked(Code::UnrealizableCore), [property]);
}

#[test]
fn a_dead_trigger_is_linked_to_what_kills_it() {
    let it = won("assume G !(a && b)\nG ((a -> x) && (a && b -> y))\nG (b -> false || !b -> !x)\nG (y -> false)");
    assert_eq!(it.marked(Code::DeadTrigger), ["(a && b -> y)"]);
    assert_eq!(&it.snapshot.source()[it.diagnostics[0].related[0].span.range()], "G !(a && b)");
}

#[test]
fn unnecessary_guarantees_can_all_go_together() {
    let it = won("G (a -> x)\nG (!x -> !a)\nG (a -> F x)\nG F y\n");
    assert_eq!(it.marked(Code::UnnecessaryGuarantee), ["G (!x -> !a)", "G (a -> F x)"]);
    assert!(it.fixed("Remove this guarantee").ends_with("G (a -> x)\nG (a -> F x)\nG F y\n"));

    // One instance of the last entry is implied, but the others are not.
    let text = ARBITER.replace("G !(g[0] && g[2])", "G g[0]").replace("G &&[0 <= i < n]", "&&[0 <= i < n] G");
    let it = Explained::new(Language::Tlsf, &text, Player::System);
    assert!(!it.marked(Code::UnnecessaryGuarantee).concat().contains('X'));
    assert!(it.explanation.unnecessary.contains(&4));
}

#[test]
fn a_guarantee_that_other_parameter_values_may_need_has_no_fix() {
    let text = "INFO { TITLE: \"t\" DESCRIPTION: \"d\" SEMANTICS: Mealy TARGET: Mealy }
        GLOBAL { PARAMETERS { n = 1; } }
        MAIN { INPUTS { r[WIDTH]; } OUTPUTS { g[WIDTH]; } ASSERT { r[0] -> g[0]; &&[0 <= i < SIZEOF r] (r[i] -> F g[i]); } }";
    let explain_with_width = |width| Explained::new(Language::Tlsf, &text.replace("WIDTH", width), Player::System);
    let parametric = explain_with_width("n");
    assert_eq!(parametric.diagnostics[0].message, "the other properties imply this guarantee with n = 1");
    assert!(parametric.diagnostics.iter().all(|diagnostic| diagnostic.fixes.is_empty()));
    assert_eq!(explain_with_width("1").list_fix_titles(), ["Remove this guarantee"]);
}

fn explain_unrealizable(lines: &str) -> Explained {
    lost(Language::Ltl, &format!(".inputs a b\n.outputs x y\n{lines}"))
}

#[test]
fn no_repair_lets_the_system_falsify_a_premise() {
    for guarantee in
        ["G (x -> X !a) -> G b", "!G (x -> X !a) || G b", "F y -> (G (x -> X !a) -> G b)", "X (G (x -> X !a) -> G b)"]
    {
        let it = explain_unrealizable(&format!("G F y\n{guarantee}"));
        let titles = it.list_fix_titles();
        assert!(!titles.is_empty() && titles.iter().all(|title| title.contains('b')), "{guarantee}: {titles:?}");
    }
    // The system controls this premise, and only `a` keeps it from falsifying that.
    let it = explain_unrealizable("G (a -> x)\nG F x -> G b");
    let titles = it.list_fix_titles();
    assert!(!titles.is_empty() && titles.iter().all(|title| title.contains('b')), "{titles:?}");
}

#[test]
fn no_repair_falsifies_a_premise_or_a_trigger() {
    for lines in ["G !(x && y)\n(b && G F a) -> G (a -> x && y)", "G !y\nG (a -> F y)", "G !y\na -> X y"] {
        assert_eq!(explain_unrealizable(lines).list_fix_titles(), [""; 0], "{lines}");
    }
}

#[test]
fn no_repair_makes_the_environment_predict_an_output() {
    let it = lost(Language::Tlsf, &tlsf("Mealy", "ASSERT { a && !Y a -> G[0:2] !x && X[3] x; }"));
    let titles = it.list_fix_titles();
    assert!(titles.contains(&"Assume G ((a && !x) -> X a)"), "{titles:?}");
    assert!(titles.iter().all(|title| !title.contains("X x") && !title.contains("X !x")), "{titles:?}");
}

#[test]
fn no_repair_lets_the_system_break_an_existing_assumption() {
    // Under `G (b -> X !a)` the environment could raise `b`, and the system would then answer with `y`.
    let guarantees = "G (b -> X x)\nG (a -> !x)";
    let is_offered = |lines: &str| explain_unrealizable(lines).list_fix_titles().contains(&"Assume G (b -> X !a)");
    assert!(is_offered(guarantees));
    assert!(!is_offered(&format!("assume G (y -> X a)\n{guarantees}")));
}

#[test]
fn a_trigger_that_the_system_controls_does_not_exclude_a_repair() {
    let it = explain_unrealizable("G (x && y -> false)\nG (a && !x -> false)\nG (b -> y)");
    assert!(it.list_fix_titles().contains(&"Assume G !(a && b)"), "{:?}", it.list_fix_titles());
}

#[test]
fn the_simplest_repair_comes_first() {
    assert_eq!(explain_unrealizable("G (a -> F x)\nG (b -> !x)").list_fix_titles()[0], "Assume G F !b");
}
