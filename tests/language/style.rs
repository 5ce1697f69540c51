//! The page of diagnostics against the code, and the formatter and the lints on the benchmark files.

use std::collections::HashMap;

use ltlsp_ide::{Snapshot, Status};
use ltlsp_spec::Context;
use ltlsp_syntax::{Code, Language, format};

use crate::support::{repository, shared};

/// The rows of the table on the page that starts with `header`.
fn table(header: &str) -> Vec<String> {
    let page = std::fs::read_to_string(repository("docs/diagnostics.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with(header)).skip(2);
    rows.take_while(|line| line.starts_with('|')).map(String::from).collect()
}

fn corpus() -> Vec<(String, String)> {
    let paths = walkdir::WalkDir::new(shared("corpus")).into_iter().map(|entry| entry.unwrap().into_path());
    let files = paths.filter(|path| Language::of_path(path) == Some(Language::Tlsf));
    let files: Vec<_> =
        files.map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap())).collect();
    assert_eq!(files.len(), 1045);
    files
}

fn snapshot(text: &str) -> Snapshot {
    Snapshot::new(Language::Tlsf, text, &Context::default())
}

#[test]
fn the_page_lists_every_code() {
    let row = |code: &Code| format!("| `{}` | {} | {} |", code.as_str(), code.severity().as_str(), code.summary());
    assert_eq!(table("| code |"), Code::ALL.iter().map(row).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs the benchmark files"]
fn formatting_keeps_every_meaning_and_settles_at_once() {
    let meaning = |text: &str| {
        let Snapshot { specification: Some(it), syntax, .. } = snapshot(text) else { panic!("a file has errors") };
        let header = (it.title, it.description, it.target.map(|target| target.0), it.status.map(|status| status.0));
        (it.problem, header, syntax.comments.len(), text.split_whitespace().collect::<String>())
    };
    for (path, text) in corpus() {
        let once = format(Language::Tlsf, &text);
        assert_eq!(once.errors, [], "{path}");
        assert!(meaning(&once.text) == meaning(&text), "{path} means something else");
        assert!(format(Language::Tlsf, &once.text) == once, "{path} changes again");
    }
}

#[test]
#[ignore = "needs the benchmark files"]
fn the_lints_fire_as_often_as_the_page_says_and_their_fixes_work() {
    let found = |text: &str| ltlsp_ide::diagnostics(&snapshot(text), &Status::Invalid, &[], &[]);
    let mut counts: HashMap<&str, Vec<usize>> = HashMap::new();
    for (path, text) in corpus() {
        let all = found(&text);
        for &code in Code::ALL {
            let same: Vec<_> = all.iter().filter(|it| it.code == code).collect();
            let Some(last) = same.last() else { continue };
            counts.entry(code.as_str()).or_default().push(same.len());
            let left = found(&last.fixes[0].apply(&text));
            let remaining = left.iter().filter(|it| (it.code, &it.message) == (code, &last.message)).count();
            let before = same.iter().filter(|it| it.message == last.message).count();
            assert!(remaining == before - 1 && !left.iter().any(|it| it.is_error()), "{path}: {left:?}");
        }
    }
    for row in table("| lint |") {
        let code = row.split('`').nth(1).unwrap();
        let files = counts.remove(code).unwrap_or_default();
        let measured = format!("| `{code}` | {} | {} |", files.len(), files.iter().sum::<usize>());
        assert!(row.starts_with(&measured), "the page should say {measured}");
    }
    assert!(counts.is_empty(), "the page lacks {counts:?}");
}
