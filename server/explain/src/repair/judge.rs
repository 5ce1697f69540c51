//! The games that prove a repair, and the counter-strategies that save most of them.

use fastrand::Rng;
use ltlsp_budget::Budget;
use ltlsp_logic::{Flavour, Ltl, Node, Player, Problem, Property, Section, Unary};

use super::samples::Batch;
use crate::waiting::is_unbounded;
use crate::workbench::{Result, Workbench, owed};

/// How long one game may take, as a fraction of the pace.
pub const GAME_LIMIT: f64 = 0.2;
/// How long a game may take that also yields a counter-strategy. Past that, the portfolio is asked for verdicts only.
const LESSON_LIMIT: f64 = 0.03;

/// The section in which each of the `added` formulas excuses most.
pub fn placed(bench: &Workbench, added: &[Ltl]) -> Vec<Property> {
    let is_strict = bench.problem.semantics().flavour == Flavour::Strict;
    let has_preset = bench.problem.properties().iter().any(|property| property.section == Section::Preset);
    let place = |&formula: &Ltl| match bench.formulas[formula] {
        Node::Unary(Unary::Globally, body) if is_strict && !is_unbounded(&bench.formulas, body) => {
            Property { section: Section::Require, formula: body }
        }
        _ if (is_strict || has_preset) && !is_unbounded(&bench.formulas, formula) => {
            Property { section: Section::Initially, formula }
        }
        _ => Property { section: Section::Assume, formula },
    };
    added.iter().map(place).collect()
}

/// Who wins, or nobody if this one game takes too long.
pub fn winner(bench: &Workbench, problem: &Problem, budget: &Budget) -> Result<Option<Player>> {
    match bench.solver.is_realizable(problem, &bench.turn(budget, GAME_LIMIT)) {
        Ok(is_won) => Ok(Some(if is_won { Player::System } else { Player::Environment })),
        Err(_) => budget.check().map(|()| None),
    }
}

/// Whether the environment can keep the assumptions and the `added` ones, whatever the system does. Then they are
/// satisfiable together, and the system cannot falsify them.
pub fn can_be_kept(bench: &Workbench, added: &[Ltl], budget: &Budget) -> Result<bool> {
    let problem = bench.assuming(&[placed(bench, added), vec![owed(Ltl::FALSE)]].concat());
    Ok(winner(bench, &problem, budget)? == Some(Player::Environment))
}

/// Some guarantees, and plays of the strategies that have defeated them.
pub struct Hurdle {
    guarantees: Vec<Property>,
    defeats: Vec<Batch>,
    learns: bool,
    rng: Rng,
    /// How many games it has taken.
    pub games: usize,
}

impl Hurdle {
    pub fn new(guarantees: Vec<Property>) -> Self {
        Self { guarantees, defeats: Vec::new(), learns: true, rng: Rng::with_seed(1), games: 0 }
    }

    /// Forgets all counter-strategies but the last.
    pub fn forget(&mut self) {
        self.defeats.drain(..self.defeats.len().saturating_sub(1));
    }

    /// A counter-strategy that keeps `formula` anyway wins with it too. This tests a sample of the plays of each.
    pub fn may_yield_to(&mut self, bench: &Workbench, formula: Ltl) -> bool {
        let keeper = self.defeats.iter().rposition(|plays| plays.truth(&bench.formulas, formula) == !0);
        // The next candidate is much like this one.
        keeper.inspect(|&at| self.defeats[at..].rotate_left(1)).is_none()
    }

    /// Whether it is proved that the guarantees are realizable with the `added` assumptions.
    pub fn yields_to(&mut self, bench: &Workbench, added: &[Ltl], budget: &Budget) -> Result<bool> {
        let problem = bench.assuming(&[&self.guarantees[..], &placed(bench, added)].concat());
        self.games += 1;
        let lesson = bench.turn(budget, LESSON_LIMIT);
        if self.learns
            && let Ok(solution) = bench.solver.inner.solve_game(&problem, &lesson)
        {
            if solution.winner() == Player::System {
                return Ok(true);
            }
            match solution.circuit() {
                Ok(strategy) => self.defeats.extend(Batch::against(&problem, &strategy, &mut self.rng)),
                Err(_) => self.learns = false,
            }
            return Ok(false);
        }
        self.learns = false;
        Ok(winner(bench, &problem, budget)? == Some(Player::System))
    }
}
