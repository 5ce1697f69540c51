//! The proof that a repair is not vacuous: with it, the system cannot win by falsifying an assumption or a premise.

use ltlsp_budget::Budget;
use ltlsp_logic::{Ltl, Player, Problem, Property, Signal};
use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::{GAME_LIMIT, can_be_kept, placed, winner};
use super::premises::{Premise, collect_premises};
use super::separation::build_separation_game;
use crate::workbench::{Result, Workbench, owed};

/// A question about a conjunction of assumptions, to which the environment's win is the answer "yes".
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    /// Can the environment make it hold, whatever the system does?
    IsEnforceable,
    /// See [`build_separation_game`].
    IsWellSeparated,
}

pub struct VacuityChecker {
    conflict: Vec<Property>,
    /// The premises of all guarantees. The first `conflict_premise_count` are those of the conflict.
    premises: Vec<(Premise, Vec<Signal>)>,
    conflict_premise_count: usize,
    /// Each assumption of the problem, with its inputs.
    assumptions: Vec<(Ltl, Vec<Signal>)>,
    /// `None` stands for a timeout.
    answers: FxHashMap<(Question, Ltl), Option<bool>>,
}

fn list_inputs(bench: &Workbench, formula: Ltl) -> Vec<Signal> {
    bench.signals(formula).into_iter().filter(|&signal| bench.is_input(signal)).collect()
}

impl VacuityChecker {
    pub fn new(bench: &mut Workbench, conflict: Vec<Property>) -> Self {
        let conflict_premise_count = collect_premises(bench, &conflict).len();
        let premises = collect_premises(bench, &[&conflict[..], &bench.pick(&bench.guarantees)].concat());
        let premises = premises.into_iter().map(|premise| (premise, list_inputs(bench, premise.formula))).collect();
        let assumptions: Vec<Ltl> = bench.pick(&bench.assumptions).into_iter().map(|it| bench.whole(it)).collect();
        let assumptions = assumptions.into_iter().map(|formula| (formula, list_inputs(bench, formula))).collect();
        Self { conflict, premises, conflict_premise_count, assumptions, answers: FxHashMap::default() }
    }

    /// Whether the `added` assumptions are proved not to be vacuous. A game that times out proves nothing.
    pub fn accepts(&mut self, bench: &mut Workbench, added: &[Ltl], budget: &Budget) -> Result<bool> {
        let repair = bench.formulas.and(added.iter().copied());
        let (_, affected_inputs) = self.find_component(bench, repair);
        for index in 0..self.premises.len() {
            let (premise, inputs) = &self.premises[index];
            let (premise, is_affected) = (*premise, inputs.iter().any(|input| affected_inputs.contains(input)));
            let is_in_conflict = index < self.conflict_premise_count && !premise.is_unwrapped;
            if !is_affected && !is_in_conflict {
                continue;
            }
            let is_preserved = match self.is_enforceable(bench, &[premise.formula], budget)? {
                None => false,
                Some(true) => !is_affected || self.stays_enforceable(bench, premise, repair, budget)?,
                Some(false) => !is_in_conflict || self.stays_relevant(bench, premise, added, budget)?,
            };
            if !is_preserved {
                return Ok(false);
            }
        }
        Ok(can_be_kept(bench, added, budget)? && self.stays_well_separated(bench, Ltl::TRUE, repair, budget)?)
    }

    /// For a `premise` that the environment can enforce without `repair`.
    fn stays_enforceable(
        &mut self,
        bench: &mut Workbench,
        premise: Premise,
        repair: Ltl,
        budget: &Budget,
    ) -> Result<bool> {
        let answer = self.is_enforceable(bench, &[premise.formula, repair], budget)?;
        Ok(answer == Some(true)
            && (!premise.is_assumption || self.stays_well_separated(bench, premise.formula, repair, budget)?))
    }

    /// For a `premise` of the conflict that the system could falsify even without the `added` assumptions, if it had no
    /// guarantees to meet.
    fn stays_relevant(&self, bench: &mut Workbench, premise: Premise, added: &[Ltl], budget: &Budget) -> Result<bool> {
        let before = [&self.conflict[..], &bench.pick(&bench.assumptions)].concat();
        let after = [&before[..], &placed(bench, added)].concat();
        if premise.is_assumption {
            let denial = owed(bench.formulas.not(premise.formula));
            let falsification_problem = bench.variant(&[&after[..], &[denial]].concat());
            return Ok(winner(bench, &falsification_problem, budget)? == Some(Player::Environment));
        }
        // The system is free to avoid a trigger that it controls, but the repair must not turn it into a dead one.
        let time_slice = bench.turn(budget, GAME_LIMIT);
        let mut is_dead_under = |properties| bench.excludes(properties, premise.formula, &time_slice);
        let result = is_dead_under(&after).and_then(|is_dead| Ok(!is_dead || is_dead_under(&before)?));
        result.or_else(|_| budget.check().map(|()| false))
    }

    /// Whether the assumptions and `premise` are well-separated with `repair`. If they are not without it, which is not
    /// the fault of `repair`, whether that is well-separated on its own.
    fn stays_well_separated(
        &mut self,
        bench: &mut Workbench,
        premise: Ltl,
        repair: Ltl,
        budget: &Budget,
    ) -> Result<bool> {
        let with_premise = bench.formulas.and([premise, repair]);
        let (mut conjuncts, _) = self.find_component(bench, with_premise);
        conjuncts.push(premise);
        let before = bench.formulas.and(conjuncts);
        let after = match self.solve_cached(bench, Question::IsWellSeparated, before, budget)? {
            None => return Ok(false),
            Some(true) => bench.formulas.and([before, repair]),
            Some(false) => repair,
        };
        Ok(self.solve_cached(bench, Question::IsWellSeparated, after, budget)? == Some(true))
    }

    /// The assumptions that shared inputs connect to `formula`, and all the inputs of these and of `formula`. The
    /// environment keeps the other assumptions with other inputs, so they can be left out of a game about `formula`.
    fn find_component(&self, bench: &Workbench, formula: Ltl) -> (Vec<Ltl>, FxHashSet<Signal>) {
        let mut inputs = FxHashSet::from_iter(list_inputs(bench, formula));
        loop {
            let is_connected = |it: &&(Ltl, Vec<Signal>)| it.1.iter().any(|input| inputs.contains(input));
            let connected: Vec<_> = self.assumptions.iter().filter(is_connected).collect();
            let input_count = inputs.len();
            inputs.extend(connected.iter().flat_map(|it| &it.1));
            if inputs.len() == input_count {
                return (connected.iter().map(|it| it.0).collect(), inputs);
            }
        }
    }

    /// Whether the environment can enforce `conjuncts` and the assumptions that are connected to them.
    fn is_enforceable(&mut self, bench: &mut Workbench, conjuncts: &[Ltl], budget: &Budget) -> Result<Option<bool>> {
        let own = bench.formulas.and(conjuncts.iter().copied());
        let (assumptions, _) = self.find_component(bench, own);
        let formula = bench.formulas.and(assumptions.into_iter().chain([own]));
        self.solve_cached(bench, Question::IsEnforceable, formula, budget)
    }

    fn solve_cached(
        &mut self,
        bench: &mut Workbench,
        question: Question,
        formula: Ltl,
        budget: &Budget,
    ) -> Result<Option<bool>> {
        if let Some(&answer) = self.answers.get(&(question, formula)) {
            return Ok(answer);
        }
        let game = match question {
            Question::IsEnforceable => {
                let denial = owed(bench.formulas.not(formula));
                let (formulas, properties) = bench.extract(&[denial]);
                Problem::new(formulas, bench.problem.signals().to_vec(), properties, bench.problem.plain_semantics())
            }
            // Without outputs the environment can follow any continuation, unless the system ends the word.
            Question::IsWellSeparated
                if !bench.problem.is_finite() && list_inputs(bench, formula) == bench.signals(formula) =>
            {
                return Ok(Some(true));
            }
            Question::IsWellSeparated => build_separation_game(bench, formula),
        };
        let answer = winner(bench, &game, budget)?.map(|winner| winner == Player::Environment);
        self.answers.insert((question, formula), answer);
        Ok(answer)
    }
}
