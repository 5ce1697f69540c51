//! Renaming that leaves the meaning alone.
//!
//! Scopes, flattened buses and `.ltl`'s run-together operators all decide whether a name is free. So unless the new
//! name is plainly unlike all others, the renamed text is read again, and each name in it must refer to what it did.

use ltlsp_logic::ALIVE;
use ltlsp_spec::print::quoted;
use ltlsp_syntax::{Code, Diagnostic, Language, Span, composed, is_tlsf_name, operators, parse};

use crate::index::Declaration;
use crate::{Edit, Snapshot};

/// The edits of a rename, each list in the order of its text.
#[derive(Debug)]
pub struct Renaming {
    /// In the specification.
    pub edits: Vec<Edit>,
    /// In its `.part` file.
    pub part_edits: Vec<Edit>,
}

/// The name at `offset` and its declaration, if it can be renamed.
pub fn rename_target(snapshot: &Snapshot, offset: usize) -> Option<(Span, &Declaration)> {
    snapshot.index().at(offset).filter(|_| snapshot.language() != Language::Bosy)
}

/// Gives the name at `offset` a new spelling, or says why not. `part` is the `.part` file, read as `.ltl`.
pub fn rename(snapshot: &Snapshot, offset: usize, typed: &str, part: Option<&Snapshot>) -> Result<Renaming, String> {
    let (_, target) = rename_target(snapshot, offset).ok_or("there is no declared name here")?;
    let (typed, is_tlsf) = (typed.trim(), snapshot.language() == Language::Tlsf);
    let unquoted = typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| !is_tlsf);
    let name = &*composed(unquoted.unwrap_or(typed));
    if is_tlsf && !is_tlsf_name(name) {
        return Err(format!("`{name}` is reserved in TLSF, or is not a name"));
    } else if name.is_empty() || name.contains(char::is_control) {
        return Err("a name needs at least one character, and only visible ones".into());
    } else if name != target.name && target.scope().is_none() && snapshot.index().globals().any(|it| it.name == name) {
        return Err(format!("`{name}` is already declared"));
    } else if name != target.name
        && let Some(other) = find_shadowing_conflict(snapshot, target, name)
    {
        let line = snapshot.text.byte_to_line(other.span.unwrap_or(other.extent).start) + 1;
        return Err(format!("`{name}` is already declared in line {line}, and one of the two would shadow the other"));
    }
    let listed = part.and_then(|part| Some((part, part.index().globals().find(|it| it.name == target.name)?)));
    let spelt = |spelling: &str| {
        let part_edits = listed.map(|(part, listed)| checked_edits(part, listed, name, spelling)).transpose()?;
        Ok(Renaming {
            edits: checked_edits(snapshot, target, name, spelling)?,
            part_edits: part_edits.unwrap_or_default(),
        })
    };
    spelt(name).or_else(|refusal| if is_tlsf { Err(refusal) } else { spelt(&quoted(name)) })
}

/// A declaration of `name` whose scope overlaps that of `target`.
fn find_shadowing_conflict<'a>(snapshot: &'a Snapshot, target: &Declaration, name: &str) -> Option<&'a Declaration> {
    let overlaps = |other: &Declaration| {
        target.scope().zip(other.scope()).is_none_or(|(own, other)| own.start < other.end && other.start < own.end)
    };
    snapshot.index().declarations.iter().find(|other| other.name == name && overlaps(other))
}

/// The edits that write `spelling` for `target`, if that calls it `name` and changes nothing else.
fn checked_edits(before: &Snapshot, target: &Declaration, name: &str, spelling: &str) -> Result<Vec<Edit>, String> {
    let mut spans: Vec<Span> = target.span.iter().chain(&target.uses).copied().collect();
    spans.sort_unstable();
    if !is_plainly_free(before, name) {
        read_again(before, target, &spans, name, spelling)?;
    }
    Ok(spans.into_iter().map(|span| Edit { range: span.range(), text: spelling.into() }).collect())
}

/// Whether `name` is new to a sound TLSF text, and no flattened bus or big operator can be mistaken for it.
fn is_plainly_free(snapshot: &Snapshot, name: &str) -> bool {
    let is_bit = |bit: &str, bus: &str| bit.strip_prefix(bus).is_some_and(|index| index.starts_with('_'));
    snapshot.language() == Language::Tlsf
        && snapshot.specification.is_some()
        && snapshot.syntax.symbol(name).is_none()
        && name.is_ascii()
        && name != ALIVE
        && operators::fold(name).is_none()
        && !snapshot.index().globals().any(|it| is_bit(&it.name, name) || is_bit(name, &it.name))
}

/// Why the text with `spelling` at `spans` would mean something else, if it would.
fn read_again(
    before: &Snapshot,
    target: &Declaration,
    spans: &[Span],
    name: &str,
    spelling: &str,
) -> Result<(), String> {
    let (mut text, mut done) = (String::new(), 0);
    for span in spans {
        text.extend([&before.source()[done..span.start], spelling]);
        done = span.end;
    }
    text += &before.source()[done..];

    let mut context = before.context.clone();
    let lists = [&mut context.partition.inputs, &mut context.partition.outputs].into_iter().flatten().flatten();
    let outside = lists.chain(context.parameters.iter_mut().map(|parameter| &mut parameter.0));
    outside.filter(|it| target.scope().is_none() && **it == target.name).for_each(|it| *it = name.into());
    let after = Snapshot::of_syntax(&text, parse(before.language(), &text), &context);

    let count = |snapshot: &Snapshot, code| errors(snapshot).filter(|error| error.code == code).count();
    if let Some(&code) = Code::ALL.iter().find(|&&code| count(&after, code) > count(before, code)) {
        let is_new = |error: &&Diagnostic| errors(before).all(|old| old.message != error.message);
        let error = errors(&after).filter(|error| error.code == code).max_by_key(is_new);
        return Err(format!("with that name, {}", error.map_or(code.summary(), |error| &error.message)));
    }
    let (old, new) = (before.index(), after.index());
    // A name that was not declared may gain a referent: that is how a typo in a declaration is mended.
    let (mut added, mut removed) = (0, 0);
    let same_referents = old.mentions.iter().all(|mention| {
        let found = new.mentions.binary_search_by_key(&(mention.span.start + added - removed), |it| it.span.start);
        if std::ptr::eq(&old.declarations[mention.declaration], target) {
            (added, removed) = (added + spelling.len(), removed + mention.span.range().len());
        }
        found.is_ok_and(|index| new.mentions[index].declaration == mention.declaration)
    });
    let expected = old.declarations.iter().map(|it| if std::ptr::eq(it, target) { name } else { &it.name });
    if !same_referents || !expected.eq(new.declarations.iter().map(|it| &it.name)) {
        return Err(format!("`{name}` would clash with another name, and change what a formula means"));
    }
    // Quotes can also decide what an operator applies to.
    if let (Some(old), Some(new)) = (&before.specification, &after.specification)
        && old.problem.formulas() != new.problem.formulas()
    {
        return Err(format!("`{name}` would change what a formula means"));
    }
    Ok(())
}

fn errors(snapshot: &Snapshot) -> impl Iterator<Item = &Diagnostic> {
    snapshot.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_the_text_lacks_may_still_be_taken() {
        let text = "INFO { TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: Mealy TARGET: Mealy }
            MAIN { INPUTS { bus[2]; lone; bit_1; } ASSERT { bus[0] || lone || bit_1 } }";
        let snapshot = Snapshot::new(Language::Tlsf, text, &Default::default());
        let edits = |old, new| rename(&snapshot, text.find(old).unwrap(), new, None).map(|it| it.edits.len()).ok();
        for (old, new) in [("bus", "bit"), ("lone", "bus_1"), ("bus", "SUM"), ("lone", ALIVE)] {
            assert_eq!(edits(old, new), None, "{old} to {new}");
        }
        assert_eq!([edits("bus", "fresh"), edits("lone", "bus_2")], [Some(2); 2]);
    }
}
