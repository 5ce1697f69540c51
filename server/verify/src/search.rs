//! The search for a losing run: case by case, and within a case from few conjuncts to more.
//!
//! A run that satisfies some conjuncts either satisfies all, or shows which to add. No run of some means none of all.

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_logic::Ltl;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::monitor::Product;
use crate::plan::{Case, Plan};
use crate::replay::Machine;
use crate::symbolic::Engine;
use crate::{Lasso, evaluate};

/// With at most this many inputs and latches, one search for all conjuncts is cheaper than several for some.
const TINY: usize = 14;
/// After this many rounds, conjuncts are added even if the last run satisfies them, so that the rounds stay few.
const PATIENCE: usize = 10;
/// The steps that a replay may add to its stimulus while there is another way on.
pub(crate) const REPLAY_STEPS: usize = 4096;
/// The number of runs that are tried before a search.
const KEPT_RUNS: usize = 16;

/// A run of the circuit, with the truth of the plan's formulas on it.
struct Run {
    word: Lasso,
    truth: Vec<bool>,
}

struct Search<'a> {
    plan: &'a Plan,
    machine: &'a Machine,
    product: &'a Product,
    engine: Engine<'a>,
    budget: &'a Budget,
    /// The conjuncts that searches use: the essential ones, and those that have mattered in some case so far.
    active: FxHashSet<Ltl>,
    runs: Vec<Run>,
    rounds: usize,
}

/// A run of `machine` that satisfies one of the plan's cases.
pub(crate) fn losing_run(plan: &Plan, machine: &Machine, budget: &Budget) -> Result<Option<Lasso>, Exhausted> {
    let product = &Product::new(machine.aig.clone(), &machine.signals, plan, budget)?;
    let monitors: Vec<_> = plan.conjuncts.iter().map(|conjunct| &product.monitors[conjunct]).collect();
    let engine = Engine::new(&product.aig, &monitors, machine.aig.nodes().len(), budget);
    let tiny = product.aig.inputs().len() + product.aig.latches().len() <= TINY;
    let active = if tiny { &plan.conjuncts } else { &plan.essential }.iter().copied().collect();
    Search { plan, machine, product, engine, budget, active, runs: Vec::new(), rounds: 0 }
        .case(&plan.root, &mut Vec::new())
}

impl Search<'_> {
    fn case(&mut self, case: &Case, conjuncts: &mut Vec<Ltl>) -> Result<Option<Lasso>, Exhausted> {
        let inherited = conjuncts.len();
        conjuncts.extend(&case.conjuncts);
        if case.alternatives.is_empty()
            && let Some(run) = self.conjunction(conjuncts)?
        {
            return Ok(Some(run));
        }
        for alternative in &case.alternatives {
            if let Some(run) = self.case(alternative, conjuncts)? {
                return Ok(Some(run));
            }
        }
        conjuncts.truncate(inherited);
        Ok(None)
    }

    fn conjunction(&mut self, conjuncts: &[Ltl]) -> Result<Option<Lasso>, Exhausted> {
        loop {
            self.budget.check()?;
            let (active, mut others): (Vec<Ltl>, Vec<Ltl>) =
                conjuncts.iter().partition(|&one| self.active.contains(one));
            let satisfies = |run: &Run| active.iter().all(|conjunct| run.truth[conjunct.index()]);
            let run = match self.runs.iter().rposition(satisfies) {
                Some(known) => &self.runs[known],
                None => {
                    let monitors: Vec<_> = active.iter().map(|conjunct| &self.product.monitors[conjunct]).collect();
                    tracing::trace!(active = active.len(), others = others.len(), "searching for a run");
                    let Some(stimulus) = self.engine.find_run(&monitors)? else { return Ok(None) };
                    let limit = if others.is_empty() { usize::MAX } else { 4 * stimulus.steps.len() + REPLAY_STEPS };
                    let Some(word) = self.machine.replay(&stimulus, limit, self.budget)? else {
                        self.active.extend(others);
                        continue;
                    };
                    let truth = evaluate::on_lasso(&self.plan.normal.formulas, &self.plan.order, &word, self.budget)?;
                    let run = Run { word, truth };
                    assert!(satisfies(&run), "the model checker found a run that its monitors should not accept");
                    self.rounds += 1;
                    self.runs.drain(..self.runs.len().saturating_sub(KEPT_RUNS));
                    self.runs.push(run);
                    &self.runs[self.runs.len() - 1]
                }
            };
            let failed = others.iter().filter(|conjunct| !run.truth[conjunct.index()]).count();
            if failed == 0 {
                return Ok(Some(run.word.clone()));
            }
            // Conjuncts of different kinds take turns: a contradiction seldom lies among copies of one pattern.
            let mut seen = FxHashMap::default();
            others.sort_by_key(|conjunct| self.product.monitors[conjunct].cost);
            others.sort_by_cached_key(|conjunct| {
                let (monitor, satisfied) = (&self.product.monitors[conjunct], run.truth[conjunct.index()]);
                let kind = (satisfied, monitor.latches.len(), monitor.always.len(), monitor.recurring.len());
                (satisfied, *seen.entry(kind).and_modify(|turn| *turn += 1).or_insert(0))
            });
            let wanted = active.len().max(2);
            let added = if self.rounds > PATIENCE { wanted } else { wanted.min(failed) };
            self.active.extend(others.iter().take(added));
        }
    }
}
