//! Texts as they are while somebody types.

use std::ops::Range;
use std::path::PathBuf;

use fastrand::Rng;
use ltlsp_spec::{Context, analyse};
use ltlsp_syntax::{Code, Document, Language, Span};

use crate::{TOUR, analysed};

const LINES: &str = ".inputs a \"b c\"\n.outputs d # two\nassume GF(a & X[!]\"b c\")\nG(a -> F[1:2] !d) xor (a M d)\n";

/// Where the tokens of `line` end; an operator such as `<->` also ends after each of its characters.
fn token_ends(line: &str) -> Vec<usize> {
    let in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '\'' | '@');
    let ends = line
        .char_indices()
        .filter(|&(at, c)| !(c.is_whitespace() || in_word(c) && line[at + c.len_utf8()..].starts_with(in_word)));
    ends.map(|(at, c)| at + c.len_utf8()).collect()
}

/// Cuts each line of a sound TLSF text after each token. Every error must touch the entry that was cut, unless it
/// names something whose declaration is gone. Returns how many cuts gave errors.
fn cut_every_line(text: &str) -> usize {
    let code = |line: &str| line.split("//").next().unwrap().split("/*").next().unwrap().trim_end().to_owned();
    let mut lines: Vec<Range<usize>> = Vec::new();
    for line in text.split_inclusive('\n') {
        let start = lines.last().map_or(0, |last| last.end);
        lines.push(start..start + line.len());
    }
    let ends_entry = |line: &Range<usize>| code(&text[line.clone()]).ends_with([';', '{', '}']);
    let closes_section = |at: usize| {
        text[at..].lines().map(code).find(|line| !line.is_empty()).is_none_or(|line| line.trim().starts_with('}'))
    };
    let mut faulty = 0;
    for (index, line) in lines.iter().enumerate() {
        let start = lines[..index].iter().rfind(|line| ends_entry(line)).map_or(0, |line| line.end);
        let end = lines[index..].iter().find(|line| ends_entry(line)).map_or(text.len(), |line| line.end);
        let kept = code(&text[line.clone()]);
        for cut in token_ends(&kept).into_iter().filter(|&cut| cut < kept.len()) {
            let typed = format!("{}\n{}", &text[..line.start + cut], &text[line.end..]);
            let entry = start..end + typed.len() - text.len();
            let touches = |span: Span| span.start < entry.end && entry.start < span.end;
            let diagnostics = analysed(Language::Tlsf, &typed).diagnostics;
            // The last entry of a section needs no `;`, so a cut may leave a whole entry that means something else.
            // Likewise, an enumeration's name makes a bus of the signal on the next line.
            let is_last = [line.end, end].into_iter().any(closes_section);
            let is_typed_bus = text.contains(&format!("enum {} ", kept[..cut].trim()));
            if (is_last || is_typed_bus) && diagnostics.iter().all(|found| found.code != Code::Syntax) {
                continue;
            }
            faulty += usize::from(!diagnostics.is_empty());
            for found in &diagnostics {
                let is_gone = found.code == Code::UnknownName && kept[cut..].contains(&typed[found.span.range()]);
                let is_near = touches(found.span) || found.related.iter().any(|related| touches(related.span));
                assert!(
                    is_near || is_gone,
                    "after {:?}, at {:?}: {found:#?}",
                    &kept[..cut],
                    &typed[found.span.range()]
                );
            }
        }
    }
    faulty
}

#[test]
fn a_half_typed_line_costs_only_its_entry() {
    assert!(cut_every_line(TOUR) > 300);
    assert!(cut_every_line(include_str!("../../../../examples/arbiter.tlsf")) > 80);
}

#[test]
#[ignore = "needs the benchmark files"]
fn half_typed_lines_of_each_benchmark_family() {
    let corpus = PathBuf::from(std::env::var_os("LTLSP_SHARED").expect("this test needs LTLSP_SHARED")).join("corpus");
    let listed = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let (mut files, mut faulty) = (0, 0);
    for family in ["ltl", "ltlf"].into_iter().flat_map(|part| listed(corpus.join(part))) {
        let smallest = listed(family).map(|path| (path.metadata().unwrap().len(), path)).min().unwrap();
        if smallest.0 < 8000 {
            faulty += cut_every_line(&std::fs::read_to_string(smallest.1).unwrap());
            files += 1;
        }
    }
    println!("{faulty} cuts of {files} files gave errors, all in their own entry");
    assert!(files > 25 && faulty > 5000);
}

#[test]
fn a_half_typed_formula_of_ltl_costs_only_its_line() {
    let start = LINES.find("assume").unwrap();
    for cut in start + 1..LINES.len() {
        let (line, rest) = (LINES[..cut].rfind('\n').unwrap() + 1, LINES[cut..].find('\n').unwrap());
        let typed = format!("{}{}typo", &LINES[..cut], &LINES[cut + rest..]);
        let mut diagnostics = analysed(Language::Ltl, &typed).diagnostics;
        assert_eq!(&typed[diagnostics.pop().unwrap().span.range()], "typo");
        assert!(diagnostics.iter().all(|found| line <= found.span.start && found.span.end <= cut), "{typed}");
    }
}

/// Random edits never crash, never need tree-sitter's own recovery, and give what a fresh parse gives.
#[test]
fn edited_documents_parse_like_fresh_ones() {
    let bosy = include_str!("../../../../examples/handshake.json");
    let odd = ["é", "→", "\"", "/*", "*/", "\r\n", "#", "\\", "{", "}", "|", "[!", "!]", "enum", "=", "MAIN", "..", ""];
    let mut rng = Rng::with_seed(11);
    for (language, text) in [(Language::Tlsf, TOUR), (Language::Ltl, LINES), (Language::Bosy, bosy)] {
        for _ in 0..300 {
            let mut document = Document::new(language, text.to_owned());
            document.parse();
            for _ in 0..4 {
                let mut stretch = |text: &str| {
                    let start = text.floor_char_boundary(rng.usize(..=text.len()));
                    start..text.floor_char_boundary(start + rng.usize(..8))
                };
                let (removed, copied) = (stretch(document.text()), &text[stretch(text)]);
                document.edit(removed, if rng.bool() { copied } else { odd[rng.usize(..odd.len())] });
                let (syntax, edited) = (document.parse(), document.text());
                assert!(syntax == Document::new(language, edited.to_owned()).parse(), "{edited}");
                let analysis = analyse(&syntax, &Context::default());
                assert_eq!(analysis.specification.is_none(), analysis.diagnostics.iter().any(|found| found.is_error()));
                for found in analysis.diagnostics {
                    assert!(
                        edited.get(found.span.range()).is_some() && !found.message.contains("cannot be read"),
                        "{found:?} in {edited}"
                    );
                }
            }
        }
    }
}
