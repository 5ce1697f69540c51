//! What must hold for every text of a specification, sound or not.

use ltlsp_ide::completion::{Occasion, completions};
use ltlsp_ide::{Analyser, Edit, Snapshot, Status, diagnostics, inlay_hints, navigation};
use ltlsp_spec::{Context, print};
use ltlsp_syntax::{Diagnostic, Language, Span, format, parse};

/// Larger expansions are not printed, which would take most of the time.
const MOST_PRINTED: usize = 200;

/// Reads, lints, edits and formats `bytes`, and panics if anything is amiss.
pub fn specification(language: Language, bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let mut analyser = Analyser::new(language, text.into());
    let snapshot = analyser.snapshot(&Context::default());
    let found = diagnostics(&snapshot, &Status::Solving, &[], &[]);
    assert_eq!(snapshot.specification.is_none(), found.iter().any(Diagnostic::is_error), "an error, or a meaning");
    found.iter().for_each(|diagnostic| lies_in(text, diagnostic));
    if language != Language::Bosy {
        formats_harmlessly(&snapshot);
    }
    converts_readably(&snapshot);

    // The text chooses the cursor, so that mutations move it.
    let cursor =
        text.floor_char_boundary(bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % (text.len() + 1));
    answers_at(&snapshot, cursor);
    renames_harmlessly(&snapshot, cursor);
    analyser.edit(&Edit { range: cursor..text.ceil_char_boundary(cursor + 1), text: String::new() });
    let edited = analyser.snapshot(&Context::default());
    assert!(*edited.syntax == parse(language, edited.source()), "an edit gives the tree of a fresh parse");
}

fn read(language: Language, text: &str) -> Snapshot {
    Snapshot::of_syntax(text, parse(language, text), &Context::default())
}

fn lies_in(text: &str, diagnostic: &Diagnostic) {
    let edits = diagnostic.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
    for span in diagnostic.related.iter().map(|related| related.span).chain(edits).chain([diagnostic.span]) {
        assert!(text.get(span.range()).is_some(), "{diagnostic:?} is outside the text");
    }
    for pair in diagnostic.fixes.iter().flat_map(|fix| fix.edits.windows(2)) {
        assert!(pair[0].span.end <= pair[1].span.start, "the edits of {diagnostic:?} overlap");
    }
}

fn formats_harmlessly(before: &Snapshot) {
    let (language, text) = (before.language(), before.source());
    let once = format(language, text).text;
    if once == text {
        return;
    }
    let ink = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '\u{feff}', "");
    assert_eq!(ink(&once), ink(text), "only white space changes");
    assert_eq!(format(language, &once).text, once, "a second pass changes nothing");
    let after = read(language, &once);
    let [old, new] = [before, &after].map(|it| it.specification.as_ref().map(|it| &it.problem));
    assert!(old == new, "the meaning stays");
}

/// What `convert` prints can be read again.
fn converts_readably(snapshot: &Snapshot) {
    let Some(specification) = &snapshot.specification else { return };
    let problem = &specification.problem;
    let sizes = problem.formulas().subformulas(problem.goal()).into_iter().try_fold(
        vec![0; problem.formulas().count()],
        |mut sizes, part| {
            let operands = problem.formulas()[part].operands().iter();
            sizes[part.index()] = 1 + operands.map(|operand| sizes[operand.index()]).sum::<usize>();
            (sizes[part.index()] <= MOST_PRINTED).then_some(sizes)
        },
    );
    if sizes.is_none() || problem.signals().len() > MOST_PRINTED {
        return;
    }
    let printed = [(Language::Tlsf, print::basic(specification)), (Language::Ltl, print::ltl(problem))];
    for (language, text) in printed.into_iter().filter_map(|(language, text)| Some((language, text.ok()?))) {
        let again = read(language, &text).specification.unwrap_or_else(|| panic!("{text:?} cannot be read"));
        assert_eq!(again.problem.signals().len(), problem.signals().len(), "{text:?} has other signals");
    }
}

/// No feature of the editor panics.
fn answers_at(snapshot: &Snapshot, cursor: usize) {
    let all = Span::from(0..snapshot.source().len());
    completions(snapshot, cursor, Occasion::Request);
    navigation::hover(snapshot, cursor);
    navigation::signature(snapshot, cursor);
    navigation::selections(snapshot, cursor);
    navigation::outline(snapshot);
    navigation::folds(snapshot);
    navigation::semantic_tokens(snapshot, all);
    inlay_hints(snapshot, &Status::Solving, all);
}

/// A rename that is accepted leaves the formulas as they were.
fn renames_harmlessly(before: &Snapshot, cursor: usize) {
    let mentions = &before.index().mentions;
    let Some(mention) = mentions.get(cursor % mentions.len().max(1)) else { return };
    let name = ["Ga", "fresh", "SUM", "r_0", "g", "TITLE", "é"][before.source().len() % 7];
    let Ok(renaming) = navigation::rename(before, mention.span.start, name, None) else { return };
    let mut text = before.source().to_owned();
    renaming.edits.into_iter().rev().for_each(|edit| text.replace_range(edit.range, &edit.text));
    if let Some(old) = &before.specification {
        let new = read(before.language(), &text).specification.unwrap_or_else(|| panic!("{text:?} has errors"));
        assert!(old.problem.formulas() == new.problem.formulas(), "{text:?} has another meaning");
    }
}
