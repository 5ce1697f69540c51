//! A faulty solver gives an internal error, never an explanation that is only shorter.

use std::cell::Cell;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_explain::{InternalError, PortfolioSolver, Solver, explain_with};
use ltlsp_games::Solution;
use ltlsp_logic::{Player, Problem};
use ltlsp_oracle::random::{self, Rng, Shape};
use ltlsp_synth::{Error, Outcome};

const SHAPE: Shape =
    Shape { inputs: 2, outputs: 2, properties: 4, operators: 3, temporal: 4, past: false, semantics: None };

/// Solves correctly, except that the call of `synthesize` with the index `faulty_index` returns `fault()`.
struct FaultySolver {
    call_count: Cell<usize>,
    faulty_index: usize,
    fault: fn() -> Error,
}

impl Solver for FaultySolver {
    fn synthesize(&self, problem: &Problem, needs_circuit: bool, budget: &Budget) -> Result<Outcome, Error> {
        if self.call_count.replace(self.call_count.get() + 1) == self.faulty_index {
            return Err((self.fault)());
        }
        PortfolioSolver.synthesize(problem, needs_circuit, budget)
    }
}

fn generate_problems(count: u64) -> impl Iterator<Item = (Problem, Player)> {
    (0..count).map(|seed| random::problem(&mut Rng::with_seed(seed), SHAPE)).map(|problem| {
        let winner = ltlsp_games::winner(&problem, &Budget::default()).unwrap();
        (problem, winner)
    })
}

#[test]
fn a_fault_in_any_call_is_returned_and_ends_the_findings() {
    let disagree: fn() -> Error = || Error::Disagreement("injected".into());
    let faults =
        [(disagree, InternalError::from(disagree())), (|| panic!("injected"), InternalError::Panic("injected".into()))];
    let mut fault_counts = [0, 0];
    for (problem, winner) in generate_problems(30) {
        for (fault, expected) in &faults {
            for faulty_index in 0..8 {
                let (solver, budget) =
                    (FaultySolver { call_count: Cell::new(0), faulty_index, fault: *fault }, Budget::default());
                let has_failed = || solver.call_count.get() > faulty_index;
                let mut late_count = 0;
                let result =
                    explain_with(&solver, &problem, winner, &budget, &mut |_| late_count += usize::from(has_failed()));
                assert_eq!((result.as_ref().err(), late_count), (has_failed().then_some(expected), 0));
                assert_eq!(budget.check(), Ok(()), "the caller's budget must not be cancelled");
                if !has_failed() {
                    break;
                }
                fault_counts[usize::from(winner == Player::System)] += 1;
            }
        }
    }
    assert!(fault_counts.iter().all(|&count| count >= 10), "{fault_counts:?}");
}

/// Solves every game as if it were this realizable problem.
struct AlwaysRealizable(&'static Problem);

impl Solver for AlwaysRealizable {
    fn solve_game<'a>(&self, _: &'a Problem, budget: &'a Budget) -> Result<Solution<'a>, Exhausted> {
        ltlsp_games::solve(self.0, budget)
    }
}

#[test]
fn a_result_that_contradicts_the_verdict_is_a_disagreement() {
    let (realizable, _) = generate_problems(30).find(|(_, winner)| *winner == Player::System).unwrap();
    let solver = AlwaysRealizable(Box::leak(Box::new(realizable)));
    let mut error_count = 0;
    for (problem, winner) in generate_problems(30).filter(|(_, winner)| *winner == Player::Environment) {
        let mut explanation = ltlsp_explain::Explanation::default();
        let result = explain_with(&solver, &problem, winner, &Budget::default(), &mut |it| explanation.record(it));
        let seeks_repairs = explanation.conflict.unwrap().cause == Some(ltlsp_explain::Cause::Environment);
        assert_eq!(result.err(), seeks_repairs.then_some(InternalError::Disagreement("a conflict")));
        error_count += usize::from(seeks_repairs);
    }
    assert!(error_count > 0);
}
