//! The order in which an unrealizable problem is explained.
//!
//! One hard game must not hold back all that comes after it. So each step first gets a short turn, then the repairs
//! are sought, and then the steps that were cut short get the rest of the time.

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_logic::{Flavour, Problem, Semantics, Timing};

use crate::workbench::{Result, Workbench};
use crate::{Cause, Conflict, Finding, Member, Remark, conflict, part_of_remaining, play, repair};

/// The first turn of the search for the conflict, as a fraction of the pace.
const CONFLICT_TURN: f64 = 0.15;
/// The first turn of each other step.
const TURN: f64 = 0.025;
/// How long a minimal conflict waits for its details, so that a small one appears in one piece.
const BLINK: f64 = 0.002;

struct Progress<'a, 'b> {
    bench: &'a mut Workbench<'b>,
    report: &'a mut dyn FnMut(Finding),
    search: conflict::Search,
    shown: Option<Conflict>,
    is_refined: bool,
    /// The members for which a play has been sought.
    played: Vec<Member>,
    is_remarked: bool,
}

pub fn explain(bench: &mut Workbench, budget: &Budget, report: &mut dyn FnMut(Finding)) {
    let search = conflict::Search::new(bench);
    let mut progress =
        Progress { bench, report, search, shown: None, is_refined: false, played: Vec::new(), is_remarked: false };
    progress.advance(&progress.bench.turn(budget, CONFLICT_TURN), &|bench| bench.turn(budget, TURN));
    let Conflict { members, cause, .. } = progress.search.conflict();
    // If no run keeps both the assumptions and the guarantees, only an impossible assumption would help.
    if cause.is_none_or(|cause| cause == Cause::Environment) {
        let guarantees = conflict::properties(progress.bench, &members);
        repair::search(progress.bench, guarantees, &part_of_remaining(budget, 0.7), progress.report);
    }
    progress.advance(budget, &|_| part_of_remaining(budget, 0.5));
}

impl Progress<'_, '_> {
    /// Works on each step that is not done. A step that runs out of budget keeps what it has found.
    fn advance(&mut self, for_conflict: &Budget, turn: &dyn Fn(&Workbench) -> Budget) {
        match self.search.minimise(self.bench, for_conflict) {
            Err(Exhausted::Cancelled) if for_conflict.check() == Err(Exhausted::Cancelled) => return,
            Err(_) => self.show(),
            Ok(()) => {
                self.detail(&self.bench.turn(&turn(self.bench), BLINK));
                self.show();
                self.detail(&turn(self.bench));
                self.show();
                _ = self.play(&turn(self.bench));
            }
        }
        self.is_remarked = self.is_remarked || remarks(self.bench, &turn(self.bench), self.report).is_ok();
    }

    fn detail(&mut self, budget: &Budget) {
        let before = self.search.conflict();
        self.is_refined = self.is_refined || self.search.refine(self.bench, &part_of_remaining(budget, 0.7)).is_ok();
        if before.cause.is_none() || before != self.search.conflict() {
            _ = self.search.diagnose(self.bench, budget);
        }
    }

    fn show(&mut self) {
        let conflict = self.search.conflict();
        if self.shown.as_ref() != Some(&conflict) {
            self.shown = Some(conflict.clone());
            (self.report)(Finding::Conflict(conflict));
        }
    }

    fn play(&mut self, budget: &Budget) -> Result<()> {
        let Conflict { members, cause, .. } = self.search.conflict();
        if members != self.played
            && cause != Some(Cause::Contradiction)
            && let Some(play) = play::play(self.bench, &members, budget)?
        {
            (self.report)(Finding::Play(play));
        }
        self.played = members;
        Ok(())
    }
}

fn remarks(bench: &Workbench, budget: &Budget, report: &mut dyn FnMut(Finding)) -> Result<()> {
    let problem = bench.problem;
    let Semantics { timing, flavour } = problem.semantics();
    let (is_moore, is_strict, mut is_said) = (timing == Timing::Moore, flavour == Flavour::Strict, false);
    for (remark, applies, timing, flavour) in [
        (Remark::Mealy, is_moore, Timing::Mealy, flavour),
        (Remark::NotStrict, is_strict, timing, Flavour::Standard),
        (Remark::MealyAndNotStrict, is_moore && is_strict, Timing::Mealy, Flavour::Standard),
    ] {
        if !applies || (is_said && remark == Remark::MealyAndNotStrict) {
            continue;
        }
        let (signals, properties) = (problem.signals().to_vec(), problem.properties().to_vec());
        let other = Problem::new(problem.formulas().clone(), signals, properties, Semantics { timing, flavour });
        if bench.solver.is_realizable(&other, budget)? {
            is_said = true;
            report(Finding::Remark(remark));
        }
    }
    Ok(())
}
