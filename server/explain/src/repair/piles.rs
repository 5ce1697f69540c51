//! The last resorts, for problems that no one assumption repairs: add many, then drop those that do not matter.

use ltlsp_logic::Ltl;
use rustc_hash::FxHashSet;

use super::judge::Hurdle;
use super::samples::Batch;
use super::{Search, TURN};
use crate::shrink::smallest;
use crate::workbench::Result;

/// The most mined assumptions in a pile.
const HIGHEST_PILE: usize = 60;

impl Search<'_, '_> {
    /// Holds constant as many inputs as the assumptions allow, low if `is_low` and they can be.
    pub(super) fn hold_inputs(&mut self, is_low: bool) -> Result<()> {
        let mut inputs = self.bench.signals(self.bench.problem.goal());
        inputs.retain(|&signal| self.bench.is_input(signal));
        let (mut held, mut todo) = (Vec::new(), vec![(&inputs[..], is_low)]);
        while let Some((some, polarity)) = todo.pop() {
            let more: Vec<Ltl> = some.iter().map(|&signal| self.held((signal, polarity))).collect();
            if self.is_nonvacuous(&[&held[..], &more].concat())? {
                held.extend(more);
            } else if some.len() > 1 {
                let (first, second) = some.split_at(some.len() / 2);
                todo.extend([(second, polarity), (first, polarity)]);
            } else if polarity == is_low {
                todo.push((some, !polarity));
            }
        }
        if self.is_repair(&held)? {
            self.thin_out(held);
        }
        Ok(())
    }

    /// Adds, round by round, a mined assumption that rules out the last counter-strategy. All have to hold on one run
    /// of the whole specification, so that the environment is never left with only ways to win.
    pub(super) fn pile_up(&mut self, time: f64) -> Result<()> {
        let (turn, everything) =
            (self.bench.turn(&self.budget, time), self.bench.all_of(self.bench.problem.properties()));
        let Ok(Some(run)) = self.bench.witness(everything, &turn) else { return self.budget.check() };
        let (good, mut seen) = (Batch::of_run(self.bench.problem, &run), FxHashSet::default());
        let mut spare = Vec::new();
        for candidate in [1, 2].map(|holes| self.candidates(holes)).iter().flatten() {
            let formula = self.formula(candidate).filter(|&formula| good.truth(&self.bench.formulas, formula) != 0);
            spare.extend(formula.filter(|&formula| seen.insert(self.profile(&[formula]))));
        }
        let (mut hurdle, mut pile) = (Hurdle::new(self.bench.pick(&self.bench.guarantees)), Vec::new());
        while !hurdle.yields_to(self.bench, &pile, &self.budget)? {
            hurdle.forget();
            // What cannot be kept now cannot be kept on a higher pile either.
            loop {
                let next = spare.iter().position(|&formula| hurdle.may_yield_to(self.bench, formula));
                let Some(next) = next.filter(|_| pile.len() < HIGHEST_PILE && turn.check().is_ok()) else {
                    return Ok(());
                };
                pile.push(spare.remove(next));
                if self.is_nonvacuous(&pile)? {
                    break;
                }
                pile.pop();
            }
        }
        self.thin_out(pile);
        Ok(())
    }

    fn is_repair(&mut self, added: &[Ltl]) -> Result<bool> {
        let all = self.bench.formulas.and(added.iter().copied());
        let hurdle = self.whole.as_mut().unwrap_or(&mut self.conflict);
        Ok(!added.is_empty()
            && hurdle.may_yield_to(self.bench, all)
            && hurdle.yields_to(self.bench, added, &self.budget)?)
    }

    /// Records what is needed of a proved repair. A part of a well-separated one may not be so, and then all of it stays.
    fn thin_out(&mut self, added: Vec<Ltl>) {
        let turn = self.bench.turn(&self.budget, TURN);
        let needed = smallest(added.clone(), |some| turn.check().and_then(|()| self.is_repair(some)));
        let is_proved = needed.len() == added.len() || self.is_nonvacuous(&needed) == Ok(true);
        self.record(if is_proved { needed } else { added }, true);
    }
}
