//! The smallest parts of properties, the sound part of a broken text, and formulas as source text.

use ltlsp_logic::{Formulas, Section};
use ltlsp_oracle::random::{self, Rng};
use ltlsp_spec::{Context, Notation, Resolution, Specification};
use ltlsp_syntax::{Document, Language};

use crate::printing::assert_equivalent;
use crate::{file, guarantee, problem, specification};

fn conjuncts(text: &str) -> Specification {
    let (syntax, context) = (Document::new(Language::of_text(text), text.to_owned()).parse(), Context::default());
    Resolution::new(&syntax, &context).conjuncts(&syntax, &context).unwrap()
}

/// `formula | source | source in a definition | instance` for each property.
fn listing(found: &Specification, text: &str) -> Vec<String> {
    let line = |(property, origin): (&ltlsp_logic::Property, &ltlsp_spec::Origin)| {
        let formula = found.notation.write(found.problem.formulas(), property.formula);
        let inside = origin.definition.map_or("", |span| &text[span.range()]);
        [&formula, &text[origin.span.range()], inside, &origin.instance()].join(" | ")
    };
    found.problem.properties().iter().zip(&found.origins).map(line).collect()
}

#[test]
fn each_conjunct_knows_its_source_and_instance() {
    let definitions = "apart(x) = &&[0 <= i < 2, i < j < 3] !(x[i] && x[j]);\n\
                       upto(k) = k < 0 : c otherwise : r[k] && upto(k - 1);\n\
                       same(p) = p;";
    let text = guarantee(definitions, "G (a -> X (c && &&[1 <= k < 2] r[k])); G apart(r); upto(1); G same(a U b);");
    assert_eq!(
        listing(&conjuncts(&text), &text),
        [
            "G (a -> X c) | c |  | ",
            "G (a -> X r[1]) | r[k] |  | k = 1",
            "G !(r[0] && r[1]) | G apart(r) | !(x[i] && x[j]) | i = 0, j = 1",
            "G !(r[0] && r[2]) | G apart(r) | !(x[i] && x[j]) | i = 0, j = 2",
            "G !(r[1] && r[2]) | G apart(r) | !(x[i] && x[j]) | i = 1, j = 2",
            "r[1] | upto(1) | r[k] | k = 1",
            "r[0] | upto(1) | r[k] | k = 0",
            "c | upto(1) | upto(k - 1) | k = 0",
            "G (a U b) | G same(a U b) |  | ",
        ]
    );
}

#[test]
fn splitting_and_writing_keep_the_meaning_under_every_semantics() {
    let mut rng = Rng::with_seed(3);
    let notation = Notation { language: Language::Tlsf, names: ["a", "c"].map(String::from).into() };
    let mut split = 0;
    for round in 0..120 {
        let mut formulas = Formulas::default();
        let [p, q] = [2, 1].map(|operators| random::formula(&mut rng, &mut formulas, 2, operators, true));
        let [p, q] = [p, q].map(|formula| notation.write(&formulas, formula));
        let around = ["G", "X", "X[!]", "a ->", "c -> X", "F", "!", "a <->"][round % 8];
        let semantics = ["Mealy", "Mealy,Strict", "Mealy,Finite"][round % 3];
        let section = ["ASSERT", "ASSUME", "GUARANTEE", "REQUIRE", "PRESET"][round % 5];
        let sections = format!("{section} {{ {around} both({p}, {q}); {around} &&[0 <= i < 0] a; }} ASSERT {{ c; }}");
        let text = file(semantics, "both(x, y) = x && y;", &sections).replace("b; r[3];", "").replace("d;", "");
        let (whole, parts) = (problem(&text), conjuncts(&text).problem);
        assert_equivalent(&mut rng, &whole, &parts, &text);
        split += usize::from(whole.properties() != parts.properties());
    }
    assert!(split > 50);
}

#[test]
fn a_written_formula_reads_back_in_its_language() {
    let mut rng = Rng::with_seed(4);
    let lines = |formula: &str| format!(".inputs Fa \"x y\"\n.outputs U1\n{formula}\n");
    let sections = |formula: &str| guarantee("", formula);
    for (frame, past) in [(&lines as &dyn Fn(&str) -> String, false), (&sections, true)] {
        let notation = specification(&frame("true")).notation;
        for _ in 0..300 {
            let mut formulas = Formulas::default();
            let formula = random::formula(&mut rng, &mut formulas, 3, 6, past);
            let text = format!("!({})", notation.write(&formulas, formula));
            let read = problem(&frame(&text));
            // TLSF has no `M`, so only the other operators come back as they were.
            if !text.contains("!(!") {
                let negated = formulas.not(formula);
                let again = notation.write(read.formulas(), read.properties()[0].formula);
                assert_eq!(again, notation.write(&formulas, negated));
            }
        }
    }
    let mut formulas = Formulas::default();
    let [a, b] = [0, 1].map(|index| formulas.signal(ltlsp_logic::Signal(index)));
    let release = formulas.binary(ltlsp_logic::Binary::StrongRelease, a, b);
    assert_eq!(specification(&sections("true")).notation.write(&formulas, release), "!(!a W !b)");
}

#[test]
fn the_sound_part_of_a_broken_text_has_the_other_properties() {
    let text = guarantee("", "G (a -> ;\n r[7];\n F r[2];\n unknown;");
    let (syntax, context) = (Document::new(Language::Tlsf, text.clone()).parse(), Context::default());
    let part = Resolution::new(&syntax, &context).expand(&syntax, &context).specification.unwrap_err();
    assert_eq!(listing(&part, &text), ["F r[2] | F r[2] |  | "]);
    assert_eq!(part.problem.properties()[0].section, Section::Guarantee);
}
