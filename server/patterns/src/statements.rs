//! Splitting a problem into the statements that its author made.

use std::hash::Hash;

use ltlsp_logic::{Binary, Ltl, Node, Problem, Property, Section, Signal, Unary};
use rustc_hash::FxHashSet;

use crate::exclusion::exclusive;
use crate::{Shape, Slot};

/// One conjunct of a specification.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Where it stands, or would stand if it were an entry of its own.
    pub section: Section,
    /// Its shape, with the section's `G`, if it has one.
    pub shape: Option<Shape>,
    /// The signal in each placeholder.
    pub signals: Vec<Signal>,
}

/// A formula that is still to be split.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part {
    section: Section,
    formula: Ltl,
    is_always: bool,
}

/// The statements of some properties of `problem`, lazily and in order.
///
/// Conjunctions are split, also under `G`, and so is a guarantee that spells out "assumptions imply guarantees". A
/// property may come with its source: statements of one source and one shape are copies, and only the first is kept.
pub fn statements<'a, Source: Hash + Eq + Copy + 'a>(
    problem: &'a Problem,
    properties: impl IntoIterator<Item = (Property, Option<Source>)> + 'a,
) -> impl Iterator<Item = Statement> + 'a {
    split(problem, properties, |formula| {
        let pair = exclusive(problem.formulas(), formula).map(|signals| first_pair(problem, &signals));
        pair.or_else(|| Shape::of(problem, formula))
    })
}

/// All [`statements`] of `problem` as they are written: with their copies, with each mutual exclusion at its full
/// width, and with a shape if they have at most `largest` operators and signals.
pub fn verbatim(problem: &Problem, largest: usize) -> impl Iterator<Item = Statement> {
    let properties = problem.properties().iter().map(|&property| (property, None::<()>));
    split(problem, properties, move |formula| Shape::within(problem, formula, largest))
}

fn split<'a, Source: Hash + Eq + Copy + 'a>(
    problem: &'a Problem,
    properties: impl IntoIterator<Item = (Property, Option<Source>)> + 'a,
    read: impl Fn(Ltl) -> Option<(Shape, Vec<Signal>)> + 'a,
) -> impl Iterator<Item = Statement> + 'a {
    let mut properties = properties.into_iter();
    let (mut pending, mut source) = (Vec::new(), None);
    let (mut visited, mut copies) = (FxHashSet::default(), FxHashSet::default());
    std::iter::from_fn(move || {
        loop {
            let Some(part) = pending.pop() else {
                let (Property { section, formula }, from) = properties.next()?;
                pending.push(Part { section, formula, is_always: section.is_invariant() });
                source = from;
                continue;
            };
            if !visited.insert(part) {
                continue;
            }
            if !is_whole(problem, part, &mut pending) {
                continue;
            }
            let (shape, signals) = read(part.formula).unzip();
            let shape = shape.map(|shape| if part.is_always { shape.under(Unary::Globally) } else { shape });
            if source.is_none_or(|source| copies.insert((source, shape.as_ref().map(Shape::outline)))) {
                return Some(Statement { section: part.section, shape, signals: signals.unwrap_or_default() });
            }
        }
    })
}

/// Whether `part` is a statement. It is not if it is trivial, or falls into parts, which are then added to `pending`.
fn is_whole(problem: &Problem, part: Part, pending: &mut Vec<Part>) -> bool {
    let Part { section, formula, is_always } = part;
    match problem.formulas()[formula] {
        Node::Constant(_) => {}
        Node::And(ref operands) => pending.extend(operands.iter().rev().map(|&formula| Part { formula, ..part })),
        Node::Unary(Unary::Globally, formula) => pending.push(Part { section, formula, is_always: true }),
        Node::Binary(Binary::Implies, [Ltl::TRUE, formula]) => pending.push(Part { formula, ..part }),
        Node::Binary(Binary::Implies, [assumed, owed])
            if section == Section::Guarantee && !is_always && is_contract(problem, [assumed, owed]) =>
        {
            pending
                .extend([Part { formula: owed, ..part }, Part { section: Section::Assume, formula: assumed, ..part }]);
        }
        _ => return true,
    }
    false
}

/// Whether one side of an implication is a list of temporal properties.
fn is_contract(problem: &Problem, sides: [Ltl; 2]) -> bool {
    let formulas = problem.formulas();
    let mut conjuncts: Vec<_> = sides.into_iter().filter(|&side| matches!(formulas[side], Node::And(_))).collect();
    let mut seen = FxHashSet::default();
    while let Some(formula) = conjuncts.pop() {
        match &formulas[formula] {
            Node::Unary(Unary::Globally, _) => return true,
            Node::And(operands) => conjuncts.extend(operands.iter().filter(|&&operand| seen.insert(operand))),
            _ => {}
        }
    }
    false
}

/// "At most one of these" is `!(a && b)` for each pair, so it has the shape of one pair at every width.
pub(crate) fn first_pair(problem: &Problem, signals: &[Signal]) -> (Shape, Vec<Signal>) {
    let slot = |index: usize| Shape::Slot(Slot { index, role: problem.signals()[signals[index].index()].driver });
    (Shape::And(vec![slot(0), slot(1)]).under(Unary::Not), signals[..2].to_vec())
}
