//! Assumptions that make a problem realizable.
//!
//! A candidate has to get past the counter-strategies seen so far, then win the game of the conflict, which is small,
//! and only then the whole game. Each lost game adds a counter-strategy.

mod buses;
mod candidates;
mod disjuncts;
mod judge;
mod piles;
mod premises;
mod samples;
mod separation;
mod vacuity;

use std::cmp::Reverse;

use fastrand::Rng;
use ltlsp_budget::{Budget, Exhausted};
use ltlsp_logic::{Binary, Formulas, Ltl, Node, Property, Signal, Timing, Unary};
use rustc_hash::FxHashSet;

use crate::waiting::is_eventual;
use crate::workbench::{Result, Workbench};
use crate::{Finding, InternalError, Repair};
use buses::Buses;
use candidates::{Candidate, Literal, candidates, literal};
use judge::{Hurdle, placed};
use samples::{Batch, Profile};
use vacuity::VacuityChecker;

/// The most repairs that are offered.
const MOST_REPAIRS: usize = 4;
/// The most games for the shapes with one number of placeholders.
const MOST_GAMES: usize = 250;
/// By the number of placeholders, the most inputs, and the most outputs, that fill them.
const MOST_SIGNALS: [[usize; 2]; 3] = [[500, 0], [12, 8], [7, 3]];
/// How long each of the cheap searches goes on before the next is tried, as a fraction of the pace.
const TURN: f64 = 0.05;
/// How long a repair is held back, in case a weaker one comes.
const PATIENCE: f64 = 0.05;
/// How long better repairs are sought once there is one.
const POLISH: f64 = 0.15;

struct Found {
    added: Vec<Ltl>,
    profile: Profile,
    /// Whether it is offered only for want of a better one: it holds inputs constant, or is a pile of assumptions.
    is_blunt: bool,
}

struct Search<'a, 'b> {
    bench: &'a mut Workbench<'b>,
    budget: Budget,
    report: &'a mut dyn FnMut(Finding),
    buses: Buses<'b>,
    conflict: Hurdle,
    /// All the guarantees, unless the conflict has them all.
    whole: Option<Hurdle>,
    vacuity: VacuityChecker,
    /// The signals of the conflict, then those that only assumptions mention.
    signals: Vec<Signal>,
    words: Vec<Batch>,
    tried: FxHashSet<Profile>,
    found: Vec<Found>,
    is_reported: bool,
    /// Until this ends, repairs are held back.
    patience: Budget,
}

/// Reports repairs for the problem of `bench`, in which the guarantees of `conflict` are unrealizable.
pub fn search(bench: &mut Workbench, conflict: Vec<Property>, budget: &Budget, report: &mut dyn FnMut(Finding)) {
    let (guarantees, assumptions) = (bench.pick(&bench.guarantees), bench.pick(&bench.assumptions));
    let [own, assumed] = [&conflict, &assumptions].map(|properties| bench.all_of(properties));
    let (mut signals, mut seen) = ([bench.signals(own), bench.signals(assumed)].concat(), FxHashSet::default());
    signals.retain(|&signal| seen.insert(signal));
    let mut rng = Rng::with_seed(0);
    let lengths = (0..24).map(|batch| (batch % 4, 1 + batch % 3));
    let mut search = Search {
        words: lengths.map(|(stem, period)| Batch::random(bench.problem, &mut rng, stem, period)).collect(),
        buses: Buses::new(bench),
        whole: (guarantees != conflict).then(|| Hurdle::new(guarantees)),
        vacuity: VacuityChecker::new(bench, conflict.clone()),
        conflict: Hurdle::new(conflict),
        budget: budget.child(),
        tried: FxHashSet::default(),
        found: Vec::new(),
        is_reported: true,
        patience: bench.turn(budget, PATIENCE),
        bench,
        report,
        signals,
    };
    if search.run() != Err(Exhausted::Cancelled) {
        search.flush();
    }
}

impl Search<'_, '_> {
    fn run(&mut self) -> Result<()> {
        if self.conflict.yields_to(self.bench, &[], &self.budget)? {
            return Err(self.bench.solver.abort(InternalError::Disagreement("a conflict")));
        }
        let levers = self.levers()?;
        self.signals.sort_by_key(|&signal| levers.iter().all(|lever| lever.0 != signal));
        self.shapes(1, TURN)?;
        for lever in levers {
            if self.found.is_empty() {
                let held = self.held(lever);
                self.finish(held, true)?;
            }
        }
        for is_low in [true, false] {
            if self.found.is_empty() {
                self.hold_inputs(is_low)?;
            }
        }
        self.shapes(1, 2.0 * TURN)?;
        self.shapes(2, 2.0 * TURN)?;
        if self.found.is_empty() {
            self.pile_up(3.0 * TURN)?;
        }
        for holes in [3, 1, 2] {
            if self.found.iter().all(|found| found.is_blunt) {
                self.shapes(holes, if holes == 3 { 4.0 * TURN } else { 1.0 })?;
            }
        }
        Ok(())
    }

    /// `G literal`.
    fn held(&mut self, input: Literal) -> Ltl {
        let value = literal(&mut self.bench.formulas, input);
        self.bench.formulas.unary(Unary::Globally, value)
    }

    /// The inputs that resolve the conflict if they are held constant. For the others this finds a counter-strategy
    /// that holds them constant, and so rules out every candidate that only asks for less of the same.
    fn levers(&mut self) -> Result<Vec<Literal>> {
        let inputs = self.signals.iter().filter(|&&signal| self.bench.is_input(signal));
        let literals: Vec<Literal> = inputs.flat_map(|&signal| [(signal, true), (signal, false)]).collect();
        let (mut levers, turn) = (Vec::new(), self.bench.turn(&self.budget, TURN));
        for input in literals.into_iter().take_while(|_| turn.check().is_ok()) {
            let held = self.held(input);
            if self.conflict.may_yield_to(self.bench, held)
                && self.conflict.yields_to(self.bench, &[held], &self.budget)?
            {
                levers.push(input);
            }
        }
        Ok(levers)
    }

    /// The mined shapes with `holes` placeholders, over the likeliest signals.
    fn candidates(&self, holes: usize) -> Vec<Candidate> {
        let of_side = |is_input: bool| {
            let signals = self.signals.iter().copied().filter(move |&signal| self.bench.is_input(signal) == is_input);
            signals.take(MOST_SIGNALS[holes - 1][usize::from(!is_input)])
        };
        candidates(self.bench, holes, &of_side(true).chain(of_side(false)).collect::<Vec<_>>())
    }

    /// A candidate's formula, if it makes sense under the problem's semantics.
    fn formula(&mut self, candidate: &Candidate) -> Option<Ltl> {
        let formula = candidate.formula(&mut self.bench.formulas);
        let Workbench { problem, formulas, .. } = &*self.bench;
        // A system that moves second breaks `grant W ready` at once unless `ready` holds, so it only looks weaker.
        let is_bluff = problem.semantics().timing == Timing::Mealy
            && matches!(formulas[formula], Node::Binary(Binary::WeakUntil | Binary::Until, [left, _])
                if self.bench.signals(left).iter().all(|&signal| !self.bench.is_input(signal)));
        (!is_bluff && (!problem.is_finite() || !is_eventual(formulas, formula))).then_some(formula)
    }

    /// Tries the shapes with `holes` placeholders one at a time, and starts no game after the fraction `time`.
    fn shapes(&mut self, holes: usize, time: f64) -> Result<()> {
        let (turn, most_games) = (self.bench.turn(&self.budget, time), self.conflict.games + MOST_GAMES);
        for candidate in self.candidates(holes) {
            self.budget.check()?;
            if self.patience.check().is_err() {
                self.flush();
            }
            if turn.check().is_err() || self.conflict.games >= most_games || self.found.len() >= MOST_REPAIRS {
                break;
            }
            let formula = self.formula(&candidate).filter(|&it| self.conflict.may_yield_to(self.bench, it));
            let Some(formula) = formula else { continue };
            let (profile, is_blunt) = (self.profile(&[formula]), !candidate.is_usual && self.freezes(formula));
            if (!is_blunt || self.found.is_empty())
                && !self.is_outdone(&profile)
                && self.tried.insert(profile)
                && self.conflict.yields_to(self.bench, &[formula], &self.budget)?
            {
                self.finish(formula, is_blunt)?;
            }
        }
        Ok(())
    }

    /// Whether `formula` lets the system hold an input constant, as `!request W grant` does.
    fn freezes(&self, formula: Ltl) -> bool {
        let (inputs, outputs): (Vec<_>, Vec<_>) =
            self.bench.signals(formula).into_iter().partition(|&signal| self.bench.is_input(signal));
        let long = || self.words.iter().skip(3).step_by(4);
        let freezes =
            |input, held| long().all(|words| words.freezes(&self.bench.formulas, formula, input, &outputs, held));
        !outputs.is_empty() && inputs.into_iter().any(|input| (0..1 << outputs.len()).any(|held| freezes(input, held)))
    }

    /// Takes a candidate that resolves the conflict to the whole problem: alone, or else copied along its buses.
    fn finish(&mut self, formula: Ltl, is_blunt: bool) -> Result<()> {
        if !self.is_nonvacuous(&[formula])? {
            return Ok(());
        } else if self.wins_whole(&[formula])? {
            self.record(vec![formula], is_blunt);
            return Ok(());
        }
        let profile = self.profile(&[formula]);
        let is_symmetric = |formulas: &_, swapped| Profile::new(&self.words, formulas, swapped) == profile;
        let Some(copies) = self.buses.copies(self.bench, formula, is_symmetric) else { return Ok(()) };
        let profile = self.profile(&copies);
        if !self.is_outdone(&profile) && self.wins_whole(&copies)? && self.is_nonvacuous(&copies)? {
            self.record(copies, is_blunt);
        }
        Ok(())
    }

    fn is_nonvacuous(&mut self, added: &[Ltl]) -> Result<bool> {
        self.vacuity.accepts(self.bench, added, &self.budget)
    }

    /// Whether assumptions that resolve the conflict make the whole problem realizable.
    fn wins_whole(&mut self, added: &[Ltl]) -> Result<bool> {
        let all = self.bench.formulas.and(added.iter().copied());
        let Some(whole) = &mut self.whole else { return Ok(true) };
        Ok(whole.may_yield_to(self.bench, all) && whole.yields_to(self.bench, added, &self.budget)?)
    }

    fn profile(&mut self, added: &[Ltl]) -> Profile {
        let all = self.bench.formulas.and(added.iter().copied());
        Profile::new(&self.words, &self.bench.formulas, all)
    }

    /// Whether a repair that asks for less is known.
    fn is_outdone(&self, profile: &Profile) -> bool {
        self.found.iter().any(|found| !found.is_blunt && profile.seems_to_imply(&found.profile))
    }

    fn record(&mut self, added: Vec<Ltl>, is_blunt: bool) {
        if self.found.is_empty() {
            self.budget = self.bench.turn(&self.budget, POLISH);
        }
        let profile = self.profile(&added);
        self.found.retain(|found| !found.is_blunt);
        self.found.push(Found { added, profile, is_blunt });
        self.is_reported = false;
        if self.patience.check().is_err() {
            self.flush();
        }
    }

    /// The repairs by their number of operators and signals. Of two with equal numbers, the weaker comes first.
    fn sort_by_simplicity(&self) -> Vec<&Found> {
        let count_all_nodes =
            |added: &[Ltl]| added.iter().map(|&it| count_nodes(&self.bench.formulas, it)).sum::<usize>();
        let mut sorted: Vec<&Found> = self.found.iter().collect();
        sorted.sort_by_key(|found| (count_all_nodes(&found.added), Reverse(found.profile.weakness())));
        sorted
    }

    fn flush(&mut self) {
        if !std::mem::replace(&mut self.is_reported, true) {
            let repair = |found: &Found| {
                let (formulas, assumptions) = self.bench.extract(&placed(self.bench, &found.added));
                Repair { formulas, assumptions }
            };
            let repairs = self.sort_by_simplicity().into_iter().map(repair).collect();
            (self.report)(Finding::Repairs(repairs));
        }
    }
}

/// The size of `formula` as it is written, where a repeated subformula counts each time.
fn count_nodes(formulas: &Formulas, formula: Ltl) -> usize {
    1 + formulas[formula].operands().iter().map(|&operand| count_nodes(formulas, operand)).sum::<usize>()
}
