use ltlsp_logic::{Ltl, Section};
use ltlsp_patterns::{Shape, Table, Token};
use ltlsp_spec::Context;
use ltlsp_syntax::Language::{self, Ltl as Lines, Tlsf};

use super::{Item, Kind, Occasion, Part, completions};
use crate::Snapshot;

const INFO: &str = "INFO { TITLE: \"a { title\" DESCRIPTION: \"\" SEMANTICS: Mealy TARGET: Mealy }\n";
const LISTS: &str = ".inputs req cancel\n.outputs grant busy\n";

fn plain(sections: &str) -> String {
    format!("{INFO}MAIN {{\n INPUTS {{ req; cancel; }}\n OUTPUTS {{ grant; busy; }}\n{sections}\n}}\n")
}

fn buses(sections: &str) -> String {
    let global = "GLOBAL { PARAMETERS { n = 3; } DEFINITIONS { enum Mode = Idle: 0 Busy: 1; enum Dir = Up: 0 Down: 1; \
                  both(a, b) = a && b; } }";
    format!("{INFO}{global}\nMAIN {{\n INPUTS {{ r[n]; Mode mode; }}\n OUTPUTS {{ g[n]; done; }}\n{sections}\n}}\n")
}

/// Each item at the `‸`, with the text that choosing it leaves.
fn offered(language: Language, marked: &str, occasion: Occasion) -> Vec<(Item, String)> {
    let (offset, text) = (marked.find('‸').unwrap(), marked.replace('‸', ""));
    let found = completions(&Snapshot::new(language, &text, &Context::default()), offset, occasion);
    let chosen = |item: &Item| {
        format!("{}{}{}", &text[..found.span.start], item.text(), &text[found.span.end + item.suffix_length..])
    };
    found.items.iter().map(|item| (item.clone(), chosen(item))).collect()
}

fn items(language: Language, marked: &str) -> Vec<Item> {
    offered(language, marked, Occasion::Request).into_iter().map(|pair| pair.0).collect()
}

fn patterns(language: Language, marked: &str) -> Vec<Item> {
    items(language, marked).into_iter().filter(|item| item.kind == Kind::Pattern).collect()
}

fn labels(items: &[Item]) -> Vec<&str> {
    items.iter().map(|item| item.label.as_str()).collect()
}

/// The labels of all but the patterns.
fn words(language: Language, marked: &str) -> String {
    let items: Vec<_> = items(language, marked).into_iter().filter(|item| item.kind != Kind::Pattern).collect();
    labels(&items).join(" ")
}

#[track_caller]
fn has(items: &[Item], label: &str) -> Item {
    items.iter().find(|item| item.label == label).unwrap_or_else(|| panic!("{label} in {:#?}", labels(items))).clone()
}

#[track_caller]
fn valid(language: Language, text: &str) -> ltlsp_spec::Specification {
    let snapshot = Snapshot::new(language, text, &Context::default());
    snapshot.specification.unwrap_or_else(|| panic!("{text}\n{:?}", snapshot.diagnostics))
}

#[test]
fn a_pattern_has_a_name_a_sentence_its_usage_and_stops() {
    let item = has(&patterns(Tlsf, &plain("GUARANTEE { ‸ }"))[..3], "G (req -> F grant)");
    assert_eq!((item.detail.as_str(), item.text().as_str()), ("response", "G (req -> F grant);"));
    let english = "Whenever req is high, then at that step or a later one grant is high.\n\nSYNTCOMP uses it ";
    assert!(item.documentation.starts_with(english), "{}", item.documentation);
    let stops: Vec<_> = item.parts.into_iter().filter(|part| matches!(part, Part::Stop(..))).collect();
    assert_eq!(stops, [Part::Stop(1, "req".into()), Part::Stop(2, "grant".into())]);
}

#[test]
fn patterns_fit_their_section() {
    has(&patterns(Tlsf, &plain("ASSUME { ‸ }"))[..3], "G F !req");
    has(&patterns(Lines, &format!("{LISTS}assume ‸"))[..3], "G F !req");
    for (section, wanted) in [("ASSERT", "req -> F grant"), ("INVARIANTS", "!(grant && busy)"), ("REQUIRE", "F !req")] {
        let found = patterns(Tlsf, &plain(&format!("{section} {{ ‸ }}")));
        has(&found[..3], wanted);
        assert!(found.iter().all(|item| !item.label.starts_with("G (")), "{:?}", labels(&found));
    }
    for (section, first) in [("INITIALLY", "!req"), ("PRESET", "!grant")] {
        let found = patterns(Tlsf, &plain(&format!("{section} {{ ‸ }}")));
        assert_eq!(found[0].label, first);
        assert!(found.iter().all(|item| !item.label.contains(['G', 'F', 'X', 'U', 'W', 'R'])), "{:?}", labels(&found));
    }
}

#[test]
fn what_is_typed_is_continued() {
    for (typed, ending) in [
        ("G (req ->‸", " F grant);"),
        ("G(req -> ‸", "F grant);"),
        ("G (cancel -> X‸", "X grant);"),
        ("G (req -> ‸)", "F grant);"),
        ("G (req -> ‸);", "F grant"),
        ("G (req -> ‸;", "F grant)"),
        ("G (req -> F(‸", "grant));"),
        ("G (req && !busy -> ‸", "F grant);"),
        ("G (busy -> ‸", "X grant);"),
        ("G ((req || cancel) /* either */\n  -> ‸", "F grant);"),
        ("G (req‸", "req -> F grant);"),
    ] {
        let found = patterns(Tlsf, &plain(&format!("GUARANTEE {{\n{typed}\n}}")));
        assert!(found.iter().take(5).any(|item| item.text() == ending), "{typed}: {:#?}", labels(&found));
    }
    has(&patterns(Lines, &format!("{LISTS}[](req & !cancel => ‸\nGFbusy"))[..5], "G (req && !cancel -> F grant)");
    has(&patterns(Lines, &format!("{LISTS}G (req -> ‸"))[..10], "G (req -> X grant)");
    has(&patterns(Lines, &format!("{LISTS}GFreq ‸")), "G F req -> G F grant");
    assert_eq!(patterns(Tlsf, &plain("GUARANTEE { G (req -> ‸ F grant); }")), []);
}

#[test]
fn the_file_decides_what_comes_first_and_which_signals_fill_it() {
    let lists = ".inputs r1 r2 r3\n.outputs g1 g2 g3\n";
    let fresh = patterns(Lines, &format!("{lists}G (r2 -> ‸"));
    assert_eq!(fresh[0].label, "G (r2 -> F g2)");
    let habit = patterns(Lines, &format!("{lists}G (r1 -> X X X !g1)\nG (r2 -> X X X !g2)\n‸"));
    assert_eq!(habit[0].label, "G (r3 -> X X X !g3)");
    let narrow = patterns(Lines, ".inputs a\n.outputs b\n‸");
    assert!(narrow.iter().all(|item| item.detail != "mutual exclusion"), "{:?}", labels(&narrow));
}

#[test]
fn what_the_file_says_already_is_offered_last() {
    for (language, marked, said) in [
        (Lines, ".inputs a\n.outputs b\nG (a -> F b)\n‸".into(), "G (a -> F b)"),
        (Tlsf, buses("ASSERT { &&[0 <= i < n] (r[i] -> F g[i]); ‸ }"), "&&[0 <= i < n] (r[i] -> F g[i])"),
    ] {
        let found = patterns(language, &marked);
        has(&found[12..], said);
    }
}

#[test]
fn names_find_patterns() {
    for (word, label) in [("mutex", "G !(grant && busy)"), ("Respo", "G (req -> F grant)"), ("fair", "G F grant")] {
        let found = items(Lines, &format!("{LISTS}{word}‸"));
        assert_eq!(found[0].label, label);
        assert!(found.iter().all(|item| item.found_by.as_ref().unwrap().starts_with(&word.to_lowercase())));
    }
    assert_eq!(labels(&items(Lines, ".inputs a\nprece‸"))[..2], ["a R !output1", "!output1 W a"]);
}

#[test]
fn buses_get_forms_over_all_their_bits() {
    let found = patterns(Tlsf, &buses("ASSERT { ‸ }"));
    has(&found[..3], "&&[0 <= i < n] (r[i] -> F g[i])");
    has(&found[..3], "&&[0 <= i < n] &&[i < j < n] !(g[i] && g[j])");
    has(&found, "r[0] -> F g[0]");
    has(&found, "||[0 <= i < n] g[i]");
    has(&patterns(Tlsf, &buses("GUARANTEE { least‸ }")), "G ||[0 <= i < n] g[i]");
    let taken = buses("GUARANTEE { resp‸ }").replace("done", "i").replace("[n]", "[n + 1]");
    assert_eq!(patterns(Tlsf, &taken)[0].text(), "&&[0 <= j < n + 1] G (r[j] -> F g[j]);");
    for (typed, ending) in [("&&[0 <= k < n] ‸", "(r[k] -> F g[k]);"), ("&&[0<=k<n] (r[k] -> ‸", "F g[k]);")] {
        let found = patterns(Tlsf, &buses(&format!("ASSERT {{ {typed} }}")));
        assert!(found.iter().take(3).any(|item| item.text() == ending), "{typed}: {:#?}", labels(&found));
    }
    has(&patterns(Tlsf, &buses("ASSERT { r[1] -> ‸ }"))[..3], "r[1] -> F g[1]");
}

#[test]
fn every_offered_pattern_leaves_a_valid_file_that_says_what_its_label_does() {
    let mut texts = Vec::new();
    for typed in ["", "G ", "G (", "(", "! (", "G (A -> ", "G (A && !B -> X (", "G ((A) ", "A ", "G F A ", "(A || B) "]
    {
        let named = |a, b| typed.replace('A', a).replace('B', b);
        for start in ["", "assume "] {
            let lists = ".inputs Go \"a b\"\n.outputs U \"${1:x}\"\n";
            texts.push((Lines, format!("{lists}{start}«{}‸»\n", named("\"a b\"", "\"U\"")).replace(" U ", " \"U\" ")));
        }
        for section in ["PRESET", "REQUIRE", "ASSERT", "ASSUME", "GUARANTEE"] {
            texts.push((Tlsf, buses(&format!("{section} {{ «{}‸» }}", named("mode == Busy", "both(g[1], done)")))));
        }
    }
    let mut checked = 0;
    for (language, text) in texts {
        let (before, after) = (text.split('«').next().unwrap(), text.split('»').nth(1).unwrap());
        for (item, chosen) in offered(language, &text.replace(['«', '»'], ""), Occasion::Request) {
            if item.kind == Kind::Pattern {
                let labelled = format!("{before}{}{}{after}", item.label, if language == Tlsf { ";" } else { "" });
                assert_eq!(valid(language, &chosen).problem, valid(language, &labelled).problem, "{chosen}");
                checked += 1;
            }
        }
    }
    assert!(checked > 500, "{checked}");
}

#[test]
fn every_mined_spelling_means_its_shape_in_both_languages() {
    let table = Table::syntcomp();
    let sides = [ltlsp_logic::Player::Environment, ltlsp_logic::Player::System];
    let shapes: Vec<&Shape> =
        sides.into_iter().flat_map(|side| table.patterns(side)).flat_map(|it| &it.spellings).collect();
    let names = |stem| Vec::from_iter((0..25).map(|number| format!("{stem}{number}")));
    let lines: Vec<_> = shapes.iter().map(|shape| shape.to_string()).collect();
    let ports = format!("INPUTS {{ {}; }} OUTPUTS {{ {}; }}", names('i').join(";"), names('o').join(";"));
    // Under `X`, a conjunction stays one property.
    let entries = |end| lines.iter().map(|line| format!("X ({line}){end}\n")).collect::<String>();
    let tlsf = format!("{INFO}MAIN {{ {ports} GUARANTEE {{ {} }} }}", entries(";"));
    let ltl = format!(".inputs {}\n.outputs {}\n{}", names('i').join(" "), names('o').join(" "), entries(""));
    for problem in [valid(Tlsf, &tlsf).problem, valid(Lines, &ltl).problem] {
        assert_eq!(problem.properties().len(), shapes.len());
        for (property, &shape) in problem.properties().iter().zip(&shapes) {
            let body: Ltl = problem.formulas()[property.formula].operands()[0];
            assert_eq!((property.section, &Shape::of(&problem, body).unwrap().0), (Section::Guarantee, shape));
        }
    }
    assert!(shapes.len() > 500 && shapes.iter().any(|shape| shape.tokens().contains(&Token::Or)));
}

#[test]
fn declared_names_are_offered_where_they_belong() {
    assert_eq!(words(Tlsf, &buses("ASSERT { mode == ‸ }")), "Idle Busy");
    assert_eq!(words(Tlsf, &buses("ASSERT { &&[0 <= i < n] (r[‸ }")), "i n both SIZEOF SIZE MIN MAX");
    assert_eq!(words(Tlsf, &buses("ASSERT { r[0] -> do‸ }")), "done");
    assert_eq!(words(Tlsf, &buses("OUTPUTS { ‸ }")), "Mode Dir");
    assert_eq!(words(Tlsf, &buses("").replace("a && b", "a && ‸")).split(' ').take(2).collect::<Vec<_>>(), ["b", "a"]);
    let call = has(&items(Tlsf, &buses("ASSERT { bo‸ }")), "both");
    assert_eq!((call.detail.as_str(), &call.parts[1]), ("both(a, b)", &Part::Stop(1, "a".into())));
    assert_eq!(has(&items(Tlsf, &buses("ASSERT { ‸ }")), "g").detail, "output bus of width 3");
    assert_eq!(has(&items(Tlsf, &buses("ASSERT { ‸ }")), "n").detail, "parameter, 3");
    assert_eq!(words(Lines, ".inputs \"Grand\"\nG gr‸"), "\"Grand\"");
    for typed in ["\"Gr‸", "\"Gr‸\""] {
        let text = format!(".inputs \"Grand\"\n.outputs b\nG {typed}");
        assert_eq!(offered(Lines, &text, Occasion::Request)[0].1, ".inputs \"Grand\"\n.outputs b\nG \"Grand\"");
    }
}

#[test]
fn keywords_and_missing_sections_are_offered() {
    assert_eq!(words(Tlsf, &plain("ASSERT { } ‸")), "INITIALLY PRESET REQUIRE ASSUME GUARANTEE");
    assert_eq!(words(Tlsf, &plain("inv‸")), "INVARIANTS");
    assert_eq!(words(Tlsf, &format!("{}‸", plain(""))), "GLOBAL");
    assert_eq!(words(Tlsf, "GLOBAL { ‸"), "PARAMETERS DEFINITIONS");
    assert_eq!(words(Tlsf, "GLOBAL { DEFINITIONS { s = {1, 2}; ‸"), "enum");
    assert_eq!(words(Tlsf, "INFO { TITLE: \"TAGS\"\n ‸\n TARGET: Mealy }"), "DESCRIPTION SEMANTICS TAGS");
    assert_eq!(words(Tlsf, "INFO { SEMANTICS: ‸ }"), "Mealy Moore");
    assert_eq!(words(Tlsf, "INFO { SEMANTICS: Moore,‸ }"), "Strict Finite");
    assert!(words(Tlsf, &plain("ASSERT { req ‸ }")).ends_with("U W R S T IN"));
    assert_eq!(words(Lines, ".inputs a\n.‸"), ".inputs .outputs");
    assert_eq!(words(Lines, ".inputs a\nass‸"), "assume");
}

#[test]
fn the_skeleton_is_a_valid_file() {
    for (language, marked) in [(Tlsf, "‸"), (Tlsf, "// mine\nIN‸"), (Lines, "‸"), (Lines, "skel‸")] {
        let (item, text) = offered(language, marked, Occasion::Request).remove(0);
        assert_eq!(item.label, "skeleton");
        assert_eq!(valid(language, &text).problem.signals().len(), 2);
    }
}

#[test]
fn the_skeleton_is_valid_after_each_stop_is_filled_in() {
    let tlsf = ["Arbiter", "Two clients", "Moore,Strict", "Moore"];
    for (language, values) in [
        (Tlsf, [&tlsf[..], &["r[2]; cancel", "g[2]"]].concat()),
        (Tlsf, [&tlsf[..], &["r[2]; cancel;", "g[2];"]].concat()),
        (Lines, vec!["r0 r1 cancel", "g0 g1"]),
    ] {
        let skeleton = items(language, "‸").remove(0);
        let fill = |count: usize| -> String {
            let texts = skeleton.parts.iter().map(|part| match part {
                Part::Stop(number, _) if (1..=count).contains(number) => values[number - 1],
                Part::Text(text) | Part::Stop(_, text) => text,
            });
            texts.collect()
        };
        (0..values.len()).for_each(|count| drop(valid(language, &fill(count))));
        assert_eq!(valid(language, &fill(values.len())).problem.signals().len(), 5);
    }
    assert_eq!(words(Tlsf, "INFO { SEMANTICS: Moor‸ }"), "Moore");
    assert_eq!(words(Tlsf, "INFO { SEMANTICS: Moore‸ }"), "");
}

#[test]
fn a_pattern_inside_closed_parentheses_completes_the_entry() {
    for (typed, expected) in [
        ("G (req -> ‸)", "G (req -> F grant);"),
        ("G (req -> F (‸ ) ) // note", "G (req -> F (grant)); // note"),
        ("G (req -> ‸); G busy;", "G (req -> F grant); G busy;"),
        ("G (req -> ‸ /* note */)", "G (req -> F grant /* note */)"),
    ] {
        let [marked, expected] = [typed, expected].map(|entry| plain(&format!("GUARANTEE {{\n{entry}\n}}")));
        let results: Vec<_> = offered(Tlsf, &marked, Occasion::Request).into_iter().map(|pair| pair.1).collect();
        assert!(results.contains(&expected), "{typed}: {:#?}", &results[..3]);
    }
}

#[test]
fn comments_strings_and_most_spaces_are_left_alone() {
    for marked in [plain("ASSERT { // re‸\n}"), plain("ASSERT { /* ‸ */ }"), "INFO { TITLE: \"a ‸\" }".into()] {
        assert_eq!(items(Tlsf, &marked), []);
    }
    assert_eq!(items(Lines, &format!("{LISTS}# ‸")), []);
    assert_ne!(items(Tlsf, &plain("ASSERT { /* } */‸ }")), []);
    for (typed, is_welcome) in [("G (req -> ‸", true), ("G (‸", true), ("G ‸", false), ("req ->\n  ‸", false)] {
        let found = offered(Tlsf, &plain(&format!("GUARANTEE {{ {typed} }}")), Occasion::Trigger);
        assert_eq!(!found.is_empty(), is_welcome, "{typed}");
    }
}

#[test]
fn a_file_as_people_save_it_gets_the_same_items() {
    for (language, clean) in [(Tlsf, plain("GUARANTEE {\n G (req -> ‸\n}")), (Lines, format!("{LISTS}G (req -> ‸\n"))]
    {
        let saved = format!("\u{feff}// é 🙂\n{clean}").replace('\n', "\r\n");
        assert_eq!(items(language, &saved), items(language, &clean));
    }
}

#[test]
fn every_place_of_every_prefix_has_an_answer() {
    let tlsf = buses("ASSERT { &&[i IN {0, 1}] (é(r[i]) -> ((X[2] \"\\é\" /* é */ g[i] U mode == Idle))); }");
    let lines = "\u{feff}.inputs é \"a\\\"é\"\nassume GFé # é\n[]((((\"a\\\"é\" ^ é) => X[2] 1)))".to_owned();
    for (language, text) in [(Tlsf, tlsf), (Lines, lines)] {
        let whole = Snapshot::new(language, &text, &Context::default());
        for offset in (0..=text.len()).filter(|&offset| text.is_char_boundary(offset)) {
            for snapshot in [&whole, &Snapshot::new(language, &text[..offset], &Context::default())] {
                let found = completions(snapshot, offset, Occasion::Request);
                assert!(found.items.is_empty() || found.span.end == offset && text.is_char_boundary(found.span.start));
            }
        }
    }
}

#[test]
fn an_item_of_several_lines_has_the_line_ends_of_the_file() {
    let marked = format!("{INFO}MAIN {{ // é\n ‸\n}}\n");
    let results = |marked: &str| offered(Tlsf, marked, Occasion::Request).into_iter().map(|pair| pair.1);
    assert!(items(Tlsf, &marked).iter().any(|item| item.text().contains('\n')));
    for end in ["\r\n", "\r"] {
        assert!(results(&marked.replace('\n', end)).eq(results(&marked).map(|text| text.replace('\n', end))));
    }
}
