//! What makes a name, and which name a typo stands for.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The one spelling of a name whose accents may be typed as separate characters.
pub fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

/// `name` without its last character's macron, if the rest is ASCII. Spot reads such a macron as a negation.
pub fn strip_macron(name: &str) -> Option<String> {
    if name.is_ascii() {
        return None;
    }
    let mut base: String = name.nfd().collect();
    (base.pop() == Some('\u{304}') && base.is_ascii()).then_some(base)
}

/// Whether TLSF reads `word` as one name that is not reserved.
pub fn is_tlsf_name(word: &str) -> bool {
    let starts = |c: char| c.is_alphabetic() || matches!(c, '_' | '@');
    let is_keyword = match word {
        "true" | "false" | "otherwise" | "_" => true,
        "TITLE" | "DESCRIPTION" | "SEMANTICS" | "TARGET" | "TAGS" => false,
        _ => tree_sitter::Language::from(ltlsp_grammar::TLSF).id_for_node_kind(word, false) != 0,
    };
    word.starts_with(starts)
        && word.chars().all(|c| starts(c) || c.is_ascii_digit() || c == '\'' || is_combining_mark(c))
        && !is_keyword
}

/// The candidate that `word` most likely misspells, if any is near enough.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Comparing takes quadratic time, and nobody types longer names.
    const LONGEST: usize = 64;
    let folded = word.to_lowercase();
    let max_distance = |candidate: &str| word.len().max(candidate.len()) / 3;
    candidates
        .into_iter()
        .filter(|candidate| word.len() <= LONGEST && candidate.len().abs_diff(word.len()) <= max_distance(candidate))
        .map(|candidate| (strsim::osa_distance(&folded, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, candidate)| distance <= max_distance(candidate))
        .min()
        .map(|(_, candidate)| candidate)
}
