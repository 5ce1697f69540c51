//! The conjuncts inside a property: under `G` and `X`, and after `->`. Leaving one out weakens the property.

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Problem, Unary, deeper};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Member;
use crate::workbench::import;

/// A formula is left whole if the walk to its conjuncts is longer, as it can be through shared parts.
const LONGEST_WALK: usize = 20_000;
/// What lies under more operators is not split further.
const MOST_WRAPPERS: usize = 16;

/// A conjunct, and the operators around it, outermost first.
pub struct Conjunct {
    pub wrappers: Vec<Ltl>,
    pub body: Ltl,
}

impl Conjunct {
    /// The conjunct under its operators: `G (x -> a)` for the `a` of `G (x -> (a && b))`.
    pub fn formula(&self, formulas: &mut Formulas) -> Ltl {
        self.wrappers.iter().rev().fold(self.body, |body, &wrapper| rewrap(formulas, wrapper, body))
    }
}

/// The operand of an operator that distributes over `&&`.
fn wrapped(node: &Node) -> Option<Ltl> {
    match *node {
        Node::Unary(Unary::Globally | Unary::Next | Unary::StrongNext, body)
        | Node::Binary(Binary::Implies, [_, body]) => Some(body),
        _ => None,
    }
}

fn rewrap(formulas: &mut Formulas, wrapper: Ltl, body: Ltl) -> Ltl {
    match formulas[wrapper] {
        Node::Unary(operator, _) => formulas.unary(operator, body),
        Node::Binary(operator, [premise, _]) => formulas.binary(operator, premise, body),
        _ => unreachable!("a wrapper is an operator"),
    }
}

/// The conjuncts of `formula`, from left to right.
pub fn split(formulas: &Formulas, formula: Ltl) -> Vec<Conjunct> {
    let (mut found, mut todo) = (Vec::new(), vec![Conjunct { wrappers: Vec::new(), body: formula }]);
    for _ in 0..LONGEST_WALK {
        let Some(Conjunct { wrappers, body }) = todo.pop() else { return found };
        match (&formulas[body], wrapped(&formulas[body]).filter(|_| wrappers.len() < MOST_WRAPPERS)) {
            (Node::And(parts), _) if todo.len() + parts.len() > LONGEST_WALK => break,
            (Node::And(parts), _) => {
                todo.extend(parts.iter().rev().map(|&body| Conjunct { wrappers: wrappers.clone(), body }));
            }
            (_, Some(inner)) => todo.push(Conjunct { wrappers: [&wrappers[..], &[body]].concat(), body: inner }),
            _ => found.push(Conjunct { wrappers, body }),
        }
    }
    vec![Conjunct { wrappers: Vec::new(), body: formula }]
}

impl Member {
    /// The property's formula with only the member's conjuncts. `formulas` is the problem's arena, or extends it.
    pub fn formula(&self, problem: &Problem, formulas: &mut Formulas) -> Ltl {
        let whole = problem.properties()[self.property].formula;
        if self.conjuncts.is_empty() { whole } else { self.retain(formulas, whole, 0, &mut 0) }
    }

    /// Follows the walk of [`split`], so that what conjuncts share stays shared.
    fn retain(&self, formulas: &mut Formulas, formula: Ltl, wrappers: usize, passed: &mut usize) -> Ltl {
        let node = formulas[formula].clone();
        let mut part = |part, wrappers| deeper(|| self.retain(formulas, part, wrappers, passed));
        if let Node::And(parts) = node {
            let kept: Vec<Ltl> = parts.iter().map(|&a| part(a, wrappers)).filter(|&a| a != Ltl::TRUE).collect();
            formulas.and(kept)
        } else if let Some(body) = wrapped(&node).filter(|_| wrappers < MOST_WRAPPERS) {
            let (kept, is_strong) = (part(body, wrappers + 1), matches!(node, Node::Unary(Unary::StrongNext, _)));
            if kept == Ltl::TRUE && !is_strong { kept } else { rewrap(formulas, formula, kept) }
        } else {
            *passed += 1;
            if self.conjuncts.binary_search(&(*passed - 1)).is_ok() { formula } else { Ltl::TRUE }
        }
    }

    /// A test of whether a formula of another arena, over the same signals, holds one of the member's conjuncts.
    /// Nothing passes if the property is nested too deeply to be split all the way.
    pub fn matcher(&self, problem: &Problem) -> impl FnMut(&Formulas, Ltl) -> bool + use<> {
        let mut own = Formulas::default();
        let parts = |own: &mut Formulas, from: &Formulas, formula| -> Vec<Ltl> {
            let copy = import(own, from, formula, &|signal| signal, &mut FxHashMap::default());
            split(own, copy).iter().map(|conjunct| conjunct.formula(own)).collect()
        };
        let whole = problem.properties()[self.property].formula;
        let all = parts(&mut own, problem.formulas(), whole);
        let is_cut = split(problem.formulas(), whole).iter().any(|part| part.wrappers.len() == MOST_WRAPPERS);
        let wanted: FxHashSet<Ltl> = self.conjuncts.iter().map(|&index| all[index]).collect();
        move |from, formula| !is_cut && parts(&mut own, from, formula).iter().any(|part| wanted.contains(part))
    }
}
