//! From properties to the stretches of text that they come from.

use std::collections::BTreeMap;

use ltlsp_explain::Member;
use ltlsp_spec::{Origin, Specification};
use ltlsp_syntax::{Diagnostic, Span};

use crate::Snapshot;

/// The most instances that a message names.
const MOST_NAMED: usize = 6;
/// The most places that a diagnostic links to. Without a bound, their number would grow with the square.
const MOST_LINKS: usize = 24;

/// A valid text and its meaning.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub snapshot: &'a Snapshot,
    pub specification: &'a Specification,
}

/// One stretch of text, with all its instances that are meant.
pub(super) struct Mark<'a> {
    pub span: Span,
    /// Each with its property.
    pub origins: Vec<(usize, &'a Origin)>,
}

impl<'a> Source<'a> {
    /// The marks of some members, in the order of the text.
    pub fn marks<'m>(self, members: impl IntoIterator<Item = &'m Member>) -> Vec<Mark<'a>> {
        let mut spans = BTreeMap::<Span, Vec<_>>::new();
        for member in members {
            for origin in self.origins(member) {
                spans.entry(origin.span).or_default().push((member.property, origin));
            }
        }
        spans.into_iter().map(|(span, origins)| Mark { span, origins }).collect()
    }

    /// The marks of whole properties.
    pub fn whole(self, properties: &[usize]) -> Vec<Mark<'a>> {
        let members = properties.iter().map(|&property| Member { property, conjuncts: Vec::new() });
        self.marks(&members.collect::<Vec<_>>())
    }

    /// Where a member's conjuncts stand, or else its property.
    fn origins(self, member: &Member) -> Vec<&'a Origin> {
        let whole = &self.specification.origins[member.property];
        let Some(split) = (!member.conjuncts.is_empty()).then(|| self.snapshot.conjuncts()).flatten() else {
            return vec![whole];
        };
        let mut is_meant = member.matcher(&self.specification.problem);
        let parts = split.origins.iter().zip(split.problem.properties()).filter(|(origin, part)| {
            contains(whole.span, origin.span)
                && origin.bindings.starts_with(&whole.bindings)
                && is_meant(split.problem.formulas(), part.formula)
        });
        let found: Vec<&Origin> = parts.map(|part| part.0).collect();
        if found.is_empty() { vec![whole] } else { found }
    }
}

pub(super) fn contains(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl Mark<'_> {
    /// ` (for i = 0 and i = 2)`, or nothing outside a big operator.
    pub fn instances(&self) -> String {
        let named = self.origins.iter().map(|(_, origin)| origin).filter(|origin| !origin.bindings.is_empty());
        let mut names: Vec<String> = named.take(MOST_NAMED + 1).map(|origin| origin.instance()).collect();
        names.dedup();
        if names.len() > MOST_NAMED {
            names.truncate(MOST_NAMED - 1);
            names.push(format!("{} more", self.origins.len() - names.len()));
        }
        // The binders of one instance have commas between them.
        let comma = if names.iter().any(|name| name.contains(',')) { "; " } else { ", " };
        match &names[..] {
            [] => String::new(),
            [only] => format!(" (for {only})"),
            [first @ .., last] => format!(" (for {} and {last})", first.join(comma)),
        }
    }

    /// Links `diagnostic`, which stands at this mark, to its conjuncts inside definitions and to the other marks.
    pub fn link(&self, mut diagnostic: Diagnostic, marks: &[Mark], label: &str) -> Diagnostic {
        for other in marks.iter().filter(|other| other.span != self.span).take(MOST_LINKS) {
            diagnostic = diagnostic.relate(other.span, format!("{label}{}", other.instances()));
        }
        let mut inside: Vec<Span> = self.origins.iter().filter_map(|(_, origin)| origin.definition).collect();
        inside.sort_unstable();
        inside.dedup();
        inside.into_iter().take(MOST_LINKS).fold(diagnostic, |it, span| it.relate(span, "the part of the definition"))
    }
}
