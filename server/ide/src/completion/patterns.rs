//! Whole properties and their endings, from the mined patterns.

use ltlsp_logic::{Player, Section};
use ltlsp_patterns::{
    Context, NEIGHBOURS, Piece, Ranking, Shape, Statement, Suggestion, Table, Token, Typed, is_letter, statements,
    suggest,
};
use ltlsp_spec::Specification;
use ltlsp_syntax::Language;
use rustc_hash::FxHashSet;

use super::filling::{BusForm, Signals};
use super::place::Place;
use super::{Item, Kind, Part};
use crate::Snapshot;

/// How many shapes are offered on their rank. Those that have a usual name follow.
const RANKED: usize = 12;

/// What follows the cursor.
struct Tail {
    /// The `)` that are there already, as an editor that closes brackets leaves them.
    closers: usize,
    needs_semicolon: bool,
    /// The bytes from the cursor to the last of those `)` if the `;` has to follow them, and otherwise 0.
    suffix_length: usize,
}

struct Offers<'a> {
    place: &'a Place,
    section: Section,
    tail: Tail,
    signals: Signals<'a>,
    specification: &'a Specification,
    neighbours: Vec<Statement>,
}

/// The patterns that go on from what is typed. A begun word is a name to search by, or else one more token.
pub fn patterns(snapshot: &Snapshot, place: &Place, section: Section) -> Vec<Item> {
    let Some(tail) = tail(place, snapshot.source(), snapshot.language()) else { return Vec::new() };
    let signals = Signals::new(snapshot, place);
    let read = |end| Typed::read(&place.code[place.entry..end], |name| signals.role(name));
    let (without_word, word) = (read(place.word.start), place.word());
    let is_token = |typed: &Typed| !matches!(typed.tokens.last(), Some(Token::Slot(_))) || signals.role(word).is_some();
    let with_word = read(place.word.end).filter(|typed| !word.is_empty() && is_token(typed));
    if without_word.is_none() && with_word.is_none() {
        return Vec::new();
    }
    let specification = snapshot.sound_part();
    let offers = Offers { place, section, tail, signals, specification, neighbours: neighbours(snapshot, place) };
    let mut items = Vec::new();
    items.extend(with_word.iter().flat_map(|typed| offers.items(typed, word, |_| Some(word.into()))));
    let search = word.to_lowercase();
    let found_by = |shape: &Shape| {
        let mut words = shape.names().flat_map(|name| name.split([' ', '-']));
        if word.is_empty() { Some(shape.name()) } else { words.find(|name| name.starts_with(&search)) }
            .map(String::from)
    };
    items.extend(without_word.iter().flat_map(|typed| offers.items(typed, "", found_by)));
    items
}

/// `None` in the middle of a formula, where a pattern would not end the property.
fn tail(place: &Place, source: &str, language: Language) -> Option<Tail> {
    let after = &place.code[place.word.end..];
    let rest = after.trim_start_matches([' ', '\t', ')']);
    let closers = after[..after.len() - rest.len()].matches(')').count();
    let ends_line = rest.is_empty() || rest.starts_with(['\r', '\n']);
    if language == Language::Ltl {
        return ends_line.then_some(Tail { closers, needs_semicolon: false, suffix_length: 0 });
    }
    let next = rest.trim_start();
    let is_binder = next.trim_start_matches(['&', '|']).trim_start().starts_with('[');
    let goes_on = !is_binder && next.starts_with(['&', '|', '-', '<', ')']);
    let needs_semicolon = !next.starts_with(';');
    // `place.code` has spaces for comments, which must not be replaced.
    let suffix = source[place.word.end..].get(..after[..after.len() - rest.len()].trim_end().len());
    let suffix = suffix.filter(|suffix| needs_semicolon && suffix.trim_matches([' ', '\t', ')']).is_empty());
    let tail = Tail { closers, needs_semicolon: suffix.is_some(), suffix_length: suffix.map_or(0, str::len) };
    (next.starts_with([';', '}']) || ends_line && !goes_on).then_some(tail)
}

/// The statements of the other entries, the nearest first. One instance of a big operator stands for all.
fn neighbours(snapshot: &Snapshot, place: &Place) -> Vec<Statement> {
    let Specification { problem, origins, .. } = snapshot.sound_part();
    let mut seen = FxHashSet::default();
    let mut others: Vec<_> = (problem.properties().iter().zip(origins))
        .filter(|(_, origin)| origin.span.end <= place.entry || place.word.end < origin.span.start)
        .filter(|(_, origin)| seen.insert(origin.span.range()))
        .collect();
    others.sort_by_key(|(_, origin)| {
        place.entry.abs_diff(origin.span.end).min(origin.span.start.abs_diff(place.word.end))
    });
    let has_definitions = !snapshot.syntax.definitions.is_empty();
    let sourced =
        others.into_iter().map(|(&property, origin)| (property, has_definitions.then_some(origin.span.start)));
    statements(problem, sourced).take(NEIGHBOURS).collect()
}

/// A bit's name without its index.
fn bus(bit: &str) -> &str {
    bit.split_once('[').map_or(bit, |(bus, _)| bus)
}

impl Offers<'_> {
    /// The items that go on from `typed` and that `found_by` has a word for. Each starts by retyping `word`.
    fn items(&self, typed: &Typed, word: &str, found_by: impl Fn(&Shape) -> Option<String>) -> Vec<Item> {
        let [inputs, outputs] = [Player::Environment, Player::System].map(|role| self.signals.count(role));
        let context = Context { section: self.section, typed, neighbours: &self.neighbours, inputs, outputs };
        let bound = self.signals.bound_bits(typed, self.place.before());
        let is_fresh = typed.tokens.is_empty() && !typed.is_quantified;
        // A shape has one place in the ranking. Where its form over buses takes that, the one over bits comes last.
        let (mut items, mut later) = (Vec::new(), Vec::new());
        for suggestion in suggest(Table::syntcomp(), &context, Ranking::Context, RANKED) {
            let shape = &suggestion.shape;
            let Some(found_by) = found_by(shape) else { continue };
            let stated = self.stated(shape);
            let names = self.signals.fill(shape, typed.atoms.clone(), &bound, &stated.concat());
            let form = is_fresh.then(|| self.signals.over_buses(shape, self.section.is_invariant())).flatten();
            let is_repeat = stated.iter().any(|stated| match &form {
                Some(form) => stated.iter().zip(&form.names).all(|(one, other)| bus(one) == bus(other)),
                None => is_fresh && names.as_ref().is_some_and(|names| names == stated),
            });
            let whole = form.and_then(|form| self.whole(shape, form));
            let single = names.and_then(|names| self.single(typed, word, &suggestion, &names));
            let mut forms =
                whole.into_iter().chain(single).map(|item| Item { found_by: Some(found_by.clone()), ..item });
            if !is_repeat {
                items.extend(forms.next());
            }
            later.extend(forms);
        }
        items.append(&mut later);
        items
    }

    /// The signals of each statement of `shape` that the file has already.
    fn stated(&self, shape: &Shape) -> Vec<Vec<&str>> {
        let alike = self.neighbours.iter().filter(|statement| statement.shape.as_ref() == Some(shape));
        let names = &self.specification.notation.names;
        alike.map(|statement| statement.signals.iter().map(|signal| names[signal.index()].as_str()).collect()).collect()
    }

    fn single(&self, typed: &Typed, word: &str, suggestion: &Suggestion, names: &[String]) -> Option<Item> {
        let Suggestion { shape, rest } = suggestion;
        let before = &self.place.code[..self.place.word.start + word.len()];
        let is_apart = typed.tokens.last().map_or(before.ends_with(|last| is_letter(last) || last == ']'), |last| {
            last.is_apart_from(rest[0]) && !before.ends_with(char::is_whitespace)
        });
        let parts =
            self.parts(&format!("{word}{}", if is_apart { " " } else { "" }), rest, names, typed.atoms.len())?;
        let label = Token::text(&[&typed.tokens[..], rest].concat(), |slot| names[slot.index].clone());
        Some(self.item(label, shape, shape.english(names), parts))
    }

    fn whole(&self, shape: &Shape, BusForm { head, tokens, english, names }: BusForm) -> Option<Item> {
        let label = format!("{head}{}", Token::text(&tokens, |slot| names[slot.index].clone()));
        Some(self.item(label, shape, english, self.parts(&head, &tokens, &names, 0)?))
    }

    /// `start` and the tokens that are not there yet. The first `typed` placeholders are settled, and get no stop.
    fn parts(&self, start: &str, tokens: &[Token], names: &[String], typed: usize) -> Option<Vec<Part>> {
        let tokens = tokens.strip_suffix(&vec![Token::Close; self.tail.closers][..]).filter(|rest| !rest.is_empty())?;
        let mut parts = vec![Part::Text(start.into())];
        parts.extend(Token::pieces(tokens).map(|piece| match piece {
            Piece::Text(text) => Part::Text(text.into()),
            Piece::Slot(slot) if slot.index < typed => Part::Text(names[slot.index].clone()),
            Piece::Slot(slot) => Part::Stop(slot.index - typed + 1, names[slot.index].clone()),
        }));
        parts.extend(self.tail.needs_semicolon.then(|| Part::Text(")".repeat(self.tail.closers) + ";")));
        Some(parts)
    }

    fn item(&self, label: String, shape: &Shape, english: String, parts: Vec<Part>) -> Item {
        let documentation = format!("{english}\n\n{}", Table::syntcomp().usage(self.section.debtor(), shape));
        let (detail, suffix_length) = (shape.name().into(), self.tail.suffix_length);
        Item { label, kind: Kind::Pattern, detail, documentation, found_by: None, parts, suffix_length }
    }
}
