//! What may be typed at the cursor: patterns, names, keywords and the parts of a file.

mod filling;
mod keywords;
mod names;
mod patterns;
mod place;
#[cfg(test)]
mod tests;

use ltlsp_syntax::{Language, Span, line_end};

use crate::Snapshot;
use place::{Area, Place};

/// What an item stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A property, or the rest of one.
    Pattern,
    /// A file, a section or a big operator.
    Outline,
    /// A reserved word.
    Keyword,
    /// A signal or a bus.
    Signal,
    /// An argument or a binder.
    Local,
    /// A parameter, or a definition without arguments.
    Constant,
    /// A definition with arguments.
    Function,
    /// An enumeration.
    Enumeration,
    /// One of its values.
    Variant,
}

/// A part of what an item inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// Fixed text.
    Text(String),
    /// Text that the author is invited to replace. Stops are visited by number, from 1, and those of one number change
    /// together. The cursor ends at stop 0.
    Stop(usize, String),
}

/// One thing that may be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// What the list shows.
    pub label: String,
    /// What it stands for.
    pub kind: Kind,
    /// A few words beside the label.
    pub detail: String,
    /// Plain text that explains it; perhaps none.
    pub documentation: String,
    /// The text that the word at the cursor was found in, if that is not the label.
    pub found_by: Option<String>,
    /// What replaces that word.
    pub parts: Vec<Part>,
    /// The number of bytes after the cursor that are replaced too. They are `)` and white space.
    pub suffix_length: usize,
}

impl Item {
    /// An item that inserts `template`, in which `${1:text}` is a stop.
    fn new(label: &str, kind: Kind, detail: &str, template: &str) -> Self {
        let mut pieces = template.split("${");
        let mut parts = Vec::from_iter(pieces.next().map(|text| Part::Text(text.into())));
        for (number, rest) in pieces.filter_map(|piece| piece.split_once(':')) {
            let (stop, text) = rest.split_once('}').unwrap_or_default();
            parts.extend([Part::Stop(number.parse().unwrap_or_default(), stop.into()), Part::Text(text.into())]);
        }
        Self { parts, ..Self::word(label, kind, detail) }
    }

    /// An item that inserts its label.
    fn word(label: &str, kind: Kind, detail: &str) -> Self {
        let (label, parts) = (label.to_owned(), vec![Part::Text(label.to_owned())]);
        Self {
            label,
            kind,
            detail: detail.into(),
            documentation: String::new(),
            found_by: None,
            parts,
            suffix_length: 0,
        }
    }

    /// What it inserts if no stop is changed.
    pub fn text(&self) -> String {
        self.parts.iter().map(|(Part::Text(text) | Part::Stop(_, text))| text.as_str()).collect()
    }
}

/// Why the editor asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// The author has asked, or has begun a word.
    Request,
    /// The author has typed one of [`TRIGGERS`].
    Trigger,
}

/// The characters after which there may be something to offer unasked.
pub const TRIGGERS: [char; 5] = [' ', '>', '(', '[', '.'];

/// The items at one place. They depend on the word so far, so each further letter needs a new list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The word before the cursor, which an item replaces.
    pub span: Span,
    /// The best first.
    pub items: Vec<Item>,
}

/// Loads the patterns, so that the first completion need not wait for them.
pub fn prepare() {
    ltlsp_patterns::Table::syntcomp();
}

/// What may be typed at `offset`.
pub fn completions(snapshot: &Snapshot, offset: usize, occasion: Occasion) -> Completions {
    let place = (snapshot.language() != Language::Bosy).then(|| Place::find(snapshot, offset)).flatten();
    let Some(place) = place.filter(|place| occasion == Occasion::Request || place.is_inviting()) else {
        return Completions::default();
    };
    let patterns = match place.area {
        Area::Properties(section) => patterns::patterns(snapshot, &place, section),
        _ => Vec::new(),
    };
    let (names, keywords) = (names::names(snapshot, &place), keywords::keywords(snapshot, &place));
    // A word that is begun is most often a name, and the first item is what Tab takes.
    let lists = if place.word().is_empty() && !place.is_blank_file() {
        [patterns, names, keywords]
    } else {
        [names, keywords, patterns]
    };
    let mut items = lists.concat();
    // A list with nothing to add would only swallow the Tab that moves on to a snippet's next stop.
    if matches!(&items[..], [only] if only.text() == place.word()) {
        items.clear();
    }
    items.sort_by_key(|item| item.label != place.word());
    let texts = items.iter_mut().flat_map(|item| &mut item.parts).map(|(Part::Text(text) | Part::Stop(_, text))| text);
    for text in texts.filter(|text| text.contains('\n')) {
        *text = text.replace('\n', line_end(snapshot.source()));
    }
    Completions { span: place.word, items }
}
