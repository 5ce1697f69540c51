//! One version of a document, and the state that makes the next one cheap.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ltlsp_spec::{Context, Expansion, Partition, Probe, Resolution, Specification};
use ltlsp_syntax::tree_sitter::Tree;
use ltlsp_syntax::{Diagnostic, Document, Language, Syntax};
use ropey::Rope;

use crate::index::Index;

/// A replacement of some bytes of a text.
#[derive(Clone, Debug)]
pub struct Edit {
    /// What goes. Both ends lie on character boundaries.
    pub range: Range<usize>,
    /// What comes in its place.
    pub text: String,
}

impl Edit {
    /// Makes the edit in `rope`.
    pub fn apply(&self, rope: &mut Rope) {
        let start = rope.byte_to_char(self.range.start);
        rope.remove(start..rope.byte_to_char(self.range.end));
        rope.insert(start, &self.text);
    }
}

/// All that is known of one version of a document without solving it.
#[derive(Debug)]
pub struct Snapshot {
    /// The text that all spans refer to.
    pub text: Rope,
    /// Its typed tree, which a text with errors has too.
    pub syntax: Arc<Syntax>,
    /// The overrides and the outside signals that it was read under.
    pub context: Context,
    /// What it means, if it has no errors.
    pub specification: Option<Specification>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) resolution: Resolution,
    source: String,
    tree: Option<Tree>,
    /// The diagnostics with their quick fixes, and the lints.
    pub(crate) linted: OnceLock<Vec<Diagnostic>>,
    index: OnceLock<Index>,
    conjuncts: OnceLock<Option<Specification>>,
    /// Present exactly if `specification` is not.
    sound_part: Option<Specification>,
}

impl Snapshot {
    /// The snapshot of a text that nobody edits.
    pub fn new(language: Language, text: &str, context: &Context) -> Self {
        Analyser::new(language, text.into()).snapshot(context)
    }

    /// The snapshot of a text that is parsed already. It has no [`tree`](Self::tree), which takes most of the memory,
    /// so it serves for diagnostics and names but not for navigation.
    pub fn of_syntax(text: &str, syntax: Syntax, context: &Context) -> Self {
        Self::assemble(text.into(), text, Arc::new(syntax), None, context)
    }

    fn assemble(text: Rope, source: &str, syntax: Arc<Syntax>, tree: Option<Tree>, context: &Context) -> Self {
        let resolution = Resolution::new(&syntax, context);
        let Expansion { specification, diagnostics } = resolution.expand(&syntax, context);
        let (specification, sound_part) = specification.map_or_else(|part| (None, Some(part)), |all| (Some(all), None));
        let (linted, index, conjuncts) = Default::default();
        let (source, context) = (source.to_owned(), context.clone());
        Self {
            text,
            syntax,
            context,
            specification,
            diagnostics,
            resolution,
            source,
            tree,
            linted,
            index,
            conjuncts,
            sound_part,
        }
    }

    /// The language of the text.
    pub fn language(&self) -> Language {
        self.syntax.language
    }

    /// The text in one piece.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The parser's own tree, with every token. BoSy's JSON and a text that was refused have none.
    pub fn tree(&self) -> Option<&Tree> {
        self.tree.as_ref()
    }

    /// Whether anything says who drives the signals. If not, the index calls them all inputs.
    pub fn has_roles(&self) -> bool {
        let Partition { inputs, outputs, .. } = &self.context.partition;
        self.language() != Language::Ltl || inputs.is_some() || outputs.is_some() || !self.syntax.listed.is_empty()
    }

    /// The declarations and their uses. The first call builds them.
    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self))
    }

    /// The specification with its properties split as far as they can be: under `G` and `X`, after `->`, and
    /// inside functions.
    pub fn conjuncts(&self) -> Option<&Specification> {
        let whole = self.specification.as_ref()?;
        self.conjuncts.get_or_init(|| self.resolution.conjuncts(&self.syntax, &self.context)).as_ref().or(Some(whole))
    }

    /// The specification or, if the text has errors, the signals and properties that have none. Never solve it.
    pub fn sound_part(&self) -> &Specification {
        self.specification.as_ref().or(self.sound_part.as_ref()).expect("an expansion gives one of the two")
    }

    /// Something to evaluate single entries and definitions with, also in a text with errors.
    pub fn probe(&self) -> Probe<'_> {
        Probe::new(&self.syntax, &self.resolution, &self.context)
    }
}

/// An empty text, with no meaning and no diagnostics.
impl Default for Snapshot {
    fn default() -> Self {
        Self { diagnostics: Vec::new(), ..Self::new(Language::Ltl, "", &Context::default()) }
    }
}

/// Follows the edits of one document and parses only what they touch.
#[derive(Debug)]
pub struct Analyser {
    document: Document,
    text: Rope,
}

impl Analyser {
    /// Starts from `text`.
    pub fn new(language: Language, text: Rope) -> Self {
        Self { document: Document::new(language, String::from(&text)), text }
    }

    /// Notes an edit. It does not parse.
    pub fn edit(&mut self, edit: &Edit) {
        self.document.edit(edit.range.clone(), &edit.text);
        edit.apply(&mut self.text);
    }

    /// Parses and expands the current text.
    pub fn snapshot(&mut self, context: &Context) -> Snapshot {
        let syntax = self.document.parse();
        Snapshot::assemble(self.text.clone(), self.document.text(), syntax, self.document.tree().cloned(), context)
    }
}

#[cfg(test)]
impl Snapshot {
    /// A valid `.ltl` file, or one with an error.
    pub(crate) fn example(valid: bool) -> Self {
        let text = if valid { ".inputs a\n.outputs b\nG (a -> b)\n" } else { ".inputs a\n.outputs b\nG (a ->\n" };
        Self::new(Language::Ltl, text, &Context::default())
    }
}
