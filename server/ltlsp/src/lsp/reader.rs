//! Turns the changes of one document into snapshots. It blocks, so it runs off the main thread.

use std::path::PathBuf;
use std::sync::Arc;

use ltlsp_ide::parameters::{Overrides, parameters};
use ltlsp_ide::{Analyser, Snapshot};
use ltlsp_logic::Problem;
use ltlsp_spec::Context;
use ltlsp_syntax::Language;
use ropey::Rope;

use super::document::Change;

pub struct Reader {
    analyser: Analyser,
    /// The path of the document's URI, whose extension may say that words are finite.
    name: PathBuf,
    /// The `.ltl` file, which may have a `.part` file beside it.
    partitioned: Option<PathBuf>,
    /// What the last snapshot was made under.
    context: Option<Context>,
    /// The last problem, which outlives the invalid versions after it.
    problem: Option<Arc<Problem>>,
}

/// One version of a document.
#[derive(Default)]
pub struct Reading {
    pub snapshot: Arc<Snapshot>,
    /// The same allocation for as long as it stays equal.
    pub problem: Option<Arc<Problem>>,
    /// The parameter values that were applied.
    pub overrides: Overrides,
}

impl Reader {
    pub fn new(language: Language, text: Rope, name: PathBuf, partitioned: Option<PathBuf>) -> Self {
        Self { analyser: Analyser::new(language, text), name, partitioned, context: None, problem: None }
    }

    /// Takes in `changes`, the `.part` file and the `wanted` parameter values. `None` if nothing is different.
    pub fn read(&mut self, changes: &[Change], wanted: Overrides) -> Option<Reading> {
        let edits = changes.iter().flat_map(|change| &change.edits).map(|edit| self.analyser.edit(edit)).count();
        let file = match &self.partitioned {
            Some(path) => Context::for_file(path, Language::Ltl),
            None => Context::for_name(&self.name),
        };
        let mut context = Context { parameters: wanted.into_iter().collect(), ..file };
        if edits == 0 && self.context.as_ref() == Some(&context) {
            return None;
        }
        let mut snapshot = self.analyser.snapshot(self.context.insert(context.clone()));
        // A value waits while its parameter is missing, as it is in the middle of an edit.
        let missing = |(name, _): &mut (String, i64)| parameters(&snapshot).iter().all(|it| it.name != *name);
        if context.parameters.extract_if(.., missing).count() > 0 {
            snapshot = self.analyser.snapshot(&context);
        }
        let problem = snapshot.specification.as_ref().map(|specification| {
            let equal = self.problem.take().filter(|last| **last == specification.problem);
            Arc::clone(self.problem.insert(equal.unwrap_or_else(|| Arc::new(specification.problem.clone()))))
        });
        Some(Reading { snapshot: Arc::new(snapshot), problem, overrides: context.parameters.into_iter().collect() })
    }
}

#[cfg(test)]
#[path = "../../../../tests/lsp/random_edits.rs"]
mod random_edits;

#[cfg(test)]
mod tests {
    use ltlsp_ide::{Status, diagnostics};

    use super::random_edits::{STARTS, Typist};
    use super::*;
    use crate::lsp::from_proto::{self, Encoding};

    /// No request shows the text or the whole tree, so they are compared here, after every edit.
    #[test]
    fn ten_thousand_random_edits_give_the_text_tree_and_diagnostics_of_a_fresh_open() {
        for (seed, name, encoding) in [(1, "utf-16", Encoding::Utf16), (2, "utf-8", Encoding::Utf8)] {
            for (language, (_, start)) in [Language::Tlsf, Language::Ltl].into_iter().zip(STARTS) {
                let (mut typist, mut text) = (Typist::new(start, name, seed), Rope::from(start));
                let mut reader = Reader::new(language, text.clone(), PathBuf::new(), None);
                let mut valid = 0;
                for version in 0..2_500 {
                    let edits =
                        from_proto::apply(&mut text, vec![serde_json::from_value(typist.edit()).unwrap()], encoding);
                    let change = Change { version, edits, text: Some(text.clone()), order: None };
                    let edited = reader.read(&[change], Overrides::new()).unwrap().snapshot;
                    let fresh = Snapshot::new(language, &typist.text, &Context::default());
                    assert!(text == typist.text && edited.text == typist.text && edited.source() == typist.text);
                    assert_eq!(edited.syntax, fresh.syntax, "{:?}", typist.text);
                    assert_eq!(edited.specification, fresh.specification, "{:?}", typist.text);
                    let marks = |snapshot| diagnostics(snapshot, &Status::Solving, &[], &[]);
                    assert_eq!(marks(&edited), marks(&fresh), "{:?}", typist.text);
                    valid += usize::from(fresh.specification.is_some());
                }
                assert!((250..2_250).contains(&valid), "{valid} valid texts");
            }
        }
    }
}
