//! The checker's entry points.

use std::cell::OnceCell;
use std::fmt;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_logic::{ALIVE, Ltl, Player, Problem};

use crate::plan::Plan;
use crate::replay::Machine;
use crate::search::{self, REPLAY_STEPS};
use crate::{Lasso, Mismatch, evaluate, match_ports, ports};

/// The number of earlier counterexamples that a [`Verifier`] tries.
const KEPT_LOSSES: usize = 32;

/// Whether a circuit wins.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Conclusion {
    /// It does, on every run.
    Holds,
    /// It does not.
    Violated(Violation),
}

impl Conclusion {
    /// Whether the circuit wins.
    pub fn holds(&self) -> bool {
        *self == Self::Holds
    }
}

/// Why a circuit does not win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Violation {
    /// Its ports are not its player's.
    Ports(Mismatch),
    /// Its player moves first, yet an output reads the other side's current step.
    Peeks {
        /// The output at the end of the path.
        output: String,
        /// The input at its start.
        input: String,
    },
    /// It loses on this run.
    Run(Lasso),
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ports(mismatch) => write!(f, "its ports do not match the specification: {mismatch}"),
            Self::Peeks { output, input } => {
                write!(f, "it moves first, yet its output {output:?} reads {input:?} at the same step")
            }
            Self::Run(lasso) => write!(f, "it loses on a run that loops after step {}", lasso.steps.len() - 1),
        }
    }
}

/// Decides whether `aig` is a controller (for the system) or a counter-strategy (for the environment).
pub fn check(problem: &Problem, aig: &Aig, player: Player, budget: &Budget) -> Result<Conclusion, Exhausted> {
    Verifier::new(problem).check(aig, player, budget)
}

/// Checks several circuits against one problem. It prepares the formula once, and tries earlier counterexamples first.
pub struct Verifier<'a> {
    problem: &'a Problem,
    /// The subformulas of the goal, once a run has been judged.
    order: OnceCell<Vec<Ltl>>,
    /// By player.
    sides: [Side; 2],
}

#[derive(Default)]
struct Side {
    plan: Option<Plan>,
    /// The runs that earlier circuits lost.
    losses: Vec<Lasso>,
}

impl<'a> Verifier<'a> {
    /// A verifier that has seen no circuit.
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, order: OnceCell::new(), sides: Default::default() }
    }

    /// The problem that it checks against.
    pub fn problem(&self) -> &'a Problem {
        self.problem
    }

    /// As [`check`].
    pub fn check(&mut self, aig: &Aig, player: Player, budget: &Budget) -> Result<Conclusion, Exhausted> {
        let _step = tracing::debug_span!("model checking").entered();
        let (problem, side) = (self.problem, &mut self.sides[player as usize]);
        let mut machine = match match_ports(problem, aig, player) {
            Ok(signals) => Machine { aig: aig.clone(), signals },
            Err(mismatch) => return Ok(Conclusion::Violated(Violation::Ports(mismatch))),
        };
        if problem.semantics().timing.first_mover() == player
            && let Some((output, input)) = ports::direct_path(aig)
        {
            return Ok(Conclusion::Violated(Violation::Peeks { output: output.into(), input: input.into() }));
        }
        if problem.is_finite() && player == Player::Environment {
            machine.signals.push(machine.aig.add_input(ALIVE));
        }

        let order = || self.order.get_or_init(|| problem.formulas().subformulas(problem.goal()));
        let loses =
            |run: &Lasso| Ok(evaluate::satisfies(problem, order(), run, budget)? == (player == Player::Environment));
        let is_read =
            |column: usize| problem.signals().get(column).map_or(Player::System, |signal| signal.driver) != player;
        for earlier in side.losses.iter().rev() {
            if let Some(run) = machine.replay(&machine.stimulus(earlier, is_read), REPLAY_STEPS, budget)?
                && loses(&run)?
            {
                return Ok(Conclusion::Violated(Violation::Run(run)));
            }
        }

        let plan = match &mut side.plan {
            Some(plan) => plan,
            empty => empty.insert(Plan::new(problem, player, budget)?),
        };
        let Some(run) = search::losing_run(plan, &machine, budget)? else { return Ok(Conclusion::Holds) };
        assert!(loses(&run)?, "the model checker's counterexample does not refute the formula as written");
        side.losses.drain(..side.losses.len().saturating_sub(KEPT_LOSSES));
        side.losses.push(run.clone());
        Ok(Conclusion::Violated(Violation::Run(run)))
    }
}
