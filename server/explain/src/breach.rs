//! Which properties a play breaks. It evaluates formulas and solves nothing.

use std::ops::{BitAnd, BitOr, Not};

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_logic::{Ltl, Problem};
use ltlsp_verify::Lasso;

use crate::solver::{MonitoredSolver, PortfolioSolver};
use crate::timeline::{After, Timeline, Truth};
use crate::workbench::Workbench;
use crate::{Breach, Ending};

/// A breach in a loop gets its step if that is at most two turns and this many steps past the listed ones.
const REACH: usize = 64;

/// The properties, assumptions included, that a play breaks, the earliest first.
///
/// A step has a value for each of [`Problem::signals`]. An [open](Ending::Open) play breaks a property only if its
/// steps show that. A finite-word problem has no loops and the others never stop, so there such a play counts as open.
pub fn breaches(
    problem: &Problem,
    steps: &[Vec<bool>],
    ending: Ending,
    budget: &Budget,
) -> Result<Vec<Breach>, Exhausted> {
    if steps.is_empty() {
        return Ok(Vec::new());
    }
    let solver = MonitoredSolver::new(&PortfolioSolver, budget);
    let mut bench = Workbench::new(problem, &solver);
    let wholes: Vec<Ltl> = problem.properties().iter().map(|&property| bench.whole(property)).collect();
    let all = bench.formulas.and(wholes.iter().copied());
    let again = match ending {
        Ending::Loop(start) if !problem.is_finite() => steps.get(start..).unwrap_or_default(),
        _ => &[],
    };
    let unrolled: Vec<&Vec<bool>> = steps.iter().chain(again.iter().cycle().take(2 * again.len() + REACH)).collect();
    budget.check_size(bench.formulas.count().saturating_mul(unrolled.len() * size_of::<Known>()))?;
    let timeline = Timeline { length: unrolled.len(), after: After::Unknown(Known([NEVER; 2])) };
    let known = timeline.evaluate(&bench.formulas, all, |signal, time| Known::at(time, unrolled[time][signal.index()]));
    let truth = match whole_word(problem, steps, ending) {
        Some(word) => word.truths(&bench.listing(all), budget)?,
        None => None,
    };
    let breach = |(property, whole): (usize, &Ltl)| {
        let step = Some(known[whole][0].0[1]).filter(|&step| step != NEVER).map(|step| step as usize);
        let is_false = truth.as_ref().is_some_and(|truth| !truth[whole.index()]);
        (step.is_some() || is_false).then_some(Breach { property, step })
    };
    let mut found: Vec<Breach> = wholes.iter().enumerate().filter_map(breach).collect();
    found.sort_by_key(|breach| breach.step.unwrap_or(usize::MAX));
    Ok(found)
}

/// The play as the checker writes it, if it is a whole word of the problem's kind.
fn whole_word(problem: &Problem, steps: &[Vec<bool>], ending: Ending) -> Option<Lasso> {
    match (ending, problem.is_finite()) {
        (Ending::Loop(loop_start), false) if loop_start < steps.len() => {
            Some(Lasso { steps: steps.to_vec(), loop_start })
        }
        (Ending::Stop, true) => {
            let signals = problem.signals().len();
            let alive = steps.iter().map(|step| [&step[..signals], &[true]].concat());
            Some(Lasso { steps: alive.chain([vec![false; signals + 1]]).collect(), loop_start: steps.len() })
        }
        _ => None,
    }
}

/// The first step that shows a formula to be true at some position, and the first that shows it to be false.
#[derive(Clone, Copy)]
struct Known([u32; 2]);

const NEVER: u32 = u32::MAX;

impl Truth for Known {
    fn at(step: usize, value: bool) -> Self {
        Self(if value { [step as u32, NEVER] } else { [NEVER, step as u32] })
    }
}

impl Not for Known {
    type Output = Self;

    fn not(self) -> Self {
        Self([self.0[1], self.0[0]])
    }
}

impl BitAnd for Known {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self([self.0[0].max(other.0[0]), self.0[1].min(other.0[1])])
    }
}

impl BitOr for Known {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}
