//! A repair as a quick fix, in the file's own language, names and layout.

use std::collections::BTreeSet;

use ltlsp_explain::Repair;
use ltlsp_logic::{Ltl, Node, Player, Section};
use ltlsp_spec::Notation;
use ltlsp_syntax::{Fix, Language, Span, TextEdit};

use super::marks::Source;
use crate::Snapshot;
use crate::edits::{append_to, margin};
use crate::index::Kind;

/// The most characters of formulas in a title.
const LONGEST_TITLE: usize = 100;
/// The sections that take assumptions, each with its keywords.
const KEYWORDS: [(Section, &[&str]); 3] = [
    (Section::Initially, &["INITIALLY"]),
    (Section::Require, &["REQUIRE", "REQUIREMENTS"]),
    (Section::Assume, &["ASSUME", "ASSUMPTIONS"]),
];

pub(super) fn fix(source: Source, repair: &Repair) -> Option<Fix> {
    let (mut said, mut edits) = (Vec::new(), Vec::new());
    for (section, keywords) in KEYWORDS {
        let added = repair.assumptions.iter().filter(|added| added.section == section).map(|added| added.formula);
        let entries = entries(source, repair, &added.collect::<Vec<_>>());
        if entries.is_empty() {
            continue;
        }
        edits.extend(match source.snapshot.language() {
            Language::Tlsf => in_tlsf(source.snapshot, keywords, &entries)?,
            Language::Bosy => vec![in_bosy(source, &entries)?],
            _ => vec![in_ltl(source.snapshot, &entries)?],
        });
        let when = match section {
            Section::Initially => "initially ",
            Section::Require => "at every step ",
            _ => "",
        };
        said.push(format!("{when}{}", entries.join("; ")));
    }
    let mut said = said.join("; ");
    if let Some((cut, _)) = said.char_indices().nth(LONGEST_TITLE) {
        said.replace_range(cut.., "…");
    }
    edits.sort_by_key(|edit| edit.span);
    Some(Fix { title: format!("Assume {said}"), edits })
}

fn entries(source: Source, repair: &Repair, added: &[Ltl]) -> Vec<String> {
    match over_buses(source, repair, added) {
        Some(entry) => vec![entry],
        None => added.iter().map(|&formula| source.specification.notation.write(&repair.formulas, formula)).collect(),
    }
}

/// One big operator for formulas that are the same at every index of a bus, or at every pair. It keeps working when
/// the width changes.
fn over_buses(source: Source, repair: &Repair, added: &[Ltl]) -> Option<String> {
    let notation = &source.specification.notation;
    if added.len() < 2 || notation.language != Language::Tlsf {
        return None;
    }
    let declarations = &source.snapshot.index().declarations;
    let is_free = |name: &String| !declarations.iter().any(|it| it.name == *name && it.scope().is_none());
    let mut free = ["i", "j", "k"].map(String::from).into_iter().chain((0..).map(|n| format!("i{n}"))).filter(is_free);
    let binders = [free.next()?, free.next()?];
    let (mut bodies, mut tuples, mut first_bus) = (BTreeSet::new(), BTreeSet::new(), None);
    for &formula in added {
        let (mut general, mut indices, mut todo) = (Notation::clone(notation), Vec::<u32>::new(), vec![formula]);
        while let Some(part) = todo.pop() {
            todo.extend(repair.formulas[part].operands().iter().rev());
            let Node::Signal(signal) = repair.formulas[part] else { continue };
            let bit = notation.names[signal.index()].strip_suffix(']').and_then(|name| name.split_once('['));
            let Some((bus, Ok(index))) = bit.map(|(bus, index)| (bus, index.parse())) else { continue };
            indices.extend(Some(index).filter(|index| !indices.contains(index)));
            let binder = binders.get(indices.iter().position(|&known| known == index)?)?;
            general.names[signal.index()] = format!("{bus}[{binder}]");
            first_bus.get_or_insert(bus);
        }
        bodies.insert(general.write(&repair.formulas, formula));
        tuples.insert(indices);
    }
    let (bus, body, [i, j]) = (first_bus?, bodies.pop_first().filter(|_| bodies.is_empty())?, binders);
    let width = declarations.iter().find_map(|declaration| match declaration.kind {
        Kind::Bus { width, .. } if declaration.name == bus => width,
        _ => None,
    })?;
    let pairs = || (0..width).flat_map(|a| (0..width).map(move |b| vec![a, b]));
    let each = format!("&&[0 <= {i} < SIZEOF {bus}]");
    if (0..width).map(|index| vec![index]).eq(tuples.iter().cloned()) {
        Some(format!("{each} ({body})"))
    } else if pairs().filter(|pair| pair[0] < pair[1]).eq(tuples.iter().cloned()) {
        Some(format!("{each} &&[{i} < {j} < SIZEOF {bus}] ({body})"))
    } else if pairs().filter(|pair| pair[0] != pair[1]).eq(tuples.iter().cloned()) {
        Some(format!("{each} &&[0 <= {j} < SIZEOF {bus}] ({i} != {j} -> ({body}))"))
    } else {
        None
    }
}

/// At the end of the section with one of `keywords`, or in a new one before the first guarantee.
fn in_tlsf(snapshot: &Snapshot, keywords: &[&str], entries: &[String]) -> Option<Vec<TextEdit>> {
    let (text, outline) = (snapshot.source(), &snapshot.syntax.outline);
    if let Some(section) = outline.iter().rfind(|section| keywords.contains(&&text[section.name.range()])) {
        return Some(append_to(snapshot, section, &entries.join("; ")));
    }
    let owed = first_owed(snapshot)?;
    let next = outline.iter().find(|section| section.inside.range().contains(&owed.start))?.name.start;
    let keyword = keywords[0];
    let section = match margin(text, next) {
        Some(outer) => {
            let step = if outer.is_empty() { "  " } else { outer };
            let lines: String = entries.iter().map(|entry| format!("{outer}{step}{entry};\n")).collect();
            format!("{keyword} {{\n{lines}{outer}}}\n{outer}")
        }
        None => format!("{keyword} {{ {}; }} ", entries.join("; ")),
    };
    Some(vec![TextEdit::insert(next, section)])
}

fn first_owed(snapshot: &Snapshot) -> Option<Span> {
    let entry = snapshot.syntax.entries.iter().find(|entry| entry.section.debtor() == Player::System)?;
    Some(snapshot.syntax[entry.formula].span)
}

/// After the last assumption, or else before the first guarantee.
fn in_ltl(snapshot: &Snapshot, entries: &[String]) -> Option<TextEdit> {
    let (text, syntax) = (snapshot.source(), &snapshot.syntax);
    let lines = entries.iter().map(|entry| format!("assume {entry}")).collect::<Vec<_>>().join("\n");
    Some(match syntax.entries.iter().rfind(|entry| entry.section == Section::Assume) {
        Some(last) => {
            let end = syntax[last.formula].span.end;
            let is_in_comment = |offset| syntax.comments.iter().any(|it| it.start < offset && offset < it.end);
            let mut line_ends = text[end..].match_indices(['\r', '\n']).map(|(rest, _)| end + rest);
            TextEdit::insert(
                line_ends.find(|&offset| !is_in_comment(offset)).unwrap_or(text.len()),
                format!("\n{lines}"),
            )
        }
        None => {
            let start = first_owed(snapshot)?.start;
            TextEdit::insert(start, format!("{lines}\n{}", margin(text, start).unwrap_or_default()))
        }
    })
}

/// First in the list `assumptions`, or in a new one before `guarantees`.
fn in_bosy(source: Source, entries: &[String]) -> Option<TextEdit> {
    const KEY: &str = "\"assumptions\"";
    let (text, anchor) = (source.snapshot.source(), source.specification.anchor.start);
    let quoted = entries.iter().map(|entry| format!("\"{}\"", entry.replace('\\', "\\\\").replace('"', "\\\"")));
    let strings = quoted.collect::<Vec<_>>().join(", ");
    let gap = |at| margin(text, at).map_or(" ".into(), |indent| format!("\n{indent}"));
    let in_list = text.match_indices(KEY).filter_map(|(key, _)| {
        let list = text[key + KEY.len()..].trim_start().strip_prefix(':')?.trim_start().strip_prefix('[')?;
        let first = text.len() - list.trim_start().len();
        Some(match text[first..].starts_with(']') {
            true => TextEdit::insert(text.len() - list.len(), &*strings),
            false => TextEdit::insert(first, format!("{strings},{}", gap(first))),
        })
    });
    // The key may also stand inside a value that nobody reads, so the place is the one at which the edit takes effect.
    let count = source.specification.problem.properties().len() + entries.len();
    in_list.chain([TextEdit::insert(anchor, format!("{KEY}: [{strings}],{}", gap(anchor)))]).find(|edit| {
        let edited = Fix { title: String::new(), edits: vec![edit.clone()] }.apply(text);
        let specification = Snapshot::new(Language::Bosy, &edited, &source.snapshot.context).specification;
        specification.is_some_and(|specification| specification.problem.properties().len() == count)
    })
}
