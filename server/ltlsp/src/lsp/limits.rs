//! How long a list in a reply may be. A file of megabytes has millions of names, and a list of them all would stall the
//! editor and cost the server gigabytes.

/// Diagnostics, references, highlights, folds, lenses, hints, and the entries of each level of the outline.
pub const MOST_ITEMS: usize = 5_000;
/// Semantic tokens. An editor asks for those of the visible lines separately.
pub const MOST_TOKENS: usize = 100_000;
/// Editors apply edits one by one. Past so many, the rest of the text is replaced at once.
pub const MOST_EDITS: usize = 2_000;
