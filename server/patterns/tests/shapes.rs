//! Splitting, recognising and counting shapes.

use ltlsp_logic::{Player, Problem, Section};
use ltlsp_patterns::{Context, Ranking, Shape, Statement, Table, Typed, recognise, statements, suggest};
use ltlsp_syntax::{Document, Language};

fn problem(lines: &str) -> Problem {
    let syntax = Document::new(Language::Ltl, format!(".inputs a b c\n.outputs x y z\n{lines}")).parse();
    ltlsp_spec::analyse(&syntax, &ltlsp_spec::Context::default()).specification.unwrap().problem
}

/// With a `source`, all properties come from one place.
fn split(lines: &str, source: Option<u8>) -> Vec<Statement> {
    let problem = problem(lines);
    statements(&problem, problem.properties().iter().map(|&property| (property, source))).collect()
}

fn shapes(lines: &str, source: Option<u8>) -> Vec<String> {
    let show =
        |it: Statement| format!("{:?} {}", it.section, it.shape.map_or("none".into(), |shape| shape.to_string()));
    split(lines, source).into_iter().map(show).collect()
}

fn described(line: &str) -> Option<String> {
    let problem = problem(line);
    let found = recognise(&problem, problem.properties()[0], |signal| problem.name(signal).into())?;
    Some(format!("{}: {}", found.name, found.english))
}

#[test]
fn conjunctions_and_contracts_are_split() {
    let expected = ["Assume G F i0", "Assume !i0", "Guarantee G (i0 -> F o1)", "Guarantee G (o0 || i1)"];
    assert_eq!(shapes("(G F a & !b) -> G ((c -> F y) & G (!!x | a) & true)", None), expected);
    assert_eq!(shapes("G F a -> G F x\na M x", None), ["Guarantee G F i0 -> G F o1", "Guarantee none"]);
}

#[test]
fn copies_from_one_source_count_once() {
    let lines = "G (a & !b -> x)\nG (!b & c -> y)\nG (a & b -> z)\nG F x";
    assert_eq!((shapes(lines, None).len(), shapes(lines, Some(0)).len()), (4, 2));
}

#[test]
fn the_order_of_operands_makes_no_other_shape() {
    let canonical = |text| Shape::parse(text).unwrap().canonical();
    assert_eq!(canonical("G (i0 && !o1 && o2 -> (X o1 <-> o2))"), canonical("G (o0 && !o1 && i2 -> (o0 <-> X o1))"));
    for other in ["G (i0 && i1 -> X o2)", "G (i0 && o1 -> X i0)", "G (X o0 -> i1 && o0)"] {
        assert_ne!(canonical("G (i0 && o1 -> X o1)"), canonical(other));
    }
}

#[test]
fn known_shapes_are_named_and_put_into_english() {
    for (line, expected) in [
        ("G (a & !b -> F x)", "response: Whenever a is high and b is low, then at that step or a later one x is high."),
        ("assume G F !a", "fairness: Again and again, a is low."),
        ("!x W a", "precedence: It does not happen that x is high before a is high."),
        ("G (a -> (X x <-> x))", "stability: Whenever a is high, the next step does not change whether x is high."),
        ("G (x | y & !z)", "at least one: At every step, x is high, or y is high and z is low, or both."),
        (
            "G (x & G !a -> F !x)",
            "conditional response: Whenever x is high and from then on a is low, then at that step or a later one x is low.",
        ),
    ] {
        assert_eq!(described(line).unwrap(), expected);
    }
    assert_eq!(described("F (a U X (x R G b))"), None);
    assert_eq!(described(&format!("{}a", "X ".repeat(100_000))), None);
}

#[test]
fn mutual_exclusion_is_known_in_any_spelling_and_nothing_else_passes_for_it() {
    let expected = "mutual exclusion: At every step, at most one of x, y and z is high.";
    for line in ["G (!x & !y | (!x | !y) & !z)", "G !(x & y | y & z | x & z)"] {
        assert_eq!(described(line).unwrap(), expected);
        assert_eq!(shapes(line, None), ["Guarantee G !(o0 && o1)"]);
    }
    for line in ["G !(x & y & z)", "G !(x & y | y & z)", "G (!x & !y | !y & !z)", "G !(x | y)", "G (x xor y)"] {
        assert!(!described(line).unwrap().contains("at most one"), "{line}");
    }
}

#[test]
fn an_instantiated_shape_is_the_formula_that_it_came_from() {
    let problem = problem("G (y & X (!b & !y) -> X (b R (!y <-> c)))");
    let (formula, mut formulas) = (problem.properties()[0].formula, problem.formulas().clone());
    let (shape, signals) = Shape::of(&problem, formula).unwrap();
    assert_eq!(shape.roles(), [Player::System, Player::Environment, Player::Environment]);
    let arguments: Vec<_> = signals.iter().map(|&signal| formulas.signal(signal)).collect();
    assert_eq!(shape.instantiate(&mut formulas, &arguments), formula);
    assert_eq!(shape.text(&["y", "b", "c"]), "G (y && X (!b && !y) -> X (b R (!y <-> c)))");
}

#[test]
fn the_embedded_table_prints_as_it_is_stored() {
    assert_eq!(Table::syntcomp().to_string(), include_str!("../../../models/patterns.tsv").replace('\r', ""));
}

#[test]
fn a_large_family_wins_by_count_but_not_by_context() {
    let (generated, usual) = (split("G (a -> X X x)\nG (b -> X X y)", None), split("G (a -> F x)", None));
    let marked = split("G (a -> G x)\nF G (x U a)\nF (x R a)", None);
    let mut files = vec![("generated", &generated[..]); 50];
    files.extend([("one", &usual[..]), ("two", &usual), ("three", &marked)]);
    let table = Table::mine(files);
    let typed = Typed::read("G (a ->", |name| (name == "a").then_some(Player::Environment)).unwrap();
    let best = |ranking, neighbours| {
        let context = Context { section: Section::Guarantee, typed: &typed, neighbours, inputs: 3, outputs: 3 };
        suggest(&table, &context, ranking, 1)[0].shape.to_string()
    };
    assert_eq!(best(Ranking::Count, &[]), "G (i0 -> X X o1)");
    assert_eq!(best(Ranking::Context, &[]), "G (i0 -> F o1)");
    assert_eq!(best(Ranking::Context, &marked[1..]), "G (i0 -> G o1)");
}
