//! The usual names of shapes, and what they say in English.

use std::sync::LazyLock;

use ltlsp_logic::{Binary, Node, Problem, Property, Signal, Unary};

use crate::exclusion::exclusive;
use crate::statements::first_pair;
use crate::{Shape, Table, Usage};

/// A shape as a guarantee, its name and the other words that find it, and its sentence. A placeholder stands for any
/// condition on one step, and the first that fits applies.
const NAMED: &[(&str, &str, &str)] = &[
    ("G (i0 -> F o1)", "response, liveness, leads to", "Whenever {0}, then at that step or a later one {1}."),
    ("G (i0 -> X o1)", "next-step response, delay", "Whenever {0}, then at the next step {1}."),
    ("G (i0 -> X F o1)", "later response", "Whenever {0}, then at some later step {1}."),
    ("G (i0 -> X X o1)", "two-step response, delay", "Whenever {0}, then two steps later {1}."),
    ("G (i0 -> o1 || X o1)", "bounded response, deadline", "Whenever {0}, then at that step or the next {1}."),
    ("G !(o0 && o1)", "mutual exclusion, mutex", "It never happens that {0} while {1}."),
    ("G (!o0 || !o1)", "mutual exclusion, mutex", "It never happens that {0} while {1}."),
    ("G (o0 <-> !o1)", "exactly one, xor", "At every step, exactly one of these holds: {0}; {1}."),
    ("G (o0 <-> i1)", "equivalence, copy", "At every step, {0} exactly when {1}."),
    ("G (i0 -> o1)", "immediate response, implication", "Whenever {0}, then at the same step {1}."),
    ("G F o0", "fairness, recurrence, infinitely often", "Again and again, {0}."),
    ("F G o0", "persistence, stabilisation", "From some step on, {0} for ever."),
    ("!o0 W i1", "precedence, no spurious", "It does not happen that {0} before {1}."),
    ("i0 R !o1", "strict precedence, no spurious", "It does not happen that {1} until after {0}."),
    ("G (X o0 -> i1)", "only after, no spurious", "After the first step, {0} only if one step earlier {1}."),
    ("G (o0 -> (o0 W i1))", "hold, latch", "Once {0}, that stays so until {1}, or for ever."),
    ("G (i0 -> (o1 W i2))", "hold, weak until", "Whenever {0}, then {1} until {2}, or for ever."),
    (
        "G (i0 -> X (o1 W i2))",
        "hold from the next step",
        "Whenever {0}, then from the next step {1} until {2}, or for ever.",
    ),
    ("G (i0 -> (o1 U o2))", "response with hold, until", "Whenever {0}, then {1} until {2}, which must happen."),
    (
        "G (i0 -> X (o1 U o2))",
        "later response with hold",
        "Whenever {0}, then from the next step {1} until {2}, which must happen.",
    ),
    ("G (i0 -> (o1 <-> X o1))", "stability, unchanged", "Whenever {0}, the next step does not change whether {1}."),
    ("G (X o0 <-> i1)", "delayed copy, register", "At every step, {1} exactly when at the next step {0}."),
    ("G (i0 -> G o1)", "for ever after", "Once {0}, from that step on {1}."),
    ("G F i0 -> G F o1", "strong fairness, compassion", "If again and again {0}, then again and again {1}."),
    ("G F i0 <-> G F o1", "matching fairness", "Again and again {0} exactly if again and again {1}."),
    ("!F G (i0 && X !o1)", "no starvation", "Again and again, if {0}, then at the next step {1}."),
    ("G (o0 || o1)", "at least one, cover", "At every step, {0}, or {1}, or both."),
    ("G !o0", "absence, never", "It never happens that {0}."),
    ("G o0", "invariant, always", "At every step, {0}."),
    ("F o0", "existence, eventually, reachability", "At some step, {0}."),
    ("o0 U o1", "until", "From the start, {0} until {1}, which must happen."),
    ("o0 W i1", "weak until, unless", "From the start, {0} until {1}, or for ever."),
    ("o0", "initial condition", "At the first step, {0}."),
];

/// Like [`NAMED`], for the remaining shapes: a placeholder stands for any formula.
const KINDS: &[(&str, &str, &str)] = &[
    ("G (i0 -> F o1)", "conditional response", "Whenever {0}, then at that step or a later one {1}."),
    ("G (i0 -> X o1)", "next-step rule", "Whenever {0}, then at the next step {1}."),
    ("G (i0 -> o1)", "triggered rule", "Whenever {0}, then {1}."),
    ("G (i0 <-> o1)", "temporal equivalence", "At every step, {0} exactly when {1}."),
    ("G F o0", "recurring behaviour", "Again and again, {0}."),
    ("G o0", "rule for every step", "At every step, {0}."),
    ("i0 <-> o1", "equivalence of behaviours", "Seen from the first step, {0} exactly if {1}."),
    ("i0 -> o1", "conditional behaviour", "Seen from the first step, if {0}, then {1}."),
    ("o0", "temporal property", "Seen from the first step, {0}."),
];

pub(crate) struct Template {
    pub shape: Shape,
    names: &'static str,
    sentence: &'static str,
    /// Whether its placeholders stand only for conditions on one step.
    pub is_named: bool,
}

pub(crate) static TEMPLATES: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let template = |(index, &(shape, names, sentence))| {
        let shape = Shape::parse(shape).expect("the templates are well formed");
        Template { shape, names, sentence, is_named: index < NAMED.len() }
    };
    NAMED.iter().chain(KINDS).enumerate().map(template).collect()
});

/// What a known property is called and what it says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    /// Its usual name, in lower case.
    pub name: &'static str,
    /// One sentence.
    pub english: String,
    /// How often SYNTCOMP uses its exact shape on the same side.
    pub usage: Usage,
}

/// Describes a property that has a usual name or that SYNTCOMP uses. `name` spells a signal for the sentence.
pub fn recognise(problem: &Problem, property: Property, name: impl Fn(Signal) -> String) -> Option<Description> {
    let (table, side) = (Table::syntcomp(), property.section.debtor());
    let (body, is_always) = match problem.formulas()[property.formula] {
        Node::Unary(Unary::Globally, body) => (body, true),
        _ => (property.formula, property.section.is_invariant()),
    };
    if is_always && let Some(signals) = exclusive(problem.formulas(), body) {
        let shape = first_pair(problem, &signals).0.under(Unary::Globally);
        let mut names: Vec<_> = signals.into_iter().map(name).collect();
        let last = names.pop()?;
        let english = format!("At every step, at most one of {} and {last} is high.", names.join(", "));
        return Some(Description { name: shape.name(), english, usage: table.usage(side, &shape) });
    }
    let (shape, signals) = Shape::of(problem, body)?;
    let shape = if is_always { shape.under(Unary::Globally) } else { shape };
    let (usage, names) = (table.usage(side, &shape), signals.into_iter().map(name).collect::<Vec<_>>());
    (usage.files > 0 || shape.template().0.is_named).then(|| Description {
        name: shape.name(),
        english: shape.english(&names),
        usage,
    })
}

impl Shape {
    /// Its usual name, or else that of its kind, in lower case.
    pub fn name(&self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    /// Its name, and the other words by which people look for it.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.template().0.names.split(", ")
    }

    /// One sentence, with `names[k]` for placeholder k.
    pub fn english(&self, names: &[impl AsRef<str>]) -> String {
        let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
        let (template, parts) = self.template();
        let mut sentence = String::new();
        for (index, piece) in template.sentence.split(['{', '}']).enumerate() {
            match piece.parse::<usize>() {
                Ok(part) if index % 2 == 1 => sentence += &parts[part].phrase(&names, parts.len() > 1),
                _ => sentence += piece,
            }
        }
        sentence
    }

    /// Whether it is `pattern` with a condition on one step in each placeholder.
    pub fn is_instance_of(&self, pattern: &Self) -> bool {
        self.fits(pattern, true, &mut Vec::new())
    }

    /// The first template that fits, and what its placeholders stand for.
    fn template(&self) -> (&'static Template, Vec<&Self>) {
        let fitted = TEMPLATES.iter().find_map(|template| {
            let mut parts = Vec::new();
            self.fits(&template.shape, template.is_named, &mut parts).then_some((template, parts))
        });
        fitted.expect("the last template fits every shape")
    }

    fn fits<'a>(&'a self, template: &Self, only_boolean: bool, parts: &mut Vec<&'a Self>) -> bool {
        if let Self::Slot(slot) = template {
            parts.extend((slot.index == parts.len()).then_some(self));
            return parts[slot.index] == self && (!only_boolean || self.is_boolean());
        }
        let (operands, wanted, known) = (self.operands(), template.operands(), parts.len());
        let mut fit_from = |first: usize| {
            parts.truncate(known);
            let rotated = operands.iter().cycle().skip(first);
            rotated.zip(wanted).all(|(operand, wanted)| operand.fits(wanted, only_boolean, parts))
        };
        self.head() == template.head()
            && operands.len() == wanted.len()
            && (fit_from(0) || self.commutes() && fit_from(1))
    }

    /// A clause. As one part of several, all but the plainest get parentheses, since English has no precedences.
    fn phrase(&self, names: &[&str], is_part: bool) -> String {
        let is_plain = |shape: &Self| shape.is_operand() && shape.size() <= 2 && shape.is_boolean();
        let part = |shape: &Self| {
            let is_open = !is_plain(shape) && !shape.is_operand();
            if is_open { format!("({})", shape.phrase(names, false)) } else { shape.phrase(names, false) }
        };
        let operands: Vec<_> = self.operands().iter().map(part).collect();
        let clause = match (self, &operands[..]) {
            (Self::Slot(slot), _) => format!("{} is high", names[slot.index]),
            (Self::Unary(Unary::Not, operand), _) if let Self::Slot(slot) = **operand => {
                format!("{} is low", names[slot.index])
            }
            (Self::Unary(Unary::Globally, operand), _) if let Self::Unary(Unary::Finally, inner) = &**operand => {
                format!("again and again {}", part(inner))
            }
            (Self::Unary(Unary::Not, _), [operand]) => format!("it is false that {operand}"),
            (Self::Unary(Unary::Finally, _), [operand]) => format!("eventually {operand}"),
            (Self::Unary(Unary::Globally, _), [operand]) => format!("from then on {operand}"),
            (Self::Unary(..), [operand]) => format!("a step later {operand}"),
            (Self::Binary(Binary::Implies, _), [left, right]) => format!("if {left} then {right}"),
            (Self::Binary(Binary::Iff, _), [left, right]) => format!("{left} exactly when {right}"),
            (Self::Binary(Binary::Until, _), [left, right]) => format!("{left} until {right}, which must happen"),
            (Self::Binary(Binary::WeakUntil, _), [left, right]) => format!("{left} until {right}, or for ever"),
            (Self::Binary(..), [left, right]) => format!("{right} up to and including a step when {left}, or for ever"),
            (Self::And(_), _) => operands.join(" and "),
            _ => operands.join(" or "),
        };
        if is_part && matches!(self, Self::Binary(..)) { format!("({clause})") } else { clause }
    }
}
