//! What the name, operator or keyword under the cursor means.

use ltlsp_logic::Player;
use ltlsp_syntax::tree::{Measure, Shape};
use ltlsp_syntax::tree_sitter::Node;
use ltlsp_syntax::{Language, Span};

use super::comments::comment;
use super::glossary::{self, Meaning};
use super::{Hover, nodes_at, property, run_before};
use crate::Snapshot;
use crate::index::{Declaration, Kind, LocalKind};

/// The bytes of a declaration or value that are shown.
const LONGEST: usize = 600;

/// What to show at `offset`. Anywhere in a property but on a signal or number, that includes the property.
pub fn hover(snapshot: &Snapshot, offset: usize) -> Option<Hover> {
    let nodes = nodes_at(snapshot, offset);
    let token = nodes.last().filter(|node| node.child_count() == 0);
    if token.is_some_and(|token| token.is_extra()) {
        return None;
    }
    // A cursor just after a name means that name, unless another token starts there.
    let name = snapshot.index().at(offset).filter(|(span, _)| offset < span.end || token.is_none());
    if let Some((span, declaration)) = name {
        let mut hover = Hover::new(span);
        describe(snapshot, declaration, &mut hover);
        if matches!(declaration.kind, Kind::Function(_) | Kind::Constant) {
            property::describe(snapshot, offset, &mut hover);
        }
        return Some(hover);
    }
    let mut hover = Hover::new(token?.byte_range().into());
    if let Some((span, (name, sentence))) = word(snapshot, &nodes, offset) {
        hover.span = span;
        hover.labelled(name, "");
        hover.say(sentence);
    }
    property::describe(snapshot, offset, &mut hover);
    hover.finish()
}

/// The language of code blocks.
pub(super) fn fence(snapshot: &Snapshot) -> &'static str {
    if snapshot.language() == Language::Tlsf { "tlsf" } else { "ltl" }
}

/// The operator or keyword that ends `nodes`.
fn word(snapshot: &Snapshot, nodes: &[Node], offset: usize) -> Option<(Span, Meaning)> {
    let &[.., parent, token] = nodes else { return None };
    let source = snapshot.source();
    let (mut span, is_tlsf) = (Span::from(token.byte_range()), snapshot.language() == Language::Tlsf);
    let spelling = &source[span.range()];
    let bracket = || {
        let steps = super::children(parent).into_iter().find(|child| child.kind() == "steps");
        steps.map(|steps| &source[steps.byte_range()])
    };
    let meaning = match (parent.kind(), token.kind()) {
        (_, "temporal") => {
            span = (offset..offset + 1).into();
            glossary::prefix(&source[span.range()], bracket().filter(|_| span.end == token.end_byte()))
        }
        (_, "identifier") if !is_tlsf => {
            let run = run_before(snapshot, snapshot.index().at(span.end)?.0.start);
            span = run.contains(&offset).then_some(offset..offset + 1)?.into();
            glossary::prefix(&source[span.range()], None)
        }
        ("field", _) => glossary::keyword(spelling),
        (_, "identifier") => None,
        (_, "big_operator") => glossary::big(spelling),
        ("unary", _) => glossary::prefix(spelling, bracket()),
        ("binary" | "unexpected", _) => glossary::infix(spelling, is_tlsf),
        ("size", _) => Some(glossary::measure(Measure::Size)),
        _ => glossary::keyword(spelling),
    };
    Some((span, meaning?))
}

fn describe(snapshot: &Snapshot, declaration: &Declaration, hover: &mut Hover) {
    let Declaration { name, kind, span, extent, .. } = declaration;
    hover.code(fence(snapshot), &span.map_or(name.clone(), |_| unindented(snapshot.source(), *extent)));
    match kind {
        &Kind::Signal(driver) => signal(snapshot, declaration, driver, hover),
        &Kind::Bus { driver, width, shape } => {
            let mut words = match width {
                Some(0) => "A bus of no bits.".to_owned(),
                Some(1) => format!("A bus of 1 bit: {name}[0]."),
                Some(width) => format!("A bus of {width} bits: {name}[0] to {name}[{}].", width - 1),
                None => "A bus.".to_owned(),
            };
            if let Shape::Typed(enumeration) = shape {
                words += &format!(" It holds a value of {}.", &snapshot.syntax[enumeration.symbol]);
            }
            hover.labelled(role(driver), &words);
        }
        Kind::Parameter(value) => {
            let is_replaced = snapshot.context.parameters.iter().any(|parameter| parameter.0 == *name);
            let note = if is_replaced { ", in place of the value in the file" } else { "" };
            hover
                .labelled("Parameter.", &value.map(|value| format!("Its value is {value}{note}.")).unwrap_or_default());
        }
        Kind::Constant => {
            let index = snapshot.syntax.definitions.iter().position(|it| Some(it.name.span) == *span);
            let value = index.and_then(|index| snapshot.probe().text(index, LONGEST));
            hover.labelled("Constant.", if value.is_some() { "Its value is" } else { "" });
            value.inspect(|value| hover.code("tlsf", value));
        }
        Kind::Function(_) => hover.labelled("Function.", ""),
        Kind::Enumeration => hover.labelled("Enumeration.", "The leftmost bit of a pattern has index 0."),
        Kind::Variant(enumeration) => hover.labelled("Value", &format!("of the enumeration {enumeration}.")),
        Kind::Local(LocalKind::Argument, _) => hover.labelled("Argument", "of this function."),
        Kind::Local(LocalKind::Binder, _) => hover.labelled("Variable", "of a big operator."),
        Kind::Local(LocalKind::Pattern, _) => hover.labelled("Part", "of the formula that the pattern matches."),
    }
    if let Some(comment) = comment(snapshot, declaration) {
        hover.quote(&comment);
    }
}

/// The start of a declaration, without the indentation of its first line.
fn unindented(source: &str, extent: Span) -> String {
    let (before, written) = (&source[..extent.start], &source[extent.range()]);
    let indentation = &before[before.trim_end_matches([' ', '\t']).len()..];
    let shown = &written[..written.floor_char_boundary(LONGEST)];
    shown.replace(&format!("\n{indentation}"), "\n") + if shown.len() < written.len() { "…" } else { "" }
}

fn role(driver: Player) -> &'static str {
    match driver {
        Player::Environment => "Input, driven by the environment.",
        Player::System => "Output, driven by the system.",
    }
}

fn signal(snapshot: &Snapshot, declaration: &Declaration, driver: Player, hover: &mut Hover) {
    let partition = &snapshot.context.partition;
    let is_outside =
        [&partition.inputs, &partition.outputs].into_iter().flatten().any(|it| it.contains(&declaration.name));
    match declaration.span {
        _ if !snapshot.has_roles() => hover.labelled("Signal.", "Nothing says yet who drives it."),
        Some(_) => hover.labelled(role(driver), "One bit."),
        None if is_outside => hover.labelled(role(driver), "One bit, listed in the .part file."),
        None => hover.labelled(role(driver), "One bit. It has this role because the other side's list leaves it out."),
    }
}
