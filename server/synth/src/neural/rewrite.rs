//! Copies formulas into another arena, with constants folded and some nodes replaced.

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Problem, Property, Signal, Unary, deeper};
use rustc_hash::FxHashMap;

/// Copies from `source` to `target`. Each formula is copied once.
pub struct Rewriter<'a> {
    source: &'a Formulas,
    pub target: Formulas,
    images: FxHashMap<Ltl, Ltl>,
}

/// Given the target arena, a node of the source and the copies of its operands, returns the node's replacement.
pub type Replace<'a> = dyn FnMut(&mut Formulas, &Node, &[Ltl]) -> Option<Ltl> + 'a;

impl<'a> Rewriter<'a> {
    pub fn new(source: &'a Formulas) -> Self {
        Self { source, target: Formulas::default(), images: FxHashMap::default() }
    }

    /// The copies of `properties`, without those that fold to `true`.
    pub fn copy_properties(&mut self, properties: &[Property], replace: &mut Replace<'_>) -> Vec<Property> {
        let copy =
            |property: &Property| Property { formula: self.copy_formula(property.formula, replace), ..*property };
        properties.iter().map(copy).filter(|property| property.formula != Ltl::TRUE).collect()
    }

    fn copy_formula(&mut self, formula: Ltl, replace: &mut Replace<'_>) -> Ltl {
        if let Some(&image) = self.images.get(&formula) {
            return image;
        }
        let node = &self.source[formula];
        let operands: Vec<Ltl> =
            node.operands().iter().map(|&operand| deeper(|| self.copy_formula(operand, replace))).collect();
        let image = replace(&mut self.target, node, &operands);
        let image = image.unwrap_or_else(|| build_folded(&mut self.target, node, &operands));
        self.images.insert(formula, image);
        image
    }
}

/// The problem of `properties`, which are formulas of `problem`. It declares only the signals that they mention and
/// for which `get_value` gives no constant.
pub fn extract_problem(
    problem: &Problem,
    properties: &[Property],
    get_value: impl Fn(Signal) -> Option<bool>,
) -> Problem {
    let (mut rewriter, mut signals) = (Rewriter::new(problem.formulas()), Vec::new());
    let properties = rewriter.copy_properties(properties, &mut |formulas, node, _| {
        let &Node::Signal(signal) = node else { return None };
        Some(get_value(signal).map(Ltl::constant).unwrap_or_else(|| {
            signals.push(problem.signals()[signal.index()].clone());
            formulas.signal(Signal(signals.len() as u32 - 1))
        }))
    });
    Problem::new(rewriter.target, signals, properties, problem.semantics())
}

/// The signals that `formula` mentions.
pub fn list_signals(formulas: &Formulas, formula: Ltl) -> Vec<Signal> {
    let get_signal = |part: Ltl| if let Node::Signal(signal) = formulas[part] { Some(signal) } else { None };
    formulas.subformulas(formula).into_iter().filter_map(get_signal).collect()
}

fn negate(formulas: &mut Formulas, formula: Ltl) -> Ltl {
    match formulas[formula] {
        Node::Constant(value) => Ltl::constant(!value),
        Node::Unary(Unary::Not, operand) => operand,
        _ => formulas.not(formula),
    }
}

/// The operator of `node` over `operands`, or a smaller formula that is equivalent on infinite words.
fn build_folded(formulas: &mut Formulas, node: &Node, operands: &[Ltl]) -> Ltl {
    let list_others = |unit: Ltl| operands.iter().copied().filter(move |&operand| operand != unit);
    match *node {
        Node::Constant(value) => Ltl::constant(value),
        Node::Signal(signal) => formulas.signal(signal),
        Node::And(_) if operands.contains(&Ltl::FALSE) => Ltl::FALSE,
        Node::Or(_) if operands.contains(&Ltl::TRUE) => Ltl::TRUE,
        Node::And(_) => formulas.and(list_others(Ltl::TRUE)),
        Node::Or(_) => formulas.or(list_others(Ltl::FALSE)),
        Node::Unary(operator, _) => fold_unary(formulas, operator, operands[0]),
        Node::Binary(operator, _) => fold_binary(formulas, operator, operands[0], operands[1]),
    }
}

fn fold_unary(formulas: &mut Formulas, operator: Unary, operand: Ltl) -> Ltl {
    match (operator, &formulas[operand]) {
        (Unary::Not, _) => negate(formulas, operand),
        (Unary::Previous, Node::Constant(true)) => formulas.unary(operator, operand),
        (_, Node::Constant(_)) => operand,
        (Unary::Finally | Unary::Globally, &Node::Unary(inner, _)) if inner == operator => operand,
        _ => formulas.unary(operator, operand),
    }
}

fn fold_binary(formulas: &mut Formulas, operator: Binary, left: Ltl, right: Ltl) -> Ltl {
    use Binary::{Iff, Implies, Release, Since, StrongRelease, Triggered, Until, WeakUntil};
    let (operator, operand) = match (operator, left, right) {
        (Implies, Ltl::FALSE, _) | (Implies, _, Ltl::TRUE) | (WeakUntil, Ltl::TRUE, _) => return Ltl::TRUE,
        (StrongRelease, Ltl::FALSE, _) => return Ltl::FALSE,
        (Implies | Iff, Ltl::TRUE, other) | (Iff, other, Ltl::TRUE) => return other,
        (Implies | Iff, other, Ltl::FALSE) | (Iff, Ltl::FALSE, other) => (Unary::Not, other),
        (WeakUntil, other, Ltl::FALSE) => (Unary::Globally, other),
        (StrongRelease, other, Ltl::TRUE) => (Unary::Finally, other),
        (_, _, Ltl::TRUE | Ltl::FALSE)
        | (Until | WeakUntil | Since, Ltl::FALSE, _)
        | (Release | StrongRelease | Triggered, Ltl::TRUE, _) => return right,
        (Until, Ltl::TRUE, _) => (Unary::Finally, right),
        (Release, Ltl::FALSE, _) => (Unary::Globally, right),
        (Since, Ltl::TRUE, _) => (Unary::Once, right),
        (Triggered, Ltl::FALSE, _) => (Unary::Historically, right),
        _ => return formulas.binary(operator, left, right),
    };
    fold_unary(formulas, operator, operand)
}
