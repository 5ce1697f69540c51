//! The losing runs of one player, split into cases that can be searched one by one.

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_logic::{Ltl, Node, Player, Problem, Unary};
use rustc_hash::FxHashSet;

use crate::normal::{Normal, UNBOUNDED};

/// Cases nest no deeper than this, since a chain of equivalences doubles their number at each level.
const DEEPEST_CASE: usize = 5;
/// Parts are lifted out of at most this many nested operators, since each part gets its own copy of them.
const DEEPEST_LIFT: usize = 4;
/// So few conjuncts are not worth choosing among.
const FEW: usize = 4;

/// All of `conjuncts`, and one of `alternatives` if there are any.
pub(crate) struct Case {
    pub conjuncts: Vec<Ltl>,
    pub alternatives: Vec<Case>,
}

pub(crate) struct Plan {
    pub normal: Normal,
    pub root: Case,
    /// The conjuncts that a search is better off having from the start.
    pub essential: Vec<Ltl>,
    /// The conjuncts of all cases, each once.
    pub conjuncts: Vec<Ltl>,
    /// Those and their subformulas, operands first.
    pub order: Vec<Ltl>,
}

impl Plan {
    pub fn new(problem: &Problem, player: Player, budget: &Budget) -> Result<Self, Exhausted> {
        let (mut normal, losses, frame) = Normal::of_losses(problem, player);
        let mut splitter =
            Splitter { normal: &mut normal, player, budget, conjuncts: frame.clone(), essential: frame.clone() };
        let mut root = splitter.case(losses, 0)?;
        root.conjuncts.splice(..0, frame);
        let Splitter { mut conjuncts, essential, .. } = splitter;
        conjuncts.sort_unstable();
        conjuncts.dedup();
        let all = normal.formulas.and(conjuncts.iter().copied());
        let mut order = normal.formulas.subformulas(all);
        order.retain(|&formula| formula != all || conjuncts.len() < 2 || conjuncts.contains(&all));
        Ok(Self { normal, root, essential, conjuncts, order })
    }
}

struct Splitter<'a> {
    normal: &'a mut Normal,
    player: Player,
    budget: &'a Budget,
    conjuncts: Vec<Ltl>,
    essential: Vec<Ltl>,
}

impl Splitter<'_> {
    /// Splits only the widest disjunction among the conjuncts of `formula`, so that cases add up and never multiply.
    fn case(&mut self, formula: Ltl, depth: usize) -> Result<Case, Exhausted> {
        self.budget.check()?;
        let mut whole = self.parts(formula, true, 0)?;
        let mut widest = (0, Vec::new());
        for (index, &conjunct) in whole.iter().enumerate().filter(|_| depth < DEEPEST_CASE) {
            // Lifting parts a controller's invariants. Among a counter-strategy's conjuncts it would only repeat work.
            let lifts = if self.player == Player::System || whole.len() == 1 { DEEPEST_LIFT } else { 0 };
            if self.normal.horizon(conjunct) == UNBOUNDED || whole.len() == 1 {
                let disjuncts = self.parts(conjunct, false, lifts)?;
                if disjuncts.len() >= widest.1.len().max(2) {
                    widest = (index, disjuncts);
                }
            }
        }
        if !widest.1.is_empty() {
            whole.remove(widest.0);
        }
        let mut conjuncts = Vec::new();
        for conjunct in whole {
            conjuncts.extend(self.parts(conjunct, true, DEEPEST_LIFT)?);
        }
        self.conjuncts.extend(&conjuncts);
        // What cases share is mostly the opponent's duties. Outside them a circuit may do anything, which is costly to
        // follow. Only a counter-strategy is likely to need just a few out of many.
        let shared = !widest.1.is_empty() && (self.player == Player::System || conjuncts.len() <= FEW);
        if shared || conjuncts.len() == 1 {
            self.essential.extend(&conjuncts);
        }
        let alternatives = widest.1.into_iter().map(|disjunct| self.case(disjunct, depth + 1));
        Ok(Case { conjuncts, alternatives: alternatives.collect::<Result<_, _>>()? })
    }

    /// Formulas whose conjunction (if `all` is set) or disjunction is `formula`, from under `lifts` operators at most.
    fn parts(&mut self, formula: Ltl, all: bool, lifts: usize) -> Result<Vec<Ltl>, Exhausted> {
        let (mut parts, mut seen, mut todo) = (Vec::new(), FxHashSet::default(), vec![formula]);
        while let Some(part) = todo.pop() {
            if !seen.insert(part) {
                continue;
            }
            if seen.len() % 1024 == 0 {
                self.budget.check()?;
            }
            match &self.normal[part] {
                Node::And(operands) if all => todo.extend(operands.iter().rev()),
                Node::Or(operands) if !all => todo.extend(operands.iter().rev()),
                _ if lifts == 0 => parts.push(part),
                _ => parts.extend(self.lifted(part, all, lifts)?),
            }
        }
        Ok(parts)
    }

    /// The parts of `formula`, if its top operator distributes over them.
    fn lifted(&mut self, formula: Ltl, all: bool, lifts: usize) -> Result<Vec<Ltl>, Exhausted> {
        let normal = &*self.normal;
        let is_literal = |operand: Ltl| matches!(normal[operand], Node::Signal(_) | Node::Unary(Unary::Not, _));
        let quantified = if all { normal.under_globally(formula) } else { normal.under_finally(formula) };
        type Wrap<'a> = &'a dyn Fn(&mut Normal, Ltl) -> Ltl;
        let (inner, wrap): (Ltl, Wrap) = match (quantified, &normal[formula]) {
            (Some(inner), _) if all => (inner, &Normal::globally),
            (Some(inner), _) => (inner, &Normal::finally),
            (_, &Node::Unary(Unary::Next, inner)) => (inner, &Normal::next),
            (_, Node::And(operands) | Node::Or(operands)) => match **operands {
                [guard, inner] if is_literal(guard) => (inner, &move |normal, part| normal.join(!all, [guard, part])),
                _ => return Ok(vec![formula]),
            },
            _ => return Ok(vec![formula]),
        };
        Ok(self.parts(inner, all, lifts - 1)?.into_iter().map(|part| wrap(self.normal, part)).collect())
    }
}
